/* The boxes of HEIC, AVIF and JPEG XL. What is found has to lie within the bytes that were searched. */
#include <stdlib.h>

#include "fuzz.h"
#include "tool/formats/boxes.h"

static void check_within(gb_bytes found, gb_bytes all) {
    if (found.size > 0 && (found.data < all.data || found.size > (size_t)(all.data + all.size - found.data)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const gb_bytes all = {data, size};
    check_within(gb_find_box(all, "moov/trak/edts/elst"), all);
    gb_bytes properties = gb_find_box(all, "meta/iprp/ipco");
    while (properties.size >= 8)
        check_within(gb_next_box(&properties, "hvcC"), all);
    return 0;
}
