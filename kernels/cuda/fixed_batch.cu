/* GB_METHOD_FIXED without tensor cores, on a batch whose images have radii of their own. */
#include "cuda/radii.h"
#include "portable/fixed.h"

KERNEL(gb_tensor_args, THREADS, 4) {
    Shared *shared = reinterpret_cast<Shared *>(shared_memory());
    Kernels &kernels = *reinterpret_cast<Kernels *>(shared + 1);
    if (is_left_out(args.radii))
        return;
    load_kernels(kernels, args, FIXED_GAUSSIAN);
    const int tap = thread_index();
    if (tap < TAPS)
        set_weights(shared, tap, weight_at(kernels.x, tap - kernels.x.reach),
                    weight_at(kernels.y, tap - kernels.y.reach));
    gb_stage_args stage = {};
    stage.source = args.source;
    stage.target = args.target;
    stage.tiling = args.tiling;
    stage.x = args.x;
    stage.y = args.y;
    stage.x.taps = 2 * kernels.x.reach + 1;
    stage.y.taps = 2 * kernels.y.reach + 1;
    filter_tile(shared, &stage);
}
