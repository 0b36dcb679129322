/* A backend runs the stages of a plan on one kind of hardware. Each is a folder here and a row in table.c,
 * and none knows another. The first is the CPU, which every context has: it also does whatever is no stage,
 * and takes over from a GPU that fails. */
#ifndef GB_LIB_BACKENDS_BACKEND_H
#define GB_LIB_BACKENDS_BACKEND_H

#include "lib/plan/batch.h"
#include "lib/plan/work.h"

/* An open backend. Each has a struct of its own behind this. */
typedef void gb_instance;

typedef struct gb_description {
    const char *name;  /* of the hardware; it lasts as long as the instance */
    double startup_ms; /* so far: kernels are loaded as they are needed */
} gb_description;

/* Where a backend tells --doctor what it finds on this machine. A key is JSON's name for a fact. */
typedef struct gb_fact_sink {
    /* NULL text means that there is none; people are then told `otherwise`, unless that is NULL too. */
    void (*text)(struct gb_fact_sink *sink, const char *key, const char *text, const char *otherwise);
    void (*begin_list)(struct gb_fact_sink *sink, const char *key);
    /* Of a list. The details are pairs of a label and a text, and then NULL. A label's last word is its key.
     */
    void (*item)(struct gb_fact_sink *sink, const char *name, const char *const *details);
    void (*end_list)(struct gb_fact_sink *sink);
} gb_fact_sink;

typedef struct gb_backend {
    gpublur_backend id;
    const char *name;     /* for -b */
    const char *test_key; /* --doctor's name for the result of testing it */
    bool is_gpu;          /* it is slow to start, and host memory has to be copied to it and back */
    bool reaches_device_memory, runs_user_kernels;

    /* NULL on failure, which is GPUBLUR_ERROR_UNAVAILABLE if the machine lacks what it needs. */
    gb_instance *(*open)(const gpublur_options *options, gb_error *error);
    void (*close)(gb_instance *instance);
    gb_description (*describe)(const gb_instance *instance);

    /* Returns once the target's rows are complete. It leaves the source as it was, even if it fails. */
    bool (*run)(gb_instance *instance, const gb_work *work, gb_timing *timing, gb_error *error);

    /* Needs no instance, since it has most to say when there can be none. */
    void (*diagnose)(const gpublur_options *options, gb_fact_sink *sink);

    /* The rest is for GPUs alone. */

    /* For a backend that reaches device memory, where the batch lies. */
    bool (*run_batch)(gb_instance *instance, const gb_batch *batch, gb_error *error);
    /* Loads what a plan needs, so that its first rows are not held up. */
    bool (*warm_up)(gb_instance *instance, const gb_plan *plan, gb_error *error);

    /* Lets it copy to and from host memory at full speed, without holding up the caller. If this fails, or is
     * NULL, the memory still works. */
    bool (*pin)(gb_instance *instance, void *memory, size_t size);
    void (*unpin)(gb_instance *instance, void *memory);
} gb_backend;

enum {
    GB_BACKEND_COUNT = 3
};

/* In the order in which `auto` tries them. Ends with NULL. */
extern const gb_backend *const gb_backends[GB_BACKEND_COUNT + 1];

/* By gpublur_backend. NULL for `auto` and `gpu`, and for a number that is none. */
const gb_backend *gb_backend_of(int id);

/* These two know `auto` and `gpu` too. */
const char *gb_backend_name(int id);
bool gb_asks_for_gpu(int id);

#endif
