#include "tool/formats/jpeg/gpu/transcoder.h"

#include <string.h>

#include "tool/formats/jpeg/gpu/tables.h"

/* A file's tables and data go up in one copy. Its output comes back into the same memory. */
typedef struct upload {
    gb_jpeg_tables *tables;
    gb_jpeg_interval *intervals;
    unsigned char *data;
} upload;

enum {
    ROW_ALIGNMENT = 128,
    /* Tiny intervals would be mostly padding. */
    MOST_PADDING = 1 << 20
};

bool gb_jpeg_load_kernels(gb_device *device, gb_error *error) {
    static const char *const names[] = {"jpeg_guess",  "jpeg_join",      "jpeg_decode",
                                        "jpeg_colour", "jpeg_transform", "jpeg_pack"};
    if (!gb_device_enter(device, error))
        return false;
    size_t loaded = 0;
    while (loaded < GB_COUNT(names) && gb_device_kernel(device, names[loaded]))
        loaded++;
    gb_device_leave(device);
    return loaded == GB_COUNT(names);
}

/* ---- Memory. An arena with no base only measures. ---- */

static upload take_upload(gb_arena *arena, const gb_jpeg_frame *frame, size_t data_bytes) {
    upload parts;
    parts.tables = gb_arena_take(arena, sizeof *parts.tables);
    parts.intervals = gb_arena_take(arena, (size_t)frame->intervals * sizeof *parts.intervals);
    parts.data = gb_arena_take(arena, data_bytes);
    return parts;
}

static upload lay_out_host(gb_jpeg_transcoder *t, gb_arena *arena, size_t scan_room) {
    gb_jpeg_encode_args *encoding = &t->encoding;
    t->decoding.declined = encoding->declined = gb_arena_take(arena, sizeof *encoding->declined);
    encoding->pieces = gb_arena_take(arena, (size_t)encoding->frame.intervals * sizeof *encoding->pieces);
    const size_t start = arena->used;
    const upload parts = take_upload(arena, &t->decoding.frame, gb_max_size(scan_room, t->least_output_room));
    encoding->output = (unsigned char *)parts.tables;
    encoding->output_room = (unsigned)(gb_max_size(t->pinned.size, arena->used) - start);
    return parts;
}

static gb_window take_rows(gb_arena *arena, int row_bytes, int rows) {
    const int stride = gb_round_up(row_bytes, ROW_ALIGNMENT);
    return (gb_window){gb_arena_take(arena, (size_t)stride * (size_t)rows), stride, {0, rows}, 0};
}

static void lay_out_decoded(gb_jpeg_transcoder *t, gb_arena *arena) {
    gb_jpeg_decode_args *args = &t->decoding;
    const gb_jpeg_frame *frame = &args->frame;
    const int width = frame->units_across * GB_JPEG_SIDE,
              height = frame->units / frame->units_across * GB_JPEG_SIDE;
    args->planes[0] = t->decoded = take_rows(arena, width * frame->across, height * frame->down);
    for (int c = 1; c < frame->components; c++)
        args->planes[c] = take_rows(arena, width, height);
    if (frame->components > 1)
        args->pixels = t->decoded = take_rows(arena, 3 * width * frame->across, frame->height);
}

/* Each step's output is dead once the next has read it, so the steps take turns in two areas. */
static void lay_out_device(gb_jpeg_transcoder *t, gb_arena *arena) {
    gb_jpeg_decode_args *decoding = &t->decoding;
    gb_jpeg_encode_args *encoding = &t->encoding;
    const gb_jpeg_frame *frame = &encoding->frame;
    const size_t chunks = (size_t)t->scan.chunks, blocks = (size_t)frame->units * (size_t)frame->slots,
                 coded_bytes = blocks * GB_JPEG_BLOCK_WORDS * 4;
    const upload parts =
        take_upload(arena, &decoding->frame, chunks * GB_JPEG_CHUNK_BYTES + GB_JPEG_OVERRUN_BYTES);
    decoding->tables = encoding->tables = parts.tables;
    decoding->intervals = parts.intervals;
    decoding->data = (const unsigned *)parts.data;
    decoding->chunk_count = t->scan.chunks;
    decoding->chunks = gb_arena_take(arena, chunks * sizeof *decoding->chunks);
    encoding->blocks = gb_arena_take(arena, blocks * sizeof *encoding->blocks);

    gb_arena later = *arena;
    lay_out_decoded(t, arena);
    encoding->ac_words = gb_arena_take(&later, coded_bytes);
    later.used = arena->used = gb_max_size(arena->used, later.used);
    encoding->pixels = t->filtered = take_rows(arena, frame->components * frame->width, frame->height);
    encoding->packing = gb_arena_take(&later, coded_bytes);
    arena->used = gb_max_size(arena->used, later.used);
}

/* Freeing stalls every stream, so a buffer that has to grow takes more than it needs. */
static size_t with_margin(size_t needed, size_t present) {
    return needed <= present || present == 0 ? needed : needed + needed / 2;
}

static void free_pinned(gb_jpeg_transcoder *t) {
    if (t->pinned.data)
        t->device.cu.cuMemFreeHost(t->pinned.data);
    t->pinned = (gb_buffer){0};
}

static bool reserve_pinned(gb_jpeg_transcoder *t, size_t needed) {
    const size_t size = needed + needed / 2;
    void *memory = NULL;
    if (t->pinned.data && needed <= t->pinned.size)
        return true;
    free_pinned(t);
    if (t->device.cu.cuMemHostAlloc(&memory, size, GB_CU_HOST_MAPPED) != GB_CU_SUCCESS || !memory)
        return false;
    t->pinned = (gb_buffer){memory, size};
    return true;
}

/* ---- The steps ---- */

typedef struct output_inspection {
    gb_jpeg_transcoder *t;
    bool suits;
} output_inspection;

static void inspect_output(j_compress_ptr info, void *argument) {
    output_inspection *inspection = argument;
    gb_jpeg_transcoder *t = inspection->t;
    inspection->suits = gb_jpeg_describe_output(&t->encoding.frame, &t->tables, info, t->decoding.frame.width,
                                                t->decoding.frame.height);
}

static bool describe(gb_jpeg_transcoder *t, j_decompress_ptr input, const gb_writer *writer) {
    output_inspection inspection = {t, false};
    if (!gb_jpeg_describe_input(&t->decoding.frame, &t->tables, input) ||
        (size_t)t->decoding.frame.intervals * GB_JPEG_CHUNK_BYTES >
            input->src->bytes_in_buffer / 2 + MOST_PADDING)
        return false;
    t->header = gb_jpeg_header_for(writer, &t->header_storage, inspect_output, &inspection, &t->error);
    return t->header.size > 0 && inspection.suits;
}

static bool stage_upload(gb_jpeg_transcoder *t, gb_bytes rest) {
    const size_t scan_room = gb_jpeg_scan_room(&t->decoding.frame, rest.size);
    gb_arena measured = {0};
    lay_out_host(t, &measured, scan_room);
    t->least_output_room = 0;
    if (!reserve_pinned(t, measured.used))
        return false;
    const upload parts = lay_out_host(t, &(gb_arena){t->pinned.data, 0}, scan_room);
    *t->decoding.declined = false;
    *parts.tables = t->tables;
    t->upload = (const unsigned char *)parts.tables;
    t->scan = (gb_jpeg_scan){.intervals = parts.intervals, .data = parts.data};
    return gb_jpeg_unstuff(&t->scan, &t->decoding.frame, rest);
}

bool gb_jpeg_transcoder_load(gb_jpeg_transcoder *t, gb_reader *reader, const gb_writer *writer) {
    j_decompress_ptr input = gb_jpeg_decompressor(reader);
    if (!describe(t, input, writer) ||
        !stage_upload(t, (gb_bytes){input->src->next_input_byte, input->src->bytes_in_buffer}))
        return false;
    gb_arena measured = {0};
    lay_out_device(t, &measured);
    if ((!t->stream && t->device.cu.cuStreamCreate(&t->stream, GB_CU_INDEPENDENT_STREAM) != GB_CU_SUCCESS) ||
        !gb_gpu_reserve(&t->device.gpu, &t->on_device, with_margin(measured.used, t->on_device.size)))
        return false;
    lay_out_device(t, &(gb_arena){t->on_device.data, 0});
    return true;
}

static bool launch(gb_jpeg_transcoder *t, const char *kernel, int blocks, int threads, int shared_bytes,
                   void *args) {
    return gb_device_launch(&t->device, gb_device_kernel(&t->device, kernel), blocks, threads, shared_bytes,
                            t->stream, args);
}

bool gb_jpeg_transcoder_queue_decoding(gb_jpeg_transcoder *t) {
    gb_jpeg_decode_args *args = &t->decoding;
    const size_t bytes = (size_t)(t->scan.data - t->upload) + (size_t)t->scan.chunks * GB_JPEG_CHUNK_BYTES;
    const int groups = gb_ceil_div(args->chunk_count, GB_JPEG_GROUP),
              quads = gb_ceil_div(args->frame.width, GB_JPEG_COLOUR_PIXELS) * args->frame.height;
    return t->device.cu.cuMemcpyAsync((uintptr_t)args->tables, (uintptr_t)t->upload, bytes, t->stream) ==
               GB_CU_SUCCESS &&
           launch(t, "jpeg_guess", groups, GB_JPEG_GROUP, GB_JPEG_SUM_SHARED, args) &&
           launch(t, "jpeg_join", 1, GB_JPEG_JOIN_THREADS, GB_JPEG_SUM_SHARED, args) &&
           launch(t, "jpeg_decode", groups, GB_JPEG_GROUP, GB_JPEG_DECODE_SHARED, args) &&
           (args->frame.components == 1 ||
            launch(t, "jpeg_colour", gb_ceil_div(quads, GB_JPEG_COLOUR_THREADS), GB_JPEG_COLOUR_THREADS, 0,
                   args));
}

static bool queue_encoding(gb_jpeg_transcoder *t) {
    gb_jpeg_encode_args *args = &t->encoding;
    return launch(t, "jpeg_transform", gb_ceil_div(args->frame.units, GB_JPEG_TRANSFORM_UNITS),
                  GB_JPEG_TRANSFORM_UNITS * args->frame.slots, GB_JPEG_TRANSFORM_SHARED, args) &&
           launch(t, "jpeg_pack", args->frame.intervals, GB_JPEG_PACK_THREADS, GB_JPEG_PACK_SHARED, args);
}

bool gb_jpeg_transcoder_finish(gb_jpeg_transcoder *t, bool is_queued) {
    const gb_jpeg_encode_args *args = &t->encoding;
    is_queued = is_queued && queue_encoding(t);
    if (t->device.cu.cuStreamSynchronize(t->stream) != GB_CU_SUCCESS || !is_queued || *args->declined)
        return false;
    size_t needed = 0;
    for (int i = 0; i < args->frame.intervals; i++)
        needed += ((size_t)args->pieces[i].size + 15) / 16 * 16;
    t->least_output_room = needed > args->output_room ? needed : 0;
    return t->least_output_room == 0;
}

bool gb_jpeg_transcoder_wants_room(const gb_jpeg_transcoder *t) {
    return t->least_output_room > 0;
}

bool gb_jpeg_transcoder_write(gb_jpeg_transcoder *t, gb_reader *reader, gb_writer *writer) {
    const gb_jpeg_encode_args *args = &t->encoding;
    j_decompress_ptr input = gb_jpeg_decompressor(reader);
    input->src->skip_input_data(input, (long)t->scan.file_bytes);
    bool written = gb_jpeg_write_with_head(writer, t->header);
    for (int i = 0; written && i < args->frame.intervals; i++)
        written =
            gb_output_write(writer->output, args->output + args->pieces[i].offset, args->pieces[i].size);
    return written;
}

void gb_jpeg_transcoder_free(gb_jpeg_transcoder *t) {
    if (t->stream)
        t->device.cu.cuStreamDestroy_v2(t->stream);
    t->stream = NULL;
    free_pinned(t);
    gb_gpu_free(&t->device.gpu, &t->on_device);
    gb_buffer_free(&t->header_storage);
}
