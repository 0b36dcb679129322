/* GDAL's nodata: such samples stay as they are and have no part in a mean, and no other sample becomes one.
 */
#ifndef GB_TOOL_JOBS_NODATA_H
#define GB_TOOL_JOBS_NODATA_H

#include "tool/jobs/running_job.h"

/* Reads the frame as far as its first such sample, and rewinds. Many files name a value and have none. */
bool gb_find_nodata(gb_running_job *run, bool *found);

/* Fails unless the job's filter can leave them out. */
bool gb_check_nodata_filter(gb_running_job *run);

/* Beside the two whole images. */
bool gb_weigh_nodata(gb_running_job *run, uint64_t *needed);

/* From the held frame into pixels like `result`. `placed` is NULL if the job has no regions. */
bool gb_filter_around_nodata(gb_running_job *run, const gb_placed *placed, const gb_picture *result,
                             unsigned char *pixels);

/* Moves each sample that has the picture's nodata value to the next value. */
void gb_avoid_nodata(void *samples, size_t count, const gb_picture *picture);

#endif
