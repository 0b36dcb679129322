/* Moving four pixels a thread at full width, whatever the channel count and the rows' alignment. */
#ifndef GB_KERNELS_CUDA_QUADS_H
#define GB_KERNELS_CUDA_QUADS_H

#include "cuda/pixels.h"

constexpr int QUAD_SAMPLES = GB_QUAD * CHANNELS;

/* N words from any address. Fetching and using them are separate, so that many fetches can be in flight. */
template <int N>
struct LooseWords {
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

/* LANES threads copy bytes from aligned shared memory to any address, as aligned 16-byte stores and the odd
 * bytes at both ends. Narrower or misaligned stores would each cost the L2 cache a whole sector. */
template <int LANES, int MOST_BYTES>
struct Flush {
    int head, body_end, count;

    /* Also serves any other target that is a multiple of 16 bytes away. */
    GB_MEMBER Flush(const byte *target, int bytes)
        : head(gb_min(-low_address_bits(target, 16) & 15, bytes)), body_end(head + ((bytes - head) & ~15)),
          count(bytes) {
    }

    GB_MEMBER void run(byte *target, const byte *staged) const {
        const int lane = thread_index() % LANES;
        if (head == 0 && body_end == count)
            run_aligned(target + 16 * lane, staged + 16 * lane, count - 16 * lane);
        else
            run_ragged(target, staged, lane);
    }

    GB_INLINE void run_aligned(byte *target, const byte *staged, int left) {
        UNROLL
        for (int at = 0; at < MOST_BYTES; at += 16 * LANES) {
            if (at < left) {
                const auto chunk = *reinterpret_cast<const Vector<unsigned, 4> *>(staged + at);
                store_chunk(target + at, chunk.at);
            }
        }
    }

    GB_MEMBER void run_ragged(byte *target, const byte *staged, int lane) const {
        const int first = head + 16 * lane;
        UNROLL
        for (int at = 0; at < MOST_BYTES; at += 16 * LANES) {
            if (first + at < body_end) {
                const auto *words = reinterpret_cast<const unsigned *>(staged + (first & ~3) + at);
                unsigned chunk[4];
                UNROLL
                for (int i = 0; i < 4; i++)
                    chunk[i] = funnel_shift(words[i], words[i + 1], 8 * head);
                store_chunk(target + first + at, chunk);
            }
        }
        UNROLL
        for (int i = 0; i < 30; i += LANES) { /* up to 15 at each end */
            const int odd = lane + i < head ? lane + i : body_end + lane + i - head;
            if (odd < count)
                target[odd] = staged[odd];
        }
    }
};

/* Stores a warp's quads, each lane's QUADS after those of the lane before, in one row after another. */
template <int TYPE, int QUADS = 1>
struct QuadWriter {
    static constexpr int PIXEL_BYTES = CHANNELS << TYPE, LANE_PIXELS = QUADS * GB_QUAD,
                         WARP_PIXELS = GB_WARP * LANE_PIXELS;
    typedef Vector<unsigned, QUADS * PIXEL_BYTES> Words;
    static constexpr bool IS_ONE_STORE = CHANNELS != 3 && sizeof(Words) <= 16;
    byte *row, *staging;
    int pixels; /* the warp has nothing to store if this is not positive */
    bool direct;

    /* `staging` is GB_STAGING_BYTES of shared memory for each warp of the block. */
    GB_MEMBER QuadWriter(const gb_surface &target, int x, int end, int y, byte *block_staging)
        : row(gb_window_row(&target.window, y) + gb_int64(x) * PIXEL_BYTES),
          staging(block_staging + warp_index() * GB_STAGING_BYTES(QUADS * PIXEL_BYTES)),
          pixels(gb_min(end - x, WARP_PIXELS)),
          direct(IS_ONE_STORE && target.alignment >= int(sizeof(Words)) && pixels % LANE_PIXELS == 0) {
    }

    /* The whole warp takes part. */
    GB_MEMBER void put(const Words &words, gb_int64 stride) {
        if (!direct) {
            reinterpret_cast<Words *>(staging)[lane_index()] = words;
            sync_warp();
            Flush<GB_WARP, WARP_PIXELS * PIXEL_BYTES>(row, pixels * PIXEL_BYTES).run(row, staging);
            sync_warp();
        } else if (lane_index() * LANE_PIXELS < pixels) {
            if (sizeof(Words) == 16)
                store_chunk(row + 16 * lane_index(), words.at);
            else
                reinterpret_cast<Words *>(row)[lane_index()] = words;
        }
        row += stride;
    }

    /* `samples` are as gb_encode_pixel leaves them. */
    GB_INLINE Words pack(const float (&samples)[QUAD_SAMPLES]) {
        Words words;
        UNROLL
        for (int i = 0; i < PIXEL_BYTES; i++)
            words[i] = pack_word<TYPE>(samples, i);
        return words;
    }

    GB_INLINE Words encode(Pixel (&quad)[GB_QUAD], const gb_encoding &encoding) {
        float samples[QUAD_SAMPLES];
        UNROLL
        for (int i = 0; i < GB_QUAD; i++) {
            gb_encode_pixel(&encoding, CHANNELS, quad[i].at);
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                samples[i * CHANNELS + c] = quad[i][c];
        }
        return pack(samples);
    }
};

/* Encodes and stores a warp's quads, which begin with `columns` and may end after them. */
template <class F>
GB_INLINE void store_quads(const gb_surface &target, gb_span columns, int y, Pixel (&quad)[GB_QUAD],
                           byte *staging) {
    const gb_encoding encoding = known(F::CODE, target.encoding);
    bool keeps_some = false;
    UNROLL
    for (int i = 0; i < GB_QUAD; i++)
        keeps_some |= gb_is_opaque(&encoding, quad[i][CHANNELS - 1]);
    if (!encoding.overlay || !any_lane(keeps_some)) {
        QuadWriter<F::TYPE> writer(target, columns.first, columns.end, y, staging);
        writer.put(writer.encode(quad, encoding), 0);
        return;
    }
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        const int x = columns.first + GB_QUAD * lane_index() + i;
        if (x < columns.end)
            store_at(F::CODE, &target, x, y, quad[i]);
    }
}

#endif
