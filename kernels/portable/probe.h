/* The self-test of an OpenCL device: each kind of arithmetic that has to give the host's bits. */
#ifndef GB_KERNELS_PORTABLE_PROBE_H
#define GB_KERNELS_PORTABLE_PROBE_H

enum {
    GB_PROBE_FUSED,
    GB_PROBE_UNFUSED,
    GB_PROBE_DIVISION,
    GB_PROBE_ROOT,
    GB_PROBE_CONVERSION,
    GB_PROBE_SMALL_INTEGER,
    GB_PROBE_DOUBLE,
    GB_PROBE_SHARED,
    GB_PROBE_KINDS
};

/* A thread has three floats to start from, and gives one of each kind. */
enum {
    GB_PROBE_THREADS = 128,
    GB_PROBE_BLOCKS = 8,
    GB_PROBE_OPERANDS = 3
};

#endif
