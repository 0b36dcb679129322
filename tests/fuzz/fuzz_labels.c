/* Any bytes as a file of labels. Whatever is accepted must be a region that can be placed, and that the
 * library can take. The last byte chooses the options. */
#include <math.h>

#include "fuzz.h"
#include "support/files.h"
#include "tool/labels/placing.h"

enum {
    SIDE = 64
};

static void cover(const gb_labels *labels, const gb_label *label) {
    const gb_region_settings settings = {true, labels, &label, 1, .pad = 0.5, .feather = 2};
    const gb_picture picture = {SIDE, SIDE, 1, .orientation = GB_UPRIGHT};
    gb_error error = {0};
    gb_placed placed = {0};
    gb_mask mask = {0};
    if (!(label->box.width > 0 && label->box.height > 0 &&
          isfinite(label->box.x + label->box.y + label->box.width + label->box.height)))
        abort();
    if (gb_check_regions(&settings, GB_STILL, SIDE, SIDE, &error) &&
        !(gb_place_regions(&placed, &settings, (gb_placing){&picture, .frame = GB_STILL}, &error) &&
          gb_mask_of_units(&mask, &placed.selection, &picture, 1, 1, 0, &error)))
        abort();
    gb_buffer_free(&mask.samples);
    gb_placed_free(&placed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int choice = size > 0 ? data[size - 1] : 0;
    const test_file file = file_of(data, size);
    gb_error error = {0};
    gb_labels labels = {.options = {choice & 4 ? "face,1" : NULL, 0.5, choice & 16, choice & 32,
                                    .shape = (gb_label_shape)((choice + 2) & 3), .max_memory = 16 << 20}};
    const bool read = gb_labels_read(&labels, file.path, &error);
    if (read == (error.status != GPUBLUR_OK))
        abort();
    for (size_t number = 1; read && number <= gb_min_size(labels.labels.count, 8); number++)
        cover(&labels, gb_label_numbered(&labels, number));
    gb_labels_free(&labels);
    drop_file(&file);
    return 0;
}
