#include "tool/metadata/icc.h"

#include <lcms2.h>

#include "tool/io/optional.h"

#define CALLS(X)                                                                                             \
    X(cmsBuildParametricToneCurve)                                                                           \
    X(cmsCloseProfile)                                                                                       \
    X(cmsCreateGrayProfile)                                                                                  \
    X(cmsCreateLab4Profile)                                                                                  \
    X(cmsCreateRGBProfile)                                                                                   \
    X(cmsCreateTransform)                                                                                    \
    X(cmsD50_xyY)                                                                                            \
    X(cmsDeleteTransform)                                                                                    \
    X(cmsDoTransform)                                                                                        \
    X(cmsFreeToneCurve)                                                                                      \
    X(cmsOpenProfileFromMem)                                                                                 \
    X(cmsSaveProfileToMem)

static struct { CALLS(GB_POINTER_TO) } lcms;

static bool open_library(gb_error *error) {
    static const char *const names[] = {CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"Little CMS", GB_LCMS_FILE, "converting colours", names,
                                          .calls = &lcms};
    const bool opened = gb_optional_open(&library, error);
    errno = 0;
    return opened;
}

static bool check(bool succeeded, gb_error *error) {
    return gb_had_enough_memory(error) &&
           (succeeded ||
            gb_fail_file(error, "its colour data is damaged, or of a kind that cannot be converted"));
}

static void close_profile(cmsHPROFILE profile) {
    if (profile)
        lcms.cmsCloseProfile(profile);
}

static cmsHPROFILE profile_of_space(const gb_colour_space *space, bool grey) {
    enum {
        FIVE_PARAMETERS = 4
    };
    const gb_curve c = space->curve;
    const double(*xy)[2] = space->primaries.xy;
    cmsToneCurve *curve = c.gamma > 0 ? lcms.cmsBuildParametricToneCurve(
                                            NULL, FIVE_PARAMETERS, (double[10]){c.gamma, c.a, c.b, c.c, c.d})
                                      : NULL;
    if (!curve)
        return NULL;
    const cmsCIExyYTRIPLE primaries = {
        {xy[1][0], xy[1][1], 1}, {xy[2][0], xy[2][1], 1}, {xy[3][0], xy[3][1], 1}};
    cmsHPROFILE profile = grey ? lcms.cmsCreateGrayProfile(lcms.cmsD50_xyY(), curve)
                               : lcms.cmsCreateRGBProfile(&(cmsCIExyY){xy[0][0], xy[0][1], 1}, &primaries,
                                                          (cmsToneCurve *[]){curve, curve, curve});
    lcms.cmsFreeToneCurve(curve);
    return profile;
}

static cmsHPROFILE profile_of(const gb_picture *picture) {
    const gb_colour *colour = &picture->colour;
    if (colour->is_lab)
        return lcms.cmsCreateLab4Profile(NULL);
    if (colour->profile.size > 0)
        return lcms.cmsOpenProfileFromMem(colour->profile.data, (cmsUInt32Number)colour->profile.size);
    const gb_colour_space space = gb_colour_space_of(colour);
    return profile_of_space(&space, gb_picture_is_grey(picture));
}

/* It is dated 1 January 2026, so that equal input gives equal files. */
bool gb_icc_make(gb_buffer *profile, const gb_picture *picture, gb_error *error) {
    enum {
        DATE_AT = 24
    };
    static const unsigned char date[12] = {0x07, 0xea, 0, 1, 0, 1};
    if (!open_library(error))
        return false;
    cmsHPROFILE made = profile_of(picture);
    cmsUInt32Number size = 0;
    const bool saved = check(made && lcms.cmsSaveProfileToMem(made, NULL, &size), error) &&
                       gb_buffer_reserve(profile, size, error) &&
                       check(lcms.cmsSaveProfileToMem(made, profile->data, &size), error);
    if (saved)
        memcpy(profile->data + DATE_AT, date, sizeof date);
    close_profile(made);
    return saved;
}

static cmsUInt32Number layout_of(const gb_picture *picture) {
    const unsigned alpha = gb_picture_has_alpha(picture);
    const unsigned model = picture->colour.is_lab        ? PT_Lab
                           : picture->cmyk               ? PT_CMYK
                           : gb_picture_is_grey(picture) ? PT_GRAY
                                                         : PT_RGB;
    return COLORSPACE_SH(model) | CHANNELS_SH((unsigned)picture->channels - alpha) | EXTRA_SH(alpha) |
           BYTES_SH(1U << picture->type) | FLOAT_SH(picture->type == GPUBLUR_F32) |
           FLAVOR_SH(picture->cmyk && picture->type != GPUBLUR_F32);
}

/* Relative colorimetry with black matched to black is what Photoshop and browsers use. Tables for 16 bits
 * would cost accuracy, so those are not optimised. */
gb_transform *gb_transform_open(const gb_picture *from, const gb_picture *to, gb_error *error) {
    if (!open_library(error))
        return NULL;
    const bool is_exact = !from->cmyk && (from->type != GPUBLUR_U8 || from->colour.is_lab);
    const cmsUInt32Number flags =
        cmsFLAGS_COPY_ALPHA | cmsFLAGS_BLACKPOINTCOMPENSATION | (is_exact ? cmsFLAGS_NOOPTIMIZE : 0);
    cmsHPROFILE source = profile_of(from), destination = profile_of(to);
    gb_transform *transform =
        source && destination ? lcms.cmsCreateTransform(source, layout_of(from), destination, layout_of(to),
                                                        INTENT_RELATIVE_COLORIMETRIC, flags)
                              : NULL;
    close_profile(source);
    close_profile(destination);
    if (check(transform, error))
        return transform;
    gb_transform_close(transform);
    return NULL;
}

void gb_transform_run(const gb_transform *transform, const void *from, void *to, size_t pixels) {
    lcms.cmsDoTransform((cmsHTRANSFORM)transform, from, to, (cmsUInt32Number)pixels);
}

void gb_transform_close(gb_transform *transform) {
    if (transform)
        lcms.cmsDeleteTransform(transform);
}
