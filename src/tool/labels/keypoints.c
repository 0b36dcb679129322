#include "tool/labels/keypoints.h"

#include <math.h>
#include <stdlib.h>

enum {
    BOX = 4,
    MOST_NUMBERS = 512 /* a whole body with its hands and face has 133 keypoints */
};

static bool is_whole(double number) {
    return number == floor(number);
}

/* There may be a confidence after them. */
static bool has_room_for_keypoints(size_t count, size_t step) {
    return (count - BOX) % step <= 1 && count >= BOX + 2 * step;
}

/* A polygon on the picture's edge has whole numbers too, so it takes a few. */
static bool has_flags(const double *numbers, size_t count) {
    bool has = has_room_for_keypoints(count, 3) && count >= BOX + 9;
    for (size_t i = BOX + 2; has && i < count; i += 3)
        has = is_whole(numbers[i]);
    return has;
}

/* One that is not seen is written as zeros, or is guessed, perhaps outside the box. */
static bool has_keypoints_in_box(const double *numbers, size_t count, size_t step) {
    size_t inside = 0, all = 0;
    for (const double *p = numbers + BOX; p + step <= numbers + count; p += step, all++)
        inside += (p[0] == 0 && p[1] == 0) || (fabs(p[0] - numbers[0]) <= 0.6 * numbers[2] &&
                                               fabs(p[1] - numbers[1]) <= 0.6 * numbers[3]);
    return has_room_for_keypoints(count, step) && 2 * inside > all;
}

static double side_of(const double *from, const double *to, const double *point) {
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

/* A real outline seldom crosses itself. */
static bool is_scribble(const double *numbers, size_t points) {
    size_t crossings = 0;
    for (size_t i = 0; i < points; i++) {
        for (size_t j = i + 2; j < points; j++) {
            const double *a = numbers + 2 * i, *b = a + 2, *c = numbers + 2 * j,
                         *d = numbers + 2 * ((j + 1) % points);
            crossings += side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0;
        }
    }
    return crossings > points / 6;
}

bool gb_may_be_more_than_a_box(char *const *words, size_t count) {
    if (count > MOST_NUMBERS)
        return false;
    double numbers[MOST_NUMBERS];
    for (size_t i = 0; i < count; i++)
        numbers[i] = strtod(words[i], NULL);
    if (count == BOX + 2)
        return is_whole(numbers[BOX + 1]);
    return has_flags(numbers, count) ||
           ((has_keypoints_in_box(numbers, count, 2) || has_keypoints_in_box(numbers, count, 3)) &&
            is_scribble(numbers, count / 2));
}
