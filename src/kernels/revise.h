// Brings a site's contacts into line with what it touches now.
//
// A contact's plane is only replaced when that makes a difference, or Newton's method would chase the last
// digits of the geometry. The `slack` says what does: 0 for anything, 1 for the usual tolerances, and more as
// the iterations drag on. No slack lets a site go too deep.
#ifndef SINEW_KERNELS_REVISE_H
#define SINEW_KERNELS_REVISE_H

#include "kernels/detect.h"

typedef struct {
    View view;
    int site;
    Simplex now;
    double slack;
    bool keeps_all; // the state is only a prediction
    Finds finds;
    unsigned used, dropped; // a bit for each find, and for each slot
} Revision;

SHARED bool bears_load(const Contact *c) {
    return c->is.force.push > 0 || c->estimate.push > 0;
}

SHARED bool is_touching(const Revision *r, const Find *find) {
    return find->gap < TOUCHING_SHARE * r->view.batch->sites[r->site].size;
}

SHARED bool is_too_deep(const Revision *r, const Find *find) {
    return find->when < 1 || find->gap < -2 * band_of(r->view, r->site, find->touch.obstacle);
}

// Whether a contact's plane may stand for what was found.
SHARED bool will_do(const Revision *r, const Touch *touch, const Find *find) {
    const double radians = 0.003;
    double error = fabs(touch_gap(touch, place_on(r->now, touch->at)) - find->gap);
    return !is_too_deep(r, find) && error < r->slack * band_of(r->view, r->site, touch->obstacle) / 4 &&
           point_norm(point_sub(touch->normal, find->touch.normal)) < r->slack * radians;
}

// The index of the find on the contact's own part if `same_part`, else of the first on its obstacle; or -1.
SHARED int find_for(const Revision *r, const Touch *touch, bool same_part) {
    for (int i = 0; i < r->finds.count; i++)
        if (r->finds.at[i].touch.obstacle == touch->obstacle &&
            (!same_part || r->finds.at[i].touch.part == touch->part))
            return i;
    return -1;
}

// While the site is too deep, a plane that it has left may be one side of a hollow, and is needed beside the
// new one.
SHARED bool review_contact(Revision *r, Contact *c) {
    int own = find_for(r, &c->is.touch, true), first = find_for(r, &c->is.touch, false);
    if (own >= 0) {
        r->used |= 1U << own;
        if (!will_do(r, &c->is.touch, &r->finds.at[own]))
            c->is.touch = r->finds.at[own].touch;
        return bears_load(c) || is_touching(r, &r->finds.at[own]);
    }
    if (first >= 0 && will_do(r, &c->is.touch, &r->finds.at[first])) {
        r->used |= 1U << first;
        return true;
    }
    return bears_load(c) && (r->keeps_all || (first >= 0 && is_too_deep(r, &r->finds.at[first])));
}

// A contact that has slid from one part to the next takes its force along.
SHARED bool hand_over(Revision *r, const Find *find, int count) {
    for (int slot = 0; slot < count; slot++) {
        Contact *c = contact_of(r->view, r->site, slot);
        if ((r->dropped >> slot & 1) && bears_load(c) && c->is.touch.obstacle == find->touch.obstacle &&
            point_dot(c->is.touch.normal, find->touch.normal) > 0.7) {
            c->is.touch = find->touch;
            r->dropped &= ~(1U << slot);
            return true;
        }
    }
    return false;
}

SHARED int weakest_slot(const Revision *r, int count, unsigned spared) {
    int weakest = -1;
    for (int slot = 0; slot < count; slot++)
        if (!(spared >> slot & 1) &&
            (weakest < 0 || contact_of(r->view, r->site, slot)->is.force.push <
                                contact_of(r->view, r->site, weakest)->is.force.push))
            weakest = slot;
    return weakest;
}

SHARED void open_contact(const Revision *r, const Find *find, int slot) {
    Contact *c = contact_of(r->view, r->site, slot);
    memset(c, 0, sizeof *c);
    c->is.touch = find->touch;
    c->is.target = wide_max(wide_min(find->first_gap, 0), -band_of(r->view, r->site, find->touch.obstacle));
}

// Returns the new count.
SHARED int open_contacts(const Revision *r, int count) {
    unsigned opened = 0;
    for (int i = 0; i < r->finds.count; i++) {
        const Find *find = &r->finds.at[i];
        if ((r->used >> i & 1) || !is_touching(r, find))
            continue;
        int slot = count < r->view.batch->site_slots ? count++
                   : is_too_deep(r, find)            ? weakest_slot(r, count, opened)
                                                     : -1;
        if (slot >= 0) {
            open_contact(r, find, slot);
            opened |= 1U << slot;
        }
    }
    return count;
}

typedef struct {
    bool too_deep;
    bool lost_load; // a contact that bore some is gone
    double depth;
} Verdict;

SHARED Verdict apply_finds(Revision *r) {
    Verdict verdict = {r->finds.too_deep, false, 0};
    int count = contact_count(r->view, r->site), kept = 0;
    r->used = r->dropped = 0;
    for (int slot = 0; slot < count; slot++)
        r->dropped |= review_contact(r, contact_of(r->view, r->site, slot)) ? 0 : 1U << slot;
    for (int i = 0; i < r->finds.count; i++) {
        const Find *find = &r->finds.at[i];
        r->used |= !(r->used >> i & 1) && hand_over(r, find, count) ? 1U << i : 0;
        verdict.depth = wide_max(find->touch.proud - find->gap, verdict.depth);
    }
    for (int slot = 0; slot < count; slot++) {
        if (r->dropped >> slot & 1)
            verdict.lost_load |= bears_load(contact_of(r->view, r->site, slot));
        else if (kept++ != slot)
            *contact_of(r->view, r->site, kept - 1) = *contact_of(r->view, r->site, slot);
    }
    OWN(r->view, contact_counts)[r->site] = (uint8_t)open_contacts(r, kept);
    return verdict;
}

// At u + lead v.
SHARED_COLD Verdict revise_contacts(View view, int site, Vector u, real lead, ContactControl control,
                                    bool keeps_all) {
    Revision r;
    r.view = view;
    r.site = site;
    r.now = site_simplex(view, site, u, lead);
    r.slack = control.slack;
    r.keeps_all = keeps_all;
    Simplex from =
        site_simplex(view, site, control.cleared ? VECTOR(view, u_clear) : VECTOR(view, u_start), 0);
    find_touches(view, site, from, control.cleared ? POSE_END : POSE_START, r.now, &r.finds);
    return apply_finds(&r);
}

#endif
