#include "support/testing.h"

static long setting(const char *name, long usual) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

dice dice_for(int number) {
    const uint64_t mixed =
        ((uint64_t)setting("GPUBLUR_TEST_SEED", 1) << 32 | (uint32_t)number) * 0x9e3779b97f4a7c15U;
    return (dice){
        {(unsigned short)(mixed >> 16), (unsigned short)(mixed >> 32), (unsigned short)(mixed >> 48)}};
}

int roll(dice *d, int sides) {
    return (int)(erand48(d->state) * sides);
}

int case_count(int usual) {
    return (int)setting("GPUBLUR_TEST_CASES", usual);
}

void *allocate(size_t size) {
    void *memory = calloc(1, size + (size == 0));
    if (!memory)
        abort();
    return memory;
}
