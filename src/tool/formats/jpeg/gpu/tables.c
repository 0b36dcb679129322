#include "tool/formats/jpeg/gpu/tables.h"

#include <string.h>

enum {
    /* libjpeg does not interpolate chroma in a narrower picture. */
    LEAST_WIDTH = 5,
    LARGEST_DC_SYMBOL = 15,
    /* Its compressor has 16 bits for eight times a step. */
    LARGEST_WRITE_STEP = 255
};

static bool lay_out(gb_jpeg_frame *frame, const jpeg_component_info *components, unsigned restart_interval) {
    const bool is_grey = frame->components == 1;
    frame->across = is_grey ? 1 : components->h_samp_factor;
    frame->down = is_grey ? 1 : components->v_samp_factor;
    frame->slots = frame->across * frame->down + frame->components - 1;
    frame->units_across = gb_ceil_div(frame->width, GB_JPEG_SIDE * frame->across);
    frame->units = frame->units_across * gb_ceil_div(frame->height, GB_JPEG_SIDE * frame->down);
    frame->interval_units = restart_interval ? gb_min((int)restart_interval, frame->units) : frame->units;
    frame->intervals = gb_ceil_div(frame->units, frame->interval_units);
    for (int c = 1; c < frame->components; c++)
        if (components[c].h_samp_factor != 1 || components[c].v_samp_factor != 1)
            return false;
    return frame->across <= 2 && frame->down <= 2 && frame->width >= LEAST_WIDTH;
}

/* The zigzag walks the diagonals, up and down in turn. */
static void fill_zigzag(unsigned char *natural) {
    for (int diagonal = 0; diagonal < 2 * GB_JPEG_SIDE - 1; diagonal++)
        for (int i = gb_max(diagonal - GB_JPEG_SIDE + 1, 0); i <= gb_min(diagonal, GB_JPEG_SIDE - 1); i++) {
            const int row = diagonal % 2 ? i : diagonal - i;
            *natural++ = (unsigned char)(row * GB_JPEG_SIDE + diagonal - row);
        }
}

static void fill_quick(gb_jpeg_symbols *symbols, int code, int length, int symbol) {
    const int spare_bits = GB_JPEG_QUICK_BITS - length;
    for (int i = 0; spare_bits >= 0 && i < 1 << spare_bits; i++)
        symbols->quick[code << spare_bits | i] = (unsigned short)(length << 8 | symbol);
}

/* Codes count up, and double where they grow by a bit. None may be all ones. */
static bool fill_symbols(gb_jpeg_symbols *symbols, const JHUFF_TBL *table, int largest_symbol) {
    memset(symbols, 0, sizeof *symbols);
    for (int length = 1, code = 0, index = 0; length <= GB_JPEG_LONGEST_CODE; length++, code *= 2) {
        symbols->to_index[length] = index - code;
        symbols->end[length] = code + table->bits[length];
        if (symbols->end[length] >= 1 << length || index + table->bits[length] > (int)sizeof symbols->all)
            return false;
        for (; code < symbols->end[length]; code++, index++) {
            if (table->huffval[index] > largest_symbol)
                return false;
            symbols->all[index] = table->huffval[index];
            fill_quick(symbols, code, length, table->huffval[index]);
        }
    }
    return true;
}

static void fill_codes(gb_jpeg_codes *codes, const JHUFF_TBL *table) {
    memset(codes, 0, sizeof *codes);
    for (unsigned length = 1, code = 0, index = 0; length <= GB_JPEG_LONGEST_CODE; length++, code *= 2)
        for (int i = 0; i < table->bits[length]; i++)
            codes->of[table->huffval[index++]] = code++ << 8 | length;
}

static bool describe_component(gb_jpeg_tables *tables, int c, j_decompress_ptr info) {
    const jpeg_component_info *component = &info->comp_info[c];
    if (info->cur_comp_info[c] != component || (unsigned)component->quant_tbl_no >= NUM_QUANT_TBLS ||
        (unsigned)component->dc_tbl_no >= NUM_HUFF_TBLS || (unsigned)component->ac_tbl_no >= NUM_HUFF_TBLS)
        return false;
    const JQUANT_TBL *steps = info->quant_tbl_ptrs[component->quant_tbl_no];
    const JHUFF_TBL *dc = info->dc_huff_tbl_ptrs[component->dc_tbl_no],
                    *ac = info->ac_huff_tbl_ptrs[component->ac_tbl_no];
    if (!steps || !dc || !ac)
        return false;
    memcpy(tables->read_steps[c], steps->quantval, sizeof tables->read_steps[c]);
    return fill_symbols(&tables->symbols[c][0], dc, LARGEST_DC_SYMBOL) &&
           fill_symbols(&tables->symbols[c][1], ac, 255);
}

bool gb_jpeg_describe_input(gb_jpeg_frame *frame, gb_jpeg_tables *tables, j_decompress_ptr info) {
    *frame =
        (gb_jpeg_frame){(int)info->image_width, (int)info->image_height, .components = info->num_components};
    if (info->arith_code || jpeg_has_multiple_scans(info) ||
        (info->jpeg_color_space != JCS_GRAYSCALE && info->jpeg_color_space != JCS_YCbCr))
        return false;
    fill_zigzag(tables->natural);
    for (int c = 0; c < frame->components; c++)
        if (!describe_component(tables, c, info))
            return false;
    return lay_out(frame, info->comp_info, info->restart_interval);
}

bool gb_jpeg_describe_output(gb_jpeg_frame *frame, gb_jpeg_tables *tables, j_compress_ptr info, int width,
                             int height) {
    *frame = (gb_jpeg_frame){width, height, .components = info->num_components};
    tables->output_bytes = 0;
    for (int c = 0; c < frame->components; c++) {
        const jpeg_component_info *component = &info->comp_info[c];
        const UINT16 *steps = info->quant_tbl_ptrs[component->quant_tbl_no]->quantval;
        for (int i = 0; i < GB_JPEG_SAMPLES; i++)
            if (steps[i] > LARGEST_WRITE_STEP)
                return false;
        memcpy(tables->write_steps[c], steps, sizeof tables->write_steps[c]);
        fill_codes(&tables->codes[c][0], info->dc_huff_tbl_ptrs[component->dc_tbl_no]);
        fill_codes(&tables->codes[c][1], info->ac_huff_tbl_ptrs[component->ac_tbl_no]);
    }
    /* A library that fits its Huffman tables to each picture, as mozjpeg does, has none to give beforehand.
     */
    return !info->optimize_coding && !info->scan_info &&
           lay_out(frame, info->comp_info, info->restart_interval);
}
