/* Which rows of each layer some work needs. */
#include "lib/plan/work.h"

#include <string.h>

static void need(gb_span *needed, gb_span rows) {
    *needed = gb_span_size(*needed) > 0
                  ? (gb_span){gb_min(needed->first, rows.first), gb_max(needed->end, rows.end)}
                  : rows;
}

/* From the target back, as far as the inputs of stage `first`. */
static void trace_back(gb_span *needed, const gb_work *work, int first) {
    memset(needed, 0, (size_t)gb_layer_made_by(work->stages.end - 1) * sizeof *needed);
    needed[gb_layer_made_by(work->stages.end - 1)] = work->target.rows;
    for (int i = work->stages.end - 1; i >= first; i--) {
        const gb_stage *stage = &work->plan->stages[i];
        const gb_span rows = needed[gb_layer_made_by(i)];
        need(&needed[stage->source_layer], gb_stage_source_rows(stage, rows));
        for (const gb_side *side = stage->sides; side < stage->sides + stage->side_count; side++)
            need(&needed[side->layer], gb_side_rows(side, rows));
    }
}

gb_span gb_work_rows(const gb_work *work, int stage) {
    gb_span needed[GB_MAX_LAYERS];
    trace_back(needed, work, stage + 1);
    return needed[gb_layer_made_by(stage)];
}

/* Once it is listed, a layer is no longer needed. */
static int list_input(gb_work_input *input, gb_span *needed, const gb_work *work, int layer,
                      size_t row_bytes) {
    if (layer >= gb_layer_made_by(work->stages.first) || gb_span_size(needed[layer]) == 0)
        return 0;
    *input = (gb_work_input){layer, needed[layer], row_bytes};
    needed[layer] = (gb_span){0};
    return 1;
}

int gb_work_inputs(const gb_work *work, gb_work_input inputs[GB_MAX_WORK_INPUTS]) {
    gb_span needed[GB_MAX_LAYERS];
    trace_back(needed, work, work->stages.first);
    int count = 0;
    inputs[0] = (gb_work_input){0};
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        count += list_input(inputs + count, needed, work, stage->source_layer, gb_source_row_bytes(stage));
        for (const gb_side *side = stage->sides; side < stage->sides + stage->side_count; side++)
            count += list_input(inputs + count, needed, work, side->layer,
                                (size_t)side->width * (size_t)gb_pixel_bytes(&side->encoding));
    }
    return count;
}
