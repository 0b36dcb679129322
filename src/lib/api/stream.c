/* The stream of rows. Each stage has a window on its input, which slides down the image, and makes its
 * output a band at a time into the next stage's window. All of that is in host memory, so that any band
 * can go to any backend. */
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "lib/api/context.h"
#include "lib/api/validate.h"

/* Bands are this large, for each thread on the CPU, so that handing them out costs next to nothing. */
static const size_t CPU_BAND_BYTES = 1 << 19, GPU_BAND_BYTES = 1 << 23;

/* With so large an image and so few threads, `auto` is likely to turn to the GPU, and takes bands of its size
 * from the start. */
static const size_t HUGE_IMAGE_BYTES = 1 << 30;
enum {
    FEW_THREADS = 4
};

typedef struct row_window {
    gb_window held;
    int capacity; /* in rows */
    size_t row_bytes;
} row_window;

struct gpublur_stream {
    gpublur_context *context;
    gb_job job;
    gb_plan *plan;
    const gb_stage *stages; /* the plan's, or `joint` */
    int stage_count;
    gb_stage joint;                        /* stands for all stages of a plan that runs them together */
    row_window windows[GB_MAX_STAGES + 1]; /* each stage's input, then output that awaits a pull */
    int band[GB_MAX_STAGES];               /* rows that each stage makes at a time */
    int pulled;
    gb_row_memory memory;
};

static int last_stage(const gpublur_stream *stream) {
    return stream->stage_count - 1;
}

static gb_span stages_run_as(const gpublur_stream *stream, int index) {
    return stream->stages == &stream->joint ? (gb_span){0, stream->plan->stage_count}
                                            : (gb_span){index, index + 1};
}

static void choose_stages(gpublur_stream *stream) {
    const gb_plan *plan = stream->plan;
    const int reach = plan->joint_reach, width = plan->request.width, height = plan->request.height;
    stream->joint =
        (gb_stage){.method = GB_METHOD_FLOAT,
                   .source = plan->stages[0].source,
                   .target = plan->stages[plan->stage_count - 1].target,
                   .source_width = width,
                   .source_height = height,
                   .width = width,
                   .height = height,
                   .y = {.taps = 2 * reach + 1, .origin = -reach, .step = 1, .edge = plan->request.edge}};
    stream->stages = reach > 0 ? &stream->joint : plan->stages;
    stream->stage_count = reach > 0 ? 1 : plan->stage_count;
}

/* ---- Sizes ---- */

static int image_band_rows(const gpublur_stream *stream) {
    const gpublur_options *options = &stream->context->options;
    if (options->band_rows > 0)
        return (int)gb_min_size(options->band_rows, GPUBLUR_MAX_SIDE);
    const gb_stage *first = &stream->stages[0];
    const bool huge = gb_source_row_bytes(first) * (size_t)first->source_height >= HUGE_IMAGE_BYTES;
    const bool may_use_gpu =
        gb_dispatcher_needs_gpu(&stream->context->dispatcher) ||
        (options->backend == GPUBLUR_BACKEND_AUTO && huge && options->threads <= FEW_THREADS);
    const size_t bytes = may_use_gpu ? GPU_BAND_BYTES : CPU_BAND_BYTES * gb_min_size(options->threads, 8);
    return gb_round_up((int)(bytes / gb_source_row_bytes(first)) + 1, 16);
}

/* A band begins by reading the rows above it again, and is made tall enough for that to cost little. */
static int least_band_rows(const gb_stage *stage) {
    return 4 * gb_cpu_start_rows(stage);
}

static int stage_band_rows(const gpublur_stream *stream, const gb_stage *stage) {
    const int image_height = stream->plan->request.height;
    int rows = (int)((int64_t)gb_min(image_band_rows(stream), image_height) * stage->height / image_height);
    if (stream->context->options.band_rows == 0)
        rows = gb_max(rows, least_band_rows(stage));
    return gb_clamp(rows, 1, stage->height);
}

/* The most source rows that a band needs, wherever it begins. */
static int rows_needed(const gb_stage *stage, int band) {
    const gb_span reads = gb_stage_reads(stage, (gb_span){0, band});
    const bool wraps = gb_stage_edge(stage, true) == GB_WRAP;
    return wraps ? stage->source_height : gb_span_size(reads) + 1;
}

/* A window has room for a band of its reader's needs and, on top, for a band from its writer. */
static void choose_sizes(gpublur_stream *stream) {
    for (int i = 0; i <= last_stage(stream); i++) {
        const gb_stage *stage = &stream->stages[i];
        stream->band[i] = stage_band_rows(stream, stage);
        const int capacity = rows_needed(stage, stream->band[i]) + (i > 0 ? stream->band[i - 1] : 0);
        stream->windows[i] = (row_window){.capacity = gb_min(capacity, stage->source_height),
                                          .row_bytes = gb_source_row_bytes(stage)};
        stream->windows[i + 1] =
            (row_window){.capacity = stream->band[i], .row_bytes = gb_target_row_bytes(stage)};
    }
}

static size_t lay_out(gpublur_stream *stream, gb_arena arena) {
    for (int i = 0; i <= stream->stage_count; i++) {
        row_window *window = &stream->windows[i];
        window->held.data = gb_arena_take(&arena, window->row_bytes * (size_t)window->capacity);
        window->held.stride = (gb_int64)window->row_bytes;
    }
    return arena.used;
}

static size_t scratch_bytes(const gpublur_stream *stream) {
    size_t most = 0;
    for (int i = 0; i <= last_stage(stream); i++) {
        const gb_work work = {
            .plan = stream->plan, .stages = stages_run_as(stream, i), .target.rows = {0, stream->band[i]}};
        most = gb_max_size(most, gb_cpu_scratch_bytes(stream->context->dispatcher.cpu, &work));
    }
    return most;
}

static bool allocate_windows(gpublur_stream *stream) {
    choose_stages(stream);
    choose_sizes(stream);
    const size_t size = lay_out(stream, (gb_arena){0});
    if (!gb_context_allows(stream->context, size + scratch_bytes(stream)) ||
        !gb_context_take_memory(stream->context, &stream->memory, size))
        return false;
    lay_out(stream, (gb_arena){stream->memory.data, 0});
    return true;
}

/* ---- Moving rows ---- */

static void copy_rows(const gpublur_stream *stream, const gb_window *to, const gb_window *from, gb_span rows,
                      size_t row_bytes) {
    gb_cpu_copy_rows(stream->context->dispatcher.cpu, to, from, rows, row_bytes);
}

/* Moves the rows that are kept to the front of the window. */
static void slide_window(const gpublur_stream *stream, row_window *window, gb_span kept) {
    const gb_window slid = {window->held.data, window->held.stride, kept, 0};
    if (gb_span_size(kept) <= kept.first - window->held.rows.first)
        copy_rows(stream, &slid, &window->held, kept, window->row_bytes);
    else
        memmove(slid.data, gb_window_row(&window->held, kept.first),
                (size_t)gb_span_size(kept) * window->row_bytes);
    window->held = slid;
}

/* How many rows the stage has made. */
static int rows_made(const gpublur_stream *stream, int stage) {
    return stream->windows[stage + 1].held.rows.end;
}

static int first_row_in_use(const gpublur_stream *stream, int index) {
    if (index > last_stage(stream))
        return stream->pulled;
    const gb_stage *stage = &stream->stages[index];
    const gb_span to_make = {rows_made(stream, index), stage->height};
    return gb_span_size(to_make) > 0 ? gb_stage_source_rows(stage, to_make).first : stage->source_height;
}

/* How many of `wanted` further rows the window can take, if need be after dropping those no longer in use. */
static int make_room(gpublur_stream *stream, int index, int wanted) {
    row_window *window = &stream->windows[index];
    gb_window *held = &window->held;
    const gb_span kept = {gb_min(first_row_in_use(stream, index), held->rows.end), held->rows.end};
    if (gb_span_size(held->rows) + wanted > window->capacity && kept.first > held->rows.first)
        slide_window(stream, window, kept);
    return gb_min(wanted, window->capacity - gb_span_size(held->rows));
}

/* The stage's next band, or no rows if it is finished or lacks its input. */
static gb_span ready_band(const gpublur_stream *stream, int index) {
    const gb_stage *stage = &stream->stages[index];
    const int first = rows_made(stream, index);
    const gb_span band = {first, gb_min(first + stream->band[index], stage->height)};
    const bool ready = gb_span_size(band) > 0 &&
                       gb_stage_source_rows(stage, band).end <= stream->windows[index].held.rows.end;
    return ready ? band : (gb_span){first, first};
}

static bool make_band(gpublur_stream *stream, int index, gb_window target) {
    const gb_work work = {stream->plan, stages_run_as(stream, index), stream->windows[index].held, target,
                          .place = stream->memory.pinned ? GB_PINNED_MEMORY : GB_HOST_MEMORY};
    if (!gb_dispatch(&stream->context->dispatcher, work, &stream->context->error))
        return false;
    stream->windows[index + 1].held.rows.end = target.rows.end;
    return true;
}

/* Makes as much of the band as is wanted in the caller's own rows, which saves a copy. */
static bool deliver_band(gpublur_stream *stream, gb_span band, const gb_window *wanted) {
    band.end = gb_min(band.end, wanted->rows.end);
    if (!make_band(stream, last_stage(stream), gb_window_part(wanted, band)))
        return false;
    stream->windows[last_stage(stream) + 1].held.rows.first = stream->pulled = band.end;
    return true;
}

static bool is_worth_delivering(const gpublur_stream *stream, gb_span band, const gb_window *wanted) {
    const int least = gb_max(least_band_rows(&stream->stages[last_stage(stream)]), gb_span_size(band) / 8);
    return band.end <= wanted->rows.end || wanted->rows.end - band.first >= least;
}

/* Makes one band of the latest stage that has its input, since that is what frees room for the others.
 * False if no stage can run, or on failure. */
static bool advance(gpublur_stream *stream, const gb_window *wanted) {
    const bool for_gpu = gb_context_pin_memory(stream->context, &stream->memory);
    for (int i = last_stage(stream); i >= 0; i--) {
        const gb_span band = ready_band(stream, i);
        if (gb_span_size(band) == 0)
            continue;
        if (i == last_stage(stream) && !for_gpu && is_worth_delivering(stream, band, wanted))
            return deliver_band(stream, band, wanted);
        make_room(stream, i + 1, gb_span_size(band));
        return make_band(stream, i, gb_window_part(&stream->windows[i + 1].held, band));
    }
    return false;
}

/* ---- The public functions ---- */

static bool start(gpublur_stream *stream, const gpublur_filter *filter, const gpublur_image *input,
                  const gpublur_image *output) {
    gpublur_context *context = stream->context;
    if (!gb_read_job(&stream->job, filter, input, output, &context->error))
        return false;
    if (stream->job.input.memory != GPUBLUR_MEMORY_HOST)
        return gb_fail(&context->error, GPUBLUR_ERROR_INVALID, "a stream's rows must be in host memory");
    if (stream->job.has_selection)
        return gb_fail(&context->error, GPUBLUR_ERROR_INVALID,
                       "a selection needs the whole image, so it cannot go with a stream");
    gb_dispatcher_clear_account(&context->dispatcher);
    stream->plan = gb_context_plan(context, &stream->job.request);
    return stream->plan && allocate_windows(stream) &&
           gb_dispatcher_begin_job(&context->dispatcher, stream->plan, &context->error);
}

gpublur_status gpublur_stream_open(gpublur_context *context, const gpublur_filter *filter,
                                   const gpublur_image *input, const gpublur_image *output,
                                   gpublur_stream **stream) {
    if (!context || !stream)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    *stream = calloc(1, sizeof **stream);
    if (!*stream) {
        gb_fail_memory(&context->error);
        return context->error.status;
    }
    (*stream)->context = context;
    if (!start(*stream, filter, input, output)) {
        gpublur_stream_close(*stream);
        *stream = NULL;
    }
    return context->error.status;
}

/* The next `count` rows from `first`, as far as the image goes. */
static gb_span next_rows(const gpublur_stream *stream, int first, uint32_t count) {
    return (gb_span){first, first + (int)gb_min_size(count, (size_t)(stream->plan->request.height - first))};
}

gpublur_status gpublur_stream_push(gpublur_stream *stream, const void *rows, size_t stride, uint32_t count,
                                   uint32_t *taken) {
    if (!stream || !taken)
        return GPUBLUR_ERROR_INVALID;
    gb_error *error = &stream->context->error;
    gb_context_enter(stream->context);
    *taken = 0;
    row_window *window = &stream->windows[0];
    gb_window offered;
    if (count == 0 || !gb_read_rows(&offered, &stream->job.input, rows, stride,
                                    next_rows(stream, window->held.rows.end, count), error))
        return error->status;
    offered.rows.end = offered.rows.first + make_room(stream, 0, gb_span_size(offered.rows));
    copy_rows(stream, &window->held, &offered, offered.rows, window->row_bytes);
    window->held.rows.end = offered.rows.end;
    *taken = (uint32_t)gb_span_size(offered.rows);
    return GPUBLUR_OK;
}

gpublur_status gpublur_stream_pull(gpublur_stream *stream, void *rows, size_t stride, uint32_t count,
                                   uint32_t *given) {
    if (!stream || !given)
        return GPUBLUR_ERROR_INVALID;
    gb_error *error = &stream->context->error;
    gb_context_enter(stream->context);
    *given = 0;
    const row_window *output = &stream->windows[stream->stage_count];
    gb_window wanted;
    if (count == 0 || !gb_read_rows(&wanted, &stream->job.output, rows, stride,
                                    next_rows(stream, stream->pulled, count), error))
        return error->status;
    do {
        const gb_span waiting = {stream->pulled, gb_min(output->held.rows.end, wanted.rows.end)};
        copy_rows(stream, &wanted, &output->held, waiting, output->row_bytes);
        stream->pulled = waiting.end;
    } while (stream->pulled < wanted.rows.end && advance(stream, &wanted));
    *given = (uint32_t)(stream->pulled - wanted.rows.first);
    return error->status;
}

uint32_t gpublur_stream_band_rows(const gpublur_stream *stream) {
    return stream ? (uint32_t)stream->band[last_stage(stream)] : 0;
}

void gpublur_stream_close(gpublur_stream *stream) {
    if (!stream)
        return;
    gb_context_return_memory(stream->context, &stream->memory);
    gb_plan_release(stream->plan);
    free(stream);
}
