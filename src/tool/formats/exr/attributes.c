/* What an EXR's header says beside its layout. Only attributes from a list survive, since others may hold a
 * preview, a place, or the names of what is hidden. */
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/exr/file.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/fields.h"

/* These lie in memory as they do in a file. */
static const struct plain_attribute {
    const char *name, *type;
    uint32_t size;
} KEPT[] = {{"pixelAspectRatio", "float", 4},
            {"screenWindowCenter", "v2f", 8},
            {"screenWindowWidth", "float", 4},
            {"chromaticities", "chromaticities", 32},
            {"whiteLuminance", "float", 4},
            {"adoptedNeutral", "v2f", 8},
            {"acesImageContainerFlag", "int", 4},
            {"xDensity", "float", 4},
            {"envmap", "envmap", 1},
            {"focus", "float", 4},
            {"expTime", "float", 4},
            {"aperture", "float", 4},
            {"isoSpeed", "float", 4},
            {"timeCode", "timecode", 8},
            {"keyCode", "keycode", 28},
            {"framesPerSecond", "rational", 8},
            {"worldToCamera", "m44f", 64},
            {"worldToNDC", "m44f", 64}};

/* NULL if there is none of that name and type. */
static const exr_attribute_t *find(const gb_exr_file *file, const char *name, const char *type) {
    const exr_attribute_t *found = NULL;
    const exr_result_t result = gb_openexr.exr_get_attribute_by_name(file->context, 0, name, &found);
    return result == EXR_ERR_SUCCESS && strcmp(found->type_name, type) == 0 ? found : NULL;
}

static gb_bytes text_of(const gb_exr_file *file, const char *name) {
    const exr_attribute_t *found = find(file, name, "string");
    return found ? (gb_bytes){(const unsigned char *)found->string->str, (size_t)found->string->length}
                 : (gb_bytes){0};
}

static bool copy_plain_attributes(gb_reader *reader, gb_exr_file *file) {
    enum {
        MOST_BYTES = 128
    };
    if (!gb_buffer_reserve(&file->attributes, GB_COUNT(KEPT) * MOST_BYTES, reader->input->error))
        return false;
    unsigned char *out = file->attributes.data;
    for (const struct plain_attribute *kind = KEPT; kind < KEPT + GB_COUNT(KEPT); kind++) {
        const exr_attribute_t *found = find(file, kind->name, kind->type);
        if (!found)
            continue;
        out = mempcpy(mempcpy(out, kind->name, strlen(kind->name) + 1), kind->type, strlen(kind->type) + 1);
        out = mempcpy(mempcpy(out, &kind->size, sizeof kind->size),
                      kind->size <= sizeof(float) ? &found->uc : found->rawptr, kind->size);
    }
    reader->picture.exr.attributes = (gb_bytes){file->attributes.data, (size_t)(out - file->attributes.data)};
    return true;
}

static gb_colour colour_of(const gb_exr_file *file) {
    const exr_attribute_t *found = find(file, "chromaticities", "chromaticities");
    if (!found)
        return gb_colour_of_light(NULL);
    const exr_attr_chromaticities_t c = *found->chromaticities;
    return gb_colour_of_light(&(gb_primaries){
        {{c.white_x, c.white_y}, {c.red_x, c.red_y}, {c.green_x, c.green_y}, {c.blue_x, c.blue_y}}});
}

/* They count as IPTC's, whose text is of no certain encoding and gives way to XMP's. */
static bool add_field(gb_reader *reader, const char *name, gb_bytes text) {
    gb_fields *fields = text.size > 0 ? gb_fields_of(&reader->picture, reader->input->error) : NULL;
    if (fields) {
        fields->iptc_is_utf8 = true;
        gb_fields_add(fields, (gb_field_value){gb_field_named(name), true, .text = text});
    }
    return fields || text.size == 0;
}

bool gb_exr_read_attributes(gb_reader *reader, gb_exr_file *file) {
    const gb_bytes xmp = text_of(file, "xmp"), owner = text_of(file, "owner"),
                   comments = text_of(file, "comments");
    reader->picture.colour = colour_of(file);
    const bool read = gb_reader_allows_metadata(reader, xmp.size + owner.size + comments.size) &&
                      copy_plain_attributes(reader, file) &&
                      gb_xmp_read(&reader->picture, xmp, reader->input->error) &&
                      add_field(reader, "rights", owner) && add_field(reader, "description", comments);
    gb_reader_overrule_orientation(reader, GB_UPRIGHT);
    return read;
}
