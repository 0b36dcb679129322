/* Which frames go to the GPU's codec. */
#include "tool/formats/jpeg/gpu/transcoder.h"
#include "tool/jobs/running_job.h"

/* It needs the whole file in memory. */
bool gb_hold_for_gpu_codec(gb_running_job *run) {
    gb_input *input = &run->source.input;
    const size_t most = gb_min_size(GB_GPU_JPEG_FILE_BYTES, run->job->read.max_memory / 8);
    if (!run->job->gpu_codec || !gb_input_begins_with(input, GB_JPEG_SIGNATURE, sizeof GB_JPEG_SIGNATURE - 1))
        return false;
    if (gb_input_is_pipe(input))
        return gb_input_peek(input, most) < most;
    const size_t size = (size_t)input->size;
    return size < most && gb_job_has_room(run, size) && gb_job_claims_memory(run, size) &&
           gb_buffer_grow(&input->buffer, size + 1, input->end, input->error) &&
           gb_input_peek(input, size + 1) == size;
}

/* A radius map is in host memory, and a user's kernel goes only alone. */
static bool steps_suit_gpu_codec(const gb_running_job *run) {
    const gb_steps *steps = &run->job->steps;
    for (int i = 0; i < steps->count; i++)
        if (steps->at[i].radius_map || (steps->count > 1 && steps->at[i].filter.kind == GPUBLUR_KERNEL))
            return false;
    return !run->sized.resizes && !gb_steps_have_flag(steps, GPUBLUR_EXPAND);
}

static bool suits_gpu_codec(const gb_running_job *run) {
    return run->source.reader.decoder == &gb_jpeg_decoder &&
           run->writer.format->encoder == &gb_jpeg_encoder && steps_suit_gpu_codec(run) &&
           !run->conversion.colour.transform &&
           gb_picture_bytes(&run->source.picture) <= GB_GPU_JPEG_PIXEL_BYTES;
}

bool gb_run_frame_on_gpu(gb_running_job *run, bool is_held) {
    run->result->suits_gpu_codec = suits_gpu_codec(run);
    if (!is_held || !run->result->suits_gpu_codec)
        return false;
    const gb_gpu_job job = {&run->source.reader, gb_chain_for(run, &run->source.picture), &run->writer,
                            &run->result->statistics};
    return job.filter && gb_gpu_codec_run(run->job->gpu_codec, &job);
}
