/* For a build without Little CMS. */
#include "tool/metadata/icc.h"

#if !GB_HAVE_LCMS

static bool fail(gb_error *error) {
    return gb_fail_file(error, "converting colours needs Little CMS, which this build lacks");
}

bool gb_icc_make(gb_buffer *profile, const gb_picture *picture, gb_error *error) {
    (void)profile, (void)picture;
    return fail(error);
}

gb_transform *gb_transform_open(const gb_picture *from, const gb_picture *to, gb_error *error) {
    (void)from, (void)to;
    fail(error);
    return NULL;
}

void gb_transform_run(const gb_transform *transform, const void *from, void *to, size_t pixels) {
    (void)transform, (void)from, (void)to, (void)pixels;
}

void gb_transform_close(gb_transform *transform) {
    (void)transform;
}

#endif
