// The operator is a sum of terms, and this is their table. The integrators and the assembly know no other
// physics. Dispatch is static, so that a fused kernel holds only the terms that its view can have.
#ifndef SINEW_KERNELS_TERMS_TERMS_H
#define SINEW_KERNELS_TERMS_TERMS_H

#include "kernels/linear/couplings.h"
#include "kernels/terms/active.h"
#include "kernels/terms/attachments.h"
#include "kernels/terms/cell_stiffness.h"
#include "kernels/terms/contact.h"
#include "kernels/terms/free_obstacles.h"
#include "kernels/terms/mass.h"
#include "kernels/terms/shells.h"
#include "kernels/terms/springs.h"

// X(present, forces, block, entries). Sums follow the order of the rows, so a new term goes last.
//   present(view)                       whether the batch has the term
//   forces(view, state, slice, forces)  adds its forces, energy and dissipation to a slice's RowForces
//   block(view, entry, row, sum)        adds its part to one entry of the matrix. The term must not resist a
//                                       translation, since the diagonal is minus the sum of these
//   entries(view, row)                  for a term that few rows have: adds to any of the row's entries, and
//                                       returns the row's whole sum, its diagonal block included
// What joins rows that are not neighbours in a mesh is a coupling; see kernels/linear/couplings.h.
#define TERMS(X) \
    X(has_cells, add_cell_forces, add_cell_block, no_entries) \
    X(has_springs, add_spring_forces, add_spring_block, no_entries) \
    X(has_mass, add_mass_forces, add_mass_block, no_entries) \
    X(has_loads, add_load_forces, no_block, add_attached_entries) \
    X(has_couplings, add_coupled_forces, no_block, no_entries) \
    X(has_contact, add_contact_forces, no_block, no_entries) \
    X(has_free_obstacles, add_gyroscopic_forces, no_block, add_turning_entries) \
    X(has_shells, add_shell_forces, add_shell_block, no_entries) \
    X(has_active_stress, add_active_forces, no_block, no_entries)

SHARED Mat3 no_block(View view, size_t entry, int row, Mat3 sum) {
    (void)view, (void)entry, (void)row;
    return sum;
}

SHARED Mat3 no_entries(View view, int row) {
    (void)view, (void)row;
    return mat3_zero();
}

// All at the start, so that a GPU waits for them only once.
SHARED void load_rows(View view, State state, int slice, RowForces *forces) {
    forces->body = view.batch->mesh.slice_body[slice];
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        lane_set(&forces->own.u, lane, load(state.u, row));
        lane_set(&forces->own.v, lane, load(state.v, row));
        forces->mass[SLOT(lane)] = OWN(view, mass.sums)[row];
        forces->tags[SLOT(lane)] = OWN(view, scene.tags)[row];
        lane_set(&forces->internal, lane, vec3_zero());
        forces->energy[SLOT(lane)] = forces->power[SLOT(lane)] = 0;
    }
}

#define ADD_TERM_FORCES(present, forces, block, entries) \
    if (present(view)) \
        forces(view, state, slice, sums);

SHARED void add_terms(View view, State state, int slice, RowForces *sums) {
    TERMS(ADD_TERM_FORCES)
}

SHARED void terms_forces(View view, State state, int slice, RowForces *sums) {
    load_rows(view, state, slice, sums);
    find_drag(view, sums);
    add_terms(view, state, slice, sums);
}

#define ADD_TERM_BLOCK(present, forces, block, entries) \
    if (present(view)) \
        sum = block(view, entry, row, sum);

SHARED Mat3 terms_block(View view, size_t entry, int row) {
    Mat3 sum = mat3_zero();
    TERMS(ADD_TERM_BLOCK)
    return sum;
}

#define ADD_TERM_ENTRIES(present, forces, block, entries) \
    if (present(view)) \
        sum = mat3_add(sum, entries(view, row));

SHARED Mat3 terms_extra(View view, int row) {
    Mat3 sum = mat3_zero();
    TERMS(ADD_TERM_ENTRIES)
    return sum;
}

#endif
