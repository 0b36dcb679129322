/* What the host and the JPEG kernels share. Free of system headers.
 *
 * The words are the standard's (ITU-T T.81). A block is 8x8 samples of one component. A unit (MCU) is the one
 * to four blocks of luma that lie on one block of each chroma component, and those two; a slot is a block's
 * place in its unit. An interval is the units between two restart markers, or all of them.
 *
 * The arithmetic is that of libjpeg's default settings, so the GPU's files are the CPU's to the byte. */
#ifndef GB_KERNELS_CUDA_JPEG_CODEC_ARGS_H
#define GB_KERNELS_CUDA_JPEG_CODEC_ARGS_H

#include "lib/plan/window.h"

enum {
    GB_JPEG_SIDE = 8,
    GB_JPEG_SAMPLES = 64,
    GB_JPEG_COMPONENTS = 3,
    GB_JPEG_MOST_SLOTS = 6,
    GB_JPEG_LONGEST_CODE = 16,
    GB_JPEG_QUICK_BITS = 10
};

typedef struct gb_jpeg_frame {
    int width, height;
    int components;   /* 1 for grey, 3 for YCbCr */
    int across, down; /* the blocks of luma in a unit: 1 or 2 each way */
    int slots;
    int units_across, units;
    int interval_units, intervals;
} gb_jpeg_frame;

GB_INLINE int gb_jpeg_component_of(const gb_jpeg_frame *frame, int slot) {
    return gb_max(slot - frame->across * frame->down + 1, 0);
}

GB_INLINE int gb_jpeg_blocks_in(const gb_jpeg_frame *frame, int interval) {
    return gb_min(frame->interval_units, frame->units - interval * frame->interval_units) * frame->slots;
}

/* A Huffman table, for reading. */
typedef struct gb_jpeg_symbols {
    unsigned short quick[1 << GB_JPEG_QUICK_BITS]; /* length * 256 + symbol; 0 if the code is longer */
    int end[GB_JPEG_LONGEST_CODE + 1];             /* by length: the first code that is not of it */
    int to_index[GB_JPEG_LONGEST_CODE + 1];        /* by length: what a code needs added to index `all` */
    unsigned char all[256];
} gb_jpeg_symbols;

/* A Huffman table, for writing: by symbol, the code * 256 + its length. */
typedef struct gb_jpeg_codes {
    unsigned of[256];
} gb_jpeg_codes;

/* Quantisation steps are in natural order. Of each pair of Huffman tables, the first is for DC. */
typedef struct gb_jpeg_tables {
    unsigned char natural[GB_JPEG_SAMPLES]; /* where each coefficient of the zigzag lies */
    unsigned short read_steps[GB_JPEG_COMPONENTS][GB_JPEG_SAMPLES];
    unsigned short write_steps[GB_JPEG_COMPONENTS][GB_JPEG_SAMPLES];
    gb_jpeg_symbols symbols[GB_JPEG_COMPONENTS][2];
    gb_jpeg_codes codes[GB_JPEG_COMPONENTS][2];
    unsigned output_bytes; /* 0 at first; jpeg_pack takes its room here */
} gb_jpeg_tables;

/* ---- Decoding ----
 *
 * The coded data is cut into chunks, one for each thread. A thread cannot know where the first block in its
 * chunk begins, so it guesses. A Huffman decoder that starts wrong soon falls into step, so most threads end
 * in the right place all the same, and tell the next one where to begin. That is repeated until nothing
 * changes: by jpeg_guess within each group of chunks, and by jpeg_join between groups. Then jpeg_decode
 * makes the samples, and jpeg_colour the pixels. */

enum {
    GB_JPEG_CHUNK_BYTES = 128,
    GB_JPEG_GROUP = 128,
    GB_JPEG_JOIN_THREADS = 512,
    GB_JPEG_COLOUR_THREADS = 128,
    GB_JPEG_COLOUR_PIXELS = 4,
    /* The last block may begin at the data's very end, and has at most 64 codes of 31 bits. */
    GB_JPEG_OVERRUN_BYTES = 512,
    GB_JPEG_SUM_SHARED = 32 * 4,
    GB_JPEG_DECODE_SHARED = GB_JPEG_GROUP * GB_JPEG_SAMPLES * 2
};

/* In the data, which has no stuffed bytes or markers, each interval begins a chunk. */
typedef struct gb_jpeg_interval {
    int first_chunk, end_bit;
} gb_jpeg_interval;

/* The start of a block. */
typedef struct gb_jpeg_place {
    int bit, slot;
} gb_jpeg_place;

/* Of the blocks that begin in a chunk. jpeg_join turns the sums into those over all earlier chunks. */
typedef struct gb_jpeg_chunk {
    gb_jpeg_place entry, exit;
    unsigned blocks, dc[GB_JPEG_COMPONENTS];
} gb_jpeg_chunk;

typedef struct gb_jpeg_decode_args {
    gb_jpeg_frame frame;
    const gb_jpeg_tables *tables;
    const gb_jpeg_interval *intervals;
    const unsigned *data;
    gb_jpeg_chunk *chunks;
    int chunk_count;
    gb_window planes[GB_JPEG_COMPONENTS]; /* of whole units */
    gb_window pixels;
    int *declined; /* in host memory; set on anything but a flawless file, which leaves it to libjpeg */
} gb_jpeg_decode_args;

/* ---- Encoding ----
 *
 * jpeg_transform codes each block by itself, but for its DC, which depends on the block before. jpeg_pack
 * joins the blocks of an interval, and sends it to the host. */

enum {
    GB_JPEG_TRANSFORM_UNITS = 32,
    GB_JPEG_TRANSFORM_SHARED = GB_JPEG_TRANSFORM_UNITS * GB_JPEG_MOST_SLOTS * GB_JPEG_SAMPLES * 2,
    /* Two bytes a sample. Noise at quality 100 takes less, and the CPU does a file that takes more. */
    GB_JPEG_BLOCK_WORDS = 32,
    GB_JPEG_PACK_THREADS = 256,
    GB_JPEG_PACK_WORDS = GB_JPEG_PACK_THREADS * (GB_JPEG_BLOCK_WORDS + 1) + 2,
    GB_JPEG_PACK_SHARED = GB_JPEG_SUM_SHARED + 4 * GB_JPEG_PACK_WORDS
};

typedef struct gb_jpeg_block {
    short dc;
    unsigned short ac_bits;
} gb_jpeg_block;

/* An interval and the marker after it, in the output. */
typedef struct gb_jpeg_piece {
    unsigned offset, size;
} gb_jpeg_piece;

typedef struct gb_jpeg_encode_args {
    gb_jpeg_frame frame;
    gb_jpeg_tables *tables;
    gb_window pixels;
    gb_jpeg_block *blocks;
    unsigned *ac_words;     /* every block's first word, then every block's second, and so on */
    unsigned char *packing; /* GB_JPEG_BLOCK_WORDS words for each block */
    /* In host memory. A piece that would end past `output_room` is not sent. */
    gb_jpeg_piece *pieces;
    unsigned char *output;
    unsigned output_room;
    int *declined;
} gb_jpeg_encode_args;

#endif
