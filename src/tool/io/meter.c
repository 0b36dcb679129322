#include "tool/io/meter.h"

#include <limits.h>

#include "base/numbers.h"

static const double MILLION = 1e6;

void gb_meter_set(gb_meter *meter, gb_part part, double share) {
    if (meter && share * MILLION > meter->millionths[part])
        meter->millionths[part] = (int)(share < 1 ? share * MILLION : MILLION);
}

void gb_meter_weigh(gb_meter *meter, gb_part part, int weight) {
    if (meter)
        meter->weights[part] = weight;
}

void gb_meter_begin_frame(gb_meter *meter, int frames_done, uint64_t frames) {
    if (!meter)
        return;
    for (int part = 0; part < GB_PARTS; part++)
        meter->millionths[part] = 0;
    gb_meter_divide_filtering(meter, 0, 1);
    meter->frames_done = frames_done;
    meter->frames = frames < INT_MAX ? (int)frames : INT_MAX;
}

void gb_meter_divide_filtering(gb_meter *meter, double start, double span) {
    if (!meter)
        return;
    meter->filter_start = start;
    meter->filter_span = span;
}

void gb_meter_follow_library(void *meter, double done) {
    const gb_meter *own = meter;
    gb_meter_set(meter, GB_FILTERING, own->filter_start + done * own->filter_span);
}

bool gb_meter_is_open_ended(const gb_meter *meter) {
    return meter->frames == 0 && meter->frames_done > 0;
}

double gb_meter_share(const gb_meter *meter) {
    double done = 0, whole = 0;
    for (int part = 0; part < GB_PARTS; part++) {
        const int weight = gb_max(meter->weights[part], 1);
        done += weight * (meter->millionths[part] / MILLION);
        whole += weight;
    }
    const int frames_done = meter->frames_done;
    return (frames_done + done / whole) / gb_max(meter->frames, frames_done + 1);
}
