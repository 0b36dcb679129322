#include "tool/metadata/fields.h"

#include "os/libc.h"
#include "tool/metadata/exif_tags.h"

#include <string.h>

#include "base/numbers.h"

static const gb_namespace DC = {"dc", "http://purl.org/dc/elements/1.1/"},
                          PHOTOSHOP = {"photoshop", "http://ns.adobe.com/photoshop/1.0/"},
                          RIGHTS = {"xmpRights", "http://ns.adobe.com/xap/1.0/rights/"},
                          COMMONS = {"cc", "http://creativecommons.org/ns#"},
                          PLUS = {"plus", "http://ns.useplus.org/ldf/xmp/1.0/"},
                          EXTENSION = {"Iptc4xmpExt", "http://iptc.org/std/Iptc4xmpExt/2008-02-29/"},
                          GPANO = {"GPano", "http://ns.google.com/photos/1.0/panorama/"};

#define RIGHT(space, name)                                                                                   \
    { &(space), name, NULL, GB_RIGHTS, 0 }
#define PANORAMA(name)                                                                                       \
    { &GPANO, name, NULL, GB_PANORAMA, 0 }

/* Those that IPTC has are in the order of its datasets. */
const gb_field gb_field_table[] = {{&DC, "title", "Alt", GB_CAPTIONS, 5},
                                   {&DC, "subject", "Bag", GB_CAPTIONS, 25},
                                   {&DC, "creator", "Seq", GB_RIGHTS, 80},
                                   {&PHOTOSHOP, "AuthorsPosition", NULL, GB_RIGHTS, 85},
                                   {&PHOTOSHOP, "Headline", NULL, GB_CAPTIONS, 105},
                                   {&PHOTOSHOP, "Credit", NULL, GB_RIGHTS, 110},
                                   {&PHOTOSHOP, "Source", NULL, GB_RIGHTS, 115},
                                   {&DC, "rights", "Alt", GB_RIGHTS, 116},
                                   {&DC, "description", "Alt", GB_CAPTIONS, 120},
                                   {&RIGHTS, "UsageTerms", "Alt", GB_RIGHTS, 0},
                                   {&RIGHTS, "Owner", "Bag", GB_RIGHTS, 0},
                                   RIGHT(RIGHTS, "Marked"),
                                   RIGHT(RIGHTS, "WebStatement"),
                                   RIGHT(COMMONS, "license"),
                                   RIGHT(COMMONS, "attributionName"),
                                   RIGHT(COMMONS, "attributionURL"),
                                   RIGHT(PLUS, "DataMining"),
                                   RIGHT(EXTENSION, "DigitalSourceType"),
                                   PANORAMA("ProjectionType"),
                                   PANORAMA("UsePanoramaViewer"),
                                   PANORAMA("CroppedAreaImageWidthPixels"),
                                   PANORAMA("CroppedAreaImageHeightPixels"),
                                   PANORAMA("CroppedAreaLeftPixels"),
                                   PANORAMA("CroppedAreaTopPixels"),
                                   PANORAMA("FullPanoWidthPixels"),
                                   PANORAMA("FullPanoHeightPixels"),
                                   PANORAMA("PoseHeadingDegrees"),
                                   PANORAMA("PosePitchDegrees"),
                                   PANORAMA("PoseRollDegrees"),
                                   PANORAMA("InitialViewHeadingDegrees"),
                                   PANORAMA("InitialViewPitchDegrees"),
                                   PANORAMA("InitialViewRollDegrees"),
                                   PANORAMA("InitialHorizontalFOVDegrees"),
                                   PANORAMA("InitialVerticalFOVDegrees"),
                                   PANORAMA("InitialCameraDolly"),
                                   PANORAMA("CaptureSoftware"),
                                   PANORAMA("StitchingSoftware"),
                                   PANORAMA("FirstPhotoDate"),
                                   PANORAMA("LastPhotoDate"),
                                   PANORAMA("SourcePhotosCount"),
                                   PANORAMA("ExposureLockUsed"),
                                   {0}};

const gb_field *gb_field_named(const char *name) {
    const gb_field *field = gb_field_table;
    while (strcmp(field->name, name) != 0)
        field++;
    return field;
}

gb_fields *gb_fields_of(gb_picture *picture, gb_error *error) {
    void *fields = picture->fields;
    return picture->fields = gb_allocate_once(&fields, sizeof(gb_fields), error);
}

/* A short number may look like anything. */
bool gb_holds_a_picture(gb_bytes bytes) {
    static const char *const signatures[] = {"\xff\xd8\xff", "\x89PNG", "/9j/4", "/9j/2", "iVBORw0KGgo"};
    enum {
        SMALLEST_PICTURE = 64
    };
    for (size_t i = 0; bytes.size >= SMALLEST_PICTURE && i < GB_COUNT(signatures); i++)
        if (memmem(bytes.data, bytes.size, signatures[i], strlen(signatures[i])))
            return true;
    return false;
}

/* A character may become an entity, and one of IPTC's up to three bytes of UTF-8. */
static size_t weight_in_xml(const gb_field_value *value) {
    size_t weight = sizeof "<rdf:li xml:lang=''></rdf:li>" + sizeof value->language;
    for (size_t i = 0; i < value->text.size; i++) {
        const unsigned char c = value->text.data[i];
        weight += strchr("<>&\"\r\n\t", c) ? sizeof "&#00;" : c >= 0x80 && value->is_iptc ? 3 : 1;
    }
    return weight;
}

/* Captions leave some room, so that a long one cannot crowd out the rights. */
void gb_fields_add(gb_fields *fields, gb_field_value value) {
    if (value.text.size == 0 || gb_holds_a_picture(value.text))
        return;
    const size_t weight = fields->weight + weight_in_xml(&value);
    if (weight > GB_MAX_FIELD_BYTES - (value.field->class == GB_CAPTIONS ? 8000 : 0) ||
        fields->count == GB_MAX_FIELD_VALUES) {
        fields->warning = "XMP and IPTC fields beyond 48 KB are dropped";
        return;
    }
    fields->weight = weight;
    value.text.data = memcpy(fields->text + fields->used, value.text.data, value.text.size);
    fields->used += value.text.size;
    fields->values[fields->count++] = value;
}

/* EXIF's text, like IPTC's, is of no certain encoding. */
static bool take_exif_text(gb_picture *picture, int tag, const char *name, gb_error *error) {
    const gb_field_value value = {gb_field_named(name), true, .text = gb_exif_tags_text(picture->exif, tag)};
    if (value.text.size == 0)
        return true;
    gb_fields *fields = gb_fields_of(picture, error);
    for (int i = 0; fields && i < fields->count; i++)
        if (fields->values[i].field == value.field)
            return true;
    if (fields)
        gb_fields_add(fields, value);
    return fields != NULL;
}

bool gb_fields_take_exif_rights(gb_picture *picture, gb_error *error) {
    enum {
        ARTIST = 0x13b,
        COPYRIGHT = 0x8298
    };
    return take_exif_text(picture, ARTIST, "creator", error) &&
           take_exif_text(picture, COPYRIGHT, "rights", error);
}
