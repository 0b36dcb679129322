#include "lib/backends/tile_height.h"

#include "base/numbers.h"

/* In a round, each worker makes one tile. */
enum {
    MAX_ROUNDS = 16
};

int gb_best_tile_height(gb_tile_costs costs) {
    int best_height = 0;
    double least_time = 0;
    for (int rounds = 1; rounds <= MAX_ROUNDS; rounds++) {
        const int down = gb_max(rounds * costs.workers / costs.across, 1),
                  height = gb_round_up(gb_ceil_div(costs.rows, down), costs.height_step);
        const int rounds_taken = gb_ceil_div(costs.across * gb_ceil_div(costs.rows, height), costs.workers);
        const double time = (rounds_taken + costs.straggling) * (height + costs.start_rows);
        if (rounds == 1 || time < least_time) {
            least_time = time;
            best_height = height;
        }
    }
    return best_height;
}
