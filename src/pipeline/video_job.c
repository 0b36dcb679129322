/* A video stream. Its frames take the place of an image's bands: one is read while another is filtered and a
 * third is written. */
#include <fcntl.h>
#include <limits.h>

#include "pipeline/plane.h"
#include "pipeline/running_job.h"

enum {
    SLOTS = 2,
    FRAMES_HELD = 2 * SLOTS,
    PIPE_BYTES =
        1 << 20 /* what anyone may ask for; the default of 64 KB costs a switch of process every few rows */
};

typedef struct frame {
    gb_video_line line;
    gb_buffer samples;
} frame;

typedef struct flow {
    gb_running_job *run;
    gb_video video;
    gb_plane_filter planes;
    frame inputs[SLOTS], outputs[SLOTS];
} flow;

/* A failure only ends the input, so that the whole frames before it still come out. */
static bool read_frame(void *job, gb_turn *turn) {
    flow *f = job;
    frame *slot = &f->inputs[turn->band % SLOTS];
    gb_input *input = &f->run->source.input;
    turn->found_end = (turn->band > 0 && f->run->job->read.first_frame_only) ||
                      !gb_buffer_reserve(&slot->samples, gb_video_frame_bytes(&f->video), input->error) ||
                      !gb_video_read_frame(&f->video, input, &slot->line, slot->samples.data);
    if (input->cut_short) {
        gb_error_clear(input->error);
        gb_error_set(input->error, GPUBLUR_ERROR_INVALID, "frame %d is cut short%s", turn->band + 1,
                     f->video.header.size ? "" : "; check the size and format given to --raw");
    }
    return true;
}

static bool filter_frame(void *job, gb_turn *turn) {
    flow *f = job;
    if (turn->input < 0)
        return true;
    const frame *from = &f->inputs[turn->input % SLOTS];
    frame *to = &f->outputs[turn->band % SLOTS];
    to->line = from->line;
    bool filtered = gb_buffer_reserve(&to->samples, from->samples.size, f->planes.error);
    for (int i = 0; filtered && i < f->video.layout.planes; i++) {
        const gb_plane plane = gb_video_plane(&f->video, i);
        filtered = gb_filter_plane(&f->planes, &plane, from->samples.data, to->samples.data);
    }
    turn->emptied_input = turn->filled_output = true;
    return filtered;
}

static bool encode_nothing(void *job, gb_turn *turn) {
    (void)job, (void)turn;
    return true;
}

static bool write_frame(void *job, gb_turn *turn) {
    flow *f = job;
    const frame *slot = &f->outputs[turn->band % SLOTS];
    return gb_output_write(&f->run->output, slot->line.text, slot->line.size) &&
           gb_output_write(&f->run->output, slot->samples.data, slot->samples.size);
}

static bool check_request(gb_running_job *run, const gb_video *video) {
    const gb_file_job *job = run->job;
    if (job->format && !(job->format->video && video->header.size > 0))
        return gb_fail_file(&run->input_error,
                            "video comes out as it went in, not as %s; convert it with FFmpeg",
                            job->format->name);
    if (job->expand || (job->fit.depth && job->fit.depth != video->layout.bits))
        return gb_fail_file(&run->input_error,
                            "video keeps its size and depth, so it takes neither --expand nor --depth");
    if (video->layout.yuv && job->filter.flags & GPUBLUR_LINEAR)
        return gb_fail_file(&run->input_error,
                            "--linear is for sRGB and not for YUV; leave it out, or pipe --raw rgb24");
    if (video->layout.yuv && job->regions.active && job->filter.edge == GPUBLUR_EDGE_ZERO)
        return gb_fail_file(
            &run->input_error,
            "in YUV, --edge zero cannot go with regions or a mask; leave it out, or pipe --raw rgb24");
    return gb_allows_pixels(&job->read, video->width, video->height, &run->input_error);
}

/* The library keeps the filter's own memory within the limit, and for most filters that is below a frame's.
 */
static size_t memory_needed(const gb_video *video) {
    return (FRAMES_HELD + 2) * gb_video_frame_bytes(video);
}

static bool run_frames(flow *f) {
    gb_running_job *run = f->run;
    fcntl(run->source.input.descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    fcntl(run->output.descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    /* Two of the threads mostly wait on pipes, so they are not counted against -j. */
    gb_schedule schedule = {.input_bands = INT_MAX,
                            .input_slots = SLOTS,
                            .output_bands = INT_MAX,
                            .output_slots = SLOTS,
                            .threads = 3,
                            .steps = {[GB_READ] = read_frame,
                                      [GB_FILTER] = filter_frame,
                                      [GB_ENCODE] = encode_nothing,
                                      [GB_WRITE] = write_frame},
                            .job = f,
                            .busy_ms = run->result->tally.busy_ms};
    if (!gb_output_write(&run->output, f->video.header.text, f->video.header.size) ||
        !gb_schedule_run(&schedule))
        return false;
    if (schedule.output_bands == 0 && f->video.header.size == 0)
        gb_error_set(&run->input_error, GPUBLUR_ERROR_INVALID, "the file is empty");
    return !run->input_error.status;
}

bool gb_run_video(gb_running_job *run) {
    flow f = {.run = run,
              .video = run->job->raw,
              .planes = {run->context, run->job, &f.video, &run->result->tally, .error = &run->filter_error}};
    if (!f.video.width && !gb_y4m_read_header(&f.video, &run->source.input))
        return false;
    run->result->width = f.video.width;
    run->result->height = f.video.height;
    const bool done = check_request(run, &f.video) && gb_job_claims_memory(run, memory_needed(&f.video)) &&
                      gb_plane_filter_prepare(&f.planes) && gb_job_opens_output(run) && run_frames(&f);
    for (int i = 0; i < SLOTS; i++) {
        gb_buffer_free(&f.inputs[i].samples);
        gb_buffer_free(&f.outputs[i].samples);
    }
    gb_plane_filter_free(&f.planes);
    return done;
}
