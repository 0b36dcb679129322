#include "tool/metadata/hdr.h"

#include <math.h>

static const float WHITE = 203, PQ_PEAK = 10000, HLG_PEAK = 1000;

static float from_pq(float signal) {
    const float m1 = 2610.0F / 16384, m2 = 2523.0F / 32, c1 = 107.0F / 128, c2 = 2413.0F / 128,
                c3 = 2392.0F / 128;
    const float root = powf(signal, 1 / m2);
    return powf(fmaxf(root - c1, 0) / (c2 - c3 * root), 1 / m1) * (PQ_PEAK / WHITE);
}

/* To the scene's light, from 0 to 1. */
static float from_hlg(float signal) {
    const float a = 0.17883277F, b = 0.28466892F, c = 0.55991073F;
    return signal <= 0.5F ? signal * signal / 3 : (expf((signal - c) / a) + b) / 12;
}

/* A display raises the scene's luminance to the power of 1.2. */
static void show_hlg(float *pixel, int colours) {
    const float luminance =
        colours == 1 ? pixel[0] : 0.2627F * pixel[0] + 0.678F * pixel[1] + 0.0593F * pixel[2];
    const float gain = powf(luminance, 0.2F) * (HLG_PEAK / WHITE);
    for (int c = 0; c < colours; c++)
        pixel[c] *= gain;
}

void gb_hdr_to_light(float *row, const gb_picture *picture) {
    const bool is_pq = gb_colour_cicp(&picture->colour).curve == GB_PQ_CURVE;
    const int colours = gb_picture_is_grey(picture) ? 1 : 3;
    for (int x = 0; x < picture->width; x++, row += picture->channels) {
        for (int c = 0; c < colours; c++)
            row[c] = (is_pq ? from_pq : from_hlg)(fminf(fmaxf(row[c], 0), 1));
        if (!is_pq)
            show_hlg(row, colours);
    }
}

/* Up to the knee nothing changes. Above it the curve is Reinhard's, which leaves the knee with the same
 * slope. */
void gb_hdr_tone_map(float *row, const gb_picture *picture) {
    const float knee = 0.5F, room = 1 - knee;
    const int colours = gb_picture_is_grey(picture) ? 1 : 3;
    for (int x = 0; x < picture->width; x++, row += picture->channels) {
        const float brightest = colours == 1 ? row[0] : fmaxf(row[0], fmaxf(row[1], row[2])),
                    over = brightest - knee;
        for (int c = 0; over > 0 && c < colours; c++)
            row[c] *= (knee + room * over / (room + over)) / brightest;
    }
}
