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

static void print_json_item(const char *name, const char *const *details) {
    fputs("{\"name\":", stdout);
    gb_print_json_string(stdout, name);
    for (; details[0]; details += 2) {
        const char *space = strrchr(details[0], ' ');
        printf(",\"%s\":", space ? space + 1 : details[0]);
        gb_print_json_string(stdout, details[1]);
    }
    putchar('}');
}

static void take_item(gb_fact_sink *sink, const char *name, const char *const *details) {
    gb_doctor_report *report = (gb_doctor_report *)sink;
    begin_item(report);
    if (report->json) {
        print_json_item(name, details);
        return;
    }
    printf("%d: ", report->list_size - 1);
    gb_print_escaped(stdout, name);
    for (int i = 0; details[i]; i += 2) {
        printf("%s%s ", i == 0 ? " (" : "; ", details[i]);
        gb_print_escaped(stdout, details[i + 1]);
    }
    putchar(')');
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
    return (gb_doctor_report){{take_text, take_start_of_list, take_item, take_end_of_list}, .json = json};
}
