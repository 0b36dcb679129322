#include "support/files.h"

#include <stdlib.h>

#include "os/file.h"

/* A file with a real name is closed, since Windows could not replace it otherwise. */
test_file file_of(const void *bytes, size_t size) {
    test_file file;
    if (!gb_lend_file(&file, bytes, size))
        abort();
    if (gb_descriptor_named(file.path) < 0) {
        gb_close(file.descriptor);
        file.descriptor = -1;
    }
    return file;
}

test_file new_file(void) {
    return file_of("", 0);
}

void drop_file(const test_file *file) {
    if (file->descriptor >= 0)
        gb_close(file->descriptor);
    else
        gb_remove_file(file->path);
}

size_t read_file(const test_file *file, void *bytes, size_t most) {
    const int descriptor = gb_open_for_reading(file->path);
    const ptrdiff_t size = gb_read_some_at(descriptor, 0, bytes, most);
    if (size < 0 || !gb_close(descriptor))
        abort();
    return (size_t)size;
}

gb_file_result run_job(gb_file_job job, const test_file *from, const test_file *to) {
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
