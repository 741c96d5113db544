// What usually goes wrong in a scene that is valid.
#include "model/parameters.h"

static void warn_of_step(const VariantBuilder *builder) {
    Variant *variant = builder->variant;
    Integrator integrator = builder->scene->solver.integrator;
    if (!integrator_is_explicit(integrator) || builder->parameters->spectrum.frequency_square == 0)
        return;
    if (variant->stable_dt == 0)
        text_list_add(&variant->warnings,
                      "forward_euler gains energy at any step without damping; symplectic_euler does not");
    else if (variant->dt > variant->stable_dt)
        text_list_add(&variant->warnings,
                      "dt %g is above the stable dt of %.3g for %s, so the run may blow up; use 'dt: auto'",
                      variant->dt, variant->stable_dt, integrator_name(integrator));
}

void add_warnings(VariantBuilder *builder) {
    warn_of_step(builder);
}
