// How kernels reach a site: its corners, its contacts, and the obstacles' poses. A lane takes a site.
#ifndef SINEW_KERNELS_SITES_H
#define SINEW_KERNELS_SITES_H

#include "kernels/view.h"

enum { POSE_START, POSE_END };

SHARED Pose *pose_of(View view, int obstacle, int which) {
    return OWN(view, poses) + 2 * obstacle + which;
}

SHARED void place_obstacle(View view, int obstacle, double start, double end) {
    if (!lanes_leader())
        return;
    *pose_of(view, obstacle, POSE_START) = pose_at(OWN(view, obstacles) + obstacle, OWN(view, curves), start);
    *pose_of(view, obstacle, POSE_END) = pose_at(OWN(view, obstacles) + obstacle, OWN(view, curves), end);
}

SHARED Contact *contact_of(View view, int site, int slot) {
    return OWN(view, contacts) + (size_t)slot * view.batch->site_count + site;
}

// 0 for a lane past the last site.
SHARED int contact_count(View view, int site) {
    return site < view.batch->site_count ? OWN(view, contact_counts)[site] : 0;
}

SHARED double band_of(View view, int site, int obstacle) {
    return contact_band(OWN(view, obstacles) + obstacle, view.batch->sites[site].size);
}

SHARED Point row_place(View view, Vector u, real lead, int row) {
    Vec3 moved = lead == 0 ? load(u, row) : add_scaled(load(u, row), lead, load(VECTOR(view, v), row));
    return point_add(view.batch->places[row], widened(moved));
}

// At u + lead v.
SHARED Simplex site_simplex(View view, int site, Vector u, real lead) {
    const Site *at = view.batch->sites + site;
    Point first = row_place(view, u, lead, at->rows[0]);
    Simplex simplex = {first, at->count > 1 ? row_place(view, u, lead, at->rows[1]) : first,
                       at->count > 2 ? row_place(view, u, lead, at->rows[2]) : first, at->count};
    return simplex;
}

// Where a point ends the step if it moves with the obstacle.
SHARED Point carry_place(View view, int obstacle, Point place) {
    const Pose *start = pose_of(view, obstacle, POSE_START), *end = pose_of(view, obstacle, POSE_END);
    Point own = place_to_obstacle(start, place);
    return point_add(place, point_sub(pose_displacement(end, own), pose_displacement(start, own)));
}

SHARED Point carry_vector(View view, int obstacle, Point v) {
    return vector_to_scene(pose_of(view, obstacle, POSE_END),
                           vector_to_obstacle(pose_of(view, obstacle, POSE_START), v));
}

// Takes a site's contacts from the end of the last step to the end of this one, moving with their obstacles.
SHARED void carry_contacts(View view, int site) {
    for (int slot = 0; slot < contact_count(view, site); slot++) {
        Contact *c = contact_of(view, site, slot);
        Touch *touch = &c->is.touch;
        touch->normal = carry_vector(view, touch->obstacle, touch->normal);
        touch->foot = carry_place(view, touch->obstacle, touch->foot);
        c->is.force.shear = carry_vector(view, touch->obstacle, c->is.force.shear);
        c->estimate = c->is.force;
        c->presses = c->is.force.push > 0;
        c->graced = false;
        c->hardenings = 0;
    }
}

// Fills in where the contact's point is, and where it was.
SHARED void locate_contact(View view, Contact *c, Simplex start, Simplex now) {
    Point began = place_on(start, c->is.touch.at);
    c->place = place_on(now, c->is.touch.at);
    c->start = carry_place(view, c->is.touch.obstacle, began);
    c->carried = point_sub(c->start, began);
}

// One over the sum of the corners' `yields` by weight, or by squared weight. It is 0 if supports keep the
// point from moving along the normal: they bear that load.
SHARED double stiffness_against(View view, int site, const Touch *touch, const double *yields, bool squared) {
    const Site *at = view.batch->sites + site;
    double yield = 0, freedom = 0;
    for (int k = 0; k < at->count; k++) {
        uint32_t tag = OWN(view, tags)[at->rows[k]];
        double weight = weight_of(touch->at, k);
        Vec3 loose = free_part(tag, narrowed(touch->normal));
        freedom += weight * weight * wide_dot(loose, loose);
        yield += (tag & TAG_AXES) == TAG_AXES ? 0 : (squared ? weight : 1) * weight * yields[k];
    }
    return freedom > 1e-6 && yield > 0 ? 1 / yield : 0;
}

// The dashpot is about the material's impedance, and so swallows a wave. The spring carries the body's weight
// at half the depth. That is of the order of the body's own sag, so without gravity there is no cushion.
SHARED Cushion cushion_at(View view, int site, int obstacle, double dt) {
    const Site *at = view.batch->sites + site;
    double stiffness = (double)OWN(view, row_stiffness)[at->rows[0]],
           mass = (double)OWN(view, lumped_mass)[at->rows[0]];
    Cushion cushion = {0, 0, 0};
    if (!(stiffness * mass > 0))
        return cushion;
    double crossing = 4 * at->span / at->size * sqrt(mass / stiffness), dashpot = sqrt(mass * stiffness) / 2;
    double sag = 2 * point_norm(point_from(OWN(view, settings)->gravity)) * crossing * crossing;
    cushion.depth = wide_min(sag, band_of(view, site, obstacle));
    cushion.spring = sag > 0 ? dashpot / crossing * sag / cushion.depth : 0;
    cushion.yield = 1 / (cushion.spring + dashpot / dt);
    return cushion;
}

// The contacts that a row has a share in, one after another. Start it zeroed.
typedef struct {
    int passed, left; // of the row's sites; of the present site's contacts
    int site, corner;
    const Contact *contact;
    double weight;
} RowContact;

SHARED bool next_row_contact(View view, int row, RowContact *at) {
    if (!OWN(view, touched)[row])
        return false;
    const int *touches = view.batch->touches + view.batch->touch_start[row];
    for (int count = view.batch->touch_start[row + 1] - view.batch->touch_start[row]; !at->left;
         at->passed++) {
        if (at->passed == count)
            return false;
        at->site = touches[at->passed] / 4;
        at->left = OWN(view, contact_counts)[at->site];
    }
    at->contact = contact_of(view, at->site, --at->left);
    at->corner = touches[at->passed - 1] % 4;
    at->weight = weight_of(at->contact->is.touch.at, at->corner);
    return true;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument names a variable
#define FOR_ROW_CONTACTS(view, row, at) for (RowContact at = {0}; next_row_contact(view, row, &at);)

SHARED Vec3 row_contact_force(View view, int row) {
    Point sum = point(0, 0, 0);
    FOR_ROW_CONTACTS (view, row, at)
        sum = point_add(sum, corner_force(at.contact, at.corner));
    return narrowed(sum);
}

#endif
