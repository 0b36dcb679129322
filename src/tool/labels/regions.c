#include "tool/labels/regions.h"

#include <math.h>
#include <stdio.h>

/* The first whose frame is not before the given one. */
static size_t first_from(const gb_region_settings *settings, int64_t frame) {
    size_t low = 0, high = settings->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (settings->labels[middle]->frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

gb_frame_labels gb_labels_of_frame(const gb_region_settings *settings, int frame) {
    if (frame == GB_STILL)
        return (gb_frame_labels){.constant = settings->count};
    return (gb_frame_labels){first_from(settings, 0), first_from(settings, gb_max(frame - settings->hold, 0)),
                             first_from(settings, (int64_t)frame + settings->hold + 1)};
}

double gb_share_in_pixels(double share, int size) {
    const double six_digits = 2e-6, pixels = share * size;
    return fabs(pixels - round(pixels)) < six_digits * size ? round(pixels) : pixels;
}

gpublur_region gb_label_box(const gb_label *label, int width, int height) {
    const gpublur_region box = label->box;
    if (!label->in_shares)
        return box;
    const double x = gb_share_in_pixels(box.x, width), y = gb_share_in_pixels(box.y, height);
    return (gpublur_region){x, y, fmax(gb_share_in_pixels(box.x + box.width, width) - x, 1e-3),
                            fmax(gb_share_in_pixels(box.y + box.height, height) - y, 1e-3), 1};
}

/* For the start of a message. */
static const char *origin_of(char text[160], const char *file, uint32_t line) {
    const char *tail = !file                    ? ""
                       : strcmp(file, "-") == 0 ? "standard input"
                                                : file + (strlen(file) > 120 ? strlen(file) - 120 : 0);
    snprintf(text, 160, !file ? "%s" : line ? "%s: line %u: " : "%s: ", tail, line);
    return text;
}

static bool check_size(const char *file, uint32_t line, const int stated[2], int width, int height,
                       gb_error *error) {
    return (stated[0] == width && stated[1] == height) ||
           gb_fail_file(error, "%sthe labels are for a picture of %dx%d, and this is %dx%d as displayed%s",
                        origin_of((char[160]){0}, file, line), stated[0], stated[1], width, height,
                        stated[0] == height && stated[1] == width
                            ? "; they may have been drawn on it as it is stored, before its orientation tag"
                            : "");
}

static bool check_label(const gb_labels *store, const gb_label *label, int width, int height,
                        gb_error *error) {
    if (label->outline == GB_RUNS) {
        const uint32_t *runs = (const uint32_t *)store->runs.items + label->first;
        return check_size(label->file, label->line, (int[]){(int)runs[1], (int)runs[0]}, width, height,
                          error);
    }
    const gpublur_region box = gb_label_box(label, width, height);
    return gb_region_touches(&box, width, height) ||
           gb_fail_file(
               error, "%sthe region %gx%g%+g%+g lies wholly outside the picture, which is %dx%d as displayed",
               origin_of((char[160]){0}, label->file, label->line), box.width, box.height, box.x, box.y,
               width, height);
}

bool gb_check_regions(const gb_region_settings *settings, int frame, int width, int height, gb_error *error) {
    const gb_subject *sized = settings->sized;
    const gb_mask *mask = settings->mask;
    if (mask && (mask->width != width || mask->height != height))
        return gb_fail_file(
            error, "the mask is %dx%d, and the picture is %dx%d as displayed; they must have the same size",
            mask->width, mask->height, width, height);
    if (sized &&
        !check_size(sized->file, sized->line, (int[]){sized->width, sized->height}, width, height, error))
        return false;
    const gb_frame_labels own = gb_labels_of_frame(settings, frame);
    for (size_t i = 0; i < gb_frame_label_count(own); i++)
        if (!check_label(settings->store, gb_frame_label(settings, own, i), width, height, error))
            return false;
    return true;
}

bool gb_check_frames(const gb_region_settings *settings, int frames, gb_error *error) {
    if (settings->count == 0)
        return true;
    const gb_label *first = settings->labels[0], *last = settings->labels[settings->count - 1];
    if (first->frame == GB_UNCLEAR_FRAME)
        return gb_fail_file(error, "%sthe frame must be a whole number from 0, in plain digits",
                            origin_of((char[160]){0}, first->file, first->line));
    return last->frame < frames ||
           gb_fail_file(error, "%sa region is for frame %d, and the last is %d; frames count from 0",
                        origin_of((char[160]){0}, last->file, last->line), last->frame, frames - 1);
}
