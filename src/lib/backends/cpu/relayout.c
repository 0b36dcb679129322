#include "lib/backends/cpu/relayout.h"

enum {
    TASK_SAMPLES = 1 << 17
};

typedef struct relayout {
    gb_view to, from;
    int rows_per_task;
} relayout;

static bool has_packed_rows(const gb_view *view) {
    return view->channel_step == gb_view_sample_bytes(view->type) &&
           view->pixel_step == view->channel_step * view->channels;
}

/* The types are constants here, so that packed rows are vectorised. */
GB_INLINE void move_row_as(const relayout *r, int y, int to_type, int from_type) {
    const gb_view to = r->to, from = r->from;
    unsigned char *restrict target = to.data + y * to.row_step;
    const unsigned char *restrict source = from.data + y * from.row_step;
    if (has_packed_rows(&to) && has_packed_rows(&from)) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)to.width * to.channels; i++)
            gb_move_sample(target + i * gb_view_sample_bytes(to_type), to_type,
                           source + i * gb_view_sample_bytes(from_type), from_type);
        return;
    }
    for (int c = 0; c < to.channels; c++)
        for (int x = 0; x < to.width; x++)
            gb_move_sample(target + x * to.pixel_step + c * to.channel_step, to_type,
                           source + x * from.pixel_step + c * from.channel_step, from_type);
}

static void move_row(const relayout *r, int y) {
    GB_UNROLL
    for (int type = GB_U8; type <= GB_BF16; type++) {
        if (r->from.type == type && r->to.type == gb_planned_type(type))
            move_row_as(r, y, gb_planned_type(type), type);
        else if (type > GB_F32 && r->to.type == type)
            move_row_as(r, y, type, GB_F32);
    }
}

static void move_rows(void *job, int task, int worker) {
    (void)worker;
    const relayout *r = job;
    for (int y = task * r->rows_per_task; y < gb_min((task + 1) * r->rows_per_task, r->to.height); y++)
        move_row(r, y);
}

void gb_cpu_relayout(gb_cpu *cpu, gb_view to, gb_view from) {
    relayout r = {to, from, TASK_SAMPLES / (to.width * to.channels) + 1};
    gb_pool_run(gb_cpu_pool(cpu), move_rows, &r, gb_ceil_div(to.height, r.rows_per_task));
}
