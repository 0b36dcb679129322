#include "support/cases.h"

#include <math.h>
#include <stdio.h>

/* Black and white blocks about as wide as the kernel are the hardest ordinary input. */
static void fill_with_blocks(const gpublur_image *image, dice *d, int side) {
    const uint32_t salt = (uint32_t)roll(d, 1 << 20);
    for (int y = 0; y < (int)image->height; y++)
        for (int x = 0; x < (int)image->width; x++)
            for (int c = 0; c < (int)image->channels; c++) {
                const uint32_t block =
                    (salt + (uint32_t)(x / side * 7919 + y / side * 104729 + c * 31)) * 2654435761U;
                set_sample(image, x, y, c, ((block ^ block >> 15) * 2246822519U >> 31) * full_scale(image));
            }
}

/* All of it, its upper half, or all but one pixel: each takes another way through the 8-bit methods. */
static void make_opaque(const gpublur_image *image, dice *d) {
    const int how = roll(d, 3), alpha = (int)image->channels - 1;
    for (int y = 0; y < (int)image->height / (how == 1 ? 2 : 1); y++)
        for (int x = 0; x < (int)image->width; x++)
            set_sample(image, x, y, alpha, full_scale(image));
    if (how == 2) {
        const int x = roll(d, (int)image->width);
        set_sample(image, x, roll(d, (int)image->height), alpha, 0);
    }
}

static double random_radius(dice *d) {
    /* Both sides of every radius at which a method or a kernel changes. */
    static const double switches[] = {0.3, 1,   2,     2.4, 2.5,  3.69, 3.7,  4.7,  5.99, 6,  7.6,
                                      8,   9,   11.99, 12,  16,   17,   22,   24,   40,   44, 96,
                                      128, 192, 256,   512, 1023, 1025, 1450, 1451, 10000};
    const int how = roll(d, 4);
    return how < 2 ? PICK(d, switches) : how == 2 ? 1 + roll(d, 20) : roll(d, 3000) / 100.0;
}

static gpublur_filter random_filter(dice *d) {
    gpublur_filter filter = GPUBLUR_FILTER_INIT;
    filter.kind = roll(d, 5) < 3 ? GPUBLUR_GAUSSIAN : GPUBLUR_BOX;
    filter.edge = roll(d, 5);
    filter.radius = roll(d, 20) ? random_radius(d) : 0;
    filter.radius_y = roll(d, 4) ? filter.radius : roll(d, 3) ? random_radius(d) : 0;
    filter.passes = filter.kind == GPUBLUR_BOX && roll(d, 4) == 0 ? 2 + (uint32_t)roll(d, 7) : 1;
    filter.flags = GPUBLUR_USE_RADIUS_Y | (roll(d, 6) ? 0 : GPUBLUR_LINEAR);
    filter.flags |= roll(d, 3) ? 0 : GPUBLUR_INDEPENDENT_ALPHA;
    filter.flags |= roll(d, 10) ? 0 : GPUBLUR_DITHER;
    filter.flags |= GPUBLUR_USE_EDGE_Y;
    filter.edge_y = roll(d, 4) ? filter.edge : roll(d, 5);
    return filter;
}

static int random_side(dice *d, int longest) {
    const int how = roll(d, 6), side = 1 + roll(d, how == 0 ? 5 : longest);
    return how == 1 && side > 16 ? side / 16 * 16 : side;
}

static void random_images(test_case *t, dice *d, int longest) {
    static const int types[] = {GPUBLUR_U8, GPUBLUR_U8, GPUBLUR_U8, GPUBLUR_U8, GPUBLUR_U16, GPUBLUR_F32};
    static const int paddings[] = {0, 0, 0, 1, 2, 16};
    const bool wide = roll(d, 3);
    const int width = random_side(d, wide ? longest : longest / 4),
              height = random_side(d, wide ? longest / 4 : longest);
    const int channels = 1 + roll(d, 4), type = PICK(d, types), output_type = roll(d, 6) ? type : roll(d, 3);
    t->input = new_image(width, height, channels, type, PICK(d, paddings));
    t->output = new_image(width, height, channels, output_type, PICK(d, paddings));
    if (type != GPUBLUR_F32 && roll(d, 8) == 0)
        t->input.max_value = type == GPUBLUR_U8 ? 100 : roll(d, 2) ? 1023 : 4095;
    if (output_type == type && roll(d, 2))
        t->output.max_value = t->input.max_value;
    if (roll(d, 8) == 0)
        t->input.alpha = t->output.alpha = GPUBLUR_ALPHA_NONE;
}

/* The filters that random cases are made for. A window's cost grows with its radius, the reference's most of
 * all, so radii get shorter on larger images. */
typedef struct tried_filter {
    int kind;
    double cost; /* of the reference, for a pixel and the square of the radius; 0 if any radius will do */
    double max_radius;
} tried_filter;

static const tried_filter FILTERS[] = {
    {GPUBLUR_GAUSSIAN, 0, 0},   {GPUBLUR_BOX, 0, 0},          {GPUBLUR_UNSHARP, 0, 0},
    {GPUBLUR_MEDIAN, 60, 127},  {GPUBLUR_BILATERAL, 600, 32}, {GPUBLUR_SOBEL, 1, 127},
    {GPUBLUR_MOTION, 0.1, 127}, {GPUBLUR_LENS, 4, 127},       {GPUBLUR_PIXELATE, 1, 127},
    {GPUBLUR_TONE, 0, 0},       {GPUBLUR_GLOW, 0, 0},         {GPUBLUR_HIGHPASS, 0, 0},
    {GPUBLUR_SHADOW, 0, 0},     {GPUBLUR_ERODE, 4, 127},      {GPUBLUR_DILATE, 4, 127},
    {GPUBLUR_MATRIX, 0, 0},
};

/* The first two, which random_filter chooses between. */
enum {
    BLURS = 2
};

static double window_radius(dice *d, const tried_filter *tried, int pixels) {
    const double most = fmin(sqrt(3e7 / (tried->cost * pixels)), tried->max_radius);
    const double radius = roll(d, 3) ? roll_fraction(d) * most : 1 + roll(d, 3);
    return roll(d, 2) ? ceil(radius) : radius;
}

enum {
    MOST_STEPS = 4
};

/* What a case's filter points to. */
typedef struct case_extras {
    double weights[GPUBLUR_MAX_MATRIX_SIDE * GPUBLUR_MAX_MATRIX_SIDE];
    gpublur_filter later[MOST_STEPS];
    gpublur_image maps[MOST_STEPS];
} case_extras;

/* Sometimes they sum to 0, and now and then they sharpen. */
static void choose_weights(gpublur_filter *filter, double *weights, dice *d) {
    static const int sides[] = {1, 3, 3, 3, 5, 7, 31};
    const int width = PICK(d, sides), height = PICK(d, sides), count = width * height, how = roll(d, 4);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += weights[i] = how == 0   ? (roll(d, 5) - 2) / (count > 49 ? 256.0 : 8)
                            : how == 1 ? -roll(d, 2)
                                       : roll(d, 4);
    weights[count / 2] += how == 0 ? -sum : how == 1 ? 1 - 2 * sum : 1;
    filter->weights = weights;
    filter->weights_width = (uint32_t)width;
    filter->weights_height = (uint32_t)height;
}

static void choose_colours(gpublur_filter *filter, dice *d) {
    static const double changes[] = {0, 0, -1, -0.3, 0.4};
    filter->brightness_change = PICK(d, changes);
    filter->contrast_change = PICK(d, changes);
    filter->saturation_change = PICK(d, changes);
    filter->flags |= roll(d, 2) ? GPUBLUR_USE_COLOR : 0;
    for (int c = 0; c < 4; c++)
        filter->color[c] = (float)roll(d, 5) / 4;
    filter->offset_x = roll(d, 41) - 20;
    filter->offset_y = roll(d, 41) - 20;
}

static void change_kind(const test_case *t, gpublur_filter *filter, dice *d, const tried_filter *tried) {
    static const double angles[] = {0, 90, 45, 30, -60, 135, 1, 200.5}, amounts[] = {0.5, 1, 1, 3, 10},
                        ranges[] = {0.02, 0.1, 0.1, 0.5, 5};
    const int pixels = (int)(t->input.width * t->input.height);
    choose_colours(filter, d);
    if (tried->kind == GPUBLUR_MATRIX)
        choose_weights(filter, t->extras->weights, d);
    filter->kind = tried->kind;
    filter->passes = 1;
    filter->angle = PICK(d, angles);
    filter->amount = PICK(d, amounts);
    filter->range = PICK(d, ranges);
    filter->threshold = roll(d, 3) ? 0 : 0.05;
    if (tried->cost == 0)
        return;
    filter->radius = window_radius(d, tried, pixels);
    filter->radius_y = tried->kind == GPUBLUR_MOTION || roll(d, 4) ? filter->radius
                       : roll(d, 3)                                ? window_radius(d, tried, pixels)
                                                                   : 0;
}

typedef struct case_selection {
    gpublur_selection selection;
    gpublur_region regions[3];
    gpublur_image mask;
} case_selection;

static void select_part(test_case *t, dice *d) {
    const int width = (int)t->input.width, height = (int)t->input.height;
    case_selection *s = t->selected = allocate(sizeof *s);
    s->selection =
        (gpublur_selection){sizeof s->selection, s->regions, .flags = roll(d, 5) ? 0 : GPUBLUR_INVERT};
    t->filter.selection = &s->selection;
    if (t->filter.kind == GPUBLUR_PIXELATE || roll(d, 3) == 0) {
        s->mask = new_image(width, height, 1, roll(d, 3), roll(d, 3));
        s->selection.mask = &s->mask;
        if (roll(d, 2))
            fill_with_noise(&s->mask, d);
        else
            fill_with_blocks(&s->mask, d, 1 + roll(d, 20));
        return;
    }
    /* Several are joined or not by how near they lie, so they are compared with the reference only when
     * inverted. */
    s->selection.region_count = s->selection.flags ? 1 + (size_t)roll(d, COUNT(s->regions)) : 1;
    for (size_t i = 0; i < s->selection.region_count; i++) {
        s->regions[i].x = roll(d, width) - roll(d, 5) / 2.0;
        s->regions[i].y = roll(d, height) - roll(d, 5) / 2.0;
        s->regions[i].width = 2.25 + roll(d, width);
        s->regions[i].height = 2.5 + roll(d, height);
    }
}

static void describe(test_case *t, int number) {
    int used = snprintf(t->description, sizeof t->description,
                        "case %d: %ux%ux%u, type %d (max %u) to %d (max %u), alpha %d", number,
                        t->input.width, t->input.height, t->input.channels, t->input.type, t->input.max_value,
                        t->output.type, t->output.max_value, t->input.alpha);
    for (const gpublur_filter *f = &t->filter; f && used < (int)sizeof t->description; f = f->next)
        used += snprintf(t->description + used, sizeof t->description - (size_t)used,
                         "; kind %d, radius %g by %g, %u passes, edges %d %d, flags %#x, amount %g, range "
                         "%g, angle %g, size %ux%u%s",
                         f->kind, f->radius, f->radius_y, f->passes, f->edge, (int)f->edge_y, f->flags,
                         f->amount, f->range, f->angle, f->width, f->height,
                         f->radius_map        ? ", map"
                         : !f->selection      ? ""
                         : f->selection->mask ? ", mask"
                                              : ", regions");
}

static test_case begin_case(dice *d, int longest) {
    test_case t = {.filter = random_filter(d), .extras = allocate(sizeof *t.extras)};
    random_images(&t, d, longest);
    if (roll(d, 2))
        fill_with_noise(&t.input, d);
    else
        fill_with_blocks(&t.input, d, 1 + roll(d, 3 * (int)fmin(t.filter.radius + 1, 30)));
    if (t.input.alpha && roll(d, 2))
        make_opaque(&t.input, d);
    return t;
}

static test_case make_case(int number, int longest, int row, bool selects) {
    dice d = dice_for(number);
    test_case t = begin_case(&d, longest);
    if (row >= BLURS)
        change_kind(&t, &t.filter, &d, &FILTERS[row]);
    if (selects)
        select_part(&t, &d);
    describe(&t, number);
    return t;
}

/* ---- Changes of size, and chains ---- */

static void make_resize(gpublur_filter *filter, dice *d, int longest) {
    const int how = roll(d, 8);
    filter->kind = how < 2 ? GPUBLUR_BACKDROP : GPUBLUR_RESIZE;
    filter->passes = 1;
    filter->width = how == 2 ? 0 : (uint32_t)random_side(d, longest);
    filter->height = how == 2 ? 0 : (uint32_t)random_side(d, longest / 3);
    filter->scale = 0.25 * (1 + roll(d, 8));
    filter->fit = roll(d, 3);
    filter->method = roll(d, 2) ? GPUBLUR_LANCZOS : roll(d, 5);
}

static gpublur_image size_after(const gpublur_filter *filter, gpublur_image image) {
    gpublur_context *context = new_context(GPUBLUR_BACKEND_CPU, 1, 0, 0);
    assert_int_equal(gpublur_output_size(context, filter, &image.width, &image.height), GPUBLUR_OK);
    gpublur_destroy(context);
    return image;
}

static test_case finish_case(test_case t, int number) {
    const gpublur_image size = size_after(&t.filter, t.input), like = t.output;
    free_image(&t.output);
    t.output = new_image((int)size.width, (int)size.height, (int)like.channels, like.type, number % 3);
    t.output.max_value = like.max_value;
    t.output.alpha = like.alpha;
    describe(&t, number);
    return t;
}

test_case random_resize_case(int number, int longest) {
    dice d = dice_for(number);
    test_case t = begin_case(&d, longest);
    make_resize(&t.filter, &d, longest);
    return finish_case(t, number);
}

/* Some filters jump at a threshold. Others would show what colour lies under next to no alpha. */
static bool is_gentle(int kind, bool has_alpha) {
    return kind != GPUBLUR_BILATERAL &&
           !(has_alpha && (kind == GPUBLUR_MEDIAN || kind == GPUBLUR_SOBEL || kind == GPUBLUR_HIGHPASS ||
                           kind == GPUBLUR_MATRIX || kind == GPUBLUR_UNSHARP));
}

static void make_gentle(gpublur_filter *step, const test_case *t) {
    step->kind = is_gentle(step->kind, t->input.alpha) ? step->kind : GPUBLUR_GAUSSIAN;
    step->amount = fmin(step->amount, 1);
    step->threshold = 0;
    step->method = t->input.alpha ? GPUBLUR_TRIANGLE : step->method;
    step->kind = t->input.alpha && step->kind == GPUBLUR_BACKDROP ? GPUBLUR_RESIZE : step->kind;
    step->flags &= ~(GPUBLUR_INDEPENDENT_ALPHA | GPUBLUR_DITHER);
}

/* Of the step's own size, or half of that. */
static void add_map(gpublur_filter *step, gpublur_image *map, gpublur_image size, dice *d) {
    const int divisor = 1 + roll(d, 2);
    *map = new_image(((int)size.width + divisor - 1) / divisor, ((int)size.height + divisor - 1) / divisor, 1,
                     roll(d, 3), roll(d, 2));
    if (roll(d, 2))
        fill_with_noise(map, d);
    else
        fill_with_blocks(map, d, 1 + roll(d, 70));
    step->kind = GPUBLUR_GAUSSIAN;
    step->passes = 1;
    step->radius = step->radius_y = fmin(step->radius, 70);
    step->radius_map = map;
}

static void choose_step(test_case *t, gpublur_filter *step, gpublur_image size, int index, dice *d,
                        bool is_wild) {
    const int how = roll(d, 10), row = roll(d, COUNT(FILTERS));
    if (how < 3) {
        make_resize(step, d, (int)fmax(fmax(t->input.width, t->input.height), 9));
    } else if (how == 3 && t->input.alpha) {
        *step = (gpublur_filter){sizeof *step, 1 + roll(d, 5), .flags = GPUBLUR_EXPAND};
    } else if (how < 6 && is_wild) {
        add_map(step, &t->extras->maps[index], size, d);
    } else if (row >= BLURS && (FILTERS[row].kind != GPUBLUR_MATRIX || index == 0)) {
        change_kind(&(test_case){.input = size, .extras = t->extras}, step, d, &FILTERS[row]);
    }
    if (is_wild && how > 7 && !t->selected) {
        test_case own = {*step, .input = size};
        select_part(&own, d);
        t->selected = own.selected;
        step->selection = own.filter.selection;
    }
}

static test_case make_chain(int number, int longest, bool is_wild) {
    dice d = dice_for(number);
    test_case t = begin_case(&d, longest);
    gpublur_filter *step = &t.filter;
    gpublur_image size = t.input;
    for (int index = 0, count = (is_wild ? 1 : 2) + roll(&d, MOST_STEPS - 1); index < count; index++) {
        if (index > 0) {
            step->next = &t.extras->later[index];
            step = &t.extras->later[index];
            *step = random_filter(&d);
        }
        choose_step(&t, step, size, index, &d, is_wild);
        if (!is_wild)
            make_gentle(step, &t);
        size = size_after(step, size);
    }
    return finish_case(t, number);
}

test_case random_chain_case(int number, int longest) {
    return make_chain(number, longest, false);
}

test_case random_wild_case(int number, int longest) {
    return make_chain(number, longest, true);
}

test_case random_case(int number, int longest) {
    return make_case(number, longest, 0, false);
}

test_case random_filter_case(int number, int longest) {
    return make_case(number, longest, BLURS + number % ((int)COUNT(FILTERS) - BLURS), false);
}

test_case random_selected_case(int number, int longest) {
    return make_case(number, longest, number % (int)COUNT(FILTERS), true);
}

void free_case(test_case *t) {
    free_image(&t->input);
    free_image(&t->output);
    if (t->selected)
        free_image(&t->selected->mask);
    free(t->selected);
    for (int i = 0; t->extras && i < MOST_STEPS; i++)
        free_image(&t->extras->maps[i]);
    free(t->extras);
}
