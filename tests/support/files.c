#include "support/files.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

memory_file new_file(void) {
    const int descriptor = memfd_create("image", 0);
    memory_file file = {fdopen(descriptor, "w+"), ""};
    if (!file.stream)
        abort();
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", descriptor);
    return file;
}

memory_file file_of(const void *bytes, size_t size) {
    const memory_file file = new_file();
    if (write(fileno(file.stream), bytes, size) != (ssize_t)size)
        abort();
    return file;
}

gb_file_result run_job(gb_file_job job, const memory_file *from, const memory_file *to) {
    gpublur_options options = GPUBLUR_OPTIONS_INIT;
    options.backend = GPUBLUR_BACKEND_CPU;
    options.threads = (uint32_t)job.threads;
    options.max_memory = job.read.max_memory;
    gpublur_context *context;
    if (gpublur_create(&options, &context) != GPUBLUR_OK)
        abort();
    job.input_path = from->path;
    job.output_path = to->path;
    gb_file_result result;
    if (gb_run_file_job(&job, context, &result) == (result.error.status != GPUBLUR_OK))
        abort(); /* every failure has its message, and no success has one */
    gpublur_destroy(context);
    return result;
}
