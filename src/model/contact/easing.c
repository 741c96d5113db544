// A solid that is far stiffer than it is heavy moves as a rigid one. On constraints as stiff as itself,
// errors of nanometres would outweigh it, and release them all. So its springs at obstacles are eased, where
// nothing can press it harder than its weight and its speed do: in a vice, soft ones would never find the
// force.
#include "model/parameters.h"

// An eased spring is still this many times its node's mass term, and this share of the usual spring. It bears
// the weight of all the bodies within that share of a cell.
static const double OVER_INERTIA = 1e4, LEAST_SHARE = 0.01, DEPTH_SHARE = 1e-5;

static bool is_driven(const Parameters *p) {
    bool driven = p->motions.count || p->loads.count || p->links || p->tissue.active || p->recesses;
    for (size_t i = 0; i < p->obstacles.count; i++)
        driven |= can_move(&p->obstacles.items[i]);
    return driven;
}

static double spring_for_weight(const VariantBuilder *builder) {
    double mass = 0;
    for (int b = 0; b < builder->model->body_count; b++)
        mass += builder->variant->body_mass[b];
    return mass * norm(vec3_from(builder->scene->gravity)) /
           (DEPTH_SHARE * builder->model->topology->surface.outline.smallest_size);
}

// A node's spring goes by the root of row_shear; see row_penalty.
void ease_rigid_solids(VariantBuilder *builder) {
    const Topology *t = builder->model->topology;
    Parameters *p = builder->parameters;
    Integrator rule = builder->scene->solver.integrator;
    if (!p->obstacles.count || integrator_is_explicit(rule) || rule == INTEGRATOR_STATIC || is_driven(p))
        return;
    double h = builder->variant->dt / (is_second_order(rule) ? 2 : 1),
           for_weight = spring_for_weight(builder);
    for (int row = 0; row < t->body_slices * LANES; row++) {
        double usual = 2 * sqrt(p->row_stiffness[row] * p->row_shear[row]),
               needed = real_max(OVER_INERTIA * p->lumped_mass[row] / (h * h), for_weight);
        if (needed >= usual || builder->model->bodies[t->slice_body[row / LANES]].mesh.dimension < 3)
            continue;
        double share = real_max(needed / usual, LEAST_SHARE);
        p->row_shear[row] *= share * share;
    }
}
