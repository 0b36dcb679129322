#include "tool/commands/doctor_report.h"

#include <string.h>

#include "tool/cli/messages.h"

enum {
    LABEL_WIDTH = 17
};

static void print_key(gb_doctor_report *report, const char *key) {
    if (report->json) {
        printf("%c\"%s\":", report->count++ ? ',' : '{', key);
        return;
    }
    for (const char *c = key; *c; c++)
        putchar(*c == '_' ? ' ' : *c);
    printf("%*s", LABEL_WIDTH - (int)strlen(key), "");
}

void gb_note_text(gb_doctor_report *report, const char *key, const char *text, const char *otherwise) {
    if (!report->json && !text && !otherwise)
        return;
    print_key(report, key);
    if (report->json && text) {
        gb_print_json_string(stdout, text);
    } else if (report->json) {
        fputs("null", stdout);
    } else {
        gb_print_escaped(stdout, text ? text : otherwise);
        putchar('\n');
    }
}

void gb_begin_list(gb_doctor_report *report, const char *key) {
    print_key(report, key);
    report->list_size = 0;
    fputs(report->json ? "[" : "", stdout);
}

static void begin_item(gb_doctor_report *report) {
    fputs(report->list_size++ == 0 ? "" : report->json ? "," : ", ", stdout);
}

static void take_gpu(gb_fact_sink *sink, const char *name, int major, int minor) {
    gb_doctor_report *report = (gb_doctor_report *)sink;
    begin_item(report);
    if (!report->json) {
        printf("%d: %s (compute capability %d.%d)", report->list_size - 1, name, major, minor);
        return;
    }
    fputs("{\"name\":", stdout);
    gb_print_json_string(stdout, name);
    printf(",\"capability\":\"%d.%d\"}", major, minor);
}

void gb_note_word(gb_doctor_report *report, const char *word) {
    begin_item(report);
    printf(report->json ? "\"%s\"" : "%s", word);
}

void gb_end_list(gb_doctor_report *report) {
    fputs(report->json ? "]" : report->list_size ? "\n" : "none\n", stdout);
}

void gb_end_report(gb_doctor_report *report) {
    fputs(report->json ? "}\n" : "", stdout);
}

static void take_text(gb_fact_sink *sink, const char *key, const char *text, const char *otherwise) {
    gb_note_text((gb_doctor_report *)sink, key, text, otherwise);
}

static void take_start_of_list(gb_fact_sink *sink, const char *key) {
    gb_begin_list((gb_doctor_report *)sink, key);
}

static void take_end_of_list(gb_fact_sink *sink) {
    gb_end_list((gb_doctor_report *)sink);
}

gb_doctor_report gb_begin_report(bool json) {
    return (gb_doctor_report){{take_text, take_start_of_list, take_gpu, take_end_of_list}, .json = json};
}
