/* Overlaps the four steps of a job. Reading, filtering and writing each happen in order, one at a time,
 * and any number of bands are encoded at once. Threads are not tied to steps: each takes whichever can be
 * done, so the same code runs on one thread or on many. */
#ifndef GB_TOOL_JOBS_SCHEDULER_H
#define GB_TOOL_JOBS_SCHEDULER_H

#include <stdbool.h>

/* In order of priority: the serial steps set the pace, and writing frees a slot. */
typedef enum gb_step {
    GB_READ,
    GB_FILTER,
    GB_WRITE,
    GB_ENCODE,
    GB_STEPS
} gb_step;

/* Band numbers count from 0, and band n lives in slot n modulo the number of slots. */
typedef struct gb_turn {
    int band;  /* to read, encode or write; when filtering, the output band to fill */
    int input; /* when filtering: the input band to take from, or -1 if none has been read */
    /* Set by filtering, which may do one, both or neither. With neither, it waits for more input. */
    bool emptied_input, filled_output;
    bool found_end; /* set by reading, where bands pass one for one and their number was not known */
} gb_turn;

typedef struct gb_schedule {
    int input_bands, input_slots;
    int output_bands, output_slots;
    int threads;
    bool (*steps[GB_STEPS])(void *job, gb_turn *turn); /* false stops the job */
    void *job;
    double *busy_ms; /* for each step, to add the time to that all threads spend in it */
} gb_schedule;

enum {
    GB_MAX_SLOTS = 64
};

/* Whether every band was written. */
bool gb_schedule_run(gb_schedule *schedule);

#endif
