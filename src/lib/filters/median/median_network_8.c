#define GB_LEVEL unsigned char
#include "lib/filters/median/median_network_rows.h"

const gb_cpu_method gb_median_by_network = {tile_width, gb_no_start_rows, scratch_bytes, run};
