#include "lib/api/pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

/* Bands are this large, for each thread on the CPU, so that handing them out costs next to nothing. */
static const size_t CPU_BAND_BYTES = 1 << 19, GPU_BAND_BYTES = 1 << 23;

/* With so large an image and so few threads, `auto` is likely to turn to the GPU, and takes bands of its size
 * from the start. */
static const size_t HUGE_IMAGE_BYTES = 1 << 30;
enum {
    FEW_THREADS = 4
};

typedef struct unit {
    gb_span stages;
    int layer, height;    /* of what it makes, as far as that is read */
    int band, least_band; /* in rows */
} unit;

struct gb_pipeline {
    gpublur_context *context;
    gb_plan *plan;
    bool has_whole_input;
    int pushed, pulled;
    int useful_rows; /* of the input. Those below have been cropped off, and are not kept */
    gb_row_memory memory;
    /* By layer. Its rows end where its maker has got to. */
    gb_window windows[GB_MAX_LAYERS];
    int capacities[GB_MAX_LAYERS];
    int unit_count;
    unit units[];
};

static const unit *last_unit(const gb_pipeline *p) {
    return &p->units[p->unit_count - 1];
}

static int rows_made(const gb_pipeline *p, const unit *u) {
    return p->windows[u->layer].rows.end;
}

static int input_height(const gb_pipeline *p) {
    return p->plan->request.height;
}

static int inputs_of(const gb_pipeline *p, const unit *u, gb_span rows, gb_work_input *inputs) {
    return gb_work_inputs(&(gb_work){p->plan, u->stages, .target.rows = rows}, inputs);
}

static gb_span next_rows(const gb_pipeline *p, const unit *u, int count) {
    return (gb_span){rows_made(p, u), gb_min(rows_made(p, u) + count, u->height)};
}

/* ---- What can be done next ---- */

/* The last rows wait for all of the input, even what has been cropped off, so that the caller offers it. */
static bool has_inputs(const gb_pipeline *p, const unit *u, gb_span rows) {
    gb_work_input inputs[GB_MAX_WORK_INPUTS];
    if (gb_span_size(rows) == 0 ||
        (u == last_unit(p) && rows.end == u->height && p->pushed < input_height(p)))
        return false;
    for (int i = inputs_of(p, u, rows, inputs) - 1; i >= 0; i--)
        if (inputs[i].layer >= GB_INPUT_LAYER && inputs[i].rows.end > p->windows[inputs[i].layer].rows.end)
            return false;
    return true;
}

/* Of those that its window holds. */
static gb_span rows_in_use(const gb_pipeline *p, int layer) {
    gb_span rows = p->windows[layer].rows;
    rows.first = layer == last_unit(p)->layer ? p->pulled : rows.end;
    for (const unit *u = p->units; u <= last_unit(p); u++) {
        gb_work_input inputs[GB_MAX_WORK_INPUTS];
        if (u->layer <= layer || rows_made(p, u) == u->height || !gb_stages_read(p->plan, u->stages, layer))
            continue;
        for (int i = inputs_of(p, u, next_rows(p, u, u->height), inputs) - 1; i >= 0; i--)
            rows.first = inputs[i].layer == layer ? gb_min(rows.first, inputs[i].rows.first) : rows.first;
    }
    return rows;
}

/* ---- Sizes ---- */

static size_t band_bytes(const gb_pipeline *p) {
    const gpublur_options *options = &p->context->options;
    const bool huge = gb_source_row_bytes(p->plan->stages) * (size_t)input_height(p) >= HUGE_IMAGE_BYTES;
    const bool may_use_gpu =
        gb_dispatcher_needs_gpu(&p->context->dispatcher) ||
        (options->backend == GPUBLUR_BACKEND_AUTO && huge && options->threads <= FEW_THREADS);
    return may_use_gpu ? GPU_BAND_BYTES : CPU_BAND_BYTES * gb_min_size(options->threads, 8);
}

static int rows_within(size_t bytes, size_t row_bytes) {
    return gb_round_up((int)(bytes / row_bytes) + 1, 16);
}

/* Joined stages all begin by making the rows around a band again. */
static int start_rows(const gb_pipeline *p, const unit *u) {
    const gb_stage *first = &p->plan->stages[u->stages.first];
    gb_work_input inputs[GB_MAX_WORK_INPUTS];
    if (gb_span_size(u->stages) == 1)
        return gb_cpu_start_rows(first);
    inputs_of(p, u, (gb_span){u->height / 2, u->height / 2 + 1}, inputs);
    return (int)((int64_t)gb_span_size(inputs[0].rows) * u->height / first->source_height + 1) / 2;
}

/* A band has its share of one of the input's, and is tall enough for its start to cost little. */
static void choose_band(const gb_pipeline *p, unit *u) {
    const int asked = (int)gb_min_size(p->context->options.band_rows, GPUBLUR_MAX_SIDE);
    const int of_input = asked ? asked : rows_within(band_bytes(p), gb_source_row_bytes(p->plan->stages));
    const int share = (int)((int64_t)gb_min(of_input, input_height(p)) * u->height / input_height(p));
    const int own = rows_within(band_bytes(p), gb_target_row_bytes(&p->plan->stages[u->stages.end - 1]));
    u->least_band = 4 * start_rows(p, u);
    u->band = gb_clamp(asked ? share : gb_max(gb_min(share, own), u->least_band), 1, u->height);
}

static void find_units(gb_pipeline *p) {
    const gb_plan *plan = p->plan;
    const bool all_in_one = plan->parts && gb_dispatcher_needs_gpu(&p->context->dispatcher);

    p->windows[GB_INPUT_LAYER].stride = (gb_int64)gb_source_row_bytes(plan->stages);
    for (int first = 0, i = 0; i < plan->stage_count; i++) {
        if (i + 1 < plan->stage_count && (all_in_one || plan->stages[i].is_joined))
            continue;
        unit *u = &p->units[p->unit_count++];
        *u = (unit){{first, i + 1}, gb_layer_made_by(i), .height = plan->stages[i].height};
        p->windows[u->layer].stride = (gb_int64)gb_target_row_bytes(&plan->stages[i]);
        choose_band(p, u);

        first = i + 1;
    }
}

/* Rows below a crop are never made. */
static void leave_out_unread_rows(gb_pipeline *p) {
    int ends[GB_MAX_LAYERS] = {0};
    for (unit *u = &p->units[p->unit_count - 1]; u >= p->units; u--) {
        gb_work_input inputs[GB_MAX_WORK_INPUTS];
        u->height = u == last_unit(p) ? u->height : ends[u->layer];
        for (int i = inputs_of(p, u, (gb_span){0, u->height}, inputs) - 1; i >= 0; i--)
            ends[inputs[i].layer] = gb_max(ends[inputs[i].layer], inputs[i].rows.end);
    }
    p->useful_rows = ends[GB_INPUT_LAYER];
}

static void rehearse_rows(gb_pipeline *p, int layer, int end) {
    p->windows[layer].rows.end = end;
    p->capacities[layer] = gb_max(p->capacities[layer], gb_span_size(rows_in_use(p, layer)));
}

/* The caller decides where the last unit's bands begin. So here they creep down, and are that much taller. */
static bool rehearse_band(gb_pipeline *p) {
    for (const unit *u = last_unit(p); u >= p->units; u--) {
        const int creep = u == last_unit(p) ? gb_ceil_div(u->band, 8) : 0;
        if (!has_inputs(p, u, next_rows(p, u, u->band + creep)))
            continue;
        rehearse_rows(p, u->layer, next_rows(p, u, creep ? creep : u->band).end);
        return true;
    }
    return false;
}

/* Where layers branch and join, no formula gives the rows that a window must hold. So this runs through the
 * job without pixels, and notes the most that each does hold. If one order of work gets through with those,
 * any does. */
static void choose_capacities(gb_pipeline *p) {
    const unit *first = p->units, *last = last_unit(p);
    const int push = gb_max((int)((int64_t)first->band * input_height(p) / gb_max(first->height, 1) / 8), 1);
    p->pushed = input_height(p);
    while (rows_made(p, last) < last->height)
        if (!rehearse_band(p))
            rehearse_rows(p, GB_INPUT_LAYER,
                          gb_min(p->windows[GB_INPUT_LAYER].rows.end + push, p->useful_rows));
    p->pushed = p->has_whole_input ? input_height(p) : 0;
    p->capacities[last->layer] = last->band;
    p->capacities[GB_INPUT_LAYER] = p->has_whole_input ? 0 : gb_max(p->capacities[GB_INPUT_LAYER], push);
    for (int layer = GB_INPUT_LAYER; layer <= last->layer; layer++)
        p->windows[layer].rows.end = 0;
    for (const unit *u = first; u < last; u++)
        p->capacities[u->layer] = gb_min(gb_max(p->capacities[u->layer], u->band) + u->band / 8, u->height);
}

static size_t lay_out(const gb_pipeline *p, gb_window *windows, gb_arena arena) {
    for (int layer = GB_INPUT_LAYER; layer <= last_unit(p)->layer; layer++) {
        unsigned char *rows =
            gb_arena_take(&arena, (size_t)p->windows[layer].stride * (size_t)p->capacities[layer]);
        if (windows)
            windows[layer].data = rows;
    }
    return arena.used + GB_CPU_PADDING;
}

size_t gb_pipeline_bytes(const gb_pipeline *p) {
    size_t scratch = 0;
    for (const unit *u = p->units; u <= last_unit(p); u++) {
        const int top = (u->height - u->band) / 2;
        const gb_work work = {p->plan, u->stages, .target.rows = {top, top + u->band}};
        scratch = gb_max_size(scratch, gb_cpu_scratch_bytes(p->context->dispatcher.cpu, &work));
    }
    return lay_out(p, NULL, (gb_arena){0}) +
           (p->plan->parts && gb_dispatcher_needs_gpu(&p->context->dispatcher) ? 0 : scratch);
}

gb_pipeline *gb_pipeline_create(gpublur_context *context, gb_plan *plan, bool has_whole_input) {
    gb_pipeline *p = calloc(1, sizeof *p + (size_t)plan->stage_count * sizeof(unit));
    if (!p) {
        gb_fail_memory(&context->error);
        return NULL;
    }
    p->context = context;
    p->plan = gb_plan_retain(plan);
    p->has_whole_input = has_whole_input;
    find_units(p);
    leave_out_unread_rows(p);
    choose_capacities(p);
    return p;
}

bool gb_pipeline_start(gb_pipeline *p, const gb_window *maps, const gb_window *whole_input) {
    gpublur_context *context = p->context;
    if (!gb_context_take_memory(context, &p->memory, lay_out(p, NULL, (gb_arena){0})))
        return false;
    lay_out(p, p->windows, (gb_arena){p->memory.data, 0});
    if (maps)
        memcpy(p->windows, maps, GB_INPUT_LAYER * sizeof *maps);
    if (whole_input)
        p->windows[GB_INPUT_LAYER] = *whole_input;
    return gb_dispatcher_begin_job(&context->dispatcher, p->plan, &context->error);
}

void gb_pipeline_destroy(gb_pipeline *p) {
    if (!p)
        return;
    gb_context_return_memory(p->context, &p->memory);
    gb_plan_release(p->plan);
    free(p);
}

int gb_pipeline_band_rows(const gb_pipeline *p) {
    return last_unit(p)->band;
}

/* ---- Moving rows ---- */

static void copy_rows(const gb_pipeline *p, const gb_window *to, const gb_window *from, gb_span rows,
                      int layer) {
    gb_cpu_copy_rows(p->context->dispatcher.cpu, to, from, rows, (size_t)p->windows[layer].stride);
}

/* Moves the rows that are kept to the front of the window. */
static void slide_window(gb_pipeline *p, int layer, gb_span kept) {
    gb_window *window = &p->windows[layer];
    const gb_window slid = {window->data, window->stride, kept, 0};
    if (gb_span_size(kept) <= kept.first - window->rows.first)
        copy_rows(p, &slid, window, kept, layer);
    else
        memmove(slid.data, gb_window_row(window, kept.first),
                (size_t)gb_span_size(kept) * (size_t)window->stride);
    *window = slid;
}

/* How many of `wanted` further rows the window can take, if need be after dropping those no longer in use. */
static int make_room(gb_pipeline *p, int layer, int wanted) {
    const gb_span *held = &p->windows[layer].rows;
    const gb_span kept = gb_span_size(*held) + wanted > p->capacities[layer] ? rows_in_use(p, layer) : *held;
    if (kept.first > held->first)
        slide_window(p, layer, kept);
    return gb_min(wanted, p->capacities[layer] - gb_span_size(*held));
}

static bool make_band(gb_pipeline *p, const unit *u, gb_window target) {
    const gb_work work = {p->plan,
                          u->stages,
                          p->windows[p->plan->stages[u->stages.first].source_layer],
                          target,
                          .place = p->memory.pinned ? GB_PINNED_MEMORY : GB_HOST_MEMORY,
                          .layers = p->windows};
    if (!gb_dispatch(&p->context->dispatcher, work, &p->context->error))
        return false;
    p->windows[u->layer].rows.end = target.rows.end;
    return true;
}

/* Makes as much of the band as is wanted in the caller's own rows, which saves a copy. */
static bool deliver_band(gb_pipeline *p, gb_span band, const gb_window *wanted) {
    band.end = gb_min(band.end, wanted->rows.end);
    if (!make_band(p, last_unit(p), gb_window_part(wanted, band)))
        return false;
    p->windows[last_unit(p)->layer].rows.first = p->pulled = band.end;
    return true;
}

static bool is_worth_delivering(const gb_pipeline *p, gb_span band, const gb_window *wanted) {
    return band.end <= wanted->rows.end ||
           wanted->rows.end - band.first >= gb_max(last_unit(p)->least_band, gb_span_size(band) / 8);
}

/* Makes one band of the latest unit that has its input, since that is what frees room for the others. False
 * if none can run, or on failure. */
static bool advance(gb_pipeline *p, const gb_window *wanted) {
    const bool for_gpu = gb_context_pin_memory(p->context, &p->memory);
    for (const unit *u = last_unit(p); u >= p->units; u--) {
        const gb_span band = next_rows(p, u, u->band);
        if (!has_inputs(p, u, band))
            continue;
        if (u == last_unit(p) && !for_gpu && is_worth_delivering(p, band, wanted))
            return deliver_band(p, band, wanted);
        if (make_room(p, u->layer, gb_span_size(band)) == gb_span_size(band))
            return make_band(p, u, gb_window_part(&p->windows[u->layer], band));
    }
    return false;
}

int gb_pipeline_push(gb_pipeline *p, const gb_window *offered) {
    gb_window *window = &p->windows[GB_INPUT_LAYER];
    const int first = window->rows.end, useful = gb_min(offered->rows.end, p->useful_rows) - first;
    const gb_span kept = {first, first + make_room(p, GB_INPUT_LAYER, useful)};
    copy_rows(p, window, offered, kept, GB_INPUT_LAYER);
    window->rows.end = kept.end;
    return p->pushed = kept.end == p->useful_rows ? offered->rows.end : kept.end;
}

int gb_pipeline_pull(gb_pipeline *p, const gb_window *wanted) {
    const int layer = last_unit(p)->layer;
    do {
        const gb_span waiting = {p->pulled, gb_min(p->windows[layer].rows.end, wanted->rows.end)};
        copy_rows(p, wanted, &p->windows[layer], waiting, layer);
        p->pulled = waiting.end;
    } while (p->pulled < wanted->rows.end && advance(p, wanted));
    return p->pulled;
}
