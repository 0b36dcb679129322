#include "tool/commands/matching.h"

#include "base/numbers.h"
#include "os/text.h"
#include "tool/cli/messages.h"
#include "tool/jobs/batch/name_index.h"

typedef struct matching {
    gb_name_index index;
    bool is_batch;
    const char *shared_input; /* one that is on a server, or "" */
} matching;

static bool is_settled(gb_found found) {
    return found.identity || found.is_ambiguous;
}

static const char *find_shared_input(const gb_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        if (gb_server_length(inputs->entries[i]->path))
            return inputs->entries[i]->path;
    return "";
}

static bool is_on_server(const char *path, const char *server, size_t length) {
    return gb_server_length(path) == length && gb_compare_ignoring_case(path, server, length) == 0;
}

/* To look at a path on a server is to log in there, which someone else's labels must not bring about. */
static bool is_on_unknown_server(const matching *m, const char *name, const char *file) {
    char path[GB_PATH_MAX];
    snprintf(path, sizeof path, "%s", name);
    gb_tidy_path(path);
    const size_t length = gb_server_length(path);
    return length && !is_on_server(file, path, length) && !is_on_server(m->shared_input, path, length);
}

/* A path is from here, or from the label file's folder, or below the output folder. Of one image the last is
 * only its own name, which other files may share. */
static gb_found find_exactly(matching *m, const char *name, const char *file, bool *exists) {
    if (is_on_unknown_server(m, name, file))
        return (gb_found){0};
    char beside[2 * GB_PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s%s", gb_folder_length(file), file, name);
    const uint64_t readings[] = {gb_look_at(name).identity, gb_look_at(beside).identity};
    *exists |= readings[0] || readings[1];
    gb_found found = m->is_batch || !*exists ? gb_find_input(&m->index, GB_KEY_BYTES, name) : (gb_found){0};
    for (size_t i = 0; i < GB_COUNT(readings); i++)
        if (gb_is_input(&m->index, readings[i]))
            found = (gb_found){readings[i],
                               found.is_ambiguous || (found.identity && found.identity != readings[i])};
    return found;
}

/* The order in which the keys are tried. */
static const gb_key_kind KEYS[][GB_KEY_KINDS] = {
    [GB_BY_PATH] = {GB_KEY_PATH, GB_KEY_PATH_END},
    [GB_BY_STEM] = {GB_KEY_STEM, GB_KEY_PATH, GB_KEY_STEM_END, GB_KEY_PATH_END},
    [GB_BY_ID] = {GB_KEY_PATH, GB_KEY_NUMBER, GB_KEY_STEM, GB_KEY_PATH_END, GB_KEY_STEM_END}};

static const char *without_dot_slash(const char *name) {
    return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

/* A path that leads to some other file is not looked for among the inputs. */
static gb_found find_subject(matching *m, gb_subject *subject) {
    char slashed[GB_PATH_MAX]; /* as written on Windows */
    snprintf(slashed, sizeof slashed, "%s", subject->name);
    for (char *slash; subject->naming != GB_BY_STEM && (slash = strchr(slashed, '\\'));)
        *slash = '/';
    const char *name = without_dot_slash(slashed);
    gb_found found = {0};
    bool exists = false;
    if (subject->naming == GB_BY_PATH)
        found = find_exactly(m, without_dot_slash(subject->name), subject->file, &exists);
    if (subject->naming == GB_BY_PATH && !is_settled(found) && strcmp(slashed, subject->name) != 0)
        found = find_exactly(m, name, subject->file, &exists);
    for (const gb_key_kind *kind = KEYS[subject->naming]; *kind && !is_settled(found) && !exists; kind++) {
        found = gb_find_input(&m->index, *kind, name);
        subject->is_loosely_matched = *kind == GB_KEY_PATH_END || *kind == GB_KEY_STEM_END || !m->is_batch;
    }
    return found;
}

static int count_folders(const gb_subject *subject) {
    int count = 0;
    for (const char *c = without_dot_slash(subject->name); *c; c++)
        count += *c == '/' || *c == '\\';
    return count;
}

/* Where both "a" and "sub/a" fit the end of one input's path, the first is about another picture. */
static void prefer_closest(gb_labels *labels) {
    gb_array_sort(&labels->subjects, sizeof(gb_subject));
    for (size_t first = 0, end; first < labels->subjects.count; first = end) {
        int most = 0;
        for (end = first; end < labels->subjects.count &&
                          gb_subject_at(labels, end)->identity == gb_subject_at(labels, first)->identity;
             end++)
            most = gb_max(most, count_folders(gb_subject_at(labels, end)));
        for (gb_subject *subject = gb_subject_at(labels, first); subject < gb_subject_at(labels, end);
             subject++)
            if (subject->is_loosely_matched && count_folders(subject) < most)
                subject->identity = 0;
    }
    gb_array_sort(&labels->subjects, sizeof(gb_subject));
}

const char *gb_subject_origin(const gb_subject *subject, char text[GB_PATH_MAX + 32]) {
    snprintf(text, GB_PATH_MAX + 32, subject->line ? "%s: line %u" : "%s", gb_input_name(subject->file),
             subject->line);
    return text;
}

int gb_match_subjects(gb_labels *labels, const gb_list *inputs, bool is_batch) {
    gb_error error = {0};
    matching m = {{.list = inputs, .error = &error}, is_batch, find_shared_input(inputs)};
    const gb_subject *unclear = NULL;
    for (size_t i = 0; i < labels->subjects.count && !unclear && !error.status; i++) {
        gb_subject *subject = gb_subject_at(labels, i);
        const gb_found found = find_subject(&m, subject);
        subject->identity = found.identity;
        unclear = found.is_ambiguous ? subject : NULL;
    }
    gb_name_index_free(&m.index);
    if (error.status)
        return gb_report_failure(gb_input_name(labels->last_file), &error);
    if (unclear) {
        gb_say("%s: \"%s\" could be more than one of the inputs; %s",
               gb_subject_origin(unclear, (char[GB_PATH_MAX + 32]){0}), unclear->name,
               unclear->naming == GB_BY_STEM ? "put the image's folders or extension into this file's path"
                                             : "give its path from the current folder");
        return GB_EXIT_FAILED;
    }
    prefer_closest(labels);
    return GB_EXIT_OK;
}
