#include "lib/api/context.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "lib/api/validate.h"
#include "lib/filters/filters.h"
#include "os/libc.h"
#include "os/process.h"

const char *gpublur_version(void) {
    return GPUBLUR_VERSION;
}

const char *gpublur_status_text(gpublur_status status) {
    switch (status) {
    case GPUBLUR_OK:
        return "success";
    case GPUBLUR_ERROR_INVALID:
        return "a parameter is wrong";
    case GPUBLUR_ERROR_MEMORY:
        return "out of memory";
    case GPUBLUR_ERROR_UNAVAILABLE:
        return "the backend is not available";
    case GPUBLUR_ERROR_DEVICE:
        return "the GPU failed";
    case GPUBLUR_ERROR_LIMIT:
        return "the memory limit would be passed";
    }
    return "unknown status";
}

gpublur_status gpublur_create(const gpublur_options *options, gpublur_context **context) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    *context = NULL;
    gb_error error = {0};
    gpublur_options own;
    if (!gb_read_options(&own, options, &error))
        return error.status;
    gpublur_context *made = calloc(1, sizeof *made);
    if (!made || !gb_dispatcher_init(&made->dispatcher, &own)) {
        free(made);
        return GPUBLUR_ERROR_MEMORY;
    }
    made->options = own;
    made->process = gb_process_id();
    *context = made;
    return GPUBLUR_OK;
}

static void notice_fork(gpublur_context *context) {
    const int process = gb_process_id();
    if (process != context->process)
        gb_dispatcher_leave_parent(&context->dispatcher);
    context->process = process;
}

void gb_context_enter(gpublur_context *context) {
    gb_error_clear(&context->error);
    notice_fork(context);
}

/* A driver may keep pinned pages from a child, which must then not even free them. */
static bool is_parents(gpublur_context *context, const gb_row_memory *memory) {
    notice_fork(context);
    return memory->pinned && context->dispatcher.gpu_is_parents;
}

static void free_memory(gpublur_context *context, gb_row_memory *memory) {
    if (!is_parents(context, memory)) {
        if (memory->pinned)
            context->dispatcher.gpu.backend->unpin(context->dispatcher.gpu.instance, memory->data);
        aligned_free(memory->data);
    }
    *memory = (gb_row_memory){0};
}

void gpublur_trim(gpublur_context *context) {
    if (!context)
        return;
    free_memory(context, &context->spare);
    gb_buffer_free(&context->copies);
    gb_cpu_trim(context->dispatcher.cpu);
}

void gpublur_set_progress(gpublur_context *context, gpublur_progress *callback, void *argument) {
    if (!context)
        return;
    context->dispatcher.progress.callback = callback;
    context->dispatcher.progress.argument = argument;
}

void gpublur_destroy(gpublur_context *context) {
    if (!context)
        return;
    notice_fork(context);
    free_memory(context, &context->spare);
    gb_buffer_free(&context->copies);
    gb_dispatcher_free(&context->dispatcher);
    gb_plan_release(context->plans[0]);
    gb_plan_release(context->plans[1]);
    free(context);
}

gpublur_status gpublur_start_gpu(gpublur_context *context) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    if (context->options.backend != GPUBLUR_BACKEND_CPU)
        gb_dispatcher_start_gpu(&context->dispatcher, &context->error);
    return context->error.status;
}

const char *gpublur_error(const gpublur_context *context) {
    return context ? context->error.text : "the context is NULL";
}

gpublur_status gpublur_get_report(gpublur_context *context, gpublur_report *report) {
    if (!context || !report || report->struct_size < sizeof(size_t))
        return GPUBLUR_ERROR_INVALID;
    gpublur_report own = gb_dispatcher_report(&context->dispatcher);
    own.memory_bytes = context->memory_bytes;
    own.struct_size = report->struct_size;
    memset(report, 0, own.struct_size);
    memcpy(report, &own, gb_min_size(own.struct_size, sizeof own));
    return GPUBLUR_OK;
}

gb_plan *gb_context_plan(gpublur_context *context, const gb_request *steps, int count) {
    gb_plan **plans = context->plans;
    if (!gb_plan_is_for(plans[0], steps, count)) {
        gb_plan *older = plans[1];
        plans[1] = plans[0];
        plans[0] = gb_plan_is_for(older, steps, count)
                       ? gb_plan_retain(older)
                       : gb_plan_create_chain(steps, count, gb_plan_request, &context->error);
        gb_plan_release(older);
    }
    return plans[0] ? gb_plan_retain(plans[0]) : NULL;
}

bool gb_context_take_memory(gpublur_context *context, gb_row_memory *memory, size_t size) {
    if (context->spare.size >= size && !is_parents(context, &context->spare)) {
        *memory = context->spare;
        context->spare = (gb_row_memory){0};
        return true;
    }
    free_memory(context, &context->spare);
    const size_t page = gb_page_bytes(), whole = (size + page - 1) / page * page;
    *memory = (gb_row_memory){.data = aligned_alloc(page, whole), .size = whole};
    return memory->data || gb_fail_memory(&context->error);
}

void gb_context_return_memory(gpublur_context *context, gb_row_memory *memory) {
    enum {
        MOST_KEPT = 32 << 20
    };
    const bool kept = memory->data && memory->size <= MOST_KEPT && !context->spare.data;
    if (kept)
        context->spare = *memory;
    else
        free_memory(context, memory);
}

bool gb_context_pin_memory(gpublur_context *context, gb_row_memory *memory) {
    const gb_open_backend *gpu = &context->dispatcher.gpu;
    const bool is_chosen = gb_dispatcher_chooses_gpu(&context->dispatcher);
    if (is_chosen && !memory->tried_to_pin) {
        memory->tried_to_pin = true;
        memory->pinned = gpu->backend->pin && gpu->backend->pin(gpu->instance, memory->data, memory->size);
    }
    return is_chosen && memory->pinned;
}

bool gb_context_allows(gpublur_context *context, size_t bytes) {
    const uint64_t limit = context->options.max_memory;
    context->memory_bytes = bytes;
    if (limit == 0 || bytes <= limit)
        return true;
    return gb_fail(&context->error, GPUBLUR_ERROR_LIMIT,
                   "the filter needs %zu MB of memory, which is over the limit", (bytes >> 20) + 1);
}
