#include "tool/formats/video/video.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "os/libc.h"
#include "os/text.h"
#include "tool/formats/samples.h"

#define Y4M_SIGNATURE "YUV4MPEG2 "

typedef struct named_layout {
    const char *name;
    gb_video_layout layout;
} named_layout;

#define PACKED(count, depth)                                                                                 \
    { .planes = 1, .channels = (count), .bits = (depth), .has_alpha = (count) == 4 }
#define BLUE_FIRST(count)                                                                                    \
    { .planes = 1, .channels = (count), .bits = 8, .has_alpha = (count) == 4, .blue_first = true }
#define PLANAR(count, x, y)                                                                                  \
    { count, 1, x, y, 8, .yuv = true }

static const named_layout RAW_LAYOUTS[] = {
    {"gray", PACKED(1, 8)},       {"rgb24", PACKED(3, 8)},     {"bgr24", BLUE_FIRST(3)},
    {"rgba", PACKED(4, 8)},       {"bgra", BLUE_FIRST(4)},     {"gray16le", PACKED(1, 16)},
    {"rgb48le", PACKED(3, 16)},   {"rgba64le", PACKED(4, 16)}, {"yuv420p", PLANAR(3, 1, 1)},
    {"yuv422p", PLANAR(3, 1, 0)}, {"yuv444p", PLANAR(3, 0, 0)}};

/* A symmetric filter leaves chroma where it is, so the sitings of 4:2:0 are all the same to us. */
static const named_layout Y4M_LAYOUTS[] = {
    {"420", PLANAR(3, 1, 1)},      {"420jpeg", PLANAR(3, 1, 1)},
    {"420mpeg2", PLANAR(3, 1, 1)}, {"420paldv", PLANAR(3, 1, 1)},
    {"411", PLANAR(3, 2, 0)},      {"422", PLANAR(3, 1, 0)},
    {"444", PLANAR(3, 0, 0)},      {"444alpha", {4, 1, .bits = 8, .yuv = true, .has_alpha = true}},
    {"mono", PLANAR(1, 0, 0)}};

static gb_plane shape_plane(const gb_video *video, int index) {
    const gb_video_layout *layout = &video->layout;
    gb_plane plane = {.image = GPUBLUR_IMAGE_INIT,
                      .index = index,
                      .is_chroma = index == 1 || index == 2,
                      .shift_x = index ? layout->chroma_shift_x : 0,
                      .shift_y = index ? layout->chroma_shift_y : 0};
    plane.image.width = (uint32_t)gb_ceil_div(video->width, 1 << plane.shift_x);
    plane.image.height = (uint32_t)gb_ceil_div(video->height, 1 << plane.shift_y);
    plane.image.channels = (uint32_t)layout->channels;
    plane.image.type = layout->bits > 8 ? GPUBLUR_U16 : GPUBLUR_U8;
    plane.image.max_value = (1U << layout->bits) - 1;
    plane.image.alpha = layout->has_alpha && !layout->yuv ? GPUBLUR_ALPHA_STRAIGHT : GPUBLUR_ALPHA_NONE;
    plane.image.stride = (size_t)plane.image.width * plane.image.channels << plane.image.type;
    if (layout->yuv && index < 3)
        plane.black = (index > 0 ? 128U : video->full_range ? 0 : 16) << (layout->bits - 8);
    return plane;
}

gb_plane gb_video_plane(const gb_video *video, int index) {
    gb_plane plane = shape_plane(video, index);
    for (int i = 0; i < index; i++) {
        const gpublur_image before = shape_plane(video, i).image;
        plane.offset += before.stride * before.height;
    }
    return plane;
}

size_t gb_video_frame_bytes(const gb_video *video) {
    return gb_video_plane(video, video->layout.planes).offset;
}

void gb_video_fill_grey(const gb_video *video, unsigned char *frame) {
    for (int i = 0; i < video->layout.planes; i++) {
        const gb_plane plane = gb_video_plane(video, i);
        const gb_picture samples = {.channels = (int)plane.image.channels,
                                    .type = (gpublur_sample_type)plane.image.type,
                                    .max_value = plane.image.max_value};
        const size_t count = (size_t)plane.image.width * plane.image.height;
        if (i == 3)
            memset(frame + plane.offset, UINT8_MAX, count);
        else
            gb_fill_grey(frame + plane.offset, count, &samples);
    }
}

/* 0 unless the text begins with a side that is within the limit. */
static int parse_side(const char *text, char **end) {
    const long long side = strtoll(text, end, 10);
    return isdigit((unsigned char)text[0]) && side <= GPUBLUR_MAX_SIDE ? (int)side : 0;
}

bool gb_video_parse_raw(gb_video *video, const char *text, gb_error *error) {
    char *rest, names[160] = "";
    *video = (gb_video){.width = parse_side(text, &rest)};
    if (*rest == 'x')
        video->height = parse_side(rest + 1, &rest);
    if (!video->width || !video->height || *rest != ':')
        return gb_fail_file(error, "it must be WxH:FORMAT, such as 1920x1080:rgb24");
    for (size_t i = 0; i < GB_COUNT(RAW_LAYOUTS); i++) {
        video->layout = RAW_LAYOUTS[i].layout;
        if (strcmp(rest + 1, RAW_LAYOUTS[i].name) == 0)
            return true;
        gb_add_to_list(names, sizeof names, ", ", RAW_LAYOUTS[i].name);
    }
    return gb_fail_file(error, "the format must be one of %s", names);
}

bool gb_y4m_is_next(gb_input *input) {
    return gb_input_begins_with(input, Y4M_SIGNATURE, sizeof Y4M_SIGNATURE - 1);
}

static bool read_line(gb_input *input, gb_video_line *line) {
    for (line->size = 0; line->size + 1 < sizeof line->text;) {
        const int c = gb_input_byte(input);
        if (c < 0)
            return gb_input_fail_truncated(input);
        line->text[line->size++] = (char)c;
        line->text[line->size] = '\0';
        if (c == '\n')
            return true;
    }
    return gb_fail_file(input->error, "damaged Y4M stream: a header is longer than the limit of %d bytes",
                        GB_MAX_VIDEO_LINE);
}

/* As in 420mpeg2, 422p10 and mono16. */
static bool parse_colours(gb_video_layout *layout, const char *text) {
    for (size_t i = 0; i < GB_COUNT(Y4M_LAYOUTS); i++) {
        const size_t length = strlen(Y4M_LAYOUTS[i].name);
        if (gb_compare_ignoring_case(text, Y4M_LAYOUTS[i].name, length) != 0)
            continue;
        *layout = Y4M_LAYOUTS[i].layout;
        char *end = (char *)text + length;
        if (*end)
            layout->bits = parse_side(end + (tolower((unsigned char)*end) == 'p'), &end);
        if (!*end && layout->bits >= 8 && layout->bits <= 16)
            return true;
    }
    return false;
}

static bool parse_field(gb_video *video, const char *field, gb_error *error) {
    char *end;
    if (field[0] == 'W' || field[0] == 'H') {
        const int side = parse_side(field + 1, &end);
        *(field[0] == 'W' ? &video->width : &video->height) = side;
        return (side > 0 && !*end) ||
               gb_fail_file(error, "the Y4M header has \"%.20s\", and a side must be 1 to %d", field,
                            GPUBLUR_MAX_SIDE);
    }
    video->full_range |= strcmp(field, "XCOLORRANGE=FULL") == 0;
    /* The second is how mjpegtools said it before there was a C, which goes first. */
    static const char older[] = "XYSCSS=";
    const char *colours = field[0] == 'C' ? field + 1
                          : strncmp(field, older, strlen(older)) == 0 && !strstr(video->header.text, " C")
                              ? field + strlen(older)
                              : NULL;
    return !colours || parse_colours(&video->layout, colours) ||
           gb_fail_file(error, "cannot read Y4M with \"%.20s\"; give FFmpeg -pix_fmt yuv444p", field);
}

bool gb_y4m_read_header(gb_video *video, gb_input *input) {
    *video = (gb_video){.layout = Y4M_LAYOUTS[0].layout};
    if (!read_line(input, &video->header))
        return false;
    gb_video_line fields = video->header;
    char *rest = fields.text + sizeof Y4M_SIGNATURE - 1;
    for (const char *field; (field = strsep(&rest, " \r\n"));)
        if (!parse_field(video, field, input->error))
            return false;
    return (video->width && video->height) ||
           gb_fail_file(input->error, "damaged Y4M stream: its header lacks W or H");
}

bool gb_video_resize(gb_video *video, int width, int height, gb_error *error) {
    gb_video_line old = video->header, *line = &video->header;
    const bool has_header = old.size > 0 && (width != video->width || height != video->height);
    const bool mixes_fields = height != video->height;
    video->width = width;
    video->height = height;
    if (!has_header)
        return true;
    line->size = (size_t)snprintf(line->text, sizeof line->text, "YUV4MPEG2 W%d H%d", width, height);
    char *rest = old.text + sizeof Y4M_SIGNATURE - 1;
    for (const char *field; (field = strsep(&rest, " \r\n")) && line->size < sizeof line->text;)
        if (field[0] && field[0] != 'W' && field[0] != 'H')
            line->size += (size_t)snprintf(
                line->text + line->size, sizeof line->text - line->size, " %s",
                mixes_fields && (strcmp(field, "It") == 0 || strcmp(field, "Ib") == 0) ? "Ip" : field);
    if (line->size >= sizeof line->text)
        return gb_fail_file(error, "with its new size the Y4M header would be too long");
    line->text[line->size++] = '\n';
    return true;
}

bool gb_video_read_frame(const gb_video *video, gb_input *input, gb_video_line *line, unsigned char *frame) {
    line->size = 0;
    if (gb_input_peek(input, 1) == 0)
        return false;
    if (video->header.size > 0) {
        if (gb_input_peek(input, 5) >= 5 && !gb_input_begins_with(input, "FRAME", 5))
            return gb_fail_file(input->error, "damaged Y4M stream: a frame does not begin where its header "
                                              "says (FFmpeg 5 needs an even width above 8 bits)");
        if (!read_line(input, line))
            return false;
    }
    return gb_input_read(input, frame, gb_video_frame_bytes(video));
}
