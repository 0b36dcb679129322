/* Which of an EXR's named channels are the picture's colour and alpha. All others are extra. */
#include <string.h>

#include "os/text.h"
#include "tool/formats/exr/file.h"
#include "tool/formats/exr/types.h"

/* -1 if there is none. The layer is what comes before the name, with its dot. */
static int find(const exr_attr_chlist_t *list, gb_bytes layer, const char *name) {
    for (int i = 0; i < list->num_channels; i++) {
        const char *own = list->entries[i].name.str;
        if (strncmp(own, (const char *)layer.data, layer.size) == 0 &&
            gb_same_ignoring_case(own + layer.size, name))
            return i;
    }
    return -1;
}

static gb_bytes layer_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return (gb_bytes){(const unsigned char *)name, dot ? (size_t)(dot + 1 - name) : 0};
}

/* Gives how many there are, with alpha; 0 if the layer has no colour. */
static int find_pixel(const exr_attr_chlist_t *list, gb_bytes layer, int found[4]) {
    for (int c = 0; c < 3; c++)
        found[c] = find(list, layer, (const char *[]){"R", "G", "B"}[c]);
    const int colours = found[0] >= 0 && found[1] >= 0 && found[2] >= 0 ? 3 : 1;
    if (colours == 1)
        found[0] = find(list, layer, "Y");
    found[colours] = find(list, layer, "A");
    return found[0] < 0 ? 0 : colours + (found[colours] >= 0);
}

/* In the first layer that has colour, and whose red has such a name. */
static int find_in_layers(const exr_attr_chlist_t *list, const char *ending, int found[4]) {
    int count = 0;
    for (int i = 0; count == 0 && i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (strlen(name) >= strlen(ending) &&
            gb_same_ignoring_case(name + strlen(name) - strlen(ending), ending))
            count = find_pixel(list, layer_of(name), found);
    }
    return count;
}

/* Colour outside the layers comes first, and then the layers that renderers put their result in. Without any,
 * the first channel is grey. */
static int choose_pixel(const exr_attr_chlist_t *list, int found[4]) {
    int count = find_pixel(list, layer_of(""), found);
    for (const char *const *ending = (const char *const[]){"Combined.R", "beauty.R", "rgba.R", ".R", NULL};
         count == 0 && *ending; ending++)
        count = find_in_layers(list, *ending, found);
    found[0] = count ? found[0] : 0;
    return count ? count : 1;
}

static gb_storage storage_of(const exr_attr_chlist_entry_t *channel) {
    return gb_exr_storages[channel->pixel_type % GB_EXR_TYPES];
}

static bool place_channels(gb_reader *reader, gb_exr_file *file) {
    const exr_attr_chlist_t *list = file->channels;
    gb_picture *picture = &reader->picture;
    int found[4], *places = (int *)file->places.data;
    picture->channels = choose_pixel(list, found);
    picture->storage = storage_of(&list->entries[found[0]]);
    memset(places, -1, file->places.size);
    for (int c = 0; c < picture->channels; c++) {
        places[found[c]] = c;
        picture->exr.names[c] = list->entries[found[c]].name.str;
        if (storage_of(&list->entries[found[c]]) != picture->storage)
            picture->storage = GB_AS_FILTERED;
    }
    if (list->num_channels == picture->channels)
        return true;
    gb_extra *extras = gb_reader_add_extras(reader, list->num_channels - picture->channels);
    for (int i = 0, next = 0; extras && i < list->num_channels; i++) {
        if (places[i] < 0) {
            places[i] = picture->channels + next;
            extras[next++] = (gb_extra){list->entries[i].name.str, .storage = storage_of(&list->entries[i])};
        }
    }
    return extras != NULL;
}

/* The C library decodes DWA from version 3.2 on, and never turns luminance and chroma into RGB. */
static bool needs_rgba_interface(const gb_exr_file *file) {
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    gb_openexr.exr_get_compression(file->context, 0, &compression);
    bool needs =
        OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR < 2 && compression >= EXR_COMPRESSION_DWAA;
    for (int i = 0; i < file->channels->num_channels; i++)
        needs |= file->channels->entries[i].x_sampling != 1 || file->channels->entries[i].y_sampling != 1;
    return needs;
}

static bool describe_as_rgba(gb_reader *reader, const exr_attr_chlist_t *list) {
    const gb_bytes none = layer_of("");
    int known = 0, found[4];
    for (const char *const *name = (const char *const[]){"R", "G", "B", "A", "Y", "RY", "BY", NULL}; *name;
         name++) {
        const int index = find(list, none, *name);
        known += index >= 0 && storage_of(&list->entries[index]) == GB_FLOAT16;
    }
    const int count = find_pixel(list, none, found);
    reader->picture.channels = count + (count < 3 && find(list, none, "RY") >= 0 ? 2 : 0);
    reader->picture.storage = GB_FLOAT16;
    return (count > 0 && known == list->num_channels) ||
           gb_fail_file(
               reader->input->error,
               "cannot read an EXR that has more than RGBA in halves, and is subsampled or "
               "needs OpenEXR 3.2 for its DWA; convert it first, as with oiiotool --compression zip");
}

bool gb_exr_describe_channels(gb_reader *reader, gb_exr_file *file) {
    enum {
        MOST_CHANNELS = 4096
    };
    if (!gb_exr_check(reader, gb_openexr.exr_get_channels(file->context, 0, &file->channels)))
        return false;
    const int count = file->channels->num_channels;
    if (count < 1 || count > MOST_CHANNELS)
        return gb_fail(reader->input->error, GPUBLUR_ERROR_LIMIT,
                       "it has %d channels, and the limit is 1 to %d", count, MOST_CHANNELS);
    reader->picture.type = GPUBLUR_F32;
    file->needs_rgba_interface = needs_rgba_interface(file);
    const bool described =
        file->needs_rgba_interface
            ? describe_as_rgba(reader, file->channels)
            : gb_buffer_reserve(&file->places, (size_t)count * sizeof(int), reader->input->error) &&
                  place_channels(reader, file);
    reader->picture.premultiplied = gb_picture_has_alpha(&reader->picture);
    return described;
}
