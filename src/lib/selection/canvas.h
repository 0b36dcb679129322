/* One patch of a selection, as working values on the host: taking it out of the image, and mixing a result
 * back in. */
#ifndef GB_LIB_SELECTION_CANVAS_H
#define GB_LIB_SELECTION_CANVAS_H

#include "base/buffer.h"
#include "lib/backends/cpu/cpu.h"
#include "lib/selection/selection.h"

/* Calls an inlined function with the count of channels as its last argument, and a constant, so that its loop
 * can be vectorised. */
#define GB_BY_CHANNELS(channels, function, ...)                                                              \
    ((channels) == 1   ? function(__VA_ARGS__, 1)                                                            \
     : (channels) == 2 ? function(__VA_ARGS__, 2)                                                            \
     : (channels) == 3 ? function(__VA_ARGS__, 3)                                                            \
                       : function(__VA_ARGS__, 4))

typedef struct gb_canvas {
    const gb_cpu *cpu;
    int threads; /* with 1 it keeps out of the pool, and so may be used within a task */
    const gb_selection *selection;
    gb_window source, target; /* the whole images */
    gb_encoding from, to;
    bool dithers;
    bool all_or_nothing; /* any coverage counts as full */

    gb_rectangle area;    /* what is changed */
    gb_rectangle support; /* what the windows below hold, from their row 0 */
    gb_window coverage;   /* 0 outside the area */
    gb_window values, filtered;
    gb_window weights;   /* the filtered coverage */
    unsigned char *rows; /* two for each thread */
} gb_canvas;

/* Returns the size. */
size_t gb_canvas_lay_out(gb_canvas *canvas, gb_arena arena);

/* Sets the coverage, and the values: the image's times the coverage, and times a scale that suits sums in
 * fixed point. */
void gb_canvas_load_weighted(const gb_canvas *canvas);
/* Divides what the filter has made of those by the weights. */
void gb_canvas_normalise(const gb_canvas *canvas);

/* Sets the coverage, and `filtered` to the image's values. */
void gb_canvas_load(const gb_canvas *canvas);

/* Sets the weights to 1 wherever a pixel is further than the guard from all that is hidden, by this patch or
 * by another, and else to 0. A soft border lies outside the regions, so it hides nothing. */
void gb_canvas_find_known(const gb_canvas *canvas);

/* Mixes `filtered` into the target, wherever there is any coverage. */
void gb_canvas_store(const gb_canvas *canvas);

#endif
