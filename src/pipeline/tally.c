#include "pipeline/tally.h"

#include <stdio.h>

#include "base/clock.h"

void gb_tally_add(gb_tally *tally, gpublur_context *context) {
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(context, &report);
    tally->cpu_rows += report.cpu_rows;
    tally->gpu_rows += report.gpu_rows;
    tally->startup_ms = report.startup_ms;
    tally->upload_ms += report.upload_ms;
    tally->kernel_ms += report.kernel_ms;
    tally->download_ms += report.download_ms;
    snprintf(tally->cpu_name, sizeof tally->cpu_name, "%s", report.cpu_name);
    snprintf(tally->gpu_name, sizeof tally->gpu_name, "%s", report.gpu_name);
    snprintf(tally->reason, sizeof tally->reason, "%s", report.reason);
}

void gb_tally_clock(gb_tally *tally, gb_step step, double *start) {
    const double now = gb_now_ms();
    tally->busy_ms[step] += now - *start;
    *start = now;
}

bool gb_apply_and_tally(gpublur_context *context, const gpublur_filter *filter, const gpublur_image *from,
                        const gpublur_image *to, gb_tally *tally, gb_error *error) {
    const gpublur_status status = gpublur_apply(context, filter, from, to);
    if (status != GPUBLUR_OK)
        return gb_fail(error, status, "%s%s", gpublur_error(context),
                       status == GPUBLUR_ERROR_LIMIT ? "; raise --max-memory" : "");
    gb_tally_add(tally, context);
    return true;
}
