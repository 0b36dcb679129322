#include "cli/options.h"

#include "base/numbers.h"
#include "cli/values.h"

const char *const gb_filter_names[] = {"gaussian", "box", NULL};
const char *const gb_backend_names[] = {"auto", "cpu", "cuda", NULL};

static const char *const EDGE_NAMES[] = {"clamp", "reflect", "mirror", "wrap", "zero", NULL};
static const char *const ALPHA_NAMES[] = {"weighted", "independent", NULL};

gpublur_context *gb_create_context(const gb_command *command, int threads, gb_error *error) {
    gpublur_options options = command->options;
    options.threads = (uint32_t)threads;
    options.max_memory = command->job.read.max_memory;
    gpublur_context *context;
    const gpublur_status status = gpublur_create(&options, &context);
    if (status != GPUBLUR_OK)
        gb_error_set(error, status, "%s", gpublur_status_text(status));
    return context;
}

bool gb_parse_format(const char *text, const gb_format **format, gb_error *error) {
    *format = gb_format_named(text);
    if (*format)
        return (*format)->encoder || (*format)->video ||
               gb_fail_file(error, "this build lacks the library for %s (see --version)", (*format)->name);
    const char *names[32] = {NULL};
    for (size_t i = 0; gb_formats[i].name && i + 1 < GB_COUNT(names); i++)
        names[i] = gb_formats[i].name;
    return gb_parse_choice(text, names, &(int32_t){0}, error);
}

#define SETTER(name) static bool name(gb_command *command, const char *value, gb_error *error)

#define SWITCH_SETTER(name, assignment)                                                                      \
    SETTER(name) {                                                                                           \
        (void)value, (void)error;                                                                            \
        command->assignment;                                                                                 \
        return true;                                                                                         \
    }

#define INTEGER_SETTER(name, type, field, low, high)                                                         \
    SETTER(name) {                                                                                           \
        uint64_t number;                                                                                     \
        const bool valid = gb_parse_integer(value, low, high, &number, error);                               \
        command->field = (type)number;                                                                       \
        return valid;                                                                                        \
    }

SWITCH_SETTER(set_linear, job.filter.flags |= GPUBLUR_LINEAR)
SWITCH_SETTER(set_first_frame, job.read.first_frame_only = true)
SWITCH_SETTER(set_dither, job.filter.flags |= GPUBLUR_DITHER)
SWITCH_SETTER(set_expand, job.expand = true)
SWITCH_SETTER(set_strip, job.fit.strip = true)
SWITCH_SETTER(set_no_clobber, no_clobber = true)
SWITCH_SETTER(set_null, batch.nul_separated = true)
SWITCH_SETTER(set_stats, stats = true)
SWITCH_SETTER(set_verbose, verbose = true)
SWITCH_SETTER(set_quiet, quiet = true)
SWITCH_SETTER(set_json, json = true)
SWITCH_SETTER(set_bench, action = GB_ACTION_BENCH)
SWITCH_SETTER(set_help, action = GB_ACTION_HELP)
SWITCH_SETTER(set_version, action = GB_ACTION_VERSION)

INTEGER_SETTER(set_passes, uint32_t, job.filter.passes, 1, GPUBLUR_MAX_PASSES)
INTEGER_SETTER(set_device, int32_t, options.device, 0, 1023)
INTEGER_SETTER(set_threads, int, job.threads, 1, GPUBLUR_MAX_THREADS)
INTEGER_SETTER(set_quality, int, job.write.quality, 1, 100)
INTEGER_SETTER(set_compression, int, job.write.compression, 0, 9)
INTEGER_SETTER(set_max_pixels, uint64_t, job.read.max_pixels, 1, INT64_MAX)
INTEGER_SETTER(set_max_scans, int, job.read.max_scans, 1, INT32_MAX)

SETTER(set_radius) {
    command->has_radius = true;
    return gb_parse_radius(value, &command->job.filter.radius, error);
}

SETTER(set_sigma) {
    command->has_sigma = true;
    return set_radius(command, value, error);
}

SETTER(set_radius_y) {
    command->job.filter.flags |= GPUBLUR_USE_RADIUS_Y;
    return gb_parse_radius(value, &command->job.filter.radius_y, error);
}

SETTER(set_filter) {
    return gb_parse_choice(value, gb_filter_names, &command->job.filter.kind, error);
}

SETTER(set_edge) {
    return gb_parse_choice(value, EDGE_NAMES, &command->job.filter.edge, error);
}

SETTER(set_alpha) {
    int32_t independent = 0;
    const bool valid = gb_parse_choice(value, ALPHA_NAMES, &independent, error);
    uint32_t *flags = &command->job.filter.flags;
    *flags = independent ? *flags | GPUBLUR_INDEPENDENT_ALPHA : *flags & ~GPUBLUR_INDEPENDENT_ALPHA;
    return valid;
}

SETTER(set_backend) {
    command->has_backend = true;
    return gb_parse_choice(value, gb_backend_names, &command->options.backend, error);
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
    const bool first = !command->batch.list_path;
    command->batch.list_path = value;
    return first || gb_fail_file(error, "there can be only one list; join them with cat");
}

SETTER(set_shard) {
    command->batch.has_shard = true;
    return gb_parse_shard(value, &command->batch.shard, &command->batch.shards, error);
}

SETTER(set_codec) {
    int32_t on_gpu = 0;
    const bool valid = gb_parse_choice(value, (const char *const[]){"cpu", "gpu", NULL}, &on_gpu, error);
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
    const bool valid = gb_parse_choice(value, (const char *const[]){"8", "16", NULL}, &deep, error);
    command->job.fit.depth = 8 << deep;
    return valid;
}

const gb_option gb_options[] = {
    {"Filter", 'r', "radius", "R", "size in pixels, 0 to 10000: sigma, or a box of 2R+1", set_radius},
    {NULL, 0, "sigma", "S", "another name for -r, for the Gaussian", set_sigma},
    {NULL, 0, "radius-y", "R", "vertical size; 0 leaves an axis alone (default: -r)", set_radius_y},
    {NULL, 'f', "filter", "NAME", "gaussian (default) or box", set_filter},
    {NULL, 0, "passes", "N", "repeat the box, 1 to 8 times", set_passes},
    {NULL, 0, "edge", "MODE", "clamp (default), reflect, mirror, wrap or zero", set_edge},
    {NULL, 0, "linear", NULL, "filter in linear light", set_linear},
    {NULL, 0, "alpha", "MODE", "weighted (default; no halos) or independent", set_alpha},
    {NULL, 0, "expand", NULL, "first add a transparent border for the blur to fill", set_expand},

    {"Files", 0, "format", "NAME",
     "png, jpeg, webp, tiff, pam, pnm, ppm, pgm, pbm or pfm\n(default: OUTPUT's extension, else as the "
     "input)",
     set_format},
    {NULL, 0, "depth", "8|16", "bits per sample (default: as the input)", set_depth},
    {NULL, 0, "dither", NULL, "dither when rounding to 8 bits, against banding", set_dither},
    {NULL, 'q', "quality", "N", "JPEG and WebP, 1 to 100 (default: a JPEG's own, or 90)", set_quality},
    {NULL, 0, "compression", "N", "effort for lossless formats, 0 to 9 (default: 1)", set_compression},
    {NULL, 0, "strip", NULL, "drop all metadata but colour and orientation", set_strip},
    {NULL, 0, "first-frame", NULL, "take the first image of a file that has several", set_first_frame},
    {NULL, 'n', "no-clobber", NULL, "skip an image whose output exists", set_no_clobber},

    {"Batches and streams", 'o', "output", "DIR", "put the results into DIR, and keep folders' trees",
     set_output},
    {NULL, 0, "files-from", "FILE", "also take the names in FILE, one to a line; - is stdin", set_files_from},
    {NULL, '0', "null", NULL, "those names end with 0 bytes, as from find -print0", set_null},
    {NULL, 0, "shard", "K/N", "do only part K of N, counted from 0", set_shard},
    {NULL, 0, "codec", "NAME",
     "cpu (default), or gpu: JPEG through nvJPEG, faster for\nmany large files, with slightly different "
     "pixels",
     set_codec},
    {NULL, 0, "raw", "WxH:FORMAT", "bare video frames: gray, rgb24, rgba, bgra, rgb48le...", set_raw},

    {"Limits", 0, "max-pixels", "N", "refuse larger input (default: 4294967296)", set_max_pixels},
    {NULL, 0, "max-memory", "SIZE", "refuse an image that would need more (default: 4G)", set_max_memory},
    {NULL, 0, "max-metadata", "SIZE", "refuse a file that has more (default: 64M)", set_max_metadata},
    {NULL, 0, "max-scans", "N", "refuse a JPEG that has more (default: 200)", set_max_scans},

    {"Speed", 'b', "backend", "NAME", "auto (default), cpu or cuda; also GPUBLUR_BACKEND", set_backend},
    {NULL, 0, "device", "N", "which GPU (default: 0)", set_device},
    {NULL, 'j', "threads", "N", "worker threads (default: every usable CPU)", set_threads},
    {NULL, 0, "bench", NULL, "time each backend on this machine", set_bench},
    {NULL, 0, "json", NULL, "print --bench as JSON", set_json},

    {"Messages", 0, "stats", NULL, "one line of JSON timings on standard error", set_stats},
    {NULL, 'v', "verbose", NULL, "say which backend ran, and why", set_verbose},
    {NULL, 0, "quiet", NULL, "print only errors", set_quiet},
    {NULL, 'h', "help", NULL, "show this help", set_help},
    {NULL, 'V', "version", NULL, "show the version and what is built in", set_version},
    {0},
};
_Static_assert(GB_COUNT(gb_options) <= GB_MAX_OPTIONS, "the parser has room for all");
