#include "lib/plan/elementary.h"

#include <math.h>

/* ln 2 in two parts. The first has so few bits that its product with any exponent is exact. */
static const double LN2_HIGH = 0x1.62e42feep-1, LN2_LOW = 0x1.a39ef35793c76p-33;
static const double RADIANS_PER_DEGREE = 0x1.1df46a2529d39p-6;

/* e^x = 2^k e^r with |r| <= ln 2 / 2, where the series' 15th term is below 10^-19. */
double gb_exp(double x) {
    if (x < -700)
        return 0;
    const double k = round(x / LN2_HIGH), r = (x - k * LN2_HIGH) - k * LN2_LOW;
    double sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * (r / n);
    return ldexp(sum, (int)k);
}

/* x = 2^k m with m within a factor sqrt 2 of 1, and ln m = 2 (s + s^3 / 3 + ...) for s = (m - 1) / (m + 1).
 * As s^2 < 0.03, twelve terms are enough. */
double gb_log(double x) {
    int k;
    double m = frexp(x, &k);
    if (m * m < 0.5) {
        m *= 2;
        k--;
    }
    const double s = (m - 1) / (m + 1);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2)
        sum = 1.0 / n + sum * (s * s);
    return k * LN2_HIGH + (2 * s * sum + k * LN2_LOW);
}

double gb_pow(double x, double y) {
    return gb_exp(y * gb_log(x));
}

/* The sine of `quarters` right angles more than the angle. In degrees, taking off whole right angles is
 * exact, and leaves at most 45 for the series. */
static double turned_sine(double angle, int quarters) {
    const double turn = fmod(angle, 360), nearest = round(turn / 90);
    const double x = (turn - 90 * nearest) * RADIANS_PER_DEGREE;
    const int quadrant = ((int)nearest + quarters + 4) % 4, is_cosine = quadrant % 2;
    double sum = 1;
    for (int n = 19 - is_cosine; n > 1; n -= 2)
        sum = 1 - sum * (x * x / (n * (n - 1)));
    return (quadrant < 2 ? 1 : -1) * (is_cosine ? sum : x * sum);
}

double gb_sin_degrees(double angle) {
    return turned_sine(angle, 0);
}

double gb_cos_degrees(double angle) {
    return turned_sine(angle, 1);
}
