#include "tool/formats/jpeg/compressor.h"

typedef struct compressor {
    struct jpeg_compress_struct info; /* first, so that callbacks can find the rest */
    gb_jpeg_errors errors;
    struct jpeg_destination_mgr destination;
    gb_buffer *storage;
} compressor;

static void do_nothing(j_compress_ptr info) {
    (void)info;
}

static boolean grow_storage(j_compress_ptr info) {
    compressor *c = (compressor *)info;
    const size_t used = c->storage->size;
    if (!gb_buffer_grow(c->storage, 2 * used, used, c->errors.error))
        gb_jpeg_escape((j_common_ptr)info);
    c->destination.next_output_byte = c->storage->data + used;
    c->destination.free_in_buffer = used;
    return TRUE;
}

static bool try_to_compress(compressor *c, gb_jpeg_feed *feed, const void *argument) {
    if (setjmp(c->errors.escape))
        return false;
    jpeg_create_compress(&c->info);
    c->info.dest = &c->destination;
    feed(&c->info, argument);
    jpeg_finish_compress(&c->info);
    return true;
}

gb_bytes gb_jpeg_compress(gb_buffer *storage, gb_jpeg_feed *feed, const void *argument, gb_error *error) {
    compressor c = {.storage = storage,
                    .destination = {storage->data, storage->size, do_nothing, grow_storage, do_nothing}};
    c.info.err = gb_jpeg_errors_init(&c.errors, error, "cannot encode JPEG");
    const bool compressed = try_to_compress(&c, feed, argument);
    jpeg_destroy_compress(&c.info);
    return compressed ? (gb_bytes){storage->data, storage->size - c.destination.free_in_buffer}
                      : (gb_bytes){0};
}
