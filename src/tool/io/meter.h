/* How far a job is. Its threads set this, and any other may look at any time. */
#ifndef GB_TOOL_IO_METER_H
#define GB_TOOL_IO_METER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum gb_part {
    GB_READING,
    GB_FILTERING,
    GB_WRITING,
    GB_PARTS
} gb_part;

/* Integers, since not every machine has atomic floats. */
typedef struct gb_meter {
    atomic_int millionths[GB_PARTS]; /* of the present frame */
    atomic_int weights[GB_PARTS];    /* how long each part takes, beside the others */
    atomic_int frames_done;
    atomic_int frames; /* 0 if there is no telling, as in a pipe */
    double filter_start,
        filter_span; /* the filtering thread's own: the part of a frame that the library is given */
} gb_meter;

/* These do nothing to NULL. */
void gb_meter_set(gb_meter *meter, gb_part part, double share);
void gb_meter_weigh(gb_meter *meter, gb_part part, int weight);
void gb_meter_begin_frame(gb_meter *meter, int frames_done, uint64_t frames);

/* The library's next call is `span` of the frame's filtering, from `start` on. */
void gb_meter_divide_filtering(gb_meter *meter, double start, double span);

/* A gpublur_progress, for a meter. */
void gb_meter_follow_library(void *meter, double done);

/* Whether only the frames so far can be told, and no share. */
bool gb_meter_is_open_ended(const gb_meter *meter);
double gb_meter_share(const gb_meter *meter);

#endif
