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

static bool suits_gpu_codec(const gb_running_job *run) {
    return run->source.reader.decoder == &gb_jpeg_decoder &&
           run->writer.format->encoder == &gb_jpeg_encoder && !run->job->expand &&
           !run->conversion.colour.transform &&
           gb_picture_bytes(&run->source.picture) <= GB_GPU_JPEG_PIXEL_BYTES;
}

bool gb_run_frame_on_gpu(gb_running_job *run, bool is_held) {
    run->result->suits_gpu_codec = suits_gpu_codec(run);
    if (!is_held || !run->result->suits_gpu_codec)
        return false;
    const gb_gpu_job job = {&run->source.reader, gb_filter_for(run->job, &run->source.picture), &run->writer,
                            &run->result->statistics};
    return gb_gpu_codec_run(run->job->gpu_codec, &job);
}
