/* Prefix sums along a row of SCAN_LENGTH pixels, by a whole block, in shared memory. Define THREADS, the type
 * Sum, zero_sum and add_sums first. */
#ifndef GB_KERNELS_PORTABLE_SCAN_H
#define GB_KERNELS_PORTABLE_SCAN_H

enum {
    SCAN_LENGTH = THREADS * GB_SCAN_EACH,
    SEGMENTS = SCAN_LENGTH / GB_SCAN_SEGMENT
};

typedef struct {
    Sum values[CHANNELS][SEGMENTS][GB_SCAN_SEGMENT + 1]; /* the spare one keeps segments in different banks */
    Sum before_segment[CHANNELS][SEGMENTS];
    Sum carried[CHANNELS]; /* the sum of all earlier rounds */
} Scan;

STATIC_ASSERT(sizeof(Scan) == GB_SCAN_SHARED(CHANNELS, THREADS, sizeof(Sum)), the_host_reserves_this_much);

GB_INLINE void start_scan(LOCAL Scan *scan) {
    EACH_THREAD (c)
        if (c < CHANNELS)
            scan->carried[c] = zero_sum();
}

/* A thread sets, and later asks for, the values whose index is its own number modulo THREADS. */
GB_INLINE void set_value(LOCAL Scan *scan, int index, int c, Sum value) {
    scan->values[c][index / GB_SCAN_SEGMENT][index % GB_SCAN_SEGMENT] = value;
}

GB_INLINE Sum sum_before(const LOCAL Scan *scan, int index, int c) {
    return add_sums(scan->before_segment[c][index / GB_SCAN_SEGMENT],
                    scan->values[c][index / GB_SCAN_SEGMENT][index % GB_SCAN_SEGMENT]);
}

/* Replaces each value by `sum` and those before it, and returns the total. */
GB_INLINE Sum scan_alone(LOCAL Sum *values, int count, Sum sum) {
    UNROLL
    for (int i = 0; i < count; i++) {
        const Sum own = values[i];
        values[i] = sum;
        sum = add_sums(sum, own);
    }
    return sum;
}

/* One round, between setting the values and asking for the sums. */
GB_INLINE void run_scan(LOCAL Scan *scan) {
    sync_block();
    EACH_THREAD (thread) {
        const int c = thread / SEGMENTS, segment = thread % SEGMENTS;
        if (c < CHANNELS)
            scan->before_segment[c][segment] =
                scan_alone(scan->values[c][segment], GB_SCAN_SEGMENT, zero_sum());
    }
    sync_block();
    EACH_THREAD (c)
        if (c < CHANNELS)
            scan->carried[c] = scan_alone(scan->before_segment[c], SEGMENTS, scan->carried[c]);
    sync_block();
}

#endif
