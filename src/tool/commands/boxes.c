#include "tool/commands/boxes.h"

#include <stdlib.h>
#include <string.h>

#include "tool/cli/messages.h"

static bool read_mask_rows(gb_mask *mask, gb_source *source) {
    const gb_picture *picture = &source->picture;
    gb_buffer row = {0};
    bool read = gb_mask_allocate(mask, picture->width, picture->height, source->input.error) &&
                gb_buffer_reserve(&row, gb_picture_row_bytes(picture), source->input.error);
    for (int y = 0; read && y < picture->height; y++)
        if ((read = gb_source_read(source, row.data, 1)))
            gb_mask_set_row(mask, y, picture, row.data);
    gb_buffer_free(&row);
    return read;
}

/* A mask is never salvaged: grey where it was white would let what is hidden show through. */
static bool read_mask(gb_boxes *boxes, gb_error *error) {
    const gb_command *command = boxes->command;
    gb_read_settings settings = command->job.read;
    settings.salvage = false;
    gb_source source;
    bool read = gb_source_open(&source, command->boxes.mask_path, error) &&
                gb_source_read_header(&source, &settings) &&
                gb_source_prepare(&source, (gb_preparation){.turn_upright = true, .straighten_alpha = true});
    if (read) {
        boxes->mask = (gb_mask){source.picture.width, .height = source.picture.height};
        boxes->memory = gb_source_memory_needed(&source) +
                        (size_t)source.picture.width * (size_t)source.picture.height * sizeof(uint16_t);
        read = boxes->memory > settings.max_memory || read_mask_rows(&boxes->mask, &source);
    }
    if (read && source.reader.warnings[0] && !command->quiet)
        gb_say("%s: warning: %s", gb_input_name(command->boxes.mask_path), source.reader.warnings);
    gb_source_close(&source);
    return read;
}

static size_t table_bytes(const gb_box_table *table) {
    enum {
        ALLOCATOR_OVERHEAD = 24
    };
    size_t bytes = table->count * sizeof *table->rows;
    for (size_t i = 0; table->has_files && i < table->count; i++)
        bytes += strlen(table->rows[i].file) + ALLOCATOR_OVERHEAD;
    return bytes;
}

static bool read_table(gb_box_table *table, const char *path, gb_error *error) {
    gb_input input;
    const bool read = gb_input_open(&input, path, error) && gb_box_table_read(table, &input);
    gb_input_close(&input);
    return read;
}

int gb_boxes_load(gb_boxes *boxes, const gb_command *command) {
    const gb_box_options *options = &command->boxes;
    *boxes = (gb_boxes){.command = command};
    gb_error error = {0};
    if (options->mask_path && !read_mask(boxes, &error))
        return gb_report_failure(gb_input_name(options->mask_path), &error);
    if (boxes->mask.samples.data && !command->quiet && gb_mask_is_dark(&boxes->mask))
        gb_say("%s: warning: the mask is black or nearly so, and it is white that counts",
               gb_input_name(options->mask_path));
    if (options->table_path && !read_table(&boxes->table, options->table_path, &error))
        return gb_report_failure(gb_input_name(options->table_path), &error);
    boxes->memory += table_bytes(&boxes->table);
    return GB_EXIT_OK;
}

void gb_boxes_free(gb_boxes *boxes) {
    gb_buffer_free(&boxes->mask.samples);
    gb_box_table_free(&boxes->table);
}

/* ---- Matching ---- */

typedef struct lookup {
    gb_entry **by_path, **by_identity;
    size_t count;
} lookup;

static int by_path(const void *a, const void *b) {
    return strcmp(gb_entry_relative_path(*(gb_entry *const *)a),
                  gb_entry_relative_path(*(gb_entry *const *)b));
}

static int path_to_entry(const void *path, const void *entry) {
    return strcmp(path, gb_entry_relative_path(*(gb_entry *const *)entry));
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_identity(const void *a, const void *b) {
    return compare((*(gb_entry *const *)a)->identity, (*(gb_entry *const *)b)->identity);
}

static int identity_to_entry(const void *identity, const void *entry) {
    return compare(*(const uint64_t *)identity, (*(gb_entry *const *)entry)->identity);
}

static int rows_by_identity(const void *a, const void *b) {
    return compare(((const gb_box_row *)a)->identity, ((const gb_box_row *)b)->identity);
}

static bool is_input(const lookup *inputs, uint64_t identity) {
    return bsearch(&identity, inputs->by_identity, inputs->count, sizeof(gb_entry *), identity_to_entry);
}

/* A name is a path from here, or from the table's folder, or below the output folder. Of one image the last
 * is only its own name, which other files may share. False if those readings give different inputs. */
static bool match_name(gb_box_row *row, const char *name, const lookup *inputs, const gb_command *command) {
    const char *table_path = command->boxes.table_path;
    char beside[2 * GB_PATH_MAX];
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    snprintf(beside, sizeof beside, "%.*s%s", (int)(gb_last_name(table_path) - table_path), table_path, name);
    gb_entry *const *below = bsearch(name, inputs->by_path, inputs->count, sizeof(gb_entry *), path_to_entry);
    uint64_t readings[] = {gb_look_at(name).identity, gb_look_at(beside).identity, 0};
    if (below && (command->action == GB_ACTION_BATCH || !(readings[0] || readings[1])))
        readings[2] = (*below)->identity;
    for (size_t i = 0; i < GB_COUNT(readings); i++) {
        if (!readings[i] || !is_input(inputs, readings[i]))
            continue;
        if (row->identity && row->identity != readings[i])
            return false;
        row->identity = readings[i];
    }
    return true;
}

static bool match_row(gb_box_row *row, const lookup *inputs, const gb_command *command) {
    char path[GB_PATH_MAX]; /* as written on Windows */
    snprintf(path, sizeof path, "%s", row->file);
    for (char *slash; (slash = strchr(path, '\\'));)
        *slash = '/';
    if (match_name(row, row->file, inputs, command) &&
        (row->identity || match_name(row, path, inputs, command)))
        return true;
    gb_say(
        "%s: line %lld: \"%s\" could be more than one of the inputs; give its path from the current folder",
        gb_input_name(command->boxes.table_path), row->line, row->file);
    return false;
}

/* One image may be done with a table for many, but at least one row has to be its own. */
static int report_strays(const gb_boxes *boxes) {
    enum {
        MOST_SHOWN = 10
    };
    const gb_box_table *table = &boxes->table;
    size_t strays = 0;
    for (size_t i = 0; i < table->count; i++)
        strays += !table->rows[i].identity;
    const bool is_batch = boxes->command->action == GB_ACTION_BATCH;
    if (strays == 0 || (!is_batch && strays < table->count))
        return GB_EXIT_OK;
    const char *name = gb_input_name(boxes->command->boxes.table_path);
    size_t shown = 0;
    for (const gb_box_row *row = table->rows; shown < gb_min_size(strays, is_batch ? MOST_SHOWN : 1); row++) {
        if (row->identity)
            continue;
        gb_say("%s: line %lld: \"%s\" matches no input, so nothing was done; mend or remove the row", name,
               row->line, row->file);
        shown++;
    }
    if (is_batch && strays > shown)
        gb_say("%s: nor do %zu more rows", name, strays - shown);
    return GB_EXIT_FAILED;
}

int gb_boxes_match(gb_boxes *boxes, const gb_list *inputs) {
    gb_box_table *table = &boxes->table;
    if (!table->has_files || table->count == 0)
        return GB_EXIT_OK;
    const char *table_path = boxes->command->boxes.table_path;
    gb_entry **sorted = calloc(2 * inputs->count + 1, sizeof(gb_entry *));
    if (!sorted)
        return gb_report_failure(table_path, &(gb_error){GPUBLUR_ERROR_MEMORY, "out of memory"});
    const lookup found = {sorted, sorted + inputs->count, inputs->count};
    for (size_t i = 0; i < inputs->count; i++)
        found.by_path[i] = found.by_identity[i] = inputs->entries[i];
    qsort(found.by_path, found.count, sizeof(gb_entry *), by_path);
    qsort(found.by_identity, found.count, sizeof(gb_entry *), by_identity);
    bool clear = true;
    for (size_t i = 0; clear && i < table->count; i++)
        clear = match_row(&table->rows[i], &found, boxes->command);
    free(sorted);
    const int status = clear ? report_strays(boxes) : GB_EXIT_FAILED;
    qsort(table->rows, table->count, sizeof *table->rows, rows_by_identity);
    return status;
}

/* The first row whose identity is not below the given one. */
static size_t first_row_from(const gb_box_table *table, uint64_t identity) {
    size_t low = 0, high = table->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (table->rows[middle].identity < identity)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool gb_boxes_give(const gb_boxes *boxes, const gb_entry *input, gb_file_job *job, gb_error *error) {
    const gb_box_options *options = &boxes->command->boxes;
    const gb_box_table *table = &boxes->table;
    const size_t first = table->has_files ? first_row_from(table, input->identity) : 0;
    const size_t rows =
        (table->has_files ? first_row_from(table, input->identity + 1) : table->count) - first;
    job->regions.mask = options->mask_path ? &boxes->mask : NULL;
    job->regions.count = options->count + rows;
    if (job->regions.count == 0)
        return true;
    if (job->regions.count > GPUBLUR_MAX_REGIONS)
        return gb_fail(error, GPUBLUR_ERROR_LIMIT,
                       "it has more than the limit of %d regions; use --mask instead", GPUBLUR_MAX_REGIONS);
    gpublur_region *regions = calloc(job->regions.count, sizeof *regions);
    job->regions.regions = regions;
    for (size_t i = 0; regions && i < job->regions.count; i++)
        regions[i] =
            i < options->count ? options->regions[i] : table->rows[first + i - options->count].region;
    return regions || gb_fail_memory(error);
}
