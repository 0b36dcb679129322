/* The images of a batch whose filter is one short convolution. Their radii go in a launch's arguments. */
#include "lib/backends/cuda/batch.h"
#include "lib/backends/cuda/kernels.h"
#include "lib/backends/cuda/probe.h"
#include "lib/plan/short_kernel.h"

/* Integer results have to be the plan's to the bit. Floats need only be as accurate, so for them a
 * convolution can serve as far as the widest kernel reaches. */
static const double FLOAT_SIGMA_LIMIT = 7;

enum {
    TENSOR_BOX_RADIUS = 8
};

static bool is_box(const gb_batch_job *job) {
    return job->batch->request.kind == GPUBLUR_BOX;
}

static bool may_use_tensor(const gb_batch_job *job) {
    return !(job->disable & GPUBLUR_DISABLE_TENSOR) && job->device->tensor_cores == GB_TENSORS_EXACT;
}

bool gb_find_short_limit(gb_batch_job *job) {
    const gb_batch *batch = job->batch;
    const gb_request *request = &batch->request;
    job->short_limit = -1;
    if (!(job->disable & (GPUBLUR_DISABLE_TENSOR | GPUBLUR_DISABLE_TUNED_GPU)) &&
        request->input_type == GB_U8 && !gb_probe_tensor_cores(job->device))
        return false;
    if (job->disable & GPUBLUR_DISABLE_TUNED_GPU || !(request->kind == GPUBLUR_GAUSSIAN || is_box(job)) ||
        request->passes > 1 || request->linear || request->weighted || request->dither ||
        request->edge_y != request->edge || request->map.width || batch->is_chain)
        return true;
    if (request->input_type == GB_F32)
        job->short_limit = is_box(job) ? GB_MAX_SHORT_REACH : FLOAT_SIGMA_LIMIT;
    else if (request->input_type == GB_U16)
        job->short_limit = is_box(job) ? -1 : GB_FINE_SIGMA_LIMIT;
    else if (gb_view_is_window(&batch->source) && gb_view_is_window(&batch->target))
        job->short_limit = !is_box(job)          ? GB_FIXED_SIGMA_LIMIT
                           : may_use_tensor(job) ? TENSOR_BOX_RADIUS + 1
                                                 : -1;
    return true;
}

bool gb_is_short(const gb_batch_job *job, int image) {
    const double x = gb_batch_radius_x(job->batch, image), y = gb_batch_radius_y(job->batch, image);
    const bool needs_whole_radii = is_box(job) && job->batch->request.input_type == GB_U8;
    return x < job->short_limit && y < job->short_limit &&
           (!needs_whole_radii || (x == (int)x && y == (int)y));
}

/* The images of one launch. */
typedef struct group {
    gb_view source, target;
    gb_radii radii;
    int reach; /* the longest; negative if all are left out */
} group;

static int reach_of(const gb_batch_job *job, double radius) {
    return is_box(job) ? gb_box_reach(radius)
                       : gb_gaussian_reach(radius, job->batch->request.input_type == GB_U8 ? GB_BYTE_TAIL
                                                                                           : GB_FINE_TAIL);
}

static void fill_group(group *g, const gb_batch_job *job, int first) {
    const gb_batch *batch = job->batch;
    const bool varies = batch->radii_x || batch->radii_y,
               is_round = varies && batch->radii_x == batch->radii_y;
    gb_radii *radii = &g->radii;
    *radii = (gb_radii){batch->planes, first % batch->planes,
                        !varies    ? 0
                        : is_round ? 1
                                   : 2,
                        .offset_of_y = !is_round};
    const int64_t fit =
        varies ? (int64_t)GB_MAX_RADII / radii->step * radii->planes - radii->first_plane : GB_MAX_IMAGES;
    const int count = gb_min(fit < GB_MAX_IMAGES ? (int)fit : GB_MAX_IMAGES, batch->source.count - first);
    double largest = -1, *next = radii->values;
    for (int image = first - radii->first_plane; image < first + (varies ? count : 1);
         image += batch->planes, next += radii->step) {
        const bool is_short = gb_is_short(job, image);
        const double y = next[radii->offset_of_y] = is_short ? gb_batch_radius_y(batch, image) : -1;
        const double x = next[0] = is_short ? gb_batch_radius_x(batch, image) : -1;
        largest = x > largest ? x : largest;
        largest = y > largest ? y : largest;
    }
    g->source = gb_view_part(batch->source, first, count);
    g->target = gb_view_part(batch->target, first, count);
    g->reach = largest < 0 ? -1 : reach_of(job, largest);
}

/* The launch is that of a stage with the longest reach. */
static bool queue_bytes(const gb_batch_job *job, const group *g) {
    const gb_encoding bytes = {.type = GB_U8, .channels = g->source.channels};
    const int width = g->source.width, height = g->source.height, edge = job->batch->request.edge,
              taps = 2 * g->reach + 1;
    const gb_device_stage tables = {.stage = {is_box(job) ? GB_METHOD_INTEGER_BOX : GB_METHOD_FIXED, bytes,
                                              bytes, .source_width = width, .width = width,
                                              .x = {.source_size = width, .taps = taps, .edge = edge},
                                              .y = {.source_size = height, .taps = taps, .edge = edge},
                                              .box_x = {.size = width, .radius = g->reach, .edge = edge},
                                              .box_y = {.size = height, .radius = g->reach, .edge = edge}}};
    gb_launch_list *list = &job->program->main;
    gb_stage_job stage = {&job->device->gpu,
                          list,
                          &tables.stage,
                          &tables,
                          .source = gb_window_of_view(&g->source),
                          .target = gb_window_of_view(&g->target)};
    if (!gb_reset_launches(list, 1, stage.gpu->error))
        return false;
    const bool on_tensor_cores = is_box(job) || (may_use_tensor(job) && gb_tensor_can_run(&stage));
    return (on_tensor_cores ? gb_launch_tensor : gb_launch_fixed_batch)(&stage, &g->radii) &&
           gb_cuda_calls.queue_blocks(stage.gpu, gb_launch_at(list, 0), gb_launch_at(list, 0)->blocks);
}

/* cmake/Kernels.cmake builds these. */
static const struct {
    int reach;
    const char *name;
} FLOAT_KERNELS[] = {{9, "batch_9"}, {16, "batch_16"}, {GB_MAX_SHORT_REACH, "batch_32"}};

static bool queue_floats(const gb_batch_job *job, const group *g) {
    size_t which = 0;
    while (FLOAT_KERNELS[which].reach < g->reach)
        which++;
    const int reach = FLOAT_KERNELS[which].reach;
    /* Where the halo of several channels would fill a block, each has a launch of its own. */
    const int channels = 4 * reach * g->source.channels > GB_BATCH_THREADS ? 1 : g->source.channels;
    const int widest =
        gb_min(GB_BATCH_THREADS / channels - 2 * reach, GB_BATCH_THREADS / GB_WARP / channels * GB_BATCH_RUN);
    const int across = gb_ceil_div(g->source.width, widest);
    const gb_request *request = &job->batch->request;
    gb_batch_args args = {g->source,
                          g->target,
                          gb_ceil_div(g->source.width, across),
                          across,
                          is_box(job),
                          request->edge,
                          (int)request->is_adjoint,
                          g->radii};
    args.source.channels = args.target.channels = channels;
    cu_function function = gb_device_kernel(job->device, FLOAT_KERNELS[which].name);
    for (int c = 0; c < g->source.channels; c += channels) {
        args.source.data = g->source.data + c * g->source.channel_step;
        args.target.data = g->target.data + c * g->target.channel_step;
        if (!function ||
            !gb_device_launch(job->device, function, across * gb_ceil_div(g->source.height, GB_BATCH_RUN),
                              GB_BATCH_THREADS, GB_BATCH_SHARED, job->batch->stream, &args))
            return false;
    }
    return true;
}

bool gb_queue_short_images(const gb_batch_job *job) {
    group g;
    for (int first = 0; job->short_limit > 0 && first < job->batch->source.count; first += g.source.count) {
        fill_group(&g, job, first);
        job->device->gpu.images = g.source.count;
        if (g.reach >= 0 && !(g.source.type == GB_U8 ? queue_bytes(job, &g) : queue_floats(job, &g)))
            return false;
    }
    return true;
}
