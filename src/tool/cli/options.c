#include "tool/cli/options.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "lib/internal.h"
#include "os/libc.h"
#include "tool/cli/values.h"

static const char *const EDGE_NAMES[] = {"clamp", "reflect", "mirror", "wrap", "zero", NULL};
static const char *const ALPHA_NAMES[] = {"weighted", "independent", NULL};

void gb_command_free(gb_command *command) {
    for (int i = 0; i < command->job.steps.count; i++) {
        free(command->steps[i].boxes.regions);
        free(command->steps[i].weights);
        free((void *)command->job.steps.at[i].regions.mask_values.list);
    }
    gb_buffer_free(&command->kernel.source);
}

bool gb_takes_path(const gb_option *option) {
    static const char *const names[] = {"FILE", "IMAGE", "DIR", "PATH"};
    for (size_t i = 0; option->value_name && i < GB_COUNT(names); i++)
        if (strcmp(option->value_name, names[i]) == 0)
            return true;
    return false;
}

static const char *const SHAPE_NAMES[] = {"rect", "ellipse", "outline", NULL};
static const char *const ORIGIN_NAMES[] = {"corner", "center", NULL};
static const char *const FIT_NAMES[] = {"contain", "cover", "fill", NULL};
static const char *const METHOD_NAMES[] = {"lanczos", "cubic", "linear", "area", "nearest", NULL};
static const char *const CODEC_NAMES[] = {"cpu", "gpu", NULL};
static const char *const DEPTH_NAMES[] = {"8", "16", NULL};

#define CHOICES(name, list)                                                                                  \
    static const char *name(int index) {                                                                     \
        return (list)[index];                                                                                \
    }

CHOICES(edge_choice, EDGE_NAMES)
CHOICES(alpha_choice, ALPHA_NAMES)
CHOICES(shape_choice, SHAPE_NAMES)
CHOICES(origin_choice, ORIGIN_NAMES)
CHOICES(fit_choice, FIT_NAMES)
CHOICES(method_choice, METHOD_NAMES)
CHOICES(codec_choice, CODEC_NAMES)
CHOICES(depth_choice, DEPTH_NAMES)

static const char *format_choice(int index) {
    return gb_formats[index].name;
}

/* Without the one that --kernel chooses. */
static const char *filter_choice(int index) {
    const gb_filter_kind *kind = gb_filter_kind_of(index + (index >= GPUBLUR_KERNEL));
    return kind ? kind->name : NULL;
}

static bool parse_listed(const char *text, const char *(*choice)(int index), int32_t *index,
                         gb_error *error) {
    const char *names[64] = {NULL};
    for (int i = 0; choice(i) && i + 1 < (int)GB_COUNT(names); i++)
        names[i] = choice(i);
    return gb_parse_choice(text, names, index, error);
}

bool gb_parse_backend(const char *text, int32_t *backend, gb_error *error) {
    return parse_listed(text, gb_backend_name, backend, error);
}

bool gb_names_a_gpu(const gb_command *command) {
    return gb_asks_for_gpu(command->options.backend);
}

bool gb_parse_format(const char *text, const gb_format **format, gb_error *error) {
    *format = gb_format_named(text);
    if (*format)
        return (*format)->encoder || (*format)->video ||
               gb_fail_file(error, "this build lacks the library for %s (see --version)", (*format)->name);
    return parse_listed(text, format_choice, &(int32_t){0}, error);
}

/* In a setter: the step that is being read. */
#define STEP gb_last_step(command)
#define OPTIONS gb_last_step_options(command)

#define SETTER(name) static bool name(gb_command *command, const char *value, gb_error *error)

#define SWITCH_SETTER(name, assignment)                                                                      \
    SETTER(name) {                                                                                           \
        (void)value, (void)error;                                                                            \
        assignment;                                                                                          \
        return true;                                                                                         \
    }

#define INTEGER_SETTER(name, type, field, low, high)                                                         \
    SETTER(name) {                                                                                           \
        uint64_t number;                                                                                     \
        const bool valid = gb_parse_integer(value, low, high, &number, error);                               \
        (field) = (type)number;                                                                              \
        return valid;                                                                                        \
    }

#define NUMBER_SETTER(name, field, low, high)                                                                \
    SETTER(name) {                                                                                           \
        return gb_parse_number(value, low, high, &(field), error);                                           \
    }

NUMBER_SETTER(set_threshold, STEP->filter.threshold, 0, 1)
NUMBER_SETTER(set_range, STEP->filter.range, GB_MIN_RANGE, GB_MAX_RANGE)
NUMBER_SETTER(set_angle, STEP->filter.angle, -360, 360)

SWITCH_SETTER(set_invert, STEP->regions.inverted = true)
SWITCH_SETTER(set_require_regions, command->job.requires_regions = true)
SWITCH_SETTER(set_dry_run, command->job.is_dry_run = true)
SWITCH_SETTER(set_parents, command->batch.keeps_parents = true)
SWITCH_SETTER(set_linear, STEP->filter.flags |= GPUBLUR_LINEAR)
SWITCH_SETTER(set_first_frame, command->job.read.first_frame_only = true)
SWITCH_SETTER(set_dither, STEP->filter.flags |= GPUBLUR_DITHER)
SWITCH_SETTER(set_expand, STEP->filter.flags |= GPUBLUR_EXPAND)
SWITCH_SETTER(set_strip, command->job.conversion.strip = true)
SWITCH_SETTER(set_no_clobber, command->job.keeps_existing = true)
SWITCH_SETTER(set_salvage, command->job.read.salvage = true)
SWITCH_SETTER(set_null, command->batch.nul_separated = true)
SWITCH_SETTER(set_stats, command->stats = true)
SWITCH_SETTER(set_verbose, command->verbose = true)
SWITCH_SETTER(set_quiet, command->quiet = true)
SWITCH_SETTER(set_json, command->json = true)
SWITCH_SETTER(set_bench, command->action = GB_ACTION_BENCH)
SWITCH_SETTER(set_doctor, command->action = GB_ACTION_DOCTOR)
SWITCH_SETTER(set_check, command->action = GB_ACTION_CHECK)
SWITCH_SETTER(set_help, command->action = GB_ACTION_HELP)
SWITCH_SETTER(set_version, command->action = GB_ACTION_VERSION)

INTEGER_SETTER(set_passes, uint32_t, STEP->filter.passes, 1, GPUBLUR_MAX_PASSES)
INTEGER_SETTER(set_hold, int, STEP->regions.hold, 0, 1000000)
INTEGER_SETTER(set_device, int32_t, command->options.device, 0, 1023)
INTEGER_SETTER(set_threads, int, command->job.threads, 1, GPUBLUR_MAX_THREADS)
INTEGER_SETTER(set_quality, int, command->job.write.quality, 1, 100)
INTEGER_SETTER(set_compression, int, command->job.write.compression, 0, 9)
INTEGER_SETTER(set_max_pixels, uint64_t, command->job.read.max_pixels, 1, INT64_MAX)
INTEGER_SETTER(set_max_scans, int, command->job.read.max_scans, 1, INT32_MAX)

SETTER(set_radius) {
    return gb_parse_size_or_share(value, &STEP->filter.radius, &STEP->regions.radius_is_share, error);
}

SETTER(set_radius_y) {
    STEP->filter.flags |= GPUBLUR_USE_RADIUS_Y;
    return gb_parse_radius(value, &STEP->filter.radius_y, error);
}

SETTER(set_filter) {
    int32_t index = 0;
    const bool valid = parse_listed(value, filter_choice, &index, error);
    STEP->filter.kind = index + (index >= GPUBLUR_KERNEL);
    OPTIONS->has_second_filter |= OPTIONS->has_filter;
    OPTIONS->has_filter = true;
    return valid;
}

/* To the library, an amount of 0 means the default. */
SETTER(set_amount) {
    const bool valid = gb_parse_number(value, 0, GB_MAX_AMOUNT, &STEP->filter.amount, error);
    OPTIONS->has_no_amount = STEP->filter.amount == 0;
    return valid;
}

SETTER(set_color) {
    STEP->filter.flags |= GPUBLUR_USE_COLOR;
    return gb_parse_colour(value, STEP->filter.color, error);
}

SETTER(add_region) {
    gb_box_options *boxes = &OPTIONS->boxes;
    gpublur_region *more = reallocarray(boxes->regions, boxes->count + 1, sizeof *more);
    if (!more)
        return gb_fail_memory(error);
    boxes->regions = more;
    return gb_parse_region(value, &more[boxes->count++], error);
}

static bool set_only_path(const char **path, const char *value, gb_error *error) {
    const bool first = !*path;
    *path = value;
    if (!value[0])
        return gb_fail_file(error, "the name is empty");
    return first || gb_fail_file(error, "there can be only one; join them first");
}

SETTER(set_regions) {
    return set_only_path(&OPTIONS->boxes.labels_path, value, error);
}

SETTER(set_mask) {
    return set_only_path(&OPTIONS->boxes.mask_path, value, error);
}

SETTER(set_masks) {
    return set_only_path(&OPTIONS->boxes.masks_path, value, error);
}

SETTER(set_report) {
    return set_only_path(&command->report_path, value, error);
}

/* A second list that replaced the first would leave its classes visible. */
SETTER(set_class) {
    return set_only_path(&OPTIONS->boxes.labels.classes, value, error) && gb_check_classes(value, error);
}

SETTER(set_mask_values) {
    gb_mask_values *values = &STEP->regions.mask_values;
    return gb_mask_holds_labels(values) ? gb_fail_file(error, "there can be only one; join them with commas")
                                        : gb_parse_mask_values(value, values, error);
}

SETTER(set_min_score) {
    OPTIONS->boxes.labels.has_min_score = true;
    return gb_parse_number(value, 0, 100, &OPTIONS->boxes.labels.min_score, error);
}

SETTER(set_box_origin) {
    int32_t centre = 0;
    const bool valid = gb_parse_choice(value, ORIGIN_NAMES, &centre, error);
    OPTIONS->boxes.has_origin = true;
    OPTIONS->boxes.labels.from_centres = centre;
    return valid;
}

SETTER(set_kernel) {
    OPTIONS->has_kernel = true;
    command->kernel.step = command->job.steps.count - 1;
    return set_only_path(&command->kernel.path, value, error);
}

SETTER(add_definition) {
    gb_kernel_options *kernel = &command->kernel;
    if (kernel->definition_count == GB_MAX_DEFINITIONS)
        return gb_fail_file(error, "there can be %d at most", GB_MAX_DEFINITIONS);
    kernel->definitions[kernel->definition_count++] = value;
    return gb_check_definition(value, error);
}

SETTER(set_shape) {
    int32_t index = 0;
    const bool valid = gb_parse_choice(value, SHAPE_NAMES, &index, error);
    OPTIONS->boxes.labels.shape = GB_RECTANGLES + index;
    STEP->regions.ellipses = OPTIONS->boxes.labels.shape == GB_ELLIPSES;
    return valid;
}

SETTER(set_pad) {
    OPTIONS->boxes.has_pad = true;
    return gb_parse_size_or_share(value, &STEP->regions.pad, &STEP->regions.pad_is_share, error);
}

SETTER(set_feather) {
    OPTIONS->boxes.has_feather = true;
    return gb_parse_number(value, 0, GPUBLUR_MAX_RADIUS, &STEP->regions.feather, error);
}

SETTER(add_step) {
    (void)value;
    if (command->job.steps.count == GPUBLUR_MAX_STEPS)
        return gb_fail_file(error, "a chain can have %d steps at most", GPUBLUR_MAX_STEPS);
    command->job.steps.at[command->job.steps.count++].filter = (gpublur_filter)GPUBLUR_FILTER_INIT;
    return true;
}

SETTER(set_size) {
    return gb_parse_new_size(value, &STEP->filter, error);
}

SETTER(set_fit) {
    return gb_parse_choice(value, FIT_NAMES, &STEP->filter.fit, error);
}

SETTER(set_method) {
    return gb_parse_choice(value, METHOD_NAMES, &STEP->filter.method, error);
}

static bool parse_factor(const char *text, double *change, gb_error *error) {
    const bool valid = gb_parse_number(text, 0, 100, change, error);
    *change -= 1;
    return valid;
}

SETTER(set_brightness) {
    return parse_factor(value, &STEP->filter.brightness_change, error);
}

SETTER(set_contrast) {
    return parse_factor(value, &STEP->filter.contrast_change, error);
}

SETTER(set_saturation) {
    return parse_factor(value, &STEP->filter.saturation_change, error);
}

SETTER(set_offset) {
    return gb_parse_offset(value, &STEP->filter, error);
}

SETTER(set_weights) {
    void *weights = OPTIONS->weights;
    OPTIONS->weights =
        gb_allocate_once(&weights, sizeof(double) * GPUBLUR_MAX_MATRIX_SIDE * GPUBLUR_MAX_MATRIX_SIDE, error);
    return weights && gb_parse_weights(value, weights, &STEP->filter, error);
}

SETTER(set_radius_map) {
    return set_only_path(&OPTIONS->radius_map_path, value, error);
}

SETTER(set_edge_y) {
    int32_t edge = 0;
    const bool valid = gb_parse_choice(value, EDGE_NAMES, &edge, error);
    STEP->filter.flags |= GPUBLUR_USE_EDGE_Y;
    STEP->filter.edge_y = edge;
    return valid;
}

SWITCH_SETTER(set_panorama, command->is_panorama = true)

SETTER(set_edge) {
    OPTIONS->has_edge = true;
    return gb_parse_choice(value, EDGE_NAMES, &STEP->filter.edge, error);
}

SETTER(set_alpha) {
    int32_t independent = 0;
    const bool valid = gb_parse_choice(value, ALPHA_NAMES, &independent, error);
    uint32_t *flags = &STEP->filter.flags;
    *flags = independent ? *flags | GPUBLUR_INDEPENDENT_ALPHA : *flags & ~GPUBLUR_INDEPENDENT_ALPHA;
    return valid;
}

SETTER(set_backend) {
    command->has_backend = true;
    return gb_parse_backend(value, &command->options.backend, error);
}

SETTER(set_format) {
    if (!gb_parse_format(value, &command->job.format, error))
        return false;
    command->batch.extension = gb_format_extension(command->job.format, value);
    return true;
}

SETTER(set_output) {
    command->batch.folder = value;
    return value[0] || gb_fail_file(error, "the name is empty");
}

SETTER(set_files_from) {
    return set_only_path(&command->batch.list_path, value, error);
}

SETTER(set_shard) {
    command->batch.has_shard = true;
    return gb_parse_shard(value, &command->batch.shard, &command->batch.shards, error);
}

SETTER(set_codec) {
    int32_t on_gpu = 0;
    const bool valid = gb_parse_choice(value, CODEC_NAMES, &on_gpu, error);
    command->gpu_codec = on_gpu;
    return valid;
}

SETTER(set_raw) {
    return gb_video_parse_raw(&command->job.raw, value, error);
}

SETTER(set_max_memory) {
    return gb_parse_size(value, &command->job.read.max_memory, error);
}

SETTER(set_max_metadata) {
    return gb_parse_size(value, &command->job.read.max_metadata, error);
}

SETTER(set_depth) {
    int32_t deep = 0;
    const bool valid = gb_parse_choice(value, DEPTH_NAMES, &deep, error);
    command->job.conversion.depth = 8 << deep;
    return valid;
}

const gb_option gb_options[] = {
    {"Filters", 'r', "radius", "R",
     "size in pixels, 0 to 10000: sigma, or a box of 2R+1;\nor N% of the longer side of the picture or "
     "region",
     .set = set_radius, .setting = GB_TAKES_RADIUS},
    {NULL, 0, "sigma", "S", "another name for -r, where that is a sigma", .set = set_radius,
     .setting = GB_TAKES_RADIUS | GB_TAKES_SIGMA},
    {NULL, 0, "radius-y", "R", "vertical size; 0 leaves an axis alone (default: -r)", .set = set_radius_y,
     .setting = GB_TAKES_RADIUS_Y},
    {NULL, 'f', "filter", "NAME",
     "gaussian (default), box, unsharp, median, bilateral,\nsobel, motion, lens, pixelate, redact, resize, "
     "tone,\nbackdrop, shadow, glow, highpass, erode, dilate or\nmatrix",
     .set = set_filter, .choice = filter_choice},

    {NULL, 0, "edge", "MODE", "clamp (default), reflect, mirror, wrap or zero", .set = set_edge,
     .setting = GB_TAKES_EDGE, .choice = edge_choice},
    {NULL, 0, "edge-y", "MODE", "the edge above and below (default: --edge)", .set = set_edge_y,
     .setting = GB_TAKES_EDGE, .choice = edge_choice},
    {NULL, 0, "panorama", NULL, "the left side continues the right, for regions too", .set = set_panorama},
    {NULL, 0, "linear", NULL, "filter in linear light", .set = set_linear},
    {NULL, 0, "alpha", "MODE", "weighted (default; no halos) or independent", .set = set_alpha,
     .choice = alpha_choice},
    {NULL, 0, "expand", NULL, "first add a transparent border for the blur to fill", .set = set_expand},

    {"Chains", 0, "then", NULL,
     "begin another step, with its own filter, options and\nregions: -f resize --size 50% --then -r 8",
     .set = add_step},

    {"Settings of particular filters", 0, "passes", "N", "box: repeat it, 1 to 8 times", .set = set_passes,
     .setting = GB_TAKES_PASSES},
    {NULL, 0, "amount", "A", "unsharp, glow: strength, up to 10 (default: 1)", .set = set_amount,
     .setting = GB_TAKES_AMOUNT},
    {NULL, 0, "threshold", "T", "unsharp, glow: skip what is less than this, 0 to 1", .set = set_threshold,
     .setting = GB_TAKES_THRESHOLD},
    {NULL, 0, "range", "S", "bilateral: sigma of colour, as a share (default: 0.1)", .set = set_range,
     .setting = GB_TAKES_RANGE},
    {NULL, 0, "angle", "DEGREES", "motion: clockwise from the horizontal (default: 0)", .set = set_angle,
     .setting = GB_TAKES_ANGLE},
    {NULL, 0, "color", "COLOR",
     "redact: a fill; tone: a tint; shadow: its colour.\nA name, '#ff8800', or with opacity '#00000080'",
     .set = set_color, .setting = GB_TAKES_COLOR},
    {NULL, 0, "radius-map", "IMAGE", "gaussian: sigma is R times this image's brightness",
     .set = set_radius_map, .setting = GB_TAKES_MAP},
    {NULL, 0, "size", "WxH", "resize, backdrop: also Wx, xH or N%", .set = set_size,
     .setting = GB_TAKES_SIZE},
    {NULL, 0, "fit", "NAME", "resize: contain (default), cover or fill", .set = set_fit,
     .setting = GB_TAKES_FIT, .choice = fit_choice},
    {NULL, 0, "method", "NAME", "resize: lanczos (default), cubic, linear, area or\nnearest",
     .set = set_method, .setting = GB_TAKES_METHOD, .choice = method_choice},
    {NULL, 0, "brightness", "F", "tone: a factor, as in CSS (default: 1)", .set = set_brightness,
     .setting = GB_TAKES_BRIGHTNESS},
    {NULL, 0, "contrast", "F", "tone: the same for contrast", .set = set_contrast,
     .setting = GB_TAKES_CONTRAST},
    {NULL, 0, "saturation", "F", "tone: the same for saturation; 0 gives grey", .set = set_saturation,
     .setting = GB_TAKES_SATURATION},
    {NULL, 0, "offset", "X,Y", "shadow: to the right and down (default: 0,0)", .set = set_offset,
     .setting = GB_TAKES_OFFSET},
    {NULL, 0, "weights", "ROWS", "matrix: as in \"1,2,1;2,4,2;1,2,1\"; odd sides up to 31",
     .set = set_weights, .setting = GB_TAKES_WEIGHTS},

    {"Kernels of your own", 0, "kernel", "FILE", "run this CUDA C++ on the GPU, through NVRTC",
     .set = set_kernel},
    {NULL, 'D', "define", "NAME=VALUE", "a macro for it; repeatable", .set = add_definition},
    {NULL, 0, "check", NULL, "only compile it; this needs no GPU", .set = set_check},

    {"Regions", 0, "region", "WxH+X+Y", "filter only here; repeatable; also 'X,Y WxH'", .set = add_region},
    {NULL, 0, "regions", "PATH", "a file or folder of labels: CSV, COCO, YOLO, LabelMe\nor Pascal VOC",
     .set = set_regions},
    {NULL, 0, "class", "A,B", "only labels with these names or numbers", .set = set_class},
    {NULL, 0, "min-score", "S", "only labels with at least this score", .set = set_min_score},
    {NULL, 0, "box-origin", "NAME", "a CSV's x,y is the box's corner (default) or center",
     .set = set_box_origin, .choice = origin_choice},
    {NULL, 0, "hold", "N", "in video, also cover N frames before and after", .set = set_hold},
    {NULL, 0, "shape", "NAME",
     "rect, ellipse, or outline for COCO's polygons and\nmasks (default: as labelled, and COCO's boxes)",
     .set = set_shape, .choice = shape_choice},
    {NULL, 0, "pad", "N[%]", "grow each region on every side", .set = set_pad},
    {NULL, 0, "feather", "N", "a soft border outside each region", .set = set_feather},
    {NULL, 0, "mask", "IMAGE", "white is filtered, black is kept, grey is mixed", .set = set_mask},
    {NULL, 0, "masks", "DIR", "each image's mask is there, with its path and stem", .set = set_masks},
    {NULL, 0, "mask-values", "1,5", "a mask holds labels: filter these, or all 'nonzero'",
     .set = set_mask_values},
    {NULL, 0, "invert", NULL, "swap what is filtered and what is kept", .set = set_invert},
    {NULL, 0, "require-regions", NULL, "an input that gets no region fails", .set = set_require_regions},

    {"Files", 0, "format", "NAME",
     "png, jpeg, webp, tiff, heic, avif, jxl, gif, bmp, exr,\npam, pnm, ppm, pgm, pbm or pfm\n"
     "(default: OUTPUT's extension, else as the input)",
     .set = set_format, .choice = format_choice},
    {NULL, 0, "depth", "8|16", "bits per sample (default: as the input)", .set = set_depth,
     .choice = depth_choice},
    {NULL, 0, "dither", NULL, "dither when rounding to 8 bits, against banding", .set = set_dither},
    {NULL, 'q', "quality", "N",
     "1 to 100 (default: a JPEG's own, or else 90; 75 for\nAVIF and 60 for HEIC; lossless input stays "
     "lossless\nin HEIC, AVIF and JPEG XL)",
     .set = set_quality},
    {NULL, 0, "compression", "N", "the encoder's effort, 0 to 9 (default: 1)", .set = set_compression},
    {NULL, 0, "strip", NULL, "drop all metadata but colour and orientation", .set = set_strip},
    {NULL, 0, "first-frame", NULL, "take the first image of a file that has several", .set = set_first_frame},
    {NULL, 0, "salvage", NULL, "of a damaged file, filter what decodes; grey the rest", .set = set_salvage},
    {NULL, 'n', "no-clobber", NULL, "skip an image whose output exists", .set = set_no_clobber},
    {NULL, 0, "report", "FILE", "a line of JSON for each input: its fate and regions", .set = set_report},
    {NULL, 0, "dry-run", NULL, "read labels and headers, check, and write no image", .set = set_dry_run},

    {"Batches and streams", 'o', "output", "DIR", "put the results into DIR, and keep folders' trees",
     .set = set_output},
    {NULL, 0, "files-from", "FILE", "also take the names in FILE, one to a line; - is stdin",
     .set = set_files_from},
    {NULL, '0', "null", NULL, "those names end with 0 bytes, as from find -print0", .set = set_null},
    {NULL, 0, "parents", NULL, "keep each input's whole path under DIR", .set = set_parents},
    {NULL, 0, "shard", "K/N", "do only part K of N, counted from 0", .set = set_shard},
    {NULL, 0, "codec", "NAME",
     "cpu (default), or gpu: decode and encode JPEG with\nCUDA, which is much faster for many files",
     .set = set_codec, .choice = codec_choice},
    {NULL, 0, "raw", "WxH:FORMAT", "bare video frames: gray, rgb24, rgba, bgra, rgb48le...", .set = set_raw},

    {"Limits", 0, "max-pixels", "N", "refuse larger input (default: 4294967296)", .set = set_max_pixels},
    {NULL, 0, "max-memory", "SIZE", "for the whole run (default: 4G, or 3/4 of a quota)",
     .set = set_max_memory},
    {NULL, 0, "max-metadata", "SIZE", "refuse a file that has more (default: 64M)", .set = set_max_metadata},
    {NULL, 0, "max-scans", "N", "refuse a JPEG that has more (default: 200)", .set = set_max_scans},

    {"Speed", 'b', "backend", "NAME", "auto (default), cpu, gpu, cuda or opencl; also\nGPUBLUR_BACKEND",
     .set = set_backend, .choice = gb_backend_name},
    {NULL, 0, "device", "N", "which GPU (default: 0)", .set = set_device},
    {NULL, 'j', "threads", "N", "worker threads (default: every usable CPU)", .set = set_threads},
    {NULL, 0, "bench", NULL, "time each backend on this machine", .set = set_bench},
    {NULL, 0, "doctor", NULL, "check the driver and the GPU, and run a test filter", .set = set_doctor},
    {NULL, 0, "json", NULL, "print --bench or --doctor as JSON", .set = set_json},

    {"Messages", 0, "stats", NULL, "one line of JSON timings on standard error", .set = set_stats},
    {NULL, 'v', "verbose", NULL, "say which backend ran, and why", .set = set_verbose},
    {NULL, 0, "quiet", NULL, "print only errors", .set = set_quiet},
    {NULL, 'h', "help", NULL, "show the help; a topic or a filter's name may follow", .set = set_help},
    {NULL, 'V', "version", NULL, "show the version and what is built in", .set = set_version},
    {0},
};
_Static_assert(GB_COUNT(gb_options) <= GB_MAX_OPTIONS, "the parser has room for all");
