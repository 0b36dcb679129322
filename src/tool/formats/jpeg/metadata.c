#include "tool/formats/jpeg/metadata.h"

#include <math.h>
#include <string.h>

#include "base/byte_order.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"

#define ICC_PREFIX "ICC_PROFILE"
#define XMP_PREFIX "http://ns.adobe.com/xap/1.0/"
#define PHOTOSHOP_PREFIX "Photoshop 3.0"

enum {
    ICC_HEAD = sizeof ICC_PREFIX + 2, /* then the part's number, from 1, and the number of parts */
    MAX_SEGMENT_BYTES = 65533
};

static bool take_profile_part(gb_jpeg_metadata *metadata, gb_bytes content, gb_error *error) {
    const int number = content.data[ICC_HEAD - 2], count = content.data[ICC_HEAD - 1];
    if (number < 1 || number > count || metadata->parts[number - 1].data)
        return true;
    metadata->part_count = count;
    gb_buffer *part = &metadata->parts[number - 1];
    if (!gb_buffer_reserve(part, content.size - ICC_HEAD, error))
        return false;
    memcpy(part->data, content.data + ICC_HEAD, part->size);
    return true;
}

/* What follows the prefix and its 0; nothing if the content begins otherwise. */
static gb_bytes after_prefix(gb_bytes content, const char *prefix) {
    const size_t size = strlen(prefix) + 1;
    return content.size > size && memcmp(content.data, prefix, size) == 0
               ? (gb_bytes){content.data + size, content.size - size}
               : (gb_bytes){0};
}

bool gb_jpeg_take_segment(gb_reader *reader, gb_jpeg_metadata *metadata, int marker, gb_bytes content) {
    gb_error *error = reader->input->error;
    if (marker == GB_IPTC_MARKER)
        return gb_iptc_read(&reader->picture, after_prefix(content, PHOTOSHOP_PREFIX), error);
    if (marker == GB_EXIF_MARKER && after_prefix(content, XMP_PREFIX).size > 0)
        return gb_xmp_read(&reader->picture, after_prefix(content, XMP_PREFIX), error);
    metadata->has_companions |=
        marker == GB_ICC_MARKER && content.size >= 4 && memcmp(content.data, "MPF", 4) == 0;
    if (marker == GB_ICC_MARKER && content.size > ICC_HEAD &&
        memcmp(content.data, ICC_PREFIX, sizeof ICC_PREFIX) == 0)
        return take_profile_part(metadata, content, error);
    if (marker != GB_EXIF_MARKER || metadata->has_exif || content.size <= sizeof GB_EXIF_PREFIX ||
        memcmp(content.data, GB_EXIF_PREFIX, sizeof GB_EXIF_PREFIX - 1) != 0)
        return true;
    metadata->has_exif = true;
    return gb_exif_read(&reader->picture, content, error);
}

/* With a part missing the result is shorter than it says, and is dropped. */
static bool join_profile(gb_reader *reader, const gb_jpeg_metadata *metadata) {
    size_t size = 0;
    for (int i = 0; i < metadata->part_count; i++)
        size += metadata->parts[i].size;
    gb_buffer joined = {0};
    if (!gb_buffer_reserve(&joined, size, reader->input->error))
        return false;
    unsigned char *end = joined.data;
    for (int i = 0; i < metadata->part_count; i++)
        if (metadata->parts[i].data)
            end = mempcpy(end, metadata->parts[i].data, metadata->parts[i].size);
    const bool kept = gb_reader_keep_profile(reader, (gb_bytes){joined.data, size});
    gb_buffer_free(&joined);
    return kept;
}

/* JFIF numbers its units one lower than EXIF. Its default, square pixels of no size, says nothing. */
bool gb_jpeg_complete_metadata(gb_reader *reader, const gb_jpeg_metadata *metadata, j_decompress_ptr info) {
    const gb_resolution density = {(gb_unit)(info->density_unit + 1), info->X_density, info->Y_density};
    const bool is_default =
        density.unit == GB_PER_INCH && (density.x == 72 || density.x == 96); /* EXIF knows better */
    if (info->saw_JFIF_marker && density.unit <= GB_PER_CENTIMETRE && density.x > 0 && density.y > 0 &&
        (density.unit != GB_ASPECT_ONLY || density.x != density.y) &&
        !(is_default && reader->picture.resolution.unit))
        reader->picture.resolution = density;
    return metadata->part_count == 0 || join_profile(reader, metadata);
}

void gb_jpeg_metadata_free(gb_jpeg_metadata *metadata) {
    for (int i = 0; i < GB_MAX_PROFILE_PARTS; i++)
        gb_buffer_free(&metadata->parts[i]);
}

bool gb_jpeg_prepare_metadata(gb_writer *writer) {
    if (writer->picture.colour.profile.size > (size_t)GB_MAX_PROFILE_PARTS * (MAX_SEGMENT_BYTES - ICC_HEAD))
        return gb_fail_file(writer->output->error,
                            "the colour profile is too large for JPEG; write PNG instead");
    gb_buffer_free(&writer->exif);
    return gb_exif_write(&writer->exif, &writer->picture,
                         (gb_exif_needs){.resolution = !gb_jpeg_has_jfif(&writer->picture)},
                         writer->output->error);
}

/* Its content is `label` and then `body`. */
static bool write_segment(gb_output *output, int marker, const void *label, size_t label_size,
                          gb_bytes body) {
    const size_t size = 2 + label_size + body.size;
    unsigned char head[4 + ICC_HEAD] = {0xff, (unsigned char)marker, (unsigned char)(size >> 8),
                                        (unsigned char)size};
    memcpy(head + 4, label, label_size);
    return gb_output_write(output, head, 4 + label_size) && gb_output_write(output, body.data, body.size);
}

/* JFIF has whole numbers only, and a resolution that is none per centimetre was most likely one per inch. */
static bool write_jfif(gb_output *output, gb_resolution resolution) {
    if (resolution.unit == GB_PER_CENTIMETRE &&
        (resolution.x != floor(resolution.x) || resolution.y != floor(resolution.y)))
        resolution = (gb_resolution){GB_PER_INCH, resolution.x * 2.54, resolution.y * 2.54};
    if (fmin(resolution.x, resolution.y) < 0.5 || fmax(resolution.x, resolution.y) > UINT16_MAX)
        resolution = (gb_resolution){GB_ASPECT_ONLY, 1, 1};
    unsigned char content[14] = {'J', 'F', 'I', 'F',
                                 0,   1,   1,   (unsigned char)(resolution.unit - 1)}; /* version 1.1 */
    gb_put_be32(content + 8, (uint32_t)(lround(resolution.x) << 16 | lround(resolution.y)));
    return write_segment(output, JPEG_APP0, content, sizeof content, (gb_bytes){0});
}

static bool write_profile(gb_output *output, gb_bytes profile) {
    const size_t most = MAX_SEGMENT_BYTES - ICC_HEAD, count = (profile.size + most - 1) / most;
    unsigned char label[ICC_HEAD] = ICC_PREFIX;
    label[ICC_HEAD - 1] = (unsigned char)count;
    for (size_t i = 0; i < count; i++) {
        label[ICC_HEAD - 2] = (unsigned char)(i + 1);
        const gb_bytes part = {profile.data + i * most, gb_min_size(profile.size - i * most, most)};
        if (!write_segment(output, GB_ICC_MARKER, label, sizeof label, part))
            return false;
    }
    return true;
}

static bool write_fields(gb_output *output, const gb_picture *picture) {
    gb_buffer xmp = {0}, iptc = {0};
    const bool written =
        gb_xmp_write(&xmp, (gb_bytes){(const unsigned char *)XMP_PREFIX, sizeof XMP_PREFIX}, picture,
                     GB_WITHOUT_IPTC, output->error) &&
        gb_iptc_write(&iptc, picture, GB_AS_RESOURCE, output->error) &&
        (xmp.size == 0 || write_segment(output, GB_EXIF_MARKER, "", 0, (gb_bytes){xmp.data, xmp.size})) &&
        (iptc.size == 0 || write_segment(output, GB_IPTC_MARKER, PHOTOSHOP_PREFIX, sizeof PHOTOSHOP_PREFIX,
                                         (gb_bytes){iptc.data, iptc.size}));
    gb_buffer_free(&xmp);
    gb_buffer_free(&iptc);
    return written;
}

bool gb_jpeg_write_with_head(gb_writer *writer, gb_bytes file) {
    const gb_picture *picture = &writer->picture;
    const gb_bytes exif = {writer->exif.data, writer->exif.size};
    gb_output *output = writer->output;
    const size_t rest = file.data[3] == JPEG_APP0 ? 4 + (size_t)(file.data[4] << 8 | file.data[5]) : 2;
    return gb_output_write(output, file.data, 2) &&
           (!gb_jpeg_has_jfif(picture) || write_jfif(output, picture->resolution)) &&
           (exif.size == 0 ||
            write_segment(output, GB_EXIF_MARKER, GB_EXIF_PREFIX, sizeof GB_EXIF_PREFIX, exif)) &&
           write_fields(output, picture) && write_profile(output, picture->colour.profile) &&
           gb_output_write(output, file.data + rest, file.size - rest);
}
