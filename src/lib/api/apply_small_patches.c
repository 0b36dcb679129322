/* The small patches of a selection, each on one thread. */
#include "lib/api/selected.h"
#include "lib/selection/small_patch.h"

typedef struct small_work {
    const gb_selected *s;
    const gb_patch *patches;
    int count;
    size_t bytes_each; /* of s->memory, for each thread */
} small_work;

enum {
    SMALL_PER_TASK = 16
};

int gb_set_small_patches_aside(const gb_selected *s, gb_patch *patches, int count) {
    if (s->selection.mask.pixels) /* a GPU mixes that by the plan, so the host has to use the plan too */
        return count;
    for (int i = count - 1; i >= 0; i--) {
        const gb_patch patch = patches[i];
        const gb_request request = gb_request_for_patch(s, &patch);
        if (gb_request_filters(&request) && gb_is_small_patch(patch.area, &request)) {
            patches[i] = patches[--count];
            patches[count] = patch;
        }
    }
    return count;
}

static size_t lay_out_small(const gb_selected *s, gb_canvas *canvas, gb_shape **shapes,
                            gb_small_scratch **scratch, gb_arena arena) {
    *shapes = gb_arena_take(&arena, (size_t)s->selection.shape_count * sizeof **shapes);
    *scratch = gb_arena_take(&arena, sizeof **scratch);
    canvas->threads = 1;
    return gb_canvas_lay_out(canvas, arena);
}

static void filter_some_small(void *job, int task, int worker) {
    const small_work *work = job;
    const gb_selected *s = work->s;
    for (int i = task * SMALL_PER_TASK; i < gb_min((task + 1) * SMALL_PER_TASK, work->count); i++) {
        const gb_request request = gb_request_for_patch(s, &work->patches[i]);
        gb_canvas canvas = s->canvas;
        gb_shape *shapes;
        gb_small_scratch *scratch;
        canvas.support = canvas.area = work->patches[i].area;
        lay_out_small(s, &canvas, &shapes, &scratch,
                      (gb_arena){s->memory.data + (size_t)worker * work->bytes_each, 0});
        const gb_selection near = gb_selection_near(&s->selection, canvas.area, shapes);
        canvas.selection = &near;
        gb_canvas_load_weighted(&canvas);
        gb_filter_small_patch(&canvas, &request, scratch);
        gb_canvas_normalise(&canvas);
        gb_canvas_store(&canvas);
    }
}

bool gb_visit_small_patches(gb_selected *s, const gb_patch *patches, int count, bool only_measures) {
    if (count == 0)
        return true;
    gb_canvas largest = s->canvas;
    largest.support = (gb_rectangle){{0, GB_SMALL_SIDE}, {0, GB_SMALL_SIDE}};
    small_work work = {s, patches, count,
                       lay_out_small(s, &largest, &(gb_shape *){0}, &(gb_small_scratch *){0}, (gb_arena){0})};
    const size_t size = work.bytes_each * (size_t)s->canvas.threads;
    s->canvas_bytes = gb_max_size(s->canvas_bytes, size);
    if (only_measures)
        return true;
    if (!gb_context_allows(s->context, size) || !gb_buffer_reserve(&s->memory, size, &s->context->error))
        return false;
    gb_pool_run(gb_cpu_pool(s->canvas.cpu), filter_some_small, &work, gb_ceil_div(count, SMALL_PER_TASK));
    return true;
}
