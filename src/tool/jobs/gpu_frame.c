/* A JPEG that is decoded, filtered and encoded on the GPU. libjpeg still reads all of it, since nvJPEG passes
 * over damage, and the metadata is ours as for any other JPEG. */
#include "os/clock.h"
#include "tool/formats/jpeg/jpeg.h"
#include "tool/jobs/running_job.h"

bool gb_suits_gpu_codec(const gb_running_job *run) {
    return run->source.reader.decoder == &gb_jpeg_decoder &&
           run->writer.format->encoder == &gb_jpeg_encoder && !run->job->expand &&
           !run->job->regions.active && gb_jpeg_has_jfif(&run->source.picture) &&
           gb_picture_bytes(&run->source.picture) <= GB_NVJPEG_MAX_BYTES;
}

/* Empty if the GPU cannot. */
static gb_bytes transcode(gb_running_job *run, gb_bytes file, double *start) {
    gb_nvjpeg *codec = run->job->gpu_codec;
    const gpublur_filter filter = gb_filter_for(run->job, &run->source.picture);
    gpublur_image decoded = gb_describe(&run->source.picture), filtered;
    if (!gb_nvjpeg_decode(codec, file, &decoded, &filtered))
        return (gb_bytes){0};
    gb_statistics_time_step(&run->result->statistics, GB_READ, start);
    if (gpublur_apply(run->context, &filter, &decoded, &filtered) != GPUBLUR_OK)
        return (gb_bytes){0};
    gb_statistics_time_step(&run->result->statistics, GB_FILTER, start);
    const gb_bytes encoded = gb_nvjpeg_encode(codec, &filtered, run->job->write.quality);
    gb_statistics_time_step(&run->result->statistics, GB_ENCODE, start);
    return encoded;
}

bool gb_run_frame_on_gpu(gb_running_job *run) {
    gb_source *source = &run->source;
    double start = gb_now_ms();
    gb_bytes file;
    if (!gb_jpeg_verify(&source->reader, &file))
        return gb_reader_tolerates(&source->reader);
    const gb_bytes encoded = transcode(run, file, &start);
    if (encoded.size == 0) {
        if (gb_source_rewind(source))
            gb_open_frame(run);
        return false;
    }
    run->result->statistics.gpu_codec = gb_jpeg_write_with_head(&run->writer, encoded);
    gb_statistics_add(&run->result->statistics, run->context);
    gb_statistics_time_step(&run->result->statistics, GB_WRITE, &start);
    return run->result->statistics.gpu_codec;
}
