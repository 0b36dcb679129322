/* Any bytes as a CSV file of regions. Whatever is accepted must be a box that the library can take. */
#include <math.h>

#include "fuzz.h"
#include "support/files.h"
#include "tool/labels/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const memory_file file = file_of(data, size);
    gb_error error = {0};
    gb_input input;
    gb_box_table table = {0};
    const bool read = gb_input_open(&input, file.path, &error) && gb_box_table_read(&table, &input);
    if (read == (error.status != GPUBLUR_OK))
        abort();
    for (size_t i = 0; read && i < table.count; i++) {
        const gpublur_region box = table.rows[i].region;
        if (!(box.width > 0 && box.height > 0 && isfinite(box.x + box.y + box.width + box.height)) ||
            table.has_files != (table.rows[i].file != NULL))
            abort();
    }
    gb_box_table_free(&table);
    gb_input_close(&input);
    fclose(file.stream);
    return 0;
}
