#include "tool/jobs/scheduler.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "os/thread.h"

typedef struct progress {
    gb_schedule *schedule;
    gb_mutex lock;
    gb_condition changed;
    int next[GB_STEPS]; /* the band that each step takes next */
    int emptied;        /* input bands that the filter is done with */
    bool busy[GB_STEPS];
    bool encoded[GB_MAX_SLOTS];
    bool starved; /* the filter can give nothing until it has more input */
    bool alone, failed;
} progress;

static bool can_take(const progress *p, gb_step step) {
    const gb_schedule *s = p->schedule;
    const int band = p->next[step];
    switch (step) {
    case GB_READ:
        return !p->busy[step] && band < s->input_bands && band - p->emptied < s->input_slots;
    case GB_FILTER:
        return !p->busy[step] && band < s->output_bands && band - p->next[GB_WRITE] < s->output_slots &&
               (!p->starved || p->emptied < p->next[GB_READ]);
    case GB_WRITE:
        return !p->busy[step] && p->encoded[band % s->output_slots];
    default:
        return band < p->next[GB_FILTER];
    }
}

/* GB_STEPS if there is nothing to do. A thread that is alone reads last: that may wait for a long time, and
 * whatever is finished has to go out first. */
static gb_step choose_step(const progress *p) {
    for (int i = 0; i < GB_STEPS; i++) {
        const gb_step step = (gb_step)(p->alone ? (i + 1) % GB_STEPS : i);
        if (can_take(p, step))
            return step;
    }
    return GB_STEPS;
}

static gb_turn begin_turn(progress *p, gb_step step) {
    const gb_turn turn = {.band = p->next[step], .input = p->emptied < p->next[GB_READ] ? p->emptied : -1};
    p->busy[step] = true;
    p->next[step] += step == GB_ENCODE;
    return turn;
}

static void end_turn(progress *p, gb_step step, const gb_turn *turn) {
    p->busy[step] = false;
    if (turn->found_end) {
        p->schedule->input_bands = p->schedule->output_bands = turn->band;
        return;
    }
    if (step == GB_FILTER) {
        p->emptied += turn->emptied_input;
        p->next[step] += turn->filled_output;
        p->starved = !turn->filled_output;
        return;
    }
    p->next[step] += step != GB_ENCODE;
    if (step != GB_READ)
        p->encoded[turn->band % p->schedule->output_slots] = step == GB_ENCODE;
}

static bool is_over(const progress *p) {
    return p->failed || p->next[GB_WRITE] == p->schedule->output_bands;
}

static void *work(void *argument) {
    progress *p = argument;
    gb_lock(&p->lock);
    while (!is_over(p)) {
        const gb_step step = choose_step(p);
        if (step == GB_STEPS) {
            gb_wait(&p->changed, &p->lock);
            continue;
        }
        gb_turn turn = begin_turn(p, step);
        if (choose_step(p) != GB_STEPS) /* one thread wakes the next, as long as there is work for it */
            gb_wake_one(&p->changed);
        gb_unlock(&p->lock);
        const double start = gb_now_ms();
        const bool succeeded = p->schedule->steps[step](p->schedule->job, &turn);
        const double elapsed = gb_now_ms() - start;
        gb_lock(&p->lock);
        p->schedule->busy_ms[step] += elapsed;
        p->failed |= !succeeded;
        end_turn(p, step, &turn);
    }
    gb_unlock(&p->lock);
    gb_wake_all(&p->changed);
    return NULL;
}

bool gb_schedule_run(gb_schedule *schedule) {
    progress p = {.schedule = schedule, .lock = GB_MUTEX_INIT, .changed = GB_CONDITION_INIT, .starved = true};
    gb_thread helpers[GB_MAX_SLOTS];
    /* There is never more to do at once than a read and a step for each output slot. */
    const int useful =
        schedule->output_bands > 1 ? gb_min(schedule->output_slots, schedule->output_bands) : 0;
    int started = 0;
    while (started < gb_min(schedule->threads - 1, useful) &&
           gb_thread_start(&helpers[started], work, &p, GB_DEFAULT_STACK))
        started++;
    if (started == 0)
        p.alone = true;
    work(&p);
    for (int i = 0; i < started; i++)
        gb_thread_join(helpers[i]);
    return !p.failed;
}
