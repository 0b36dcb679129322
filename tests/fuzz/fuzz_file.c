/* A whole job on any bytes that begin with SIGNATURE, which the build defines. The last byte chooses the
 * output's format, and whether the input is a pipe. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "fuzz.h"
#include "support/files.h"
#include "tool/formats/deflate.h"

enum {
    PIPE_BYTES = 4096
};

/* Else hardly any change would get past libpng. */
static void mend_png_checksums(unsigned char *bytes, size_t size) {
    for (size_t at = 8; at + 12 <= size && gb_get_be32(bytes + at) <= size - at - 12;
         at += gb_get_be32(bytes + at) + 12) {
        const size_t length = gb_get_be32(bytes + at);
        gb_put_be32(bytes + at + 8 + length, gb_crc32(0, (gb_bytes){bytes + at + 4, length + 4}));
    }
}

static test_file pipe_of(const unsigned char *bytes, size_t size) {
    int ends[2];
    if (pipe(ends) != 0 || write(ends[1], bytes, size) != (ssize_t)size)
        abort();
    close(ends[1]);
    test_file file = {ends[0], ""};
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", ends[0]);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const formats[] = {"png", "jpeg", "tiff", "pam", "pgm", "webp",
                                          "pfm", "tiff", "gif",  "bmp", "exr"};
    static unsigned char bytes[1 << 16];
    if (size < sizeof SIGNATURE || size > sizeof bytes || memcmp(data, SIGNATURE, sizeof SIGNATURE - 1) != 0)
        return 0;
    memcpy(bytes, data, size);
    if (bytes[0] == 0x89)
        mend_png_checksums(bytes, size);
    const int choice = data[size - 1];
    gb_file_job job = gb_default_file_job();
    job.read = (gb_read_settings){
        .max_pixels = 5000, .max_memory = 16 << 20, .max_metadata = 1 << 18, .max_scans = 20};
    job.format = gb_format_named(formats[(size_t)choice % GB_COUNT(formats)]);
    gpublur_filter *filter = &job.steps.at->filter;
    filter->flags = choice & 8 ? GPUBLUR_EXPAND : 0;
    job.read.salvage = choice & 32;
    filter->radius = (choice & 64) != 0;
    if (bytes[0] == 'Y') {
        job.format = NULL;
        filter->radius = 1;
        filter->edge = choice % 5;
    }
    job.threads = 1;
    const test_file input = choice & 16 && size <= PIPE_BYTES ? pipe_of(bytes, size) : file_of(bytes, size),
                    output = new_file();
    run_job(job, &input, &output);
    drop_file(&input);
    drop_file(&output);
    return 0;
}
