/* Runs each stage as tiles on the thread pool. */
#include "lib/backends/cpu/cpu.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/backends/cpu/tile.h"
#include "lib/backends/tile_height.h"
#include "os/clock.h"
#include "os/pool.h"
#include "os/thread.h"

/* Waking a thread costs about as much as filtering this many samples. */
enum {
    MIN_TASK_SAMPLES = 1 << 16
};

static const gb_cpu_method *const METHODS[] = {
    [GB_METHOD_COPY] = &gb_cpu_copy,
    [GB_METHOD_FLOAT] = &gb_cpu_float,
    [GB_METHOD_FLOAT_ROWS_FIRST] = &gb_cpu_float,
    [GB_METHOD_FIXED] = &gb_cpu_fixed,
    [GB_METHOD_REDUCE] = &gb_cpu_reduce,
    [GB_METHOD_EXPAND] = &gb_cpu_expand,
    [GB_METHOD_BOX] = &gb_cpu_box,
    [GB_METHOD_INTEGER_BOX] = &gb_cpu_integer_box,
};

static const gb_cpu_method *method_of(const gb_stage *stage) {
    if (stage->operation)
        return stage->operation->on_cpu;
    if (stage->keeps_samples)
        return &gb_cpu_copy;
    return gb_cpu_box_is_small(stage) ? &gb_cpu_small_box : METHODS[stage->method];
}

struct gb_cpu {
    gb_cpu_ops ops;
    gb_pool *pool;
    int threads;
    gb_buffer memory; /* for a work_memory */
    char name[48];
};

typedef struct tiling {
    gb_tile whole;
    int width, across, down;
    size_t scratch_bytes;     /* for each worker */
    gb_job_progress progress; /* whose present work is this stage */
    atomic_int finished;
} tiling;

typedef struct work_memory {
    unsigned char *tiles;
    unsigned char *slots[GB_MAX_PLAN_SLOTS];
} work_memory;

static void close_cpu(gb_instance *instance) {
    gb_cpu *cpu = instance;
    gb_pool_destroy(cpu->pool);
    gb_cpu_trim(cpu);
    free(cpu);
}

static gb_instance *open_cpu(const gpublur_options *options, gb_error *error) {
    const int threads = (int)options->threads;
    gb_cpu *cpu = calloc(1, sizeof *cpu);
    if (cpu && (cpu->pool = gb_pool_create(threads, GB_SMALL_STACK))) {
        cpu->ops = gb_cpu_ops_select(options->disable);
        cpu->threads = threads;
        snprintf(cpu->name, sizeof cpu->name, "%s, %d thread%s", cpu->ops.name, threads,
                 threads == 1 ? "" : "s");
        return cpu;
    }
    free(cpu);
    gb_fail_memory(error);
    return NULL;
}

void gb_cpu_trim(gb_cpu *cpu) {
    gb_buffer_free(&cpu->memory);
}

static gb_description describe(const gb_instance *instance) {
    return (gb_description){.name = ((const gb_cpu *)instance)->name};
}

static void diagnose(const gpublur_options *options, gb_fact_sink *sink) {
    gb_cpu *cpu = open_cpu(options, &(gb_error){0});
    sink->text(sink, "cpu", cpu ? cpu->name : NULL, NULL);
    if (cpu)
        close_cpu(cpu);
}

const gb_cpu_ops *gb_cpu_inner_loops(const gb_cpu *cpu) {
    return &cpu->ops;
}

gb_pool *gb_cpu_pool(const gb_cpu *cpu) {
    return cpu->pool;
}

int gb_cpu_start_rows(const gb_stage *stage) {
    return method_of(stage)->start_rows(stage);
}

static int tiles_down(const gb_stage *stage, int rows, int across, int threads) {
    const gb_tile_costs costs = {rows, across, threads, 1, gb_cpu_start_rows(stage), .straggling = 0.4};
    return threads == 1 ? 1 : gb_ceil_div(rows, gb_best_tile_height(costs));
}

/* An operation can take minutes, and progress is counted in tiles. */
static int tiles_down_for_progress(const gb_stage *stage, gb_span rows, int across) {
    enum {
        TILE_COST = 1 << 22,
        STARTS_IN_A_TILE = 16
    };
    const int64_t wanted = stage->operation ? gb_stage_cost(stage, rows) / across / TILE_COST : 1,
                  most = gb_span_size(rows) / (STARTS_IN_A_TILE * gb_cpu_start_rows(stage) + 1);
    return (int)(wanted < most ? wanted : most);
}

/* Memory delivers long rows faster. So a filter's tiles are joined side by side while their state fits in the
 * second-level cache, and each thread still gets one that is tall enough to repay starting it. */
static int joined_width(const gb_stage *stage, int rows, int threads) {
    enum {
        CACHE_BYTES = 256 << 10,
        LONG_ROW_SAMPLES = 1 << 14,
        STARTS_IN_A_TILE = 16
    };
    const gb_cpu_method *method = method_of(stage);
    const int width = gb_min(method->tile_width(stage), stage->width),
              count = gb_ceil_div(stage->width, width);
    if (stage->operation || count == 1)
        return width;
    const int64_t good_height = (int64_t)STARTS_IN_A_TILE * (method->start_rows(stage) + 1);
    const int64_t fewest_across = threads * good_height / gb_max(rows, 1) + 1;
    const int fit = gb_min((int)(CACHE_BYTES / (method->scratch_bytes(stage, width) + 1)),
                           LONG_ROW_SAMPLES / (width * stage->source.channels));
    const int across = gb_ceil_div(count, gb_max(1, gb_min((int)(count / fewest_across), fit)));
    return gb_min(width * gb_ceil_div(count, across), stage->width);
}

static tiling cut_into_tiles(const gb_cpu *cpu, const gb_stage *stage, gb_span rows) {
    const gb_cpu_method *method = method_of(stage);
    const int64_t worthwhile = gb_stage_cost(stage, rows) / MIN_TASK_SAMPLES + 1;
    const int threads = worthwhile < cpu->threads ? (int)worthwhile : cpu->threads;
    tiling t = {.whole = {.ops = &cpu->ops, .stage = stage, .rows = rows},
                .width = joined_width(stage, gb_span_size(rows), threads)};
    t.across = gb_ceil_div(stage->width, t.width);
    t.down = tiles_down(stage, gb_span_size(rows), t.across, threads);
    t.scratch_bytes = method->scratch_bytes(stage, t.width);
    if (stage->overlay)
        t.scratch_bytes =
            gb_max_size(t.scratch_bytes, method_of(stage->overlay)->scratch_bytes(stage->overlay, t.width));
    return t;
}

static bool is_opaque(uint32_t common_bits, int channels) {
    const uint32_t alpha_bits = channels == 4 ? 0xff000000 : 0xff00ff00;
    return (common_bits & alpha_bits) == alpha_bits;
}

static void run_tile(void *job, int task, int worker) {
    tiling *t = job;
    gb_tile tile = t->whole;
    const int x = task % t->across * t->width;
    const int64_t rows = gb_span_size(tile.rows), band = task / t->across;
    tile.columns = (gb_span){x, gb_min(x + t->width, tile.stage->width)};
    tile.rows = (gb_span){tile.rows.first + (int)(rows * band / t->down),
                          tile.rows.first + (int)(rows * (band + 1) / t->down)};
    if (tile.scratch)
        tile.scratch += (size_t)worker * t->scratch_bytes;

    const uint32_t common_bits = method_of(tile.stage)->run(&tile);
    if (tile.stage->overlay && !is_opaque(common_bits, tile.stage->source.channels)) {
        tile.stage = tile.stage->overlay;
        tile.row_blocks = (gb_row_blocks){0}; /* they are of the plain samples */
        method_of(tile.stage)->run(&tile);
    }
    const int finished = ++t->finished;
    if (worker == 0)
        gb_report_progress(&t->progress, (double)finished / (t->across * t->down));
}

/* Gives the tiles their memory, and returns its size. */
static size_t lay_out(tiling *t, gb_arena arena, int threads) {
    t->whole.scratch = gb_arena_take(&arena, t->scratch_bytes * (size_t)threads);
    t->whole.row_blocks = gb_row_blocks_lay_out(&arena, t->whole.stage, t->whole.rows, t->down);
    return arena.used;
}

static void run_stage(gb_cpu *cpu, const gb_tile *whole, gb_job_progress progress) {
    const gb_stage *stage = whole->stage;
    tiling t = cut_into_tiles(cpu, stage, whole->rows);
    t.whole = *whole;
    t.progress = progress;
    lay_out(&t, (gb_arena){whole->scratch, 0}, cpu->threads);
    if (progress.callback)
        t.down = gb_max(t.down, tiles_down_for_progress(stage, whole->rows, t.across));
    gb_row_blocks_fill(&t.whole.row_blocks, stage, &whole->source, &cpu->ops, cpu->pool);
    gb_pool_run(cpu->pool, run_tile, &t, t.across * t.down);
}

static size_t between_bytes(const gb_stage *stage, gb_span rows) {
    return gb_align(gb_target_row_bytes(stage)) * (size_t)gb_span_size(rows) + GB_CPU_PADDING;
}

static size_t lay_out_work(work_memory *memory, gb_arena arena, const gb_cpu *cpu, const gb_work *work) {
    size_t tiles = 0, slots[GB_MAX_PLAN_SLOTS] = {0};
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        const gb_span rows = gb_work_rows(work, i);
        tiling t = cut_into_tiles(cpu, stage, rows);
        tiles = gb_max_size(tiles, lay_out(&t, (gb_arena){0}, cpu->threads));
        if (i + 1 < work->stages.end)
            slots[stage->slot] = gb_max_size(slots[stage->slot], between_bytes(stage, rows));
    }
    memory->tiles = gb_arena_take(&arena, tiles);
    for (int i = 0; i < GB_MAX_PLAN_SLOTS; i++)
        memory->slots[i] = gb_arena_take(&arena, slots[i]);
    return arena.used;
}

size_t gb_cpu_scratch_bytes(const gb_cpu *cpu, const gb_work *work) {
    return lay_out_work(&(work_memory){0}, (gb_arena){0}, cpu, work);
}

static gb_job_progress progress_of_stage(const gb_work *work, int index) {
    if (!work->progress || !work->progress->callback)
        return (gb_job_progress){0};
    gb_job_progress part = *work->progress;
    const double share_per_cost = part.running / gb_stages_cost(work->plan, work->stages);
    part.done += share_per_cost * gb_stages_cost(work->plan, (gb_span){work->stages.first, index});
    part.running = share_per_cost * gb_stages_cost(work->plan, (gb_span){index, index + 1});
    return part;
}

static gb_window window_of(const gb_work *work, const work_memory *memory, int layer) {
    const int maker = layer - gb_layer_made_by(0);
    if (maker < work->stages.first)
        return gb_work_window(work, layer);
    const gb_stage *stage = &work->plan->stages[maker];
    return maker + 1 == work->stages.end
               ? work->target
               : (gb_window){memory->slots[stage->slot], (gb_int64)gb_align(gb_target_row_bytes(stage)),
                             gb_work_rows(work, maker), 0};
}

static bool run_work(gb_instance *instance, const gb_work *work, gb_timing *timing, gb_error *error) {
    gb_cpu *cpu = instance;
    const double start = gb_now_ms();
    if (!gb_buffer_reserve(&cpu->memory, gb_cpu_scratch_bytes(cpu, work), error))
        return false;
    work_memory memory;
    lay_out_work(&memory, (gb_arena){cpu->memory.data, 0}, cpu, work);
    for (int i = work->stages.first; i < work->stages.end; i++) {
        const gb_stage *stage = &work->plan->stages[i];
        gb_tile whole = {&cpu->ops, stage, window_of(work, &memory, stage->source_layer),
                         window_of(work, &memory, gb_layer_made_by(i)), .scratch = memory.tiles};
        whole.rows = whole.target.rows;
        for (int side = 0; side < stage->side_count; side++)
            whole.sides[side] = window_of(work, &memory, stage->sides[side].layer);
        run_stage(cpu, &whole, progress_of_stage(work, i));
    }
    timing->kernel_ms += gb_now_ms() - start;
    return true;
}

const gb_backend gb_cpu_backend = {.id = GPUBLUR_BACKEND_CPU,
                                   .name = "cpu",
                                   .test_key = "cpu_test",
                                   .open = open_cpu,
                                   .close = close_cpu,
                                   .describe = describe,
                                   .run = run_work,
                                   .diagnose = diagnose};

typedef struct row_copy {
    const gb_window *to, *from;
    gb_span rows;
    size_t row_bytes;
    int rows_per_task;
} row_copy;

static void copy_some_rows(void *job, int task, int worker) {
    (void)worker;
    const row_copy *copy = job;
    const int first = copy->rows.first + task * copy->rows_per_task;
    for (int y = first; y < gb_min(first + copy->rows_per_task, copy->rows.end); y++)
        memcpy(gb_window_row(copy->to, y), gb_window_row(copy->from, y), copy->row_bytes);
}

/* With many threads filtering, a copy by one would be the slowest step. With few, they are all busy anyway.
 */
void gb_cpu_copy_rows(gb_cpu *cpu, const gb_window *to, const gb_window *from, gb_span rows,
                      size_t row_bytes) {
    enum {
        FEW_THREADS = 3,
        TASK_BYTES = 1 << 17
    };
    const int count = gb_span_size(rows);
    row_copy copy = {to, from, rows, row_bytes,
                     cpu->threads <= FEW_THREADS ? count : (int)(TASK_BYTES / row_bytes) + 1};
    if (count > 0)
        gb_pool_run(cpu->pool, copy_some_rows, &copy, gb_ceil_div(count, copy.rows_per_task));
}
