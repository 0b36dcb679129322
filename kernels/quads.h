/* Moving four pixels a thread at full width, whatever the channel count and the rows' alignment. */
#ifndef GB_KERNELS_QUADS_H
#define GB_KERNELS_QUADS_H

#include "pixels.h"

constexpr int QUAD_SAMPLES = GB_QUAD * CHANNELS;

/* N words from any address. Fetching and using them are separate, so that many fetches can be in flight. */
template <int N> struct LooseWords {
    unsigned covering[N + 1]; /* the aligned words that hold them */
    unsigned shift;

    /* `aligned` says that the address is as aligned as a Vector of N words. */
    GB_MEMBER void fetch(const byte *address, bool aligned) {
        shift = 8 * low_address_bits(address, 4);
        covering[N] = 0;
        if (N % 2 == 0 && aligned) {
            const auto words = *reinterpret_cast<const Vector<unsigned, N> *>(address);
            UNROLL
            for (int i = 0; i < N; i++)
                covering[i] = words[i];
            return;
        }
        const auto *words = reinterpret_cast<const unsigned *>(address - shift / 8);
        UNROLL
        for (int i = 0; i < N; i++)
            covering[i] = words[i];
        if (shift)
            covering[N] = words[N];
    }

    GB_MEMBER Vector<unsigned, N> words() const {
        Vector<unsigned, N> result;
        UNROLL
        for (int i = 0; i < N; i++)
            result[i] = funnel_shift(covering[i], covering[i + 1], shift);
        return result;
    }
};

/* The warp copies bytes from aligned shared memory to any address, as aligned 16-byte stores and the
 * odd bytes at both ends. Narrower or misaligned stores would each cost the L2 cache a whole sector. */
GB_INLINE void flush_bytes(byte *target, const byte *staged, int count) {
    typedef Vector<unsigned, 4> Chunk;
    const int lane = lane_index(), head = gb_min(-low_address_bits(target, 16) & 15, count);
    const int body_end = head + ((count - head) & ~15);
    NO_UNROLL
    for (int at = head + 16 * lane; at < body_end; at += 16 * GB_WARP) {
        Chunk chunk;
        if (head == 0) {
            chunk = *reinterpret_cast<const Chunk *>(staged + at);
        } else {
            const auto *words = reinterpret_cast<const unsigned *>(staged + (at & ~3));
            UNROLL
            for (int i = 0; i < 4; i++)
                chunk[i] = funnel_shift(words[i], words[i + 1], 8 * head);
        }
        store_chunk(target + at, chunk.item);
    }
    const int odd = lane < head ? lane : body_end + lane - head;
    if (odd < count)
        target[odd] = staged[odd];
}

/* Where a warp's quads go: `pixels` of them from column x, each lane's after the lane before. */
struct WarpOutput {
    int x, pixels;
    byte *staging; /* GB_STAGING_BYTES of shared memory */
};

GB_INLINE WarpOutput warp_output(gb_span columns, int warp, byte *staging) {
    const int x = columns.first + warp * GB_WARP * GB_QUAD;
    return {x, gb_min(columns.end - x, GB_WARP * GB_QUAD), staging};
}

/* `samples` are as gb_encode_pixel leaves them. The whole warp takes part. */
template <int TYPE>
GB_INLINE void store_quad_samples(const gb_surface &target, const WarpOutput &output, int y,
                                  const float (&samples)[QUAD_SAMPLES]) {
    constexpr int WORDS = CHANNELS << TYPE, PIXEL_BYTES = WORDS;
    typedef Vector<unsigned, WORDS> Words;
    Words words;
    UNROLL
    for (int i = 0; i < WORDS; i++)
        words[i] = pack_word<TYPE>(samples, i);
    byte *row = gb_window_row(&target.window, y) + long(output.x) * PIXEL_BYTES;
    if (sizeof(Words) == alignof(Words) && target.aligned && output.pixels % GB_QUAD == 0) {
        if (lane_index() * GB_QUAD < output.pixels)
            reinterpret_cast<Words *>(row)[lane_index()] = words;
        return;
    }
    reinterpret_cast<Words *>(output.staging)[lane_index()] = words;
    sync_warp();
    flush_bytes(row, output.staging, output.pixels * PIXEL_BYTES);
    sync_warp();
}

/* Encodes working values and stores them. The whole warp takes part. */
GB_INLINE void store_quad(const gb_surface &target, const WarpOutput &output, int y, Pixel (&pixels)[GB_QUAD]) {
    float samples[QUAD_SAMPLES];
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        gb_encode_pixel(&target.encoding, CHANNELS, pixels[i].item);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            samples[i * CHANNELS + c] = pixels[i][c];
    }
    if (target.encoding.type == GB_U8)
        store_quad_samples<GB_U8>(target, output, y, samples);
    else if (target.encoding.type == GB_U16)
        store_quad_samples<GB_U16>(target, output, y, samples);
    else
        store_quad_samples<GB_F32>(target, output, y, samples);
}

#endif
