/* Our own PNG code against libpng: what libpng writes we must read, and what we write libpng must read. */
#include <png.h>
#include <stdio.h>
#include <string.h>

#include "base/byte_order.h"
#include "os/file.h"
#include "support/files.h"
#include "support/images.h"
#include "tool/formats/deflate.h"
#include "tool/formats/png/filters.h"

static png_bytep row_at(const gpublur_image *image, uint32_t y) {
    return (png_bytep)image->pixels + y * image->stride;
}

/* With no jump buffer set, libpng aborts on an error. */
static test_file write_with_libpng(const gpublur_image *image, dice *d, bool interlaced) {
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    static const int filters[] = {PNG_FILTER_NONE, PNG_FILTER_SUB,   PNG_FILTER_UP,
                                  PNG_FILTER_AVG,  PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    const test_file file = new_file();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    FILE *stream = gb_open_stream(file.path, true);
    png_init_io(png, stream);
    png_set_IHDR(png, info, image->width, image->height, 8 << image->type, types[image->channels - 1],
                 interlaced, 0, 0);
    png_set_filter(png, 0, PICK(d, filters));
    png_set_compression_level(png, roll(d, 7));
    png_set_compression_buffer_size(png, (size_t)8 << roll(d, 15));
    png_write_info(png, info);
    png_set_swap(png);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (uint32_t y = 0; y < image->height; y++)
            png_write_row(png, row_at(image, y));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    rewind(stream); /* on macOS, whoever opens it next shares the position */
    fclose(stream);
    return file;
}

static void read_with_libpng(const test_file *file, const gpublur_image *image) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    FILE *stream = gb_open_stream(file->path, false);
    rewind(stream);
    png_init_io(png, stream);
    png_set_benign_errors(png, 0);
    png_read_info(png, info);
    png_set_swap(png);
    assert_int_equal(png_get_rowbytes(png, info), image->stride);
    for (uint32_t y = 0; y < image->height; y++)
        png_read_row(png, row_at(image, y), NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
}

static bool copy_through_gpublur(const test_file *from, const test_file *to, int compression) {
    gb_file_job job = gb_default_file_job();
    job.write.compression = compression;
    job.threads = 3;
    return !run_job(job, from, to).error.status;
}

static void pixels_survive_both_ways(void **state) {
    for (int number = 0; number < case_count(150); number++) {
        dice d = dice_for(number);
        const int longest = number % 30 == 0 ? 1500 : 70; /* some have several bands */
        const int width = longest / 2 * (longest > 70) + 1 + roll(&d, longest),
                  height = 1 + roll(&d, longest / 2 + 400 * (longest > 70));
        const int channels = 1 + roll(&d, 4);
        gpublur_image image = new_image(width, height, channels, roll(&d, 2), 0),
                      result = new_image_like(&image);
        image.max_value = roll(&d, 2) ? 0 : 3; /* few levels make ties for Paeth, and matches for deflate */
        fill_with_noise(&image, &d);
        const test_file input = write_with_libpng(&image, &d, number % 7 == 6), output = new_file();
        assert_true(copy_through_gpublur(&input, &output, number % 3 ? 1 : roll(&d, 10)));
        read_with_libpng(&output, &result);
        assert_memory_equal(image.pixels, result.pixels, image_bytes(&image));
        drop_file(&input);
        drop_file(&output);
        free_image(&image);
        free_image(&result);
    }
}

static int paeth_by_the_standard(int a, int b, int c) {
    const int pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
    return pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
}

static void paeth_is_right_for_all_neighbours(void **state) {
    enum {
        BYTES = 512
    };
    uint8_t above[BYTES + GB_PNG_ROW_PADDING] = {0}, row[sizeof above] = {0}, restored[sizeof above],
                          filtered[sizeof above + 1] = {0};
    for (int i = 0; i < 256 * 256; i++) {
        for (int x = 0; x < BYTES; x++) {
            above[x] = (uint8_t)(x % 2 ? i % 256 : i / 256);
            row[x] = (uint8_t)(x % 2 ? 0 : x / 2);
        }
        gb_png_filter_row(filtered, row, above, (gb_png_row_shape){BYTES, 1});
        bool right = filtered[0] == GB_PNG_PAETH;
        for (int x = 1; x < BYTES; x += 2)
            right &= filtered[x + 1] == (uint8_t)-paeth_by_the_standard(x / 2, i % 256, i / 256);
        assert_true(right && gb_png_unfilter_row(restored, filtered, above, (gb_png_row_shape){BYTES, 1}));
        assert_memory_equal(restored, row, BYTES);
    }
}

static void deflate_does_not_depend_on_old_memory(void **state) {
    gb_buffer work = {0};
    assert_true(gb_buffer_reserve(&work, gb_deflate_work_bytes(), &(gb_error){0}));
    for (uint32_t round = 0; round < 300; round++) {
        dice d = dice_for((int)round);
        unsigned char in[4000], out[2][2 * sizeof in];
        for (size_t i = 0; i < sizeof in; i++)
            in[i] = (unsigned char)(roll(&d, 2) ? 0 : roll(&d, 1 + (int)round % 20));
        size_t size = 0;
        for (uint32_t dirty = 0; dirty < 2; dirty++) {
            for (uint32_t i = 0; i < work.size / 4; i++)
                ((uint32_t *)work.data)[i] = dirty * (i * round * 2654435761U >> round % 32);
            size = gb_deflate(&(gb_deflate_piece){{in, sizeof in}, true, 1, work.data, out[dirty]});
        }
        assert_memory_equal(out[0], out[1], size);
    }
    gb_buffer_free(&work);
}

static bool accepts(const unsigned char *bytes, size_t size) {
    const test_file input = file_of(bytes, size), output = new_file();
    const bool accepted = copy_through_gpublur(&input, &output, 1);
    drop_file(&input);
    drop_file(&output);
    return accepted;
}

/* Changes the last byte of the image data, which is part of zlib's checksum, and mends the chunk's CRC. */
static void spoil_adler(unsigned char *bytes, size_t size) {
    size_t chunk = 8;
    while (chunk + gb_get_be32(bytes + chunk) + 24 < size)
        chunk += gb_get_be32(bytes + chunk) + 12;
    const size_t length = gb_get_be32(bytes + chunk);
    bytes[chunk + 8 + length - 1] ^= 1;
    gb_put_be32(bytes + chunk + 8 + length, gb_crc32(0, (gb_bytes){bytes + chunk + 4, length + 4}));
}

static void damage_to_the_pixels_is_refused(void **state) {
    for (int interlaced = 0; interlaced < 2; interlaced++) {
        dice d = dice_for(interlaced);
        gpublur_image image = new_image(9, 7, 3, GPUBLUR_U8, 0);
        fill_with_noise(&image, &d);
        const test_file file = write_with_libpng(&image, &d, interlaced);
        unsigned char bytes[2048];
        const size_t size = read_file(&file, bytes, sizeof bytes);
        assert_true(accepts(bytes, size));
        const size_t end_chunk = size - 12; /* which holds no pixels, and may be missing */
        assert_true(accepts(bytes, end_chunk));
        for (size_t at = 0; at < end_chunk; at++) {
            assert_false(accepts(bytes, at));
            bytes[at] ^= 4;
            assert_false(accepts(bytes, size));
            bytes[at] ^= 4;
        }
        spoil_adler(bytes, size);
        assert_false(accepts(bytes, size));
        drop_file(&file);
        free_image(&image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(pixels_survive_both_ways),
                                       cmocka_unit_test(paeth_is_right_for_all_neighbours),
                                       cmocka_unit_test(deflate_does_not_depend_on_old_memory),
                                       cmocka_unit_test(damage_to_the_pixels_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
