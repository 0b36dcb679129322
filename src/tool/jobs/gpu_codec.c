#include "tool/jobs/gpu_codec.h"

#include <stdlib.h>

#include "os/clock.h"
#include "os/thread.h"
#include "tool/formats/jpeg/gpu/transcoder.h"

enum {
    /* More files at once would only take more of the GPU's memory. */
    TRANSCODERS = 16,
    /* Of that memory, from one file to the next. It serves about 25 megapixels. */
    MOST_KEPT_BYTES = 320 << 20
};

struct gb_gpu_codec {
    gb_device device;
    /* One context queues every file's filter, so that its kernels are loaded once. */
    gpublur_context *context;
    gb_mutex context_lock, lock;
    gb_condition one_is_idle;
    int idle_count;
    gb_jpeg_transcoder *idle[TRANSCODERS]; /* a stack, so that no more are ever used than have to be */
    gb_jpeg_transcoder transcoders[TRANSCODERS];
};

bool gb_gpu_codec_is_available(int ordinal) {
    gb_device device;
    const bool opened = gb_device_open(&device, ordinal, &(gb_error){0});
    gb_device_close(&device);
    return opened;
}

static bool start(gb_gpu_codec *codec, const gpublur_options *options, gb_error *error) {
    gb_device *device = &codec->device;
    if (!gb_device_open(device, options->device, error))
        return false;
    /* A thread that waits for the GPU is to leave its core to one that has a file to read. */

    device->cu.cuDevicePrimaryCtxSetFlags_v2(device->handle, GB_CU_SLEEP_WHILE_WAITING);
    return gb_jpeg_load_kernels(device, error) &&
           (gpublur_create(options, &codec->context) == GPUBLUR_OK || gb_fail_memory(error));
}

gb_gpu_codec *gb_gpu_codec_open(gpublur_options options, gb_error *error) {
    gb_gpu_codec *codec = calloc(1, sizeof *codec);
    if (!codec) {
        gb_fail_memory(error);
        return NULL;
    }
    codec->context_lock = codec->lock = (gb_mutex)GB_MUTEX_INIT;
    codec->one_is_idle = (gb_condition)GB_CONDITION_INIT;
    options.backend = GPUBLUR_BACKEND_CUDA;
    if (!start(codec, &options, error)) {
        gb_gpu_codec_close(codec);
        return NULL;
    }
    for (gb_jpeg_transcoder *t = codec->transcoders; t < codec->transcoders + TRANSCODERS; t++) {
        t->device = codec->device;
        codec->idle[codec->idle_count++] = t;
    }
    return codec;
}

void gb_gpu_codec_close(gb_gpu_codec *codec) {
    if (!codec)
        return;
    for (int i = 0; i < codec->idle_count; i++) {
        gb_jpeg_transcoder *t = codec->idle[i];
        if (gb_device_enter(&t->device, &t->error)) {
            gb_jpeg_transcoder_free(t);
            gb_device_leave(&t->device);
        }
    }
    gpublur_destroy(codec->context);
    gb_device_close(&codec->device);
    free(codec);
}

static gb_jpeg_transcoder *take_transcoder(gb_gpu_codec *codec) {
    gb_lock(&codec->lock);
    while (codec->idle_count == 0)
        gb_wait(&codec->one_is_idle, &codec->lock);
    gb_jpeg_transcoder *t = codec->idle[--codec->idle_count];
    gb_unlock(&codec->lock);
    return t;
}

static void give_back(gb_gpu_codec *codec, gb_jpeg_transcoder *t) {
    gb_lock(&codec->lock);
    codec->idle[codec->idle_count++] = t;
    gb_unlock(&codec->lock);
    gb_wake_one(&codec->one_is_idle);
}

static gpublur_tensor as_tensor(const gb_jpeg_frame *frame, const gb_window *window) {
    return (gpublur_tensor){sizeof(gpublur_tensor),
                            window->data,
                            .row_step = window->stride,
                            .pixel_step = frame->components,
                            .channel_step = 1,
                            .count = 1,
                            .width = (uint32_t)frame->width,
                            .height = (uint32_t)frame->height,
                            .channels = (uint32_t)frame->components,
                            .memory = GPUBLUR_MEMORY_CUDA};
}

static gpublur_image as_image(const gpublur_tensor *tensor) {
    return (gpublur_image){
        sizeof(gpublur_image), tensor->data,     (size_t)tensor->row_step,     tensor->width,
        tensor->height,        tensor->channels, .memory = GPUBLUR_MEMORY_CUDA};
}

/* A user's kernel takes no tensors, and runs on the default stream. */
static gpublur_status apply(gpublur_context *context, const gpublur_filter *filter, gb_jpeg_transcoder *t) {
    const gpublur_tensor from = as_tensor(&t->decoding.frame, &t->decoded),
                         to = as_tensor(&t->decoding.frame, &t->filtered);
    const gpublur_batch batch = {sizeof batch, .cuda_stream = t->stream, .flags = GPUBLUR_NO_WAIT};
    if (filter->kind != GPUBLUR_KERNEL)
        return gpublur_apply_tensor(context, filter, &from, &to, &batch);
    const gpublur_image images[] = {as_image(&from), as_image(&to)};
    return t->device.cu.cuStreamSynchronize(t->stream) == GB_CU_SUCCESS
               ? gpublur_apply(context, filter, &images[0], &images[1])
               : GPUBLUR_ERROR_DEVICE;
}

static bool transcode(gb_gpu_codec *codec, gb_jpeg_transcoder *t, const gb_gpu_job *job,
                      gb_statistics *statistics) {
    double start = gb_now_ms();
    if (!gb_jpeg_transcoder_load(t, job->reader, job->writer))
        return false;
    gb_statistics_time_step(statistics, GB_READ, &start);
    bool is_queued = gb_jpeg_transcoder_queue_decoding(t);
    gb_lock(&codec->context_lock);
    is_queued = is_queued && apply(codec->context, job->filter, t) == GPUBLUR_OK;
    gb_statistics_add(statistics, codec->context);
    gb_unlock(&codec->context_lock);
    gb_statistics_time_step(statistics, GB_FILTER, &start);
    const bool done = gb_jpeg_transcoder_finish(t, is_queued);
    gb_statistics_time_step(statistics, GB_ENCODE, &start);
    return done;
}

static bool run(gb_gpu_codec *codec, gb_jpeg_transcoder *t, const gb_gpu_job *job) {
    gb_statistics statistics = *job->statistics;
    bool done = transcode(codec, t, job, &statistics);
    if (!done && gb_jpeg_transcoder_wants_room(t)) {
        statistics = *job->statistics;
        done = transcode(codec, t, job, &statistics);
    }
    if (!done)
        return false;
    double start = gb_now_ms();
    statistics.gpu_codec = gb_jpeg_transcoder_write(t, job->reader, job->writer);
    gb_statistics_time_step(&statistics, GB_WRITE, &start);
    *job->statistics = statistics;
    return statistics.gpu_codec;
}

bool gb_gpu_codec_run(gb_gpu_codec *codec, const gb_gpu_job *job) {
    gb_jpeg_transcoder *t = take_transcoder(codec);
    bool done = gb_device_enter(&t->device, &t->error);
    if (done) {
        done = run(codec, t, job);
        if (t->on_device.size > MOST_KEPT_BYTES)
            gb_jpeg_transcoder_free(t);
        gb_device_leave(&t->device);
    }
    give_back(codec, t);
    return done;
}
