/* The regions of one input, and which of them are for which of its frames. */
#ifndef GB_TOOL_LABELS_REGIONS_H
#define GB_TOOL_LABELS_REGIONS_H

#include "tool/labels/labels.h"
#include "tool/labels/mask.h"

/* As a frame's number. In a still image, every region counts whatever frame it names. */
enum {
    GB_STILL = -1
};

typedef struct gb_region_settings {
    bool active;             /* even with no regions: the picture then passes through */
    const gb_labels *store;  /* of their outlines */
    const gb_label **labels; /* in order of frame */
    size_t count;
    const gb_subject *sized; /* one that states the picture's size, or NULL */
    const char *caveat;      /* of their subject's */
    const gb_mask *mask;     /* may be NULL */
    const char *mask_path;   /* instead, of a mask that the job has to read */
    gb_mask_values mask_values;
    double pad, feather;
    int hold;
    bool pad_is_share, radius_is_share;
    bool ellipses, inverted, is_panorama;
} gb_region_settings;

/* Those of every frame, which come first, and those from `first` up to `end`. */
typedef struct gb_frame_labels {
    size_t constant, first, end;
} gb_frame_labels;

gb_frame_labels gb_labels_of_frame(const gb_region_settings *settings, int frame);

static inline size_t gb_frame_label_count(gb_frame_labels own) {
    return own.constant + (own.end - own.first);
}

static inline const gb_label *gb_frame_label(const gb_region_settings *settings, gb_frame_labels own,
                                             size_t index) {
    return settings->labels[index < own.constant ? index : own.first + (index - own.constant)];
}

static inline bool gb_regions_name_frames(const gb_region_settings *settings) {
    return settings->count > 0 && settings->labels[settings->count - 1]->frame >= 0;
}

/* Shares have few digits, so what is meant as a pixel's edge is not to take one pixel more. */
double gb_share_in_pixels(double share, int size);

gpublur_region gb_label_box(const gb_label *label, int width, int height);

/* For a picture of that size as it is displayed: of the size that the labels or the mask state, and of a
 * frame's regions. With GB_STILL that is all of them. */
bool gb_check_regions(const gb_region_settings *settings, int frame, int width, int height, gb_error *error);

/* For an input that is no still image. `frames` is INT_MAX while their number is unknown. */
bool gb_check_frames(const gb_region_settings *settings, int frames, gb_error *error);

#endif
