#include "lib/backends/opencl/source.h"

#include <stdio.h>
#include <string.h>

#include "base/numbers.h"
#include "lib/backends/gpu/sources.h"

static const char INCLUDE[] = "#include \"";

/* -1 if there is none. */
static int find_file(const char *name, size_t length) {
    for (int i = 0; i < gb_source_count; i++)
        if (strncmp(gb_source_names[i], name, length) == 0 && !gb_source_names[i][length])
            return i;
    return -1;
}

static int find_family(const char *folder, const char *family) {
    char name[96];
    return find_file(name, (size_t)snprintf(name, sizeof name, "%s/%s.cl", folder, family));
}

/* Each file goes in once, where it is first included. Returns the end of the text. */
static char *append_file(char *end, int file, bool *is_in) {
    is_in[file] = true;
    for (const char *line = gb_source_texts[file], *next; *line; line = next) {
        next = line + strcspn(line, "\n");
        next += *next != '\0';
        if (strncmp(line, INCLUDE, sizeof INCLUDE - 1) != 0) {
            end = (char *)memcpy(end, line, (size_t)(next - line)) + (next - line);
            continue;
        }
        const char *name = line + sizeof INCLUDE - 1;
        const int included = find_file(name, strcspn(name, "\""));
        if (included >= 0 && !is_in[included])
            end = append_file(end, included, is_in);
    }
    return end;
}

bool gb_opencl_source(gb_buffer *text, const char *definitions, const char *family, gb_error *error) {
    const int file = gb_max(find_family("portable", family), find_family("portable/filters", family));
    if (file < 0)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "this build lacks the kernel %s", family);
    size_t most = strlen(definitions) + 1;
    for (int i = 0; i < gb_source_count; i++)
        most += strlen(gb_source_texts[i]);
    if (!gb_buffer_reserve(text, most + (size_t)gb_source_count * sizeof(bool), error))
        return false;
    char *start = memset(text->data, 0, text->size);
    append_file(start + snprintf(start, most, "%s", definitions), file, (bool *)(start + most));
    return true;
}
