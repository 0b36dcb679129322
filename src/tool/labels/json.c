#include "tool/labels/json.h"

const gb_json *gb_json_member(const gb_json *object, const char *key) {
    static const gb_json absent = {GB_JSON_ABSENT, .size = 1};
    const gb_json *found = &absent;
    GB_FOR_EACH_MEMBER (member, object) {
        if (object->kind == GB_JSON_OBJECT && strcmp(member->key.start, key) == 0)
            found = member;
    }
    return found;
}

bool gb_json_numbers(gb_label_file *file, const gb_json *list, const char *what, double *numbers,
                     uint32_t count) {
    if (list->kind != GB_JSON_LIST || list->count != count)
        return gb_fail_file(&file->error, "%s must be a list of %u numbers", what, count);
    GB_FOR_EACH_MEMBER (member, list) {
        if (!gb_label_number(file, gb_json_text(member), what, numbers++))
            return false;
    }
    return true;
}

#if GB_HAVE_YAJL

#include <yajl/yajl_parse.h>

enum {
    MAX_DEPTH = 64,
    CHUNK_BYTES = 1 << 20
};

typedef struct reading {
    gb_label_file *file;
    const char *const *keys;
    gb_json_taker *take;
    void *state;
    yajl_handle parser;
    size_t counted; /* bytes of this chunk, whose lines are in `line` */
    uint32_t line;
    bool has_advanced; /* by a value, in this chunk */
    const char *key;   /* of the root's present member; NULL if that is not wanted */
    int depth;
    int piece_depth; /* at which the values lie that are taken */
    gb_array values, texts;
    size_t open[MAX_DEPTH], member_key;
} reading;

static void count_lines(reading *r, size_t end) {
    const unsigned char *chunk = gb_input_next(&r->file->input);
    for (const unsigned char *at;
         r->counted < end && (at = memchr(chunk + r->counted, '\n', end - r->counted)); r->line++)
        r->counted = (size_t)(at - chunk) + 1;
    r->counted = gb_max_size(r->counted, end);
    r->file->line = r->line;
}

static bool add_text(reading *r, const void *text, size_t size, size_t *offset) {
    *offset = r->texts.count;
    char *room = gb_array_add(&r->texts, 1, size + 1, &r->file->error);
    if (room)
        *(char *)mempcpy(room, text, size) = '\0';
    return room != NULL;
}

static bool end_value(reading *r) {
    if (r->depth > r->piece_depth)
        return true;
    gb_json *values = r->values.items;
    for (gb_json *value = values; value < values + r->values.count; value++) {
        value->key.start = (const char *)r->texts.items + value->key.offset;
        value->text.start = (const char *)r->texts.items + value->text.offset;
    }
    r->values.count = r->texts.count = r->member_key = 0;
    return r->take(r->state, r->key, values);
}

static bool begin_value(reading *r, gb_json_kind kind, const void *text, size_t size) {
    gb_json *value = gb_array_add(&r->values, sizeof *value, 1, &r->file->error);
    if (!value)
        return false;
    if (r->depth > r->piece_depth)
        ((gb_json *)r->values.items)[r->open[r->depth - 1]].count++;
    else
        count_lines(r, yajl_get_bytes_consumed(r->parser));
    *value = (gb_json){kind, 0, 1, .key.offset = r->member_key};
    return add_text(r, text, size, &value->text.offset);
}

static int on_scalar(reading *r, gb_json_kind kind, const void *text, size_t size) {
    r->has_advanced = true;
    return !r->key || (begin_value(r, kind, text, size) && end_value(r));
}

static int on_null(void *r) {
    return on_scalar(r, GB_JSON_ABSENT, "", 0);
}

static int on_boolean(void *r, int value) {
    return on_scalar(r, GB_JSON_SCALAR, value ? "true" : "false", value ? 4 : 5);
}

static int on_number(void *r, const char *text, size_t size) {
    return on_scalar(r, GB_JSON_SCALAR, text, size);
}

static int on_string(void *r, const unsigned char *text, size_t size) {
    return on_scalar(r, GB_JSON_SCALAR, text, size);
}

static void choose_member(reading *r, const void *key, size_t size) {
    const char *const *wanted = r->keys;
    while (*wanted && (strlen(*wanted) != size || memcmp(*wanted, key, size) != 0))
        wanted++;
    r->key = *wanted;
    r->piece_depth = r->depth;
}

static int on_key(void *argument, const unsigned char *key, size_t size) {
    reading *r = argument;
    if (r->depth == 1)
        choose_member(r, key, size);
    return r->depth == 1 || !r->key || add_text(r, key, size, &r->member_key);
}

static int on_open(reading *r, gb_json_kind kind) {
    if (r->depth == MAX_DEPTH)
        return gb_fail(&r->file->error, GPUBLUR_ERROR_LIMIT, "it is nested more than the limit of %d deep",
                       MAX_DEPTH);
    if (r->depth == 0 && kind == GB_JSON_LIST)
        choose_member(r, "", 0);
    /* A list is taken apart if it is the root or a member of the root, and not if it is an item of that. */
    if (r->key && kind == GB_JSON_LIST && r->depth == (r->key[0] ? 1 : 0)) {
        r->piece_depth = ++r->depth;
        return r->take(r->state, r->key, NULL);
    }
    r->open[r->depth] = r->values.count;
    const bool begun = !r->key || begin_value(r, kind, "", 0);
    r->depth++;
    return begun;
}

static int on_object(void *r) {
    return on_open(r, GB_JSON_OBJECT);
}

static int on_list(void *r) {
    return on_open(r, GB_JSON_LIST);
}

static int on_close(void *argument) {
    reading *r = argument;
    if (--r->depth < r->piece_depth || !r->key)
        return true;
    const size_t first = r->open[r->depth];
    ((gb_json *)r->values.items)[first].size = (uint32_t)(r->values.count - first);
    return end_value(r);
}

static bool check(reading *r, yajl_status status) {
    if (status != yajl_status_error)
        return status == yajl_status_ok;
    unsigned char *message = yajl_get_error(r->parser, false, NULL, 0);
    gb_error_set(&r->file->error, GPUBLUR_ERROR_INVALID, "it is not valid JSON: %.*s",
                 (int)strcspn((char *)message, "\n"), message);
    yajl_free_error(r->parser, message);
    return false;
}

/* yajl begins an unfinished string anew with each chunk, so chunks grow until it ends. */
static bool read_chunks(reading *r) {
    gb_input *input = &r->file->input;
    for (size_t wanted = CHUNK_BYTES, size; (size = gb_input_peek(input, wanted)) > 0;
         input->position += size) {
        r->has_advanced = false;
        r->counted = 0;
        const yajl_status status = yajl_parse(r->parser, gb_input_next(input), size);
        if (status == yajl_status_client_canceled)
            return false;
        const uint32_t piece_line = r->file->line;
        count_lines(r,
                    status == yajl_status_ok ? size : gb_min_size(yajl_get_bytes_consumed(r->parser), size));
        wanted = r->has_advanced ? CHUNK_BYTES : 2 * wanted;
        if (!check(r, status) ||
            !gb_labels_have_room(r->file, r->values.count * sizeof(gb_json) + r->texts.count +
                                              (r->has_advanced ? 0 : 4 * size)))
            return false;
        r->file->line = r->values.count > 0 ? piece_line : r->line;
    }
    r->key = NULL;
    return !input->error->status && check(r, yajl_complete_parse(r->parser));
}

bool gb_json_read(gb_label_file *file, const char *const *keys, gb_json_taker *take, void *state) {
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,     NULL,    on_number, on_string,
                                             on_object, on_key,     on_close, on_list, on_close};
    reading r = {file, keys, take, state, .line = 1};
    r.parser = yajl_alloc(&callbacks, NULL, &r);
    if (!r.parser)
        return gb_fail_memory(&file->error);
    const bool read = read_chunks(&r);
    yajl_free(r.parser);
    free(r.values.items);
    free(r.texts.items);
    file->line = read ? 0 : file->line;
    return read;
}

#else

bool gb_json_read(gb_label_file *file, const char *const *keys, gb_json_taker *take, void *state) {
    (void)keys, (void)take, (void)state;
    return gb_fail_file(&file->error, "cannot read JSON, since this build has no yajl");
}

#endif
