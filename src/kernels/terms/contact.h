// Contact, as a term. The files in kernels/contact find its forces, and its stiffness is in couplings.
#ifndef SINEW_KERNELS_TERMS_CONTACT_H
#define SINEW_KERNELS_TERMS_CONTACT_H

#include "kernels/core/view.h"

SHARED bool has_contact(View view) {
    return view.may_touch && view.batch->constraints.owners;
}

SHARED void add_contact_forces(View view, State state, int slice, RowForces *forces) {
    (void)state;
    FOR_LANES (lane)
        lane_add(&forces->internal, lane, load(VECTOR(view, contact.force), slice * LANES + lane));
}

#endif
