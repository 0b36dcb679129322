#include "pipeline/running_job.h"

#include <inttypes.h>
#include <sys/resource.h>

bool gb_job_opens_output(gb_running_job *run) {
    const gb_file_job *job = run->job;
    return (!job->makes_folders || gb_make_folders_for(job->output_path, &run->output_error)) &&
           gb_output_open(&run->output, job->output_path, run->source.input.descriptor, &run->output_error);
}

bool gb_job_allows_memory(gb_running_job *run, uint64_t needed) {
    struct rlimit address_space = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    const uint64_t own = run->job->read.max_memory, limit = needed > own ? own : address_space.rlim_cur;
    return needed <= limit ||
           gb_fail(&run->filter_error, GPUBLUR_ERROR_LIMIT,
                   "%dx%d needs at least %" PRIu64 "M of memory, and the limit is %.6gM; raise %s",
                   run->result->width, run->result->height, (needed >> 20) + 1, (double)limit / (1 << 20),
                   needed > own ? "--max-memory" : "ulimit -v, which is below --max-memory");
}

bool gb_job_claims_memory(gb_running_job *run, uint64_t needed) {
    if (!gb_job_allows_memory(run, needed))
        return false;
    gb_job_releases_memory(run);
    if (run->job->budget)
        gb_budget_take(run->job->budget, run->claimed = needed);
    return true;
}

void gb_job_releases_memory(gb_running_job *run) {
    if (run->claimed > 0)
        gb_budget_give_back(run->job->budget, run->claimed);
    run->claimed = 0;
}
