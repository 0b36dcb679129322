/* The transpose of a Gaussian or a box. With the other edge modes each is its own, and needs no plan of this
 * kind. */
#include "lib/filters/filters.h"
#include "lib/plan/planners.h"
#include "lib/plan/weights.h"

static bool add_axis(gb_axis *axis, const gb_request *request, int size, double radius, int edge) {
    const bool built = request->kind == GPUBLUR_BOX
                           ? gb_axis_box(axis, size, edge, radius)
                           : gb_axis_gaussian(axis, size, edge, radius, GB_FINE_TAIL);
    return built && (axis->taps == 1 || gb_is_own_adjoint(edge) || gb_axis_transpose(axis));
}

bool gb_plan_adjoint(gb_plan *plan) {
    const gb_request *request = &plan->request;
    for (int pass = 0; pass < request->passes; pass++) {
        gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
        if (!stage || !add_axis(&stage->x, request, request->width, request->radius_x, request->edge) ||
            !add_axis(&stage->y, request, request->height, request->radius_y, request->edge_y))
            return false;
    }
    return true;
}
