// The loads, links and prescribed motions at a row. Few rows have any, so these stay out of the hot loops.
#ifndef SINEW_KERNELS_TERMS_ATTACHMENTS_H
#define SINEW_KERNELS_TERMS_ATTACHMENTS_H

#include "kernels/linear/entries.h"
#include "kernels/links/levers.h"
#include "physics/elements/pressure.h"

SHARED bool is_attached(uint32_t tag) {
    return tag >> TAG_ATTACHMENT_SHIFT;
}

SHARED const Attachment *first_attachment(View view, uint32_t tag) {
    return OWN(view, attached.attachments) + ((tag >> TAG_ATTACHMENT_SHIFT) - 1);
}

SHARED const Attachment *next_attachment(const Attachment *attachment) {
    return attachment->last ? NULL : attachment + 1;
}

SHARED real load_factor(View view, const Load *source, double time) {
    return (real)curve_at(source->curve, OWN(view, scene.curves), time).factor;
}

// From the face's first node.
SHARED void face_positions(View view, const LoadFace *face, Vector u, bool follows, Vec3 *positions) {
    Vector rest = rest_positions(view);
    for (int a = 0; a < cell_node_count(face->type); a++) {
        positions[a] = sub(load(rest, face->rows[a]), load(rest, face->rows[0]));
        if (follows)
            positions[a] = add(positions[a], sub(load(u, face->rows[a]), load(u, face->rows[0])));
    }
}

// The force of a unit pressure at the attachment's corner of its face.
SHARED Vec3 face_push(View view, const Attachment *at, Vector u, bool follows) {
    const LoadFace *face = OWN(view, attached.faces) + at->face;
    Vec3 positions[FACE_ROOM];
    face_positions(view, face, u, follows, positions);
    return pressure_force(face->type, positions, at->corner);
}

SHARED_COLD Vec3 attached_force(View view, uint32_t tag, Vector u, double time) {
    Vec3 force = vec3_zero();
    for (const Attachment *at = first_attachment(view, tag); at; at = next_attachment(at)) {
        if (at->kind == ATTACH_LINK)
            force = add(force, link_force_on(view, at, u, time));
        if (at->kind == ATTACH_LEVER)
            force = add(force, lever_moment(view, at->source));
        if (at->kind != ATTACH_FORCE && at->kind != ATTACH_PRESSURE)
            continue;
        const Load *source = OWN(view, attached.loads) + at->source;
        real factor = source->link ? (real)link_state(view, source->link - 1)->force.x
                                   : load_factor(view, source, time);
        if (at->kind == ATTACH_FORCE) {
            force = add_scaled(force, factor * (real)at->share, vec3_from(source->vector));
            continue;
        }
        force = add_scaled(force, factor * (real)source->pressure, face_push(view, at, u, source->follows));
    }
    return force;
}

// Replaces the components that a support moves.
SHARED_COLD Kinematics with_prescribed(View view, uint32_t tag, double time, Kinematics given) {
    for (const Attachment *at = first_attachment(view, tag); at; at = next_attachment(at)) {
        if (at->kind != ATTACH_MOTION)
            continue;
        Kinematics k = motion_at(OWN(view, attached.motions) + at->source, OWN(view, scene.curves), time,
                                 vec3_from(at->arm));
        given.displacement = by_axis(at->axes, add(vec3_from(at->start), k.displacement), given.displacement);
        given.velocity = by_axis(at->axes, k.velocity, given.velocity);
        given.acceleration = by_axis(at->axes, k.acceleration, given.acceleration);
    }
    return given;
}

// What the pressures on a row add to its entry for another row.
SHARED_COLD Mat3 pressure_block(View view, uint32_t tag, int other) {
    Mat3 block = mat3_zero();
    for (const Attachment *at = first_attachment(view, tag); at; at = next_attachment(at)) {
        if (at->kind != ATTACH_PRESSURE || !OWN(view, attached.loads)[at->source].follows)
            continue;
        const Load *source = OWN(view, attached.loads) + at->source;
        const LoadFace *face = OWN(view, attached.faces) + at->face;
        for (int b = 0; b < cell_node_count(face->type); b++) {
            if (face->rows[b] != other)
                continue;
            Vec3 positions[FACE_ROOM];
            face_positions(view, face, VECTOR(view, state.u), true, positions);
            real factor = source->link ? (real)link_estimate(view, source->link - 1)->x
                                       : load_factor(view, source, view.control->newton.pressure_time);
            real pressure = factor * (real)source->pressure;
            block =
                mat3_add_scaled(block, -pressure, pressure_derivative(face->type, positions, at->corner, b));
        }
    }
    return block;
}

// What the levers on a row add to its diagonal block.
SHARED_COLD Mat3 lever_block(View view, uint32_t tag) {
    Mat3 block = mat3_zero();
    for (const Attachment *at = first_attachment(view, tag); at; at = next_attachment(at))
        if (at->kind == ATTACH_LEVER)
            block = mat3_add(block, lever_stiffness(view, at->source));
    return mat3_scale((real)view.control->rates.displacement, block);
}

SHARED bool has_loads(View view) {
    return !view.bare && view.batch->attached.attachments;
}

SHARED void add_load_forces(View view, State state, int slice, RowForces *forces) {
    (void)slice;
    FOR_LANES (lane)
        if (is_attached(forces->tags[SLOT(lane)]))
            lane_add(&forces->applied, lane,
                     attached_force(view, forces->tags[SLOT(lane)], state.u, state.time));
}

SHARED Mat3 add_attached_entries(View view, int row) {
    int lane = row % LANES, first = view.batch->mesh.rank_start[row / LANES];
    uint32_t tag = OWN(view, scene.tags)[row];
    Mat3 sum = mat3_zero();
    if (!is_attached(tag) || !view.control->iterated || view.control->newton.tangent.stands_in ||
        view.control->rates.displacement == 0)
        return sum;
    sum = lever_block(view, tag);
    for (int rank = first; rank < first + view.batch->mesh.row_length[row]; rank++) {
        Mat3 block = pressure_block(view, tag, view.batch->mesh.columns[(size_t)rank * LANES + lane]);
        add_to_block(view, rank, lane, block);
        sum = mat3_add(sum, block);
    }
    return sum;
}

#endif
