#include "tool/metadata/turn.h"

#include <string.h>

#include "base/numbers.h"

gb_turn_kind gb_turn_of(const gb_picture *stored) {
    const int tag = stored->orientation;
    return (gb_turn_kind){gb_picture_is_sideways(stored), tag == 2 || tag == 3 || tag == 7 || tag == 8,
                          tag == 3 || tag == 4 || tag == 6 || tag == 7};
}

gb_picture gb_upright_picture(const gb_picture *stored) {
    gb_picture upright = *stored;
    upright.orientation = GB_UPRIGHT;
    upright.moved |= stored->orientation != GB_UPRIGHT;
    if (gb_picture_is_sideways(stored)) {
        upright.width = stored->height;
        upright.height = stored->width;
        upright.resolution.x = stored->resolution.y;
        upright.resolution.y = stored->resolution.x;
    }
    return upright;
}

/* Where displayed pixel (x, y) is stored: at origin + x * across + y * down. */
typedef struct turn {
    ptrdiff_t origin, across, down;
} turn;

static turn turn_for(const gb_picture *stored, ptrdiff_t pixel) {
    const bool from_right = gb_turn_of(stored).from_right, from_bottom = gb_turn_of(stored).from_bottom;
    const ptrdiff_t row = (ptrdiff_t)gb_picture_row_bytes(stored);
    const ptrdiff_t origin =
        (from_right ? pixel * (stored->width - 1) : 0) + (from_bottom ? row * (stored->height - 1) : 0);
    const ptrdiff_t along_row = from_right ? -pixel : pixel, along_column = from_bottom ? -row : row;
    return gb_picture_is_sideways(stored) ? (turn){origin, along_column, along_row}
                                          : (turn){origin, along_row, along_column};
}

/* In narrow strips, so that a stored column's cache lines are used up before they are evicted. */
GB_INLINE void copy_turned(unsigned char *rows, size_t stride, int count, int width,
                           const unsigned char *corner, turn t, size_t pixel) {
    enum {
        STRIP = 64
    };
    for (int left = 0; left < width; left += STRIP) {
        for (int y = 0; y < count; y++) {
            unsigned char *out = rows + (size_t)y * stride;
            for (int x = left; x < gb_min(left + STRIP, width); x++)
                memcpy(out + (size_t)x * pixel, corner + y * t.down + x * t.across, pixel);
        }
    }
}

void gb_copy_upright(unsigned char *rows, int first, int count, const gb_picture *stored,
                     const unsigned char *pixels) {
    const gb_picture upright = gb_upright_picture(stored);
    const size_t stride = gb_picture_row_bytes(&upright);
    for (int part = 0; part <= stored->extra_count; part++) {
        const size_t pixel = part ? (size_t)1 << stored->type : gb_picture_pixel_bytes(stored);
        const turn t = turn_for(stored, (ptrdiff_t)pixel);
        const unsigned char *corner =
            pixels + gb_picture_part_offset(stored, part) + t.origin + first * t.down;
        unsigned char *out = rows + gb_picture_part_offset(&upright, part);
        if (pixel == 3) /* photos get a copy of the loop with the size known */
            copy_turned(out, stride, count, upright.width, corner, t, 3);
        else
            copy_turned(out, stride, count, upright.width, corner, t, pixel);
    }
}
