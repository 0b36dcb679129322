/* --codec gpu: JPEG files that are decoded, filtered and encoded on the GPU, from any number of threads. */
#ifndef GB_TOOL_JOBS_GPU_CODEC_H
#define GB_TOOL_JOBS_GPU_CODEC_H

#include "tool/formats/reader.h"
#include "tool/formats/writer.h"
#include "tool/jobs/statistics.h"

typedef struct gb_gpu_codec gb_gpu_codec;

/* It takes a moment, since it starts the driver. */
bool gb_gpu_codec_is_available(int ordinal);

/* NULL on failure. */
gb_gpu_codec *gb_gpu_codec_open(gpublur_options options, gb_error *error);
void gb_gpu_codec_close(gb_gpu_codec *codec);

typedef struct gb_gpu_job {
    gb_reader *reader; /* of a JPEG that is all in memory, with its header read */
    const gpublur_filter *filter;
    gb_writer *writer; /* of a JPEG, open */
    gb_statistics *statistics;
} gb_gpu_job;

/* Whether the file is done. If not, and the output has no error, it is untouched and left to the CPU. */
bool gb_gpu_codec_run(gb_gpu_codec *codec, const gb_gpu_job *job);

#endif
