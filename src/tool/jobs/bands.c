#include "tool/jobs/bands.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "tool/jobs/nodata.h"

/* Beyond these, more bands in flight only cost memory: the serial steps cannot keep them moving. */
enum {
    MAX_INPUT_SLOTS = 6,
    MAX_OUTPUT_SLOTS = 34
};
_Static_assert((int)MAX_OUTPUT_SLOTS <= (int)GB_MAX_SLOTS, "the scheduler has room for them");

typedef struct output_slot {
    gb_buffer memory; /* the row above, then the band */
    gb_band band;
    gb_error error;
} output_slot;

typedef struct flow {
    gb_bands *bands;
    gb_schedule schedule;
    int input_height, output_height, input_rows, output_rows;
    size_t input_stride, output_stride;
    gb_buffer inputs[MAX_INPUT_SLOTS];
    output_slot outputs[MAX_OUTPUT_SLOTS];
    /* The filter step's own. */
    int pushed, pulled;
    gb_buffer last_row; /* kept aside, since an encoder may overwrite its band */
} flow;

/* Rows leave the library with the source's channels, and are fitted to the writer's in place. */
static size_t output_stride(const gb_bands *bands) {
    return gb_conversion_row_bytes(bands->conversion);
}

static gb_schedule plan_schedule(const gb_bands *bands) {
    const gb_picture *picture = &bands->source->picture;
    gb_schedule s = {.input_bands = gb_ceil_div(picture->height, gb_band_rows(picture, 1)),
                     .output_bands = gb_ceil_div(bands->writer->picture.height, bands->writer->band_rows),
                     .threads = bands->threads};
    s.input_slots = gb_min(gb_min(bands->threads, MAX_INPUT_SLOTS), s.input_bands);
    s.output_slots = gb_min(gb_min(bands->threads + (bands->threads > 1), MAX_OUTPUT_SLOTS), s.output_bands);
    return s;
}

size_t gb_bands_memory_needed(const gb_bands *bands) {
    /* The rows, their filtered form, and room for the result; or the rows and their digits. */
    const int copies = bands->writer->format->plain_text ? 5 : 3;
    const gb_picture *picture = &bands->source->picture;
    const gb_schedule s = plan_schedule(bands);
    return (size_t)s.input_slots * (size_t)gb_band_rows(picture, 1) * gb_picture_row_bytes(picture) +
           (size_t)s.output_slots * (size_t)(copies * bands->writer->band_rows + 1) * output_stride(bands);
}

static int input_end(const flow *f, int band) {
    return gb_min((band + 1) * f->input_rows, f->input_height);
}

static output_slot *slot_of(flow *f, int band) {
    return &f->outputs[band % f->schedule.output_slots];
}

static bool read_band(void *job, gb_turn *turn) {
    flow *f = job;
    gb_source *source = f->bands->source;
    gb_buffer *slot = &f->inputs[turn->band % f->schedule.input_slots];
    return gb_buffer_reserve(slot, (size_t)f->input_rows * f->input_stride, source->input.error) &&
           gb_source_read(source, slot->data, input_end(f, turn->band) - turn->band * f->input_rows);
}

static bool check_stream(const flow *f, gpublur_status status) {
    return status == GPUBLUR_OK ||
           gb_fail(f->bands->filter_error, status, "%s", gpublur_error(f->bands->context));
}

static bool push_input(flow *f, gb_turn *turn) {
    const int end = input_end(f, turn->input);
    const unsigned char *rows = f->inputs[turn->input % f->schedule.input_slots].data +
                                (size_t)(f->pushed - turn->input * f->input_rows) * f->input_stride;
    uint32_t taken;
    const gpublur_status status =
        gpublur_stream_push(f->bands->stream, rows, 0, (uint32_t)(end - f->pushed), &taken);
    f->pushed += (int)taken;
    turn->emptied_input = f->pushed == end;
    return check_stream(f, status);
}

static bool pull_output(flow *f, gb_turn *turn) {
    const gb_band *band = &slot_of(f, turn->band)->band;
    const int end = band->first + band->count;
    uint32_t given;
    const gpublur_status status =
        gpublur_stream_pull(f->bands->stream, band->rows + (size_t)(f->pulled - band->first) * band->stride,
                            band->stride, (uint32_t)(end - f->pulled), &given);
    f->pulled += (int)given;
    turn->filled_output = f->pulled == end;
    return check_stream(f, status);
}

static bool prepare_output(flow *f, int index) {
    output_slot *slot = slot_of(f, index);
    if (!gb_buffer_reserve(&slot->memory, (size_t)(f->output_rows + 1) * f->output_stride,
                           f->bands->filter_error) ||
        !gb_buffer_reserve(&f->last_row, f->output_stride, f->bands->filter_error))
        return false;
    slot->band.rows = slot->memory.data + f->output_stride;
    slot->band.stride = f->output_stride;
    slot->band.first = index * f->output_rows;
    slot->band.count = gb_min(f->output_rows, f->output_height - slot->band.first);
    return true;
}

static void pass_on_last_row(flow *f, const gb_band *band) {
    if (band->first > 0)
        memcpy(band->rows - band->stride, f->last_row.data, band->stride);
    memcpy(f->last_row.data, band->rows + (size_t)(band->count - 1) * band->stride, band->stride);
}

static bool filter_band(void *job, gb_turn *turn) {
    flow *f = job;
    if (!prepare_output(f, turn->band))
        return false;
    do {
        if ((turn->input >= 0 && !push_input(f, turn)) || !pull_output(f, turn))
            return false;
    } while (turn->input >= 0 && !turn->emptied_input && !turn->filled_output);
    if (turn->filled_output)
        pass_on_last_row(f, &slot_of(f, turn->band)->band);
    return true;
}

static bool encode_band(void *job, gb_turn *turn) {
    flow *f = job;
    output_slot *slot = slot_of(f, turn->band);
    const gb_writer *writer = f->bands->writer;
    if (!gb_convert_band(f->bands->conversion, &slot->band, &slot->error))
        return false;
    for (int y = 0; f->bands->avoids_nodata && y < slot->band.count; y++)
        gb_avoid_nodata(slot->band.rows + (size_t)y * slot->band.stride,
                        gb_picture_row_samples(&writer->picture), &writer->picture);
    return writer->format->encoder->encode(writer, &slot->band, &slot->error);
}

static bool write_band(void *job, gb_turn *turn) {
    flow *f = job;
    gb_bands *bands = f->bands;
    const gb_band *band = &slot_of(f, turn->band)->band;
    if (!bands->writer->format->encoder->write(bands->writer, band))
        return false;
    if (!bands->writer->format->encoder->reports_progress)
        gb_meter_set(bands->writer->meter, GB_WRITING,
                     (double)(band->first + band->count) / f->output_height);
    return true;
}

static void release(flow *f) {
    for (int i = 0; i < f->schedule.input_slots; i++)
        gb_buffer_free(&f->inputs[i]);
    for (output_slot *slot = f->outputs; slot < f->outputs + f->schedule.output_slots; slot++) {
        if (slot->error.status)
            gb_error_set(f->bands->writer->output->error, slot->error.status, "%s", slot->error.text);
        gb_buffer_free(&slot->memory);
        gb_buffer_free(&slot->band.scratch);
        gb_buffer_free(&slot->band.storage);
    }
    gb_buffer_free(&f->last_row);
}

bool gb_bands_run(gb_bands *bands) {
    const gb_picture *picture = &bands->source->picture;
    flow f = {.bands = bands,
              .schedule = plan_schedule(bands),
              .input_height = picture->height,
              .output_height = bands->writer->picture.height,
              .input_rows = gb_band_rows(picture, 1),
              .output_rows = bands->writer->band_rows,
              .input_stride = gb_picture_row_bytes(picture),
              .output_stride = output_stride(bands)};
    f.schedule.job = &f;
    f.schedule.busy_ms = bands->busy_ms;
    f.schedule.steps[GB_READ] = read_band;
    f.schedule.steps[GB_FILTER] = filter_band;
    f.schedule.steps[GB_ENCODE] = encode_band;
    f.schedule.steps[GB_WRITE] = write_band;
    const bool complete = gb_schedule_run(&f.schedule);
    release(&f);
    return complete;
}
