/* Uncompressed video: Y4M, and bare frames whose layout the user gives. Frames leave as they came, so there
 * is nothing to encode. */
#ifndef GB_TOOL_FORMATS_VIDEO_VIDEO_H
#define GB_TOOL_FORMATS_VIDEO_VIDEO_H

#include "tool/io/input.h"

enum {
    GB_MAX_VIDEO_LINE = 1024,
    GB_ALPHA_PLANE = 3
};

/* How the samples of a frame are arranged. Those above 8 bits are little-endian. */
typedef struct gb_video_layout {
    int planes, channels;               /* the latter of each plane */
    int chroma_shift_x, chroma_shift_y; /* planes 1 and 2 are smaller by these powers of two */
    int bits;
    bool yuv, blue_first;
    bool has_alpha; /* as the last channel, or the last plane */
} gb_video_layout;

typedef struct gb_video_line {
    char text[GB_MAX_VIDEO_LINE];
    size_t size;
} gb_video_line;

typedef struct gb_video {
    int width, height;
    gb_video_layout layout;
    bool full_range;
    gb_video_line header; /* empty for bare frames, which have no line of their own either */
} gb_video;

typedef struct gb_plane {
    gpublur_image image; /* without pixels */
    size_t offset;       /* in the frame */
    int index, shift_x, shift_y;
    bool is_chroma;
    uint32_t black;
} gb_plane;

gb_plane gb_video_plane(const gb_video *video, int index);
size_t gb_video_frame_bytes(const gb_video *video);

/* The same video at another size, which its header then states. False if that would make the header too long.
 */
bool gb_video_resize(gb_video *video, int width, int height, gb_error *error);

void gb_video_fill_grey(const gb_video *video, unsigned char *frame);

/* From WxH:FORMAT, with FFmpeg's names. */
bool gb_video_parse_raw(gb_video *video, const char *text, gb_error *error);

bool gb_y4m_is_next(gb_input *input);
bool gb_y4m_read_header(gb_video *video, gb_input *input);

/* False at the end of the input, and on failure. */
bool gb_video_read_frame(const gb_video *video, gb_input *input, gb_video_line *line, unsigned char *frame);

#endif
