/* A wide Gaussian at a cost that does not grow with sigma: decimate to a coarse grid, blur there, and
 * interpolate with the same window. This is one axis of that. */
#ifndef GB_LIB_FILTERS_GAUSSIAN_GRID_H
#define GB_LIB_FILTERS_GAUSSIAN_GRID_H

#include "lib/plan/weights.h"

/* Two windows of four cells, the second on the grid of the first. */
enum {
    GB_MAX_WINDOW = GB_SPLINE_CELLS * (GB_MAX_CELL + GB_SPLINE_CELLS)
};

/* Cell k is the mean of the pixels from k * cell - taps on. So the grid is anchored to the image and
 * overhangs it, and since decimation always clamps, the first and the last cell are the plain edge pixels. */
typedef struct gb_grid {
    int size;         /* of the image */
    int cell, cells;  /* pixels per cell, and the number of cells */
    int origin, taps; /* of the first cell's window, in pixels */
    double window[GB_MAX_WINDOW];
} gb_grid;

/* The image itself: a grid of one pixel a cell. */
gb_grid gb_grid_of_pixels(int size);

/* Makes the grid `factor` times as coarse, and builds the two steps between the old and the new. The window
 * is symmetric, spans four new cells and sums to `factor`; `half` is its first half. */
bool gb_grid_coarsen(gb_grid *grid, int factor, const double *half, gb_axis *decimate, gb_axis *interpolate);

/* The blur on the grid that, with the steps to it and back, makes a Gaussian of sigma pixels. */
bool gb_grid_blur(const gb_grid *grid, gb_axis *blur, int edge, double sigma, double tail);

#endif
