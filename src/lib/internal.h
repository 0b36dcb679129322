/* All that the command uses of the library beside gpublur.h. No other file of src/tool includes one of
 * src/lib, and none of this is exported. Pixels are filtered through the public functions alone. */
#ifndef GB_LIB_INTERNAL_H
#define GB_LIB_INTERNAL_H

/* The two tables, from which the options, the manual, --bench and --doctor follow. */
#include "lib/api/starter.h"
#include "lib/backends/backend.h"
#include "lib/filters/filters.h"

/* Which pixels a selection covers and reads, so that a JPEG is decoded only there. */
#include "lib/api/patches.h"

/* The size of the picture at each step, for its regions and its metadata. */
#include "lib/api/chain.h"

/* Pinned memory, for the frames of a video. */
#include "lib/api/row_memory.h"

/* Sines that are the same on any system, for the corners of turned boxes. */
#include "lib/plan/elementary.h"

/* Floats of half precision, which files have too. */
#include "lib/plan/view.h"

/* The GPU's context and memory, for the JPEG codec; and the compiler, for --kernel's messages. */
#include "lib/backends/cuda/kernels.h"
#include "lib/backends/cuda/modules.h"
#include "lib/backends/cuda/nvrtc.h"
#include "lib/backends/cuda/toolkit.h"

#endif
