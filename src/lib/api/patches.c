#include "lib/api/patches.h"

#include "lib/api/validate.h"
#include "lib/filters/filters.h"

int gb_find_areas_read(gb_patch *patches, const gpublur_filter *filter, const gpublur_image *image,
                       gb_error *error) {
    gb_job job;
    if (!gb_read_job(&job, filter, image, image, error))
        return 0;
    const int count = gb_find_patches(patches, &job.selection);
    for (gb_patch *patch = patches; patch < patches + count; patch++) {
        gb_request request = job.request;
        gb_request_scale(&request, patch->scale);
        patch->area = gb_patch_support(patch->area, &request, &job.selection);
    }
    return count;
}
