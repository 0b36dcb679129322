/* Planes of YCbCr to RGB pixels, four for each thread. Chroma is interpolated with weights of 3 and 1, and
 * halves are rounded up and down in turn. */
#include "cuda/jpeg/dct.h"

constexpr int PIXELS = GB_JPEG_COLOUR_PIXELS;

/* The two rows of a chroma plane between which a row of pixels lies. */
struct Chroma {
    const byte *nearer, *farther;

    GB_MEMBER Chroma(const gb_jpeg_frame &frame, const gb_window &plane, int y) {
        const int row = y >> (frame.down - 1), last = (frame.height - 1) >> (frame.down - 1);
        nearer = gb_window_row(&plane, row);
        farther = gb_window_row(&plane, frame.down == 1 ? row : gb_clamp(row + y % 2 * 2 - 1, 0, last));
    }

    GB_MEMBER int times_four(int column) const {
        return 3 * nearer[column] + farther[column];
    }

    GB_MEMBER void interpolate(const gb_jpeg_frame &frame, int x, int y, int (&values)[PIXELS]) const {
        int columns[PIXELS];
        UNROLL
        for (int i = 0; i < PIXELS; i++)
            columns[i] =
                times_four(frame.across == 1 ? x + i : gb_clamp(x / 2 - 1 + i, 0, (frame.width - 1) / 2));
        UNROLL
        for (int i = 0; i < PIXELS; i++) {
            const int between = 3 * columns[1 + i / 2] + columns[i / 2 + i % 2 * 2];
            const int value = frame.across == 1 ? (columns[i] + 1 + y % 2) >> 2
                              : frame.down == 1 ? (between + 4 + i % 2 * 4) >> 4
                                                : (between + 8 - i % 2) >> 4;
            values[i] = value - MIDDLE_GREY;
        }
    }
};

/* JFIF's factors, times 65536. */
GB_INLINE unsigned primary(int luma, int blue, int blue_factor, int red, int red_factor) {
    return unsigned(gb_clamp(luma + ((blue * blue_factor + red * red_factor + 32768) >> 16), 0, 255));
}

KERNEL(gb_jpeg_decode_args, GB_JPEG_COLOUR_THREADS, 8) {
    const gb_jpeg_frame &frame = args.frame;
    const int per_row = gb_ceil_div(frame.width, PIXELS),
              index = block_index() * GB_JPEG_COLOUR_THREADS + thread_index();
    const int x = index % per_row * PIXELS, y = index / per_row;
    if (y >= frame.height)
        return;
    int blue[PIXELS], red[PIXELS];
    Chroma(frame, args.planes[1], y).interpolate(frame, x, y, blue);
    Chroma(frame, args.planes[2], y).interpolate(frame, x, y, red);
    const unsigned lumas = *reinterpret_cast<const unsigned *>(gb_window_row(&args.planes[0], y) + x);
    unsigned samples[3 * PIXELS];
    UNROLL
    for (int i = 0; i < PIXELS; i++) {
        const int luma = int(lumas >> 8 * i & 255);
        samples[3 * i] = primary(luma, blue[i], 0, red[i], 91881);
        samples[3 * i + 1] = primary(luma, blue[i], -22554, red[i], -46802);
        samples[3 * i + 2] = primary(luma, blue[i], 116130, red[i], 0);
    }
    unsigned *words = reinterpret_cast<unsigned *>(gb_window_row(&args.pixels, y) + 3 * x);
    UNROLL
    for (int i = 0; i < 3; i++)
        words[i] = pack_low_bytes(samples[4 * i], samples[4 * i + 1], samples[4 * i + 2], samples[4 * i + 3]);
}
