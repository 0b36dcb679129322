#include "lib/filters/gaussian/grid.h"

gb_grid gb_grid_of_pixels(int size) {
    return (gb_grid){.size = size, .cell = 1, .cells = size, .taps = 1, .window = {1}};
}

static double whole_window(const double *half, int taps, int tap) {
    return half[gb_min(tap, taps - 1 - tap)];
}

bool gb_grid_coarsen(gb_grid *grid, int factor, const double *half, gb_axis *decimate, gb_axis *interpolate) {
    const gb_grid fine = *grid;
    const int taps = GB_SPLINE_CELLS * factor;
    *grid = (gb_grid){.size = fine.size,
                      .cell = fine.cell * factor,
                      .cells = gb_ceil_div(fine.cells, factor) + GB_SPLINE_CELLS + 1,
                      .origin = fine.origin - taps * fine.cell,
                      .taps = (taps - 1) * fine.cell + fine.taps};
    *decimate = (gb_axis){
        .source_size = fine.cells, .size = grid->cells, .taps = taps, .origin = -taps, .step = factor};
    *interpolate = (gb_axis){.source_size = grid->cells,
                             .size = fine.cells,
                             .taps = GB_SPLINE_CELLS,
                             .origin = 1,
                             .step = 1,
                             .phase_bits = __builtin_ctz((unsigned)factor)};
    if (!gb_axis_allocate(decimate) || !gb_axis_allocate(interpolate))
        return false;
    for (int tap = 0; tap < taps; tap++) {
        const double weight = whole_window(half, taps, tap);
        decimate->weights[tap] = (float)(weight / factor);
        interpolate->weights[tap % factor * GB_SPLINE_CELLS + GB_SPLINE_CELLS - 1 - tap / factor] =
            (float)weight;
        for (int i = 0; i < fine.taps; i++)
            grid->window[tap * fine.cell + i] += weight / factor * fine.window[i];
    }
    return true;
}
