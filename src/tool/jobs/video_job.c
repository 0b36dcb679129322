/* A video stream. Its frames take the place of an image's bands: one is read while another is filtered and a
 * third is written. */
#include <limits.h>

#include "os/hints.h"
#include "tool/jobs/plane.h"
#include "tool/jobs/plane_steps.h"
#include "tool/jobs/running_job.h"

enum {
    SLOTS = 2
};

typedef struct frame {
    gb_video_line line;
    gb_row_memory samples;
} frame;

typedef struct flow {
    gb_running_job *run;
    gb_video video, result; /* they differ in size at most */
    gb_plane_filter planes;
    gb_reader salvager; /* it reads nothing, but decides on damage as for an image */
    frame inputs[SLOTS], outputs[SLOTS];
} flow;

/* Whether the frame is still to be used: one that is cut short has been read over grey. */
static bool note_damage(flow *f, int index) {
    gb_input *input = &f->run->source.input;
    const bool cut_short = input->cut_short;
    if (cut_short) {
        gb_error_clear(input->error);
        gb_error_set(input->error, GPUBLUR_ERROR_INVALID, "frame %d is cut short%s", index + 1,
                     f->video.header.size ? "" : "; check the size and format given to --raw");
    }
    return gb_reader_tolerates(&f->salvager) && cut_short;
}

/* A failure only ends the input, so that the whole frames before it still come out. */
static bool read_frame(void *job, gb_turn *turn) {
    flow *f = job;
    frame *slot = &f->inputs[turn->band % SLOTS];
    gb_input *input = &f->run->source.input;
    turn->found_end = turn->band > 0 && f->run->job->read.first_frame_only;
    if (turn->found_end)
        return true;
    if (f->run->job->read.salvage)
        gb_video_fill_grey(&f->video, slot->samples.data);
    if (!gb_video_read_frame(&f->video, input, &slot->line, slot->samples.data))
        turn->found_end = !(note_damage(f, turn->band) &&
                            (slot->line.size == 0 ? f->video.header.size == 0
                                                  : slot->line.text[slot->line.size - 1] == '\n'));
    return true;
}

/* 0 for a pipe. A frame's line may be longer than the least, so this can be too many. */
static uint64_t most_frames(const flow *f) {
    const gb_input *input = &f->run->source.input;
    const size_t each = gb_video_frame_bytes(&f->video) + (f->video.header.size ? sizeof "FRAME" : 0);
    return gb_input_is_pipe(input) ? 0 : ((uint64_t)input->size - f->video.header.size) / each;
}

static void begin_progress(const flow *f, int index) {
    gb_meter_begin_frame(f->run->job->read.meter, index,
                         f->run->job->read.first_frame_only ? 1 : most_frames(f));
}

static bool filter_frame(void *job, gb_turn *turn) {
    flow *f = job;
    if (turn->input < 0)
        return true;
    frame *input = &f->inputs[turn->input % SLOTS], *to = &f->outputs[turn->band % SLOTS];
    gb_context_pin_memory(f->run->context, &input->samples);
    gb_context_pin_memory(f->run->context, &to->samples);
    const gb_row_memory from = input->samples;
    const double frame_bytes = (double)gb_video_frame_bytes(&f->video);
    to->line = input->line;
    if (gb_filters_planes_in_place(&f->planes)) {
        input->samples = to->samples;
        to->samples = from;
    }
    bool filtered = gb_plane_filter_prepare(&f->planes, turn->band);
    begin_progress(f, turn->band);
    for (int i = 0; filtered && i < f->video.layout.planes; i++) {
        const gb_plane plane = gb_video_plane(&f->video, i);
        gb_meter_divide_filtering(f->run->job->read.meter, (double)plane.offset / frame_bytes,
                                  (double)(plane.image.stride * plane.image.height) / frame_bytes);
        filtered = gb_filter_plane(&f->planes, i, from.data, to->samples.data);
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
           gb_output_write(&f->run->output, slot->samples.data, gb_video_frame_bytes(&f->result));
}

static bool check_request(gb_running_job *run, const gb_video *video) {
    const gb_file_job *job = run->job;
    if (job->format && !(job->format->video && video->header.size > 0))
        return gb_fail_file(&run->input_error,
                            "video comes out as it went in, not as %s; convert it with FFmpeg",
                            job->format->name);
    if (gb_steps_have_flag(&job->steps, GPUBLUR_EXPAND) ||
        (job->conversion.depth && job->conversion.depth != video->layout.bits))
        return gb_fail_file(&run->input_error,
                            "video keeps its channels and depth, so it takes neither --expand nor --depth");
    return gb_check_video_steps(&job->steps, video, &run->input_error) &&
           gb_allows_pixels(&job->read, video->width, video->height, &run->input_error) &&
           gb_size_steps(&run->sized, &job->steps, video->width, video->height, GB_STILL, &job->read,
                         &run->input_error);
}

static bool find_result(flow *f) {
    const gb_sized_steps *sized = &f->run->sized;
    f->result = f->video;
    return gb_video_resize(&f->result, sized->widths[sized->count], sized->heights[sized->count],
                           &f->run->input_error);
}

static bool claim_memory(flow *f) {
    uint64_t for_planes;
    return gb_weigh_planes(&f->planes, &for_planes) &&
           gb_job_claims_memory(f->run,
                                SLOTS * (gb_video_frame_bytes(&f->video) + gb_video_frame_bytes(&f->result)) +
                                    for_planes);
}

static bool allocate_frame(flow *f, frame *slot, const gb_video *video) {
    return gb_context_take_memory(f->run->context, &slot->samples, gb_video_frame_bytes(video)) ||
           gb_fail_memory(&f->run->filter_error);
}

static bool run_frames(flow *f) {
    for (int i = 0; i < SLOTS; i++)
        if (!allocate_frame(f, &f->inputs[i], &f->video) || !allocate_frame(f, &f->outputs[i], &f->result))
            return false;
    gb_running_job *run = f->run;
    gb_widen_pipe(run->source.input.descriptor);
    gb_widen_pipe(run->output.descriptor);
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
                            .busy_ms = run->result->statistics.busy_ms};
    if (!gb_output_write(&run->output, f->result.header.text, f->result.header.size) ||
        !gb_schedule_run(&schedule))
        return false;
    if (schedule.output_bands == 0 && f->video.header.size == 0)
        gb_error_set(&run->input_error, GPUBLUR_ERROR_INVALID, "the file is empty");
    gb_job_warns(run, f->salvager.warnings);
    gb_job_warns(run, run->job->write.quality ? "-q is ignored, since video is not compressed" : NULL);
    gb_warn_of_ignored_alpha(run, f->video.layout.has_alpha);
    return !run->input_error.status && gb_job_saw_frames(run, schedule.output_bands);
}

bool gb_run_video(gb_running_job *run) {
    flow f = {.run = run,
              .video = run->job->raw,
              .planes = {run, &f.video, .result = &f.result},
              .salvager = {.input = &run->source.input, .settings = run->job->read}};
    gb_meter_weigh(run->job->read.meter, GB_FILTERING, INT16_MAX); /* the other steps go on beside it */
    if (!f.video.width && !gb_y4m_read_header(&f.video, &run->source.input))
        return false;
    run->result->width = f.video.width;
    run->result->height = f.video.height;
    const int most = (int)gb_min_size(most_frames(&f), INT_MAX - 1);
    const bool done = check_request(run, &f.video) && find_result(&f) && claim_memory(&f) &&
                      gb_job_counts_regions(run) &&
                      (most == 0 || gb_job_saw_frames(run, most + run->job->read.salvage)) &&
                      gb_job_opens_output(run) && (run->job->is_dry_run || run_frames(&f));
    for (int i = 0; i < SLOTS; i++) {
        gb_context_return_memory(run->context, &f.inputs[i].samples);
        gb_context_return_memory(run->context, &f.outputs[i].samples);
    }
    gb_plane_filter_free(&f.planes);
    return done;
}
