/* The stream of rows: a pipeline, and the checks of what the caller gives it. */
#include <stdlib.h>

#include "lib/api/chain.h"
#include "lib/api/pipeline.h"

struct gpublur_stream {
    gpublur_context *context;
    gpublur_image input, output;
    gb_pipeline *pipeline;
    int pushed, pulled;
};

static bool start(gpublur_stream *stream, const gpublur_filter *filter, const gpublur_image *input,
                  const gpublur_image *output) {
    gpublur_context *context = stream->context;
    gb_chain chain;
    if (!gb_read_chain(&chain, filter, input, output, &context->error))
        return false;
    if (chain.input.memory != GPUBLUR_MEMORY_HOST)
        return gb_fail(&context->error, GPUBLUR_ERROR_INVALID, "a stream's rows must be in host memory");
    if (gb_chain_has_selection(&chain))
        return gb_fail(&context->error, GPUBLUR_ERROR_INVALID,
                       "a selection needs the whole image, so it cannot go with a stream");
    stream->input = chain.input;
    stream->output = chain.output;
    gb_dispatcher_clear_account(&context->dispatcher);
    gb_request steps[GB_MAX_JOBS];
    for (int i = 0; i < chain.count; i++)
        steps[i] = chain.steps[i].request;
    gb_plan *plan = gb_context_plan(context, steps, chain.count);
    stream->pipeline = plan ? gb_pipeline_create(context, plan, false) : NULL;
    gb_plan_release(plan);
    return stream->pipeline && gb_context_allows(context, gb_pipeline_bytes(stream->pipeline)) &&
           gb_pipeline_start(stream->pipeline, chain.maps, NULL);
}

gpublur_status gpublur_stream_open(gpublur_context *context, const gpublur_filter *filter,
                                   const gpublur_image *input, const gpublur_image *output,
                                   gpublur_stream **stream) {
    if (!context || !stream)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    *stream = calloc(1, sizeof **stream);
    if (!*stream) {
        gb_fail_memory(&context->error);
        return context->error.status;
    }
    (*stream)->context = context;
    if (!start(*stream, filter, input, output)) {
        gpublur_stream_close(*stream);
        *stream = NULL;
    }
    return context->error.status;
}

/* The caller's next `count` rows from `first`, as far as the image goes. False if there are none to move. */
static bool read_rows(gb_window *window, gpublur_stream *stream, const gpublur_image *image, const void *rows,
                      size_t stride, int first, uint32_t count) {
    gb_context_enter(stream->context);
    const gb_span span = {first, first + (int)gb_min_size(count, image->height - (uint32_t)first)};
    return count > 0 && gb_read_rows(window, image, rows, stride, span, &stream->context->error);
}

gpublur_status gpublur_stream_push(gpublur_stream *stream, const void *rows, size_t stride, uint32_t count,
                                   uint32_t *taken) {
    if (!stream || !taken)
        return GPUBLUR_ERROR_INVALID;
    const int first = stream->pushed;
    gb_window offered;
    if (read_rows(&offered, stream, &stream->input, rows, stride, first, count))
        stream->pushed = gb_pipeline_push(stream->pipeline, &offered);
    *taken = (uint32_t)(stream->pushed - first);
    return stream->context->error.status;
}

gpublur_status gpublur_stream_pull(gpublur_stream *stream, void *rows, size_t stride, uint32_t count,
                                   uint32_t *given) {
    if (!stream || !given)
        return GPUBLUR_ERROR_INVALID;
    const int first = stream->pulled;
    gb_window wanted;
    if (read_rows(&wanted, stream, &stream->output, rows, stride, first, count))
        stream->pulled = gb_pipeline_pull(stream->pipeline, &wanted);
    *given = (uint32_t)(stream->pulled - first);
    return stream->context->error.status;
}

uint32_t gpublur_stream_band_rows(const gpublur_stream *stream) {
    return stream ? (uint32_t)gb_pipeline_band_rows(stream->pipeline) : 0;
}

void gpublur_stream_close(gpublur_stream *stream) {
    if (!stream)
        return;
    gb_pipeline_destroy(stream->pipeline);
    free(stream);
}
