/* A Gaussian or a box in float, on views of 16-bit or float samples whose images each have their own radii.
 * The sums are those of GB_METHOD_FLOAT. Built for each REACH, which is the most that any image has.
 *
 * As in convolve.cu, a thread filters one channel of RUN neighbouring pixels: first down a column, from the
 * image into shared memory, then along a row, in place.
 *
 * The transpose of a filter with mirrored edges is that filter, with the edge pixels doubled before it and
 * halved after. With clamped edges it is the filter with zero edges, and each edge pixel also gets what that
 * would put beyond it. */
#include "cuda/radii.h"

constexpr int RUN = GB_BATCH_RUN, WINDOW = RUN + 2 * REACH, MOST_ROWS = RUN + 2 * GB_MAX_SHORT_REACH;

struct Shared {
    Vector<gb_int64, MOST_ROWS> offsets; /* of the sources of the window's rows */
    Vector<float, MOST_ROWS> gains;      /* for those: 0 beyond a zero edge */
    Kernels kernels;
    float tile[RUN + 1][GB_BATCH_PITCH];
};

static_assert(sizeof(Shared) == GB_BATCH_SHARED, "the host reserves this much");

typedef float Window[WINDOW];

struct Edges {
    int edge;
    bool doubles, gathers;

    GB_MEMBER explicit Edges(const gb_batch_args &args)
        : edge(args.is_adjoint && args.edge == GB_CLAMP ? int(GB_ZERO) : args.edge),
          doubles(args.is_adjoint && args.edge == GB_MIRROR),
          gathers(args.is_adjoint && args.edge == GB_CLAMP) {
    }

    GB_MEMBER float gain(int source, int size) const {
        return source == GB_OUTSIDE ? 0 : doubles && (source == 0 || source == size - 1) ? 2 : 1;
    }
};

template <int TYPE>
GB_INLINE float load_sample(const byte *address) {
    if (TYPE == GB_F32)
        return *reinterpret_cast<const float *>(address);
    const unsigned short bits = *reinterpret_cast<const unsigned short *>(address);
    return TYPE == GB_F16 ? widen_half(bits) : TYPE == GB_BF16 ? gb_from_bf16(bits) : float(int(bits));
}

template <int TYPE>
GB_INLINE void store_sample(byte *address, float value) {
    if (TYPE == GB_F32)
        *reinterpret_cast<float *>(address) = value;
    else
        *reinterpret_cast<unsigned short *>(address) =
            TYPE == GB_F16
                ? narrow_to_half(value)
                : (unsigned short)(TYPE == GB_BF16 ? gb_to_bf16(value)
                                                   : floor_bits(gb_saturate(value + GB_HALF, 65535)));
}

template <int N>
struct Constant {
    static constexpr int VALUE = N;
};

template <class Action>
GB_INLINE void with_type(int type, Action action) {
    if (type == GB_F32)
        action(Constant<GB_F32>{});
    else if (type == GB_F16)
        action(Constant<GB_F16>{});
    else if (type == GB_BF16)
        action(Constant<GB_BF16>{});
    else
        action(Constant<GB_U16>{});
}

/* Calls put(i, sum) for each output of the run. Values beyond the kernel's reach are never touched. */
template <class Put>
GB_INLINE void convolve(const Window &values, const gb_short_kernel &kernel, bool snaps, Put put) {
    constexpr int AT_ONCE = 16;
    const int reach = kernel.reach;
    const float snap = gb_snap_for(2 * reach + 1);
    UNROLL
    for (int first = 0; first < RUN; first += AT_ONCE) {
        float sums[AT_ONCE];
        UNROLL
        for (int i = 0; i < AT_ONCE; i++)
            sums[i] = -0.0F; /* which a single tap of 1 leaves as its sample is */
        UNROLL
        for (int tap = 0; tap <= 2 * REACH; tap++) {
            const int distance = tap < REACH ? REACH - tap : tap - REACH;
            if (distance > reach)
                continue;
            const float weight = kernel.weights[distance];
            UNROLL
            for (int i = 0; i < AT_ONCE; i++)
                sums[i] = __builtin_fmaf(weight, values[first + i + tap], sums[i]);
            keep_branch();
        }
        if (snaps) {
            UNROLL
            for (int i = 0; i < AT_ONCE; i++)
                sums[i] = gb_snap(sums[i], values[first + i + REACH], snap);
            keep_branch();
        }
        UNROLL
        for (int i = 0; i < AT_ONCE; i++)
            put(first + i, sums[i]);
    }
}

/* What the filter with zero edges would put beyond one end of a line. value(d) is d inwards from that end. */
template <class Value>
GB_INLINE float sum_beyond(const gb_short_kernel &kernel, int size, Value value) {
    float sum = 0, outside = 0;
    NO_UNROLL
    for (int distance = kernel.reach - 1; distance >= 0; distance--) {
        outside += kernel.weights[distance + 1];
        if (distance < size)
            sum = __builtin_fmaf(outside, value(distance), sum);
    }
    return sum;
}

/* The same for the ends that lie in a run. value(i) is at output i of the run, which may be outside it. */
struct Overflow {
    float before, after;
    int last; /* the line's last output, counted in the run; negative if that is not in it */

    template <class Value>
    GB_MEMBER void find(const gb_short_kernel &kernel, int first, int size, Value value) {
        last = size - 1 - first < RUN ? size - 1 - first : -1;
        before = first == 0 ? sum_beyond(kernel, size, value) : 0;
        after =
            last >= 0 ? sum_beyond(kernel, size, [&](int distance) { return value(last - distance); }) : 0;
    }

    GB_MEMBER void add_to(float *run, int step) const {
        run[0] += before;
        if (last >= 0)
            run[last * step] += after;
    }
};

/* `column` is the sample's place in the source's first row. */
GB_INLINE void load_column(Window &values, const Shared &shared, int type, const byte *column, float gain,
                           bool is_plain) {
    with_type(type, [&](auto constant) {
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            values[i] = load_sample<decltype(constant)::VALUE>(column + shared.offsets[i]);
        keep_branch();
    });
    if (is_plain)
        return;
    UNROLL
    for (int i = 0; i < WINDOW; i++)
        values[i] = gain * shared.gains[i] == 0 ? 0 : values[i] * (gain * shared.gains[i]);
}

GB_INLINE void filter_columns(Shared &shared, const gb_batch_args &args, const Edges &edges, int left,
                              int top) {
    const gb_view &view = args.source;
    const int x = gb_edge_source(left - REACH + thread_index() / view.channels, view.width, edges.edge);
    const byte *column = view.data + image_index() * view.image_step + gb_max(x, 0) * view.pixel_step +
                         thread_index() % view.channels * view.channel_step;
    const float gain = edges.gain(x, view.width);
    const bool near_edge = top <= REACH || top + RUN + REACH >= view.height;
    Window values;
    load_column(values, shared, view.type, column, gain,
                gain == 1 && !(near_edge && (edges.doubles || edges.edge == GB_ZERO)));

    convolve(values, shared.kernels.y, view.type == GB_F32,
             [&](int row, float sum) { shared.tile[row][thread_index()] = sum; });
    if (!edges.gathers || x == GB_OUTSIDE || !near_edge)
        return;
    Overflow overflow = {};
    with_type(view.type, [&](auto constant) {
        overflow.find(shared.kernels.y, top, view.height, [&](int row) {
            return load_sample<decltype(constant)::VALUE>(column + (top + row) * view.row_step);
        });
    });
    overflow.add_to(&shared.tile[0][thread_index()], GB_BATCH_PITCH);
}

/* A warp takes one channel of a run, and a lane a row. The results replace the start of the run's window. */
GB_INLINE void filter_rows(Shared &shared, const gb_batch_args &args, const Edges &edges, int left,
                           int width) {
    const int channels = args.source.channels, first = warp_index() / channels * RUN;
    float *run = &shared.tile[lane_index()][first * channels + warp_index() % channels];
    Window values = {};
    Overflow overflow = {};
    if (first < width) {
        UNROLL
        for (int i = 0; i < WINDOW; i++)
            values[i] = run[i * channels];
        if (edges.gathers)
            overflow.find(shared.kernels.x, left + first, args.source.width,
                          [&](int i) { return run[(REACH + i) * channels]; });
    }
    sync_block();
    if (first >= width)
        return;
    convolve(values, shared.kernels.x, args.source.type == GB_F32,
             [&](int i, float sum) { run[i * channels] = sum; });
    if (edges.gathers)
        overflow.add_to(run, channels);
}

GB_INLINE void store_column(Shared &shared, const gb_view &view, const Edges &edges, int left, int top) {
    const int x = left + thread_index() / view.channels, rows = gb_min(RUN, view.height - top);
    byte *address = view.data + image_index() * view.image_step + top * view.row_step + x * view.pixel_step +
                    thread_index() % view.channels * view.channel_step;
    NO_UNROLL
    for (int row = 0; edges.doubles && row < rows; row++)
        shared.tile[row][thread_index()] *=
            0.25F * (3 - edges.gain(x, view.width)) * (3 - edges.gain(top + row, view.height));
    with_type(view.type, [&](auto constant) {
        UNROLL
        for (int row = 0; row < RUN; row++, address += view.row_step)
            if (row < rows)
                store_sample<decltype(constant)::VALUE>(address, shared.tile[row][thread_index()]);
    });
}

KERNEL(gb_batch_args, GB_BATCH_THREADS, REACH < 16 ? 3 : REACH < 32 ? 2 : 1) {
    Shared &shared = *reinterpret_cast<Shared *>(shared_memory());
    if (is_left_out(args.radii))
        return;
    const Edges edges(args);
    const int left = block_index() % args.tiles_across * args.tile_width,
              width = gb_min(args.tile_width, args.source.width - left);
    const int top = block_index() / args.tiles_across * RUN, row = thread_index() - GB_WARP;
    make_kernels(shared.kernels, args.radii, args.is_box ? BOX_WEIGHTS : FINE_GAUSSIAN);

    if (row >= 0 && row < WINDOW) {
        const int y = gb_edge_source(top - REACH + row, args.source.height, edges.edge);
        shared.offsets[row] = gb_max(y, 0) * args.source.row_step;
        shared.gains[row] = edges.gain(y, args.source.height);
    }
    sync_block();
    if (thread_index() < (width + 2 * REACH) * args.source.channels)
        filter_columns(shared, args, edges, left, top);
    sync_block();
    filter_rows(shared, args, edges, left, width);
    sync_block();
    if (thread_index() < width * args.source.channels)
        store_column(shared, args.target, edges, left, top);
}
