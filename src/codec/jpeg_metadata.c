#include "codec/jpeg_metadata.h"

#include <math.h>
#include <string.h>

#include "metadata/exif.h"

#define ICC_PREFIX "ICC_PROFILE"

enum {
    ICC_HEAD = sizeof ICC_PREFIX + 2, /* then the part's number, from 1, and the number of parts */
    MAX_SEGMENT_BYTES = 65533
};

static bool take_profile_part(gb_jpeg_findings *findings, gb_bytes content, gb_error *error) {
    const int number = content.data[ICC_HEAD - 2], count = content.data[ICC_HEAD - 1];
    if (number < 1 || number > count || findings->parts[number - 1].data)
        return true;
    findings->part_count = count;
    gb_buffer *part = &findings->parts[number - 1];
    if (!gb_buffer_reserve(part, content.size - ICC_HEAD, error))
        return false;
    memcpy(part->data, content.data + ICC_HEAD, part->size);
    return true;
}

bool gb_jpeg_take_segment(gb_reader *reader, gb_jpeg_findings *findings, int marker, gb_bytes content) {
    gb_error *error = reader->input->error;
    if (marker == GB_ICC_MARKER && content.size > ICC_HEAD &&
        memcmp(content.data, ICC_PREFIX, sizeof ICC_PREFIX) == 0)
        return take_profile_part(findings, content, error);
    if (marker != GB_EXIF_MARKER || findings->has_exif || content.size <= sizeof GB_EXIF_PREFIX ||
        memcmp(content.data, GB_EXIF_PREFIX, sizeof GB_EXIF_PREFIX - 1) != 0)
        return true;
    findings->has_exif = true;
    return gb_exif_read(&reader->picture, content, error);
}

/* With a part missing the result is shorter than it says, and is dropped. */
static bool join_profile(gb_reader *reader, const gb_jpeg_findings *findings) {
    size_t size = 0;
    for (int i = 0; i < findings->part_count; i++)
        size += findings->parts[i].size;
    gb_buffer joined = {0};
    if (!gb_buffer_reserve(&joined, size, reader->input->error))
        return false;
    unsigned char *end = joined.data;
    for (int i = 0; i < findings->part_count; i++)
        if (findings->parts[i].data)
            end = mempcpy(end, findings->parts[i].data, findings->parts[i].size);
    const bool kept = gb_reader_keep_profile(reader, (gb_bytes){joined.data, size});
    gb_buffer_free(&joined);
    return kept;
}

/* JFIF numbers its units one lower than EXIF. Its default, square pixels of no size, says nothing. */
bool gb_jpeg_complete_metadata(gb_reader *reader, const gb_jpeg_findings *findings, j_decompress_ptr info) {
    const gb_resolution density = {(gb_unit)(info->density_unit + 1), info->X_density, info->Y_density};
    if (info->saw_JFIF_marker && density.unit <= GB_PER_CENTIMETRE && density.x > 0 && density.y > 0 &&
        (density.unit != GB_ASPECT_ONLY || density.x != density.y))
        reader->picture.resolution = density;
    return findings->part_count == 0 || join_profile(reader, findings);
}

void gb_jpeg_findings_free(gb_jpeg_findings *findings) {
    for (int i = 0; i < GB_MAX_PROFILE_PARTS; i++)
        gb_buffer_free(&findings->parts[i]);
}

bool gb_jpeg_prepare_metadata(gb_writer *writer, bool has_jfif) {
    if (writer->picture.colour.profile.size > (size_t)GB_MAX_PROFILE_PARTS * (MAX_SEGMENT_BYTES - ICC_HEAD))
        return gb_fail_file(writer->output->error,
                            "the colour profile is too large for JPEG; write PNG instead");
    return gb_exif_write(&writer->exif, &writer->picture, (gb_exif_needs){.resolution = !has_jfif},
                         writer->output->error);
}

/* JFIF has whole numbers only, and a resolution that is none per centimetre was most likely one per inch. */
void gb_jpeg_set_density(j_compress_ptr info, gb_resolution resolution) {
    if (resolution.unit == GB_PER_CENTIMETRE &&
        (resolution.x != floor(resolution.x) || resolution.y != floor(resolution.y)))
        resolution = (gb_resolution){GB_PER_INCH, resolution.x * 2.54, resolution.y * 2.54};
    if (fmin(resolution.x, resolution.y) < 0.5 || fmax(resolution.x, resolution.y) > UINT16_MAX)
        return;
    info->density_unit = (UINT8)(resolution.unit - 1);
    info->X_density = (UINT16)lround(resolution.x);
    info->Y_density = (UINT16)lround(resolution.y);
}

void gb_jpeg_write_metadata(j_compress_ptr info, const gb_writer *writer) {
    if (writer->exif.size > 0) {
        jpeg_write_m_header(info, GB_EXIF_MARKER, (unsigned)(sizeof GB_EXIF_PREFIX + writer->exif.size));
        for (size_t i = 0; i < sizeof GB_EXIF_PREFIX; i++)
            jpeg_write_m_byte(info, GB_EXIF_PREFIX[i]);
        for (size_t i = 0; i < writer->exif.size; i++)
            jpeg_write_m_byte(info, writer->exif.data[i]);
    }
    const gb_bytes profile = writer->picture.colour.profile;
    if (profile.size > 0)
        jpeg_write_icc_profile(info, profile.data, (unsigned)profile.size);
}
