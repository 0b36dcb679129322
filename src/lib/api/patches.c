#include "lib/api/patches.h"

#include "lib/api/chain.h"
#include "lib/filters/filters.h"

int gb_find_areas_read(gb_patch *patches, const gpublur_filter *filter, const gpublur_image *image,
                       gb_error *error) {
    gb_chain chain;
    const gb_job *job = chain.steps;
    gb_selection selection = {0};
    const bool opened =
        gb_read_chain(&chain, filter, image, image, error) && gb_open_selection_of(&selection, job, error);
    const int count = opened ? gb_find_patches(patches, &selection) : 0;
    for (gb_patch *patch = patches; patch < patches + count; patch++) {
        gb_request request = job->request;
        gb_request_scale(&request, patch->scale);
        patch->area = gb_patch_surroundings(patch->area, &request, &selection);
    }
    gb_selection_close(&selection);
    return count;
}
