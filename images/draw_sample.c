/* Draws the sample picture, a night of lanterns over a lake, as PPM on standard output.
 *
 * usage: draw_sample WIDTH HEIGHT
 * images/sample.png is: draw_sample 640 400 | gpublur -r 0 --compression 9 - sample.png */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

/* The scene is 1.6 wide and 1 high, whatever the picture's shape. */
static const double SCENE_WIDTH = 1.6, HORIZON = 0.68;

typedef struct colour {
    double r, g, b;
} colour;

static colour mix(colour from, colour to, double share) {
    share = fmin(fmax(share, 0), 1);
    return (colour){from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share,
                    from.b + (to.b - from.b) * share};
}

/* From 0 to 1, and always the same for the same numbers. */
static double scatter(int a, int b) {
    uint32_t bits = (uint32_t)a * 374761393U + (uint32_t)b * 668265263U + 1;
    bits = (bits ^ bits >> 13) * 1274126177U;
    return (bits ^ bits >> 16) / 4294967296.0;
}

/* How much of a pixel lies within an outline, given its distance inside. */
static double coverage(double inside, double pixel) {
    return 0.5 + inside / pixel;
}

static colour sky(double x, double y, double pixel) {
    colour c = mix((colour){14, 20, 66}, (colour){150, 58, 124}, y / 0.45);
    c = mix(c, (colour){255, 170, 90}, (y - 0.38) / 0.26);
    const int column = (int)(x * 16), row = (int)(y * 16);
    const double star = hypot(x - (column + 0.2 + 0.6 * scatter(column, row)) / 16,
                              y - (row + 0.2 + 0.6 * scatter(row, column + 99)) / 16);
    c = mix(c, (colour){255, 255, 255},
            fmin(coverage(0.003 * scatter(column + 7, row) - star, pixel), 1 - y / 0.45));
    return mix(c, (colour){255, 240, 200}, coverage(0.1 - hypot(x - 1.08, y - 0.47), pixel));
}

static colour land(double x, double y, double pixel) {
    static const colour ridges[] = {{122, 62, 118}, {70, 42, 98}, {30, 26, 64}};
    colour c = sky(x, y, pixel);
    for (int i = 0; i < 3; i++) {
        double top = 0.44 + 0.075 * i;
        for (int octave = 1; octave <= 27; octave *= 3)
            top += (0.11 - 0.025 * i) / octave *
                   fabs(remainder(x * octave * (1.3 + 0.4 * i) + 0.83 * i + 0.6, 2));
        c = mix(c, ridges[i], coverage(y - top, pixel));
    }
    return c;
}

static colour with_lanterns(colour c, double x, double y, double pixel) {
    static const colour paper[] = {{255, 84, 70}, {255, 205, 60}, {70, 225, 200}, {255, 130, 190}};
    const double spacing = 0.145, centre = (floor(x / spacing) + 0.5) * spacing;
    const double cord = 0.27 - 0.36 * (x - 0.7) * (x - 0.7),
                 hook = 0.27 - 0.36 * (centre - 0.7) * (centre - 0.7);
    c = mix(c, (colour){8, 8, 24}, coverage(0.002 - fabs(y - cord), pixel));
    const double distance = hypot((x - centre) * 1.15, y - hook - 0.04);
    const colour lit = mix((colour){255, 252, 230}, paper[(int)(x / spacing) % 4], distance / 0.026);
    return mix(c, lit, coverage(0.04 - distance, pixel));
}

static colour scene(double x, double y, double pixel) {
    if (y < HORIZON)
        return with_lanterns(land(x, y, pixel), x, y, pixel);
    const double depth = y - HORIZON, ripple = 0.09 * depth * sin(26 / (depth + 0.22));
    return mix(land(fabs(x + ripple), HORIZON - 1.2 * depth, pixel), (colour){10, 24, 70}, 0.22 + depth);
}

int main(int argc, char **argv) {
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    const long width = argc == 3 ? strtol(argv[1], NULL, 10) : 0,
               height = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (width < 1 || height < 1) {
        fputs("usage: draw_sample WIDTH HEIGHT > sample.ppm\n", stderr);
        return EXIT_FAILURE;
    }
    printf("P6\n%ld %ld\n255\n", width, height);
    for (long y = 0; y < height; y++) {
        for (long x = 0; x < width; x++) {
            const colour c = scene(((double)x + 0.5) / (double)width * SCENE_WIDTH,
                                   ((double)y + 0.5) / (double)height, 1.0 / (double)height);
            const unsigned char rgb[] = {(unsigned char)lround(c.r), (unsigned char)lround(c.g),
                                         (unsigned char)lround(c.b)};
            fwrite(rgb, 1, sizeof rgb, stdout);
        }
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
