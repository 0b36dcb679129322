#include "tool/formats/jxl/colour.h"

#include <math.h>
#include <string.h>

#include "tool/metadata/colour.h"

/* Its codes are those of H.273, except that it has one for P3 with either white. */
enum {
    DCI_P3 = 11,
    DISPLAY_P3 = 12
};

static int code_of_primaries(const JxlColorEncoding *e) {
    if (e->color_space == JXL_COLOR_SPACE_GRAY)
        return GB_SRGB_PRIMARIES;
    if (e->primaries == JXL_PRIMARIES_P3)
        return e->white_point == JXL_WHITE_POINT_D65   ? DISPLAY_P3
               : e->white_point == JXL_WHITE_POINT_DCI ? DCI_P3
                                                       : 0;
    return e->white_point == JXL_WHITE_POINT_D65 && e->primaries != JXL_PRIMARIES_CUSTOM ? (int)e->primaries
                                                                                         : 0;
}

bool gb_colour_from_jxl(gb_picture *picture, const JxlColorEncoding *e) {
    const int primaries = code_of_primaries(e), curve = (int)e->transfer_function;
    if (curve == GB_LINEAR_CURVE && picture->type == GPUBLUR_F32) {
        const gb_primaries own = {{{e->white_point_xy[0], e->white_point_xy[1]},
                                   {e->primaries_red_xy[0], e->primaries_red_xy[1]},
                                   {e->primaries_green_xy[0], e->primaries_green_xy[1]},
                                   {e->primaries_blue_xy[0], e->primaries_blue_xy[1]}}};
        picture->colour = gb_colour_of_light(primaries == GB_SRGB_PRIMARIES ? NULL : &own);
        return true;
    }
    /* More viewers know a profile than know codes, so those are kept for what no profile can say. */
    const bool is_srgb = primaries == GB_SRGB_PRIMARIES && curve == GB_SRGB_CURVE;
    if (!is_srgb && (!primaries || (curve != GB_PQ_CURVE && curve != GB_HLG_CURVE)))
        return false;
    gb_colour_set_cicp(&picture->colour, (gb_cicp){primaries, curve});
    /* Floats that said nothing would be taken for light. */
    picture->colour.has_chunk[GB_CHUNK_SRGB] = is_srgb && picture->type == GPUBLUR_F32;
    return true;
}

static void set_primaries(JxlColorEncoding *e, const gb_primaries *primaries, int code) {
    if (gb_primaries_are_srgb(primaries) || e->color_space == JXL_COLOR_SPACE_GRAY)
        return;
    const bool is_named = code == JXL_PRIMARIES_2100 || code == DISPLAY_P3;
    e->primaries = !is_named            ? JXL_PRIMARIES_CUSTOM
                   : code == DISPLAY_P3 ? JXL_PRIMARIES_P3
                                        : JXL_PRIMARIES_2100;
    e->white_point = is_named ? JXL_WHITE_POINT_D65 : JXL_WHITE_POINT_CUSTOM;
    double *const points[] = {e->white_point_xy, e->primaries_red_xy, e->primaries_green_xy,
                              e->primaries_blue_xy};
    for (int i = 0; i < 4; i++)
        memcpy(points[i], primaries->xy[i], sizeof primaries->xy[i]);
}

bool gb_colour_to_jxl(JxlColorEncoding *e, const gb_picture *picture) {
    const gb_colour_space space = gb_colour_space_of(&picture->colour);
    const gb_cicp codes = gb_colour_cicp(&picture->colour);
    const gb_curve *curve = &space.curve;
    gb_libjxl.JxlColorEncodingSetToSRGB(e, gb_picture_is_grey(picture));
    if (space.primaries.xy[0][0] == 0 || (curve->gamma < 1 && !gb_colour_is_hdr(&picture->colour)))
        return false;
    set_primaries(e, &space.primaries, codes.primaries);
    if (gb_colour_is_hdr(&picture->colour))
        e->transfer_function = (JxlTransferFunction)codes.curve;
    else if (curve->d == 0)
        e->transfer_function = curve->gamma == 1 ? JXL_TRANSFER_FUNCTION_LINEAR : JXL_TRANSFER_FUNCTION_GAMMA;
    else if (codes.curve != GB_SRGB_CURVE)
        e->transfer_function = JXL_TRANSFER_FUNCTION_709;
    e->gamma = 1 / fmax(curve->gamma, 1);
    return true;
}
