#include "tool/formats/jpeg/check.h"

#include "tool/formats/jpeg/errors.h"

static bool passed_padding(j_decompress_ptr info, size_t count) {
    const unsigned char *start = info->client_data, *next = info->src->next_input_byte;
    for (; count > 0 && next > start && next[-1] == 0; next--)
        count--;
    return count == 0;
}

static bool try_to_decode(j_decompress_ptr info, gb_bytes tables, gb_bytes image) {
    if (setjmp(((gb_jpeg_errors *)info->err)->escape))
        return false;
    jpeg_create_decompress(info);
    if (tables.size > 0) {
        jpeg_mem_src(info, tables.data, tables.size);
        jpeg_read_header(info, FALSE);
    }
    info->client_data = (void *)image.data;
    jpeg_mem_src(info, image.data, image.size);
    jpeg_read_header(info, TRUE);
    jpeg_read_coefficients(info);
    return true;
}

bool gb_jpeg_check(gb_bytes tables, gb_bytes image, gb_error *error) {
    gb_jpeg_errors errors = {.passed_padding = passed_padding};
    struct jpeg_decompress_struct info = {
        .err = gb_jpeg_errors_init(&errors, error, "cannot decode the JPEG in it")};
    const bool whole = try_to_decode(&info, tables, image);
    jpeg_destroy_decompress(&info);
    return whole;
}
