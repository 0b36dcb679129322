/* How tall to make the tiles of a method that walks down an image. Short tiles even out the workers' loads,
 * but each has to read some rows again to get started. A worker is a thread on the CPU, and a resident block
 * on a GPU. */
#ifndef GB_LIB_BACKENDS_TILE_HEIGHT_H
#define GB_LIB_BACKENDS_TILE_HEIGHT_H

typedef struct gb_tile_costs {
    int rows, across; /* of the whole, and how many tiles lie side by side */
    int workers;
    int height_step; /* heights are multiples of this */
    int start_rows;  /* starting a tile costs as much as this many rows */
    /* Tiles do not all take equally long, so at the end some workers are idle, for about this share of a
     * tile's time. */
    double straggling;
} gb_tile_costs;

/* The height at which the last tile is finished soonest. */
int gb_best_tile_height(gb_tile_costs costs);

#endif
