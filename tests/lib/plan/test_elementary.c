/* Our own exp, log, pow, sin and cos against the C library's. The golden hashes pin their last bits. */
#include <math.h>

#include "lib/plan/elementary.h"
#include "support/testing.h"

static void assert_close(double got, double wanted, double tolerance) {
    if (!(fabs(got - wanted) <= tolerance))
        fail_msg("%a is not %a", got, wanted);
}

static void exponentials_and_logarithms_are_close(void **state) {
    for (int i = -7000; i <= 7000; i++) {
        const double x = i * 0.0999, power = exp(x);
        assert_close(gb_exp(x), power, 5e-16 * power);
        assert_close(gb_log(power), log(power), 1e-15 * fabs(x));
    }
    for (int level = 1; level <= 65535; level++) {
        const double x = level / 65535.0;
        assert_close(gb_pow(x, 2.4), pow(x, 2.4), 1e-14 * pow(x, 2.4));
    }
    assert_true(gb_exp(0) == 1 && gb_exp(-1e300) == 0 && gb_log(1) == 0 && gb_pow(1, 2.4) == 1);
}

static void sines_are_close(void **state) {
    for (int i = -3600; i <= 3600; i++) {
        const double angle = i * 0.1001, radians = angle * M_PI / 180;
        assert_close(gb_sin_degrees(angle), sin(radians), 2e-15);
        assert_close(gb_cos_degrees(angle), cos(radians), 2e-15);
    }
    assert_true(gb_sin_degrees(-270) == 1 && gb_cos_degrees(-270) == 0 && gb_cos_degrees(360e9 + 180) == -1);
}

/* Each sum lies just beside a tie between two floats, and a double would round it onto the tie. */
static void the_c_librarys_fmaf_rounds_once(void **state) {
    volatile float above = 1 + 0x1p-23f, below = 1 - 0x1p-23f;
    assert_true(fmaf(above, below, 0x1p24f + 2) == 0x1p24f + 2);
    assert_true(fmaf(above, below, -0x1p24f - 2) == -0x1p24f - 2);
    assert_true(fmaf(above, below, -1) == -0x1p-46f);
    assert_true(isinf(fmaf(above, below, INFINITY)));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(exponentials_and_logarithms_are_close),
                                       cmocka_unit_test(sines_are_close),
                                       cmocka_unit_test(the_c_librarys_fmaf_rounds_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
