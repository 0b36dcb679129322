#include "lib/backends/gpu/tables.h"

#include <stdlib.h>
#include <string.h>

/* The tables are put together on the host, at the offsets that they will have on the device. */
typedef struct image {
    gb_arena host;
    unsigned char *device;
} image;

static float *device_address(const image *im, const float *host) {
    return host ? (float *)(im->device + ((const unsigned char *)host - im->host.base)) : NULL;
}

static float *add_floats(image *im, const float *values, size_t count) {
    float *copy = values ? gb_arena_take(&im->host, count * sizeof *values) : NULL;
    if (copy)
        memcpy(copy, values, count * sizeof *values);
    return device_address(im, copy);
}

/* Only for axes that do not interpolate. */
static gb_axis group_shape(const gb_axis *axis) {
    gb_axis groups = *axis;
    groups.size = gb_ceil_div(axis->size, GB_GROUP);
    groups.step = axis->step * GB_GROUP;
    groups.pace = axis->pace * GB_GROUP;
    const int spread = axis->pace ? (int)(((GB_GROUP - 1) * axis->pace + GB_PACE_ONE - 1) / GB_PACE_ONE)
                                  : (GB_GROUP - 1) * axis->step;
    groups.taps = gb_round_up(axis->taps + spread, GB_GROUP_BATCH);
    /* The last group may be short, which moves the far border into one group more. */
    groups.border = axis->border > 0 ? gb_min(gb_ceil_div(axis->border, GB_GROUP) + 1, groups.size) : 0;
    return groups;
}

static void fill_group(float *weights, const gb_axis *axis, int group) {
    for (int i = 0; i < GB_GROUP; i++) {
        const float *own = gb_axis_weights(axis, gb_min(group * GB_GROUP + i, axis->size - 1));
        const int shift = gb_axis_first(axis, group * GB_GROUP + i) - gb_axis_first(axis, group * GB_GROUP);
        for (int tap = 0; tap < axis->taps; tap++)
            weights[(shift + tap) * GB_GROUP + i] = own[tap];
    }
}

static gb_axis add_groups(image *im, const gb_axis *axis) {
    gb_axis groups = group_shape(axis);
    const size_t row = (size_t)groups.taps * GB_GROUP;
    const int rows = gb_axis_weight_rows(&groups);
    float *weights = gb_arena_take(&im->host, (size_t)rows * row * sizeof *weights);
    for (int i = 0; weights && i < rows; i++)
        fill_group(weights + (size_t)i * row, axis, gb_axis_output_of_row(&groups, i));
    groups.weights = device_address(im, weights);
    return groups;
}

static float *add_weights(image *im, const gb_axis *axis) {
    return add_floats(im, axis->weights, (size_t)gb_axis_weight_rows(axis) * (size_t)axis->taps);
}

static gb_device_stage add_stage(image *im, const gb_stage *stage) {
    gb_device_stage copy = {.stage = *stage};
    copy.stage.source.curve = add_floats(im, stage->source.curve, (size_t)stage->source.max + 1);
    copy.stage.target.curve = add_floats(im, stage->target.curve, (size_t)2 * GB_CURVE_SEGMENTS);
    for (int i = 0; i < stage->side_count; i++)
        copy.stage.sides[i].encoding.curve =
            add_floats(im, stage->sides[i].encoding.curve, (size_t)stage->sides[i].encoding.max + 1);
    copy.stage.parameters.table =
        add_floats(im, stage->parameters.table, (size_t)stage->parameters.table_size);
    copy.stage.x.weights = add_weights(im, &stage->x);
    copy.stage.y.weights = add_weights(im, &stage->y);
    if (stage->method == GB_METHOD_FLOAT) {
        copy.groups_x = add_groups(im, &stage->x);
        copy.groups_y = add_groups(im, &stage->y);
    }
    return copy;
}

static size_t lay_out(gb_tables *tables, image im, const gb_plan *plan) {
    for (int i = 0; i < plan->stage_count; i++)
        ((gb_device_stage *)tables->stages.data)[i] = add_stage(&im, &plan->stages[i]);
    if (plan->stages[0].overlay)
        tables->overlay = add_stage(&im, &plan->overlay);
    return im.host.used;
}

static bool upload(gb_tables *tables, gb_gpu *gpu, const gb_plan *plan, size_t size) {
    unsigned char *host = calloc(1, size);
    if (!host)
        return gb_fail_memory(gpu->error);
    lay_out(tables, (image){{host, 0}, tables->buffer.data}, plan);
    const bool copied = gpu->calls->upload_tables(gpu, tables->buffer.data, host, size);
    free(host);
    return copied;
}

bool gb_tables_load(gb_tables *tables, gb_gpu *gpu, const gb_plan *plan) {
    if (tables->plan_id == plan->id)
        return true;
    tables->plan_id = 0;
    if (!gb_buffer_reserve(&tables->stages, (size_t)plan->stage_count * sizeof(gb_device_stage), gpu->error))
        return false;
    const size_t size = lay_out(tables, (image){0}, plan);
    if (size > 0 && !(gb_gpu_reserve(gpu, &tables->buffer, size) && upload(tables, gpu, plan, size)))
        return false;
    tables->plan_id = plan->id;
    return true;
}
