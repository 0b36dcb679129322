#include "lib/filters/sobel.h"

#include "lib/filters/support.h"

GB_INLINE void make_tile(const gb_tile *tile) {
    const int channels = tile->stage->source.channels, count = gb_tile_samples(tile);
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        const float *above = gb_operation_source(tile, y), *row = gb_operation_source(tile, y + 1),
                    *below = gb_operation_source(tile, y + 2);
        float *out = (float *)gb_tile_target(tile, y);
#pragma omp simd
        for (int i = 0; i < count; i++)
            out[i] = gb_sobel(above + i, row + i, below + i, channels);
        for (int i = channels - 1; tile->stage->parameters.values[0] > 0 && i < count; i += channels)
            out[i] = row[i + channels];
    }
}

GB_VECTORISED(run, make_tile)

static const gb_operation SOBEL = {
    "sobel", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_no_scratch, run}};

bool gb_plan_sobel(gb_plan *plan) {
    gb_stage *stage = gb_plan_windowed(plan, &SOBEL, 1, 1, false);
    if (stage)
        stage->parameters.values[0] = (float)plan->request.has_alpha;
    return stage != NULL;
}
