/* Images in any layout, and the samples that only such views have. Shared with the kernels, so free of system
 * headers. */
#ifndef GB_LIB_PLAN_VIEW_H
#define GB_LIB_PLAN_VIEW_H

#include "lib/plan/pixel.h"
#include "lib/plan/window.h"

/* The rest of gpublur_sample_type. Plans see these as GB_F32. */
enum {
    GB_F16 = 3,
    GB_BF16
};

/* A gpublur_tensor of up to GB_MAX_CHANNELS. */
typedef struct gb_view {
    unsigned char *data;
    gb_int64 image_step, row_step, pixel_step, channel_step;
    int count, width, height, channels, type;
} gb_view;

GB_INLINE int gb_planned_type(int type) {
    return gb_min(type, GB_F32);
}

GB_INLINE int gb_view_sample_bytes(int type) {
    return type > GB_F32 ? 2 : gb_sample_bytes(type);
}

GB_INLINE gb_view gb_view_part(gb_view view, int first, int count) {
    view.data += first * view.image_step;
    view.count = count;
    return view;
}

/* Whether plans can work on it as it is. */
GB_INLINE int gb_view_is_window(const gb_view *view) {
    const gb_int64 sample = gb_view_sample_bytes(view->type);
    return view->type <= GB_F32 && view->channel_step == sample &&
           view->pixel_step == sample * view->channels && view->row_step >= view->pixel_step * view->width;
}

GB_INLINE gb_window gb_window_of_view(const gb_view *view) {
    const gb_window window = {view->data, view->row_step, {0, view->height}, view->image_step};
    return window;
}

/* A window that holds the same images as `like`, in their planned type. */
GB_INLINE gb_view gb_view_of_window(const gb_window *window, gb_view like) {
    like.type = gb_planned_type(like.type);
    like.data = window->data;
    like.image_step = window->image_step;
    like.row_step = window->stride;
    like.channel_step = gb_sample_bytes(like.type);
    like.pixel_step = like.channel_step * like.channels;
    return like;
}

/* A subnormal half is a count of 2^-24, which is also the step of a float from 0.5 on. */
GB_INLINE float gb_from_f16(unsigned half) {
    const unsigned size = half & 0x7fff, rebased = (size << 13) + (size >= 0x7c00 ? 0x70000000 : 0x38000000);
    const unsigned subnormal = gb_float_bits(gb_float_of_bits(0x3f000000 + size) - 0.5f);
    return gb_float_of_bits((size < 0x400 ? subnormal : rebased) | (half & 0x8000) << 16);
}

/* These two round to nearest, and halves to even. */
GB_INLINE unsigned gb_to_f16(float value) {
    const unsigned bits = gb_float_bits(value), size = bits & 0x7fffffff;
    const unsigned normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
    const unsigned subnormal = gb_float_bits(gb_float_of_bits(size) + 0.5f) - 0x3f000000;
    const unsigned finite = size < 0x38800000 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
    return (size > 0x7f800000 ? 0x7fff : finite) | (bits >> 16 & 0x8000);
}

GB_INLINE unsigned gb_to_bf16(float value) {
    const unsigned bits = gb_float_bits(value);
    return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

GB_INLINE float gb_from_bf16(unsigned half) {
    return gb_float_of_bits(half << 16);
}

/* Between equal types, or between GB_F32 and a half. */
GB_INLINE void gb_move_sample(unsigned char *to, int to_type, const unsigned char *from, int from_type) {
    if (from_type == GB_U8) {
        *to = *from;
    } else if (from_type == GB_F32 && to_type == GB_F32) {
        *(unsigned *)to = *(const unsigned *)from;
    } else if (from_type == to_type) {
        *(unsigned short *)to = *(const unsigned short *)from;
    } else if (to_type == GB_F32) {
        const unsigned half = *(const unsigned short *)from;
        *(float *)to = from_type == GB_F16 ? gb_from_f16(half) : gb_from_bf16(half);
    } else {
        const float value = *(const float *)from;
        *(unsigned short *)to = (unsigned short)(to_type == GB_F16 ? gb_to_f16(value) : gb_to_bf16(value));
    }
}

#endif
