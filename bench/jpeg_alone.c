/* Decodes and encodes JPEG files on every CPU, with their own tables and no filter: the floor for a batch.
 *
 * usage: jpeg_alone OUTPUT_FOLDER < NAMES */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "os/pool.h"
#include "os/process.h"
#include "os/thread.h"

enum {
    ROWS = 16
};

static FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return file;
}

static void start_like(j_compress_ptr out, j_decompress_ptr in) {
    jpeg_copy_critical_parameters(in, out);
    out->in_color_space = in->out_color_space;
    jpeg_start_compress(out, TRUE);
}

static void recode(FILE *from, FILE *to) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct in = {.err = jpeg_std_error(&errors)};
    struct jpeg_compress_struct out = {.err = &errors};
    jpeg_create_decompress(&in);
    jpeg_create_compress(&out);
    jpeg_stdio_src(&in, from);
    jpeg_stdio_dest(&out, to);
    jpeg_read_header(&in, TRUE);
    start_like(&out, &in);
    jpeg_start_decompress(&in);
    JSAMPARRAY rows = in.mem->alloc_sarray((j_common_ptr)&in, JPOOL_IMAGE,
                                           in.output_width * (JDIMENSION)in.output_components, ROWS);
    while (in.output_scanline < in.output_height)
        jpeg_write_scanlines(&out, rows, jpeg_read_scanlines(&in, rows, ROWS));
    jpeg_finish_compress(&out);
    jpeg_destroy_compress(&out);
    jpeg_destroy_decompress(&in);
}

static void work(void *folder, int task, int worker) {
    (void)task, (void)worker;
    for (char name[PATH_MAX], output[2 * PATH_MAX]; fgets(name, sizeof name, stdin);) {
        name[strcspn(name, "\n")] = '\0';
        snprintf(output, sizeof output, "%s/%s", (const char *)folder, basename(name));
        FILE *from = open_or_exit(name, "rb"), *to = open_or_exit(output, "wb");
        recode(from, to);
        fclose(from);
        fclose(to);
    }
}

int main(int argc, char **argv) {
    gb_pool *pool = gb_pool_create(gb_usable_cpus(), GB_DEFAULT_STACK);
    if (argc != 2 || !pool)
        return EXIT_FAILURE;
    gb_pool_run(pool, work, argv[1], gb_usable_cpus());
    gb_pool_destroy(pool);
    return EXIT_SUCCESS;
}
