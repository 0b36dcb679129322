#include "tool/jobs/mask_file.h"

#include "base/text.h"

/* A mask is never salvaged: grey where it was white would let what is hidden show through. */
bool gb_mask_file_open(gb_mask_file *file, const char *path, gb_read_settings settings,
                       const gb_mask_values *values) {
    gb_source *source = &file->source;
    settings.salvage = false;
    settings.meter = NULL;
    settings.keeps_indices = gb_mask_holds_labels(values);
    file->is_open = true;
    if (!gb_source_open(source, path, &file->error) || !gb_source_read_header(source, &settings) ||
        !gb_source_prepare(
            source, (gb_preparation){.turn_upright = true, .straighten_alpha = !settings.keeps_indices}))
        return false;
    file->mask = (gb_mask){source->picture.width, .height = source->picture.height};
    file->memory = gb_source_memory_needed(source) + gb_picture_pixels(&source->picture) * sizeof(uint16_t);
    if (source->reader.frame_count > 1)
        gb_add_to_list(file->warning, sizeof file->warning, "; ", "only the mask's first frame is used");
    return values->count == 0 || !source->picture.coding.lossy ||
           gb_fail_file(&file->error, "a lossy format does not keep labels' values; save the mask as PNG");
}

static bool read_rows(gb_mask_file *file, const gb_mask_values *values, unsigned char *row, bool *is_grey) {
    const gb_picture *picture = &file->source.picture;
    for (int y = 0; y < picture->height; y++) {
        if (!gb_source_read(&file->source, row, 1))
            return false;
        if (!gb_mask_holds_labels(values)) {
            gb_mask_set_row(&file->mask, y, picture, row);
            *is_grey = *is_grey && gb_is_grey_row(picture, row);
        } else if (!gb_mask_set_row_of_labels(&file->mask, y, picture, row, values)) {
            return gb_fail_file(&file->error, "it has colours, where --mask-values needs grey values or a "
                                              "palette; \"nonzero\" takes all but black");
        }
    }
    return true;
}

/* Segmentation gives each class a small number, or a colour. As brightness, either would be a faint mask. */
static bool judge_brightness(gb_mask_file *file, const gb_mask_values *values, bool is_grey,
                             bool counts_any_coverage) {
    const double brightest = gb_mask_brightest(&file->mask), dark = 0.125, nearly_white = 0.9;
    const char *warning = gb_mask_holds_labels(values) ? "the mask has none of those values"
                          : brightest == 0             ? "the mask is black, and it is white that counts"
                                           : "the mask is black or nearly so, and it is white that counts; "
                                             "if it holds labels, give --mask-values";
    const bool is_faint = brightest <= dark || (!is_grey && brightest < nearly_white);
    if (!is_grey && file->source.picture.has_palette && !counts_any_coverage)
        return gb_fail_file(&file->error, "it has a palette of colours, as labels do; name those to filter "
                                          "with --mask-values, or save it as grey");
    file->is_black = brightest == 0;
    file->mask.is_blank = counts_any_coverage ? file->is_black : is_faint;
    gb_add_to_list(file->warning, sizeof file->warning, "; ", file->mask.is_blank ? warning : NULL);
    return true;
}

bool gb_mask_file_read(gb_mask_file *file, const gb_mask_values *values, bool counts_any_coverage) {
    const gb_picture *picture = &file->source.picture;
    gb_buffer row = {0};
    bool is_grey = true;
    file->is_read = gb_mask_allocate(&file->mask, picture->width, picture->height, &file->error) &&
                    gb_buffer_reserve(&row, gb_picture_row_bytes(picture), &file->error) &&
                    read_rows(file, values, row.data, &is_grey) &&
                    judge_brightness(file, values, is_grey, counts_any_coverage);
    gb_buffer_free(&row);
    if (file->source.reader.warnings[0])
        gb_add_to_list(file->warning, sizeof file->warning, "; ", file->source.reader.warnings);
    gb_source_close(&file->source);
    file->is_open = false;
    return file->is_read;
}

void gb_mask_file_close(gb_mask_file *file) {
    if (file->is_open)
        gb_source_close(&file->source);
    gb_buffer_free(&file->mask.samples);
}
