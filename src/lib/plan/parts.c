/* Plans that are put together from others. */
#include <stdlib.h>

#include "lib/plan/planners.h"

/* From a part's numbering to the whole plan's. Maps have the same in both. */
static int renumbered(int layer, int source_layer, int stages_before) {
    return layer < GB_INPUT_LAYER ? layer : layer == GB_INPUT_LAYER ? source_layer : layer + stages_before;
}

/* With as many to spare as a filter may add itself. */
static bool make_room(gb_plan *plan, int more) {
    const int room = plan->stage_count + more + GB_MAX_FILTER_STAGES;
    plan->is_too_long |= room > GB_MAX_STAGES;
    gb_stage *stages = plan->is_too_long ? NULL : realloc(plan->stages, (size_t)room * sizeof *stages);
    if (!stages)
        return false;
    plan->stages = stages;
    plan->stage_room = room;
    return true;
}

/* A part reads or writes floats, so it never has an overlay. */
bool gb_plan_add_part(gb_plan *plan, const gb_request *request, gb_planner *planner, int source_layer) {
    gb_plan *part = gb_plan_create(request, planner, &(gb_error){0});
    if (!part)
        return false;
    part->next_part = plan->parts;
    plan->parts = part;
    plan->least_cpu_ms += part->least_cpu_ms;
    plan->needs_cuda |= part->needs_cuda;
    if (!make_room(plan, part->stage_count))
        return false;
    for (int i = 0, before = plan->stage_count; i < part->stage_count; i++) {
        gb_stage *stage = &plan->stages[plan->stage_count++];
        *stage = part->stages[i];
        stage->is_of_a_part = true;
        stage->source_layer = renumbered(stage->source_layer, source_layer, before);
        for (gb_side *side = stage->sides; side < stage->sides + stage->side_count; side++)
            side->layer = renumbered(side->layer, source_layer, before);
    }
    return true;
}

bool gb_stages_read(const gb_plan *plan, gb_span stages, int layer) {
    bool reads = false;
    for (const gb_stage *stage = plan->stages + stages.first; stage < plan->stages + stages.end; stage++) {
        reads |= stage->source_layer == layer;
        for (int side = 0; side < stage->side_count; side++)
            reads |= stage->sides[side].layer == layer;
    }
    return reads;
}

static int last_reader(const gb_plan *plan, int layer) {
    int reader = plan->stage_count - 1;
    while (reader > 0 && !gb_stages_read(plan, (gb_span){reader, reader + 1}, layer))
        reader--;
    return reader;
}

bool gb_plan_assign_slots(gb_plan *plan) {
    int free_from[GB_MAX_PLAN_SLOTS] = {0};
    for (int i = 0; i + 1 < plan->stage_count; i++) {
        int slot = 0;
        while (slot < GB_MAX_PLAN_SLOTS && free_from[slot] > i)
            slot++;
        if (slot == GB_MAX_PLAN_SLOTS)
            return false;
        plan->stages[i].slot = slot;
        free_from[slot] = last_reader(plan, gb_layer_made_by(i)) + 1;
    }
    return true;
}
