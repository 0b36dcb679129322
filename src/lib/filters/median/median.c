/* Chooses how a median is computed. */
#include <string.h>

#include "lib/filters/median/median_methods.h"

static uint32_t clear_hidden_colour(const gb_tile *tile) {
    const size_t sample = (size_t)gb_sample_bytes(tile->stage->source.type),
                 pixel = (size_t)gb_pixel_bytes(&tile->stage->source);
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        unsigned char *out = memcpy(gb_tile_target(tile, y), gb_operation_source(tile, y),
                                    (size_t)gb_span_size(tile->columns) * pixel);
        for (int x = tile->columns.first; x < tile->columns.end; x++, out += pixel) {
            unsigned char alpha = 0;
            for (size_t i = pixel - sample; i < pixel; i++)
                alpha |= out[i];
            if (alpha == 0)
                memset(out, 0, pixel);
        }
    }
    return 0;
}

static const gb_operation NETWORK = {"median_network", &gb_median_by_network},
                          WIDE_NETWORK = {"median_network", &gb_median_by_wide_network},
                          PLANES = {"median_planes", &gb_median_by_histogram},
                          HISTOGRAM = {"median_histogram", &gb_median_by_histogram},
                          COUNTING = {"median_bits", &gb_median_by_counting},
                          RANKS = {"median_bits", &gb_median_by_ranks};
static const gb_operation CLEAR = {
    "clear_hidden",
    &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_no_scratch, clear_hidden_colour}};

static const gb_operation *choose_operation(int type, int width, int height) {
    const bool has_network = width == height && width <= GB_NETWORK_SIDE;
    if (type == GB_U8)
        return has_network ? &NETWORK : gb_max(width, height) <= GB_PLANES_SIDE ? &PLANES : &HISTOGRAM;
    if (type == GB_U16 && width * height <= GB_MOST_COUNTED)
        return has_network ? &WIDE_NETWORK : &COUNTING;
    return &RANKS;
}

bool gb_plan_median(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const int reach_x = (int)request->radius_x, reach_y = (int)request->radius_y;
    const gb_operation *operation = choose_operation(request->input_type, 2 * reach_x + 1, 2 * reach_y + 1);
    gb_stage *stage = gb_plan_windowed(plan, operation, reach_x, reach_y, true);
    if (!stage)
        return false;
    stage->block = gb_block_of_samples(plan, operation == &COUNTING || operation == &RANKS ? 1 : 48);
    if (operation == &HISTOGRAM)
        stage->block = (gb_block_shape){GB_HISTOGRAM_THREADS, GB_HISTOGRAM_THREADS / request->channels,
                                        gb_max(4 * reach_y, 64), GB_HISTOGRAM_SHARED};
    /* A conversion that follows does this by itself. */
    if (!request->weighted || stage != &plan->stages[plan->stage_count - 1])
        return true;
    stage = gb_plan_add_operation(plan, &CLEAR, request->width, request->height);
    if (stage)
        stage->block = gb_block_of_samples(plan, 16);
    return stage != NULL;
}
