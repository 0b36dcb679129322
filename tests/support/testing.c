#include "support/testing.h"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

static long setting(const char *name, long usual) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

dice dice_for(int number) {
    const uint64_t mixed =
        ((uint64_t)setting("GPUBLUR_TEST_SEED", 1) << 32 | (uint32_t)number) * 0x9e3779b97f4a7c15U;
    return (dice){mixed >> 16};
}

/* POSIX's erand48, which not every system has. The golden hashes depend on it. */
double roll_fraction(dice *d) {
    d->state = (d->state * 0x5deece66d + 0xb) & 0xffffffffffff;
    return (double)d->state * 0x1p-48;
}

int roll(dice *d, int sides) {
    return (int)(roll_fraction(d) * sides);
}

int case_count(int usual) {
    return (int)setting("GPUBLUR_TEST_CASES", usual);
}

#ifdef _WIN32
void set_variable(const char *name, const char *value) {
    _putenv_s(name, value ? value : "");
}

bool holds_after_fork(bool (*check)(void *), void *argument) {
    skip();
    return false;
}
#else
void set_variable(const char *name, const char *value) {
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

bool holds_after_fork(bool (*check)(void *), void *argument) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!check(argument));
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}
#endif

void *allocate(size_t size) {
    void *memory = calloc(1, size + (size == 0));
    if (!memory)
        abort();
    return memory;
}
