/* The weights for a block's own image. */
#ifndef GB_KERNELS_CUDA_RADII_H
#define GB_KERNELS_CUDA_RADII_H

#include "cuda/common.h"

#include "lib/plan/short_kernel.h"

struct Kernels {
    gb_short_kernel x, y;
};

enum Weights {
    FIXED_GAUSSIAN,
    FINE_GAUSSIAN,
    BOX_WEIGHTS
};

GB_INLINE double own_radius(const gb_radii &radii, bool vertical) {
    return radii.values[(image_index() + radii.first_plane) / radii.planes * radii.step +
                        (vertical ? radii.offset_of_y : 0)];
}

GB_INLINE bool is_left_out(const gb_radii &radii) {
    return radii.planes > 0 && own_radius(radii, false) < 0;
}

/* Two threads make an axis each. A barrier has to follow. */
GB_INLINE void make_kernels(Kernels &kernels, const gb_radii &radii, Weights kind) {
    if (thread_index() > 1)
        return;
    gb_short_kernel &kernel = thread_index() ? kernels.y : kernels.x;
    const double radius = own_radius(radii, thread_index());
    const int reach = kind == BOX_WEIGHTS
                          ? gb_box_reach(radius)
                          : gb_gaussian_reach(radius, kind == FIXED_GAUSSIAN ? GB_BYTE_TAIL : GB_FINE_TAIL);
    kernel.reach = reach;
    if (kind == BOX_WEIGHTS)
        gb_box_weights(kernel.weights, reach, radius);
    else
        gb_gaussian_weights(kernel.weights, reach, radius);
    if (kind == FIXED_GAUSSIAN)
        gb_round_to_fixed(kernel.weights, reach);
}

GB_INLINE void copy_kernel(gb_short_kernel &kernel, const gb_axis &axis) {
    if (thread_index() == 0)
        kernel.reach = axis.taps / 2;
    if (axis.weights && thread_index() <= axis.taps / 2)
        kernel.weights[thread_index()] = axis.weights[axis.taps / 2 + thread_index()];
}

/* From the radii or from the plan. The whole block takes part. */
GB_INLINE void load_kernels(Kernels &kernels, const gb_tensor_args &args, Weights kind) {
    if (args.radii.planes > 0) {
        make_kernels(kernels, args.radii, kind);
    } else {
        copy_kernel(kernels.x, args.x);
        copy_kernel(kernels.y, args.y);
    }
    sync_block();
}

/* 0 beyond its reach. */
GB_INLINE float weight_at(const gb_short_kernel &kernel, int offset) {
    const int distance = offset < 0 ? -offset : offset;
    return distance <= kernel.reach ? kernel.weights[distance] : 0;
}

#endif
