#include "pipeline/tally.h"

#include <stdio.h>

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
