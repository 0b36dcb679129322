#include "lib/api/chain.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "lib/api/context.h"
#include "lib/filters/dither.h"
#include "lib/filters/filters.h"
#include "lib/filters/light.h"
#include "lib/filters/masked.h"

#define invalid(error, ...) gb_fail(error, GPUBLUR_ERROR_INVALID, __VA_ARGS__)

/* The chain so far, and the image that it makes. */
typedef struct reading {
    gb_chain *chain;
    int width, height;
    bool has_several, dithers;
    bool is_in_light; /* since a helper has put it there */
    gb_error *error;
} reading;

/* ---- Sizes ---- */

static bool scale_radii(gpublur_filter *filter, const reading *r) {
    const int most =
        filter->radius_map ? GPUBLUR_MAX_MAPPED_RADIUS : gb_filter_kind_of(filter->kind)->max_radius;
    const double scale = filter->flags & GPUBLUR_RELATIVE_RADIUS ? gb_max(r->width, r->height) : 1;
    filter->radius *= scale;
    filter->radius_y *= scale;
    return fmax(filter->radius, filter->radius_y) <= most ||
           invalid(r->error, "the radius comes to %.0f pixels, and %scan be %d at most",
                   fmax(filter->radius, filter->radius_y), filter->radius_map ? "with a radius map " : "",
                   most);
}

static bool find_new_size(gb_request *request, const gpublur_filter *filter, gb_error *error) {
    const double scale = filter->width    ? (double)filter->width / request->width
                         : filter->height ? (double)filter->height / request->height
                                          : filter->scale;
    const double width = filter->width ? filter->width : fmax(round(request->width * scale), 1),
                 height = filter->height ? filter->height : fmax(round(request->height * scale), 1);
    if (fmax(width, height) > GPUBLUR_MAX_RESIZED_SIDE)
        return invalid(error, "the new size would be %.0fx%.0f, and a side can be %d at most", width, height,
                       GPUBLUR_MAX_RESIZED_SIDE);
    const bool fits = filter->kind == GPUBLUR_RESIZE && filter->width && filter->height;
    request->new_width = (int)width;
    request->new_height = (int)height;
    request->crops = fits && filter->fit == GPUBLUR_COVER;
    request->method = filter->kind == GPUBLUR_RESIZE ? filter->method : GPUBLUR_LANCZOS;
    if (fits && filter->fit == GPUBLUR_CONTAIN) {
        request->new_width = request->width;
        request->new_height = request->height;
        gb_contain(&request->new_width, &request->new_height, (int)width, (int)height);
    }
    return true;
}

bool gb_have_same_proportions(int width, int height, int other_width, int other_height) {
    const double apart = fabs((double)width * other_height - (double)height * other_width);
    return apart <= fmax(gb_max(width, height), gb_max(other_width, other_height));
}

static bool read_radius_map(gb_request *request, const gpublur_image *given, int layer, const reading *r) {
    gpublur_image map;
    if (!gb_read_image(&map, given, "radius map", r->error))
        return false;
    if (map.channels != 1 || map.memory != r->chain->input.memory)
        return invalid(
            r->error, "the radius map must have one channel, and be in the same kind of memory as the input");
    if (!gb_have_same_proportions((int)map.width, (int)map.height, r->width, r->height))
        return invalid(r->error, "the radius map is %ux%u, which has other proportions than %dx%d", map.width,
                       map.height, r->width, r->height);
    request->map = (gb_map){(int)map.width, (int)map.height, map.type, (int)map.max_value, layer};
    return gb_read_rows(&r->chain->maps[layer], &map, map.pixels, map.stride, (gb_span){0, (int)map.height},
                        r->error);
}

/* ---- Requests. Each reads and writes floats, but for the two ends of the chain. ---- */

static gb_job *add_job(reading *r) {
    const gpublur_image *input = &r->chain->input;
    const bool is_first = r->chain->count == 0;
    gb_job *job = &r->chain->steps[r->chain->count++];
    *job = (gb_job){.request = {.passes = 1,
                                .has_alpha = input->alpha != GPUBLUR_ALPHA_NONE,
                                .premultiplied = input->alpha == GPUBLUR_ALPHA_PREMULTIPLIED,
                                .width = r->width,
                                .height = r->height,
                                .channels = (int)input->channels,
                                .input_type = is_first ? input->type : GB_F32,
                                .input_max = is_first ? (int)input->max_value : 1,
                                .output_type = GB_F32,
                                .output_max = 1,
                                .is_repeatable = r->has_several,
                                .is_a_step = r->has_several}};
    return job;
}

static void set_light(reading *r, bool wanted) {
    if (wanted != r->is_in_light)
        add_job(r)->request.helper = wanted ? GB_TO_LIGHT : GB_FROM_LIGHT;
    r->is_in_light = wanted;
}

static bool add_border(reading *r, const gpublur_filter *filter) {
    if (r->chain->input.alpha == GPUBLUR_ALPHA_NONE || filter->selection)
        return invalid(r->error, "a transparent border needs an image with alpha, and no selection");
    gb_request *request = &add_job(r)->request;
    request->helper = GB_BORDER;
    request->edge = request->edge_y = GB_ZERO;
    request->new_width = r->width += 2 * gb_filter_border(filter, false);
    request->new_height = r->height += 2 * gb_filter_border(filter, true);
    return gb_max(r->width, r->height) <= GPUBLUR_MAX_SIDE ||
           invalid(r->error, "with its border a side would be over %d", GPUBLUR_MAX_SIDE);
}

/* A filter that is the only step has the curve applied as it reads and writes. Its redaction colour is a
 * sample. */
static void take_colours(gb_job *job, const gpublur_filter *filter, const reading *r) {
    gb_request *request = &job->request;
    const bool in_light = request->linear || r->is_in_light;
    job->has_colour = filter->flags & GPUBLUR_USE_COLOR;
    for (int c = 0; c < GB_MAX_CHANNELS; c++) {
        const float share = job->has_colour                            ? filter->color[c]
                            : c == 3 && filter->kind == GPUBLUR_SHADOW ? 1.0F
                                                                       : 0;
        job->colour[c] =
            r->is_in_light && c < request->channels - request->has_alpha ? gb_to_light(share) : share;
        request->colour[c] = in_light && c < 3 ? gb_to_light(share) : share;
    }
    request->middle_grey = r->chain->input.type == GPUBLUR_F32 ? 0 : in_light ? gb_to_light(0.5F) : 0.5F;
}

static void take_settings(gb_request *request, const gpublur_filter *filter, unsigned takes) {
    request->kind = filter->kind;
    request->passes = (int)filter->passes;
    request->edge = filter->kind == GPUBLUR_SHADOW ? GB_ZERO : filter->edge;
    request->edge_y = filter->kind == GPUBLUR_SHADOW ? GB_ZERO : (int)filter->edge_y;
    request->amount = filter->amount;
    request->threshold = filter->threshold;
    request->range = filter->range;
    request->angle = filter->angle;
    request->brightness = 1 + filter->brightness_change;
    request->contrast = 1 + filter->contrast_change;
    request->saturation = 1 + filter->saturation_change;
    request->blue_first = (filter->flags & GPUBLUR_BLUE_FIRST) != 0;
    request->offset_x = takes & GB_TAKES_OFFSET ? filter->offset_x : 0;
    request->offset_y = takes & GB_TAKES_OFFSET ? filter->offset_y : 0;
    request->is_adjoint = filter->flags & GPUBLUR_ADJOINT &&
                          !(gb_is_own_adjoint(request->edge) && gb_is_own_adjoint(request->edge_y));
    request->user_source = filter->source;
    request->content_hash = filter->source ? gb_hash_text(GB_EMPTY_HASH, filter->source) : 0;
    if (!(takes & GB_TAKES_WEIGHTS))
        return;
    request->weights = filter->weights;
    request->weights_width = (int)filter->weights_width;
    request->weights_height = (int)filter->weights_height;
    request->content_hash = gb_hash(GB_EMPTY_HASH, filter->weights,
                                    sizeof(double) * filter->weights_width * filter->weights_height);
}

gb_request gb_request_of_filter(const gpublur_filter *filter) {
    gb_request request = {.radius_x = filter->radius, .radius_y = filter->radius_y};
    take_settings(&request, filter, gb_filter_kind_of(filter->kind)->takes);
    return request;
}

static bool has_adjoint(const gpublur_filter *filter, const gb_request *request, const reading *r) {
    return (filter->kind == GPUBLUR_GAUSSIAN || filter->kind == GPUBLUR_BOX) && !filter->selection &&
           !filter->radius_map && !r->has_several && !request->weighted && request->input_type == GB_F32 &&
           r->chain->output.type == GPUBLUR_F32;
}

static bool add_filter(reading *r, const gpublur_filter *filter, bool is_linear, int index) {
    const unsigned takes = gb_filter_kind_of(filter->kind)->takes;
    const gpublur_image *input = &r->chain->input;
    gb_job *job = add_job(r);
    gb_request *request = &job->request;
    take_settings(request, filter, takes);
    request->linear = is_linear && !r->has_several;
    /* A shadow lies under the picture, which has no meaning unless alpha is alpha. */
    request->weighted = input->alpha == GPUBLUR_ALPHA_STRAIGHT &&
                        (!(filter->flags & GPUBLUR_INDEPENDENT_ALPHA) || filter->kind == GPUBLUR_SHADOW);
    take_colours(job, filter, r);
    job->has_selection = filter->selection != NULL;
    gb_set_radii(request, filter->radius, filter->radius_y, job->has_selection);
    if (request->premultiplied && (request->linear || r->is_in_light))
        return invalid(r->error, "linear light needs straight alpha, not premultiplied");
    if (filter->flags & GPUBLUR_ADJOINT && !has_adjoint(filter, request, r))
        return invalid(
            r->error,
            "only a Gaussian or a box has an adjoint: alone, on floats, with no weighted alpha or selection");

    if ((takes & GB_TAKES_SIZE && !find_new_size(request, filter, r->error)) ||
        (filter->radius_map && !read_radius_map(request, filter->radius_map, index, r)))
        return false;
    r->width = gb_output_width(request);
    r->height = gb_output_height(request);
    return !job->has_selection || gb_read_selection(job, filter->selection, r->error);
}

static bool add_step(reading *r, gpublur_filter *filter, int index) {
    const bool is_linear = filter->flags & GPUBLUR_LINEAR && r->chain->input.type != GPUBLUR_F32;
    r->has_several |= filter->next || filter->flags & GPUBLUR_EXPAND;
    r->dithers |= (filter->flags & GPUBLUR_DITHER) != 0;
    set_light(r, is_linear && r->has_several);
    return scale_radii(filter, r) && (!(filter->flags & GPUBLUR_EXPAND) || add_border(r, filter)) &&
           add_filter(r, filter, is_linear, index);
}

static void finish(reading *r) {
    gb_chain *chain = r->chain;
    const gpublur_image *output = &chain->output;
    set_light(r, false);
    gb_request *last = &chain->steps[chain->count - 1].request;
    last->dither = r->dithers && output->type == GPUBLUR_U8;
    last->output_type = last->dither ? GB_U16 : output->type;
    last->output_max = (int)output->max_value << (last->dither ? GB_DITHER_BITS : 0);
    if (last->helper)
        last->weighted = chain->steps[chain->count - 2].request.weighted;
    for (int i = 0; r->has_several && i < chain->count; i++)
        chain->steps[i].request.is_finite = chain->input.type != GPUBLUR_F32 && output->type != GPUBLUR_F32;
}

/* ---- The chain ---- */

/* `filter` is as far as it could be read. */
static bool blame_step(gb_error *error, gb_error cause, int index, const gpublur_filter *filter) {
    const gb_filter_kind *kind = gb_filter_kind_of(filter->kind);
    if (index == 0 && !filter->next)
        return gb_fail(error, cause.status, "%s", cause.text);
    return gb_fail(error, cause.status, "step %d (%s): %s", index + 1, kind ? kind->name : "unknown",
                   cause.text);
}

bool gb_read_step(gpublur_filter *filter, const gpublur_filter *given, int index, gb_error *error) {
    gb_error cause = {0};
    *filter = (gpublur_filter){0};
    if (index == GPUBLUR_MAX_STEPS)
        return invalid(error, "a chain can have %d steps at most", GPUBLUR_MAX_STEPS);
    return gb_read_filter(filter, given, &cause) || blame_step(error, cause, index, filter);
}

static bool check_output(const gb_chain *chain, const reading *r, gb_error *error) {
    const gpublur_image *in = &chain->input, *out = &chain->output;
    const bool has_size = (int)out->width == r->width && (int)out->height == r->height;
    if (!has_size && ((int)in->width != r->width || (int)in->height != r->height))
        return invalid(error, "the output is %ux%u, but the filter makes %dx%d", out->width, out->height,
                       r->width, r->height);
    return (has_size && in->channels == out->channels && in->alpha == out->alpha &&
            in->memory == out->memory) ||
           invalid(error, "the input and the output must agree in width, height, channels, alpha and memory");
}

bool gb_mask_suits_gpu(const gb_job *job) {
    return job->selection.mask && gb_can_plan_masked(&job->request);
}

static bool check_memory(const gb_chain *chain, gb_error *error) {
    for (const gb_job *job = chain->steps; job < chain->steps + chain->count; job++) {
        if (job->has_selection && chain->input.memory != GPUBLUR_MEMORY_HOST && !gb_mask_suits_gpu(job))
            return invalid(error,
                           "an image with a selection must be in host memory, unless that is a mask on "
                           "one filter other than redact, with no dither or change of type");
        if (job->selection.mask && job->mask.memory != chain->input.memory)
            return invalid(error, "the mask must be in the same kind of memory as the input");
    }
    return true;
}

bool gb_read_chain(gb_chain *chain, const gpublur_filter *filter, const gpublur_image *input,
                   const gpublur_image *output, gb_error *error) {
    if (!gb_read_image(&chain->input, input, "input", error) ||
        !gb_read_image(&chain->output, output, "output", error))
        return false;
    gb_error cause = {0};
    reading r = {chain, (int)chain->input.width, (int)chain->input.height, .error = &cause};
    gpublur_filter own = {.next = filter};
    chain->count = 0;
    for (int index = 0; index == 0 || own.next; index++)
        if (!gb_read_step(&own, own.next, index, error) ||
            !(add_step(&r, &own, index) || blame_step(error, cause, index, &own)))
            return false;
    finish(&r);
    return check_memory(chain, error) && check_output(chain, &r, error);
}

bool gb_chain_has_selection(const gb_chain *chain) {
    bool has_any = false;
    for (int i = 0; i < chain->count; i++)
        has_any |= chain->steps[i].has_selection;
    return has_any;
}

bool gb_resize_by_step(gpublur_filter *filter, int *width, int *height, gb_error *error) {
    gb_request request = {.width = *width, .height = *height};
    if (!scale_radii(filter, &(reading){.width = *width, .height = *height, .error = error}))
        return false;
    filter->flags &= ~GPUBLUR_RELATIVE_RADIUS;
    if (filter->flags & GPUBLUR_EXPAND) {
        request.width += 2 * gb_filter_border(filter, false);
        request.height += 2 * gb_filter_border(filter, true);
    }
    if (gb_filter_kind_of(filter->kind)->takes & GB_TAKES_SIZE && !find_new_size(&request, filter, error))
        return false;
    *width = gb_output_width(&request);
    *height = gb_output_height(&request);
    return true;
}

gpublur_status gpublur_output_size(gpublur_context *context, const gpublur_filter *filter, uint32_t *width,
                                   uint32_t *height) {
    if (!context || !width || !height)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    gb_error cause = {0}, *error = &context->error;
    gpublur_image image = {sizeof image, .width = *width, .height = *height, .channels = 1};
    gpublur_filter own = {.next = filter};
    int sides[] = {(int)*width, (int)*height};
    bool ok = gb_read_image(&(gpublur_image){0}, &image, "input", error);
    for (int index = 0; ok && (index == 0 || own.next); index++)
        ok = gb_read_step(&own, own.next, index, error) &&
             (gb_resize_by_step(&own, &sides[0], &sides[1], &cause) || blame_step(error, cause, index, &own));
    *width = ok ? (uint32_t)sides[0] : *width;
    *height = ok ? (uint32_t)sides[1] : *height;
    return error->status;
}
