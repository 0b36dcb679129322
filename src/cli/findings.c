#include "cli/findings.h"

#include <string.h>

#include "cli/messages.h"

enum {
    LABEL_WIDTH = 17
};

static void print_key(gb_findings *findings, const char *key) {
    if (findings->json) {
        printf("%c\"%s\":", findings->count++ ? ',' : '{', key);
        return;
    }
    for (const char *c = key; *c; c++)
        putchar(*c == '_' ? ' ' : *c);
    printf("%*s", LABEL_WIDTH - (int)strlen(key), "");
}

void gb_note_text(gb_findings *findings, const char *key, const char *text, const char *otherwise) {
    if (!findings->json && !text && !otherwise)
        return;
    print_key(findings, key);
    if (findings->json && text) {
        gb_print_json_string(stdout, text);
    } else if (findings->json) {
        fputs("null", stdout);
    } else {
        gb_print_escaped(stdout, text ? text : otherwise);
        putchar('\n');
    }
}

void gb_begin_list(gb_findings *findings, const char *key) {
    print_key(findings, key);
    findings->list_size = 0;
    fputs(findings->json ? "[" : "", stdout);
}

static void begin_item(gb_findings *findings) {
    fputs(findings->list_size++ == 0 ? "" : findings->json ? "," : ", ", stdout);
}

void gb_note_gpu(gb_findings *findings, const char *name, int major, int minor) {
    begin_item(findings);
    if (!findings->json) {
        printf("%d: %s (compute capability %d.%d)", findings->list_size - 1, name, major, minor);
        return;
    }
    fputs("{\"name\":", stdout);
    gb_print_json_string(stdout, name);
    printf(",\"capability\":\"%d.%d\"}", major, minor);
}

void gb_note_word(gb_findings *findings, const char *word) {
    begin_item(findings);
    printf(findings->json ? "\"%s\"" : "%s", word);
}

void gb_end_list(gb_findings *findings) {
    fputs(findings->json ? "]" : findings->list_size ? "\n" : "none\n", stdout);
}

void gb_end_findings(gb_findings *findings) {
    fputs(findings->json ? "}\n" : "", stdout);
}
