#include "tool/jobs/statistics.h"

#include <stdio.h>

#include "os/clock.h"

void gb_statistics_add(gb_statistics *statistics, gpublur_context *context) {
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(context, &report);
    statistics->cpu_rows += report.cpu_rows;
    statistics->gpu_rows += report.gpu_rows;
    statistics->gpu_backend = report.gpu_backend;
    statistics->startup_ms = report.startup_ms;
    statistics->upload_ms += report.upload_ms;
    statistics->kernel_ms += report.kernel_ms;
    statistics->download_ms += report.download_ms;
    snprintf(statistics->cpu_name, sizeof statistics->cpu_name, "%s", report.cpu_name);
    snprintf(statistics->gpu_name, sizeof statistics->gpu_name, "%s", report.gpu_name);
    snprintf(statistics->reason, sizeof statistics->reason, "%s", report.reason);
}

void gb_statistics_time_step(gb_statistics *statistics, gb_step step, double *start) {
    const double now = gb_now_ms();
    statistics->busy_ms[step] += now - *start;
    *start = now;
}

bool gb_apply_and_record(gpublur_context *context, const gpublur_filter *filter, const gpublur_image *from,
                         const gpublur_image *to, gb_statistics *statistics, gb_error *error) {
    const gpublur_status status = gpublur_apply(context, filter, from, to);
    if (status != GPUBLUR_OK)
        return gb_fail(error, status, "%s%s", gpublur_error(context),
                       status == GPUBLUR_ERROR_LIMIT ? "; raise --max-memory" : "");
    gb_statistics_add(statistics, context);
    return true;
}
