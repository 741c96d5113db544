// Contact in Newton's method. While a correction is searched along, contacts follow their tangents, so that
// the search sees only the material. They take their true forces once it has ended.
#ifndef SINEW_KERNELS_IMPLICIT_CONTACT_H
#define SINEW_KERNELS_IMPLICIT_CONTACT_H

#include "kernels/matrix.h"
#include "kernels/revise.h"

SHARED void place_obstacles(View view, int obstacle, int argument) {
    (void)argument;
    place_obstacle(view, obstacle, view.control->time - view.control->dt, view.control->time);
}

// How much stiffer a contact is than the rows behind it. More would slow CG, and less the estimates.
#define STIFFNESS_FACTOR 4
#define MASS_FACTOR 30

typedef struct {
    double elastic, inertial;
} RowResistance;

SHARED RowResistance row_resistance(View view, int row) {
    Rayleigh damping = OWN(view, damping)[view.batch->slice_body[row / LANES]];
    RowResistance resistance = {(double)OWN(view, row_stiffness)[row] *
                                    (1 + view.control->rates.velocity * damping.stiffness),
                                (double)(mass_rate(view, damping) * OWN(view, lumped_mass)[row])};
    return resistance;
}

// The estimate of the push takes over the spring's part where that has grown long. A static step does so at
// its start in any case, since a stiff body's whole deformation may be less than the band.
SHARED void improve_estimates(View view, int site, Simplex now) {
    bool always = view.batch->integrator == INTEGRATOR_STATIC && view.control->contact.slack == 0;
    for (int slot = 0; slot < contact_count(view, site); slot++) {
        Contact *c = contact_of(view, site, slot);
        contact_follow(c, place_on(now, c->is.touch.at));
        if (always || fabs(contact_excess(c)) > band_of(view, site, c->is.touch.obstacle))
            c->estimate.push = wide_max(c->is.force.push, 0);
    }
}

// A step's first solve presumes that what presses and sticks goes on doing so. After that the shear's bound
// comes from the push of the last solve, which was in balance, and it keeps still for changes within the
// slack.
SHARED void respond(View view, Contact *c, bool presumes) {
    double friction = OWN(view, obstacles)[c->is.touch.obstacle].friction, solved = c->is.force.push;
    bool pressed = c->presses && solved > 0;
    contact_press(c, presumes);
    double bound = friction * wide_max(pressed ? solved : c->is.force.push, 0);
    if (presumes || !(fabs(bound - c->bound) < 1e-3 * view.control->contact.slack * bound))
        c->bound = presumes && pressed && !c->is.slides ? (double)INFINITY : bound;
    contact_rub(c, friction > 0);
}

typedef struct {
    double opening_work, work, loss;
} ContactWork;

SHARED void add_work(View view, const Contact *c, ContactWork *sums) {
    sums->work += point_dot(contact_force(c), c->carried);
    if (view.batch->integrator == INTEGRATOR_STATIC)
        sums->loss -= point_dot(point_add(c->estimate.shear, c->is.force.shear), contact_slip(c)) / 2;
    else
        sums->loss -= point_dot(contact_force(c), point_sub(c->place, c->start));
}

SHARED_COLD void respond_at_site(View view, int site, bool presumes, ContactWork *sums) {
    const Site *at = view.batch->sites + site;
    Simplex start = site_simplex(view, site, VECTOR(view, u_start), 0),
            now = site_simplex(view, site, VECTOR(view, u), (real)view.control->lead);
    double yields[3];
    for (int k = 0; k < 3; k++) {
        RowResistance row = row_resistance(view, at->rows[k]);
        yields[k] = 1 / (STIFFNESS_FACTOR * row.elastic + MASS_FACTOR * row.inertial);
    }
    for (int slot = 0; slot < contact_count(view, site); slot++) {
        Contact *c = contact_of(view, site, slot);
        locate_contact(view, c, start, now);
        c->stiffness = stiffness_against(view, site, &c->is.touch, yields, true);
        respond(view, c, presumes);
        add_work(view, c, sums);
    }
}

// Remembers the contacts, or goes back to those. Returns the work that their present forces would do.
SHARED_COLD double begin_contacts(View view, int site) {
    bool retry = view.control->todo & DO_RETRY;
    uint8_t *count = OWN(view, contact_counts) + site, *count_before = OWN(view, start_counts) + site;
    *count = *count_before = retry ? *count_before : *count;
    Simplex start = site_simplex(view, site, VECTOR(view, u_start), 0);
    double work = 0;
    for (int slot = 0; slot < *count; slot++) {
        Contact *c = contact_of(view, site, slot);
        ContactMemory *before = OWN(view, start_contacts) + (c - OWN(view, contacts));
        c->is = *before = retry ? *before : c->is;
        locate_contact(view, c, start, start);
        work += point_dot(contact_force(c), c->carried);
    }
    carry_contacts(view, site);
    return work;
}

SHARED void detect_contacts(View view, int bundle, int argument) {
    (void)argument;
    bool begins = view.control->todo & DO_BEGIN;
    double opening[LANE_SLOTS], work[LANE_SLOTS], loss[LANE_SLOTS], gap[LANE_SLOTS], deep[LANE_SLOTS];
    FOR_LANES (lane) {
        int site = bundle * LANES + lane;
        ContactWork sums = {0, 0, 0};
        Verdict verdict = {false, false, 0};
        if (site < view.batch->site_count) {
            if (begins)
                sums.opening_work = begin_contacts(view, site);
            else if (contact_count(view, site))
                improve_estimates(view, site, site_simplex(view, site, VECTOR(view, u), 0));
            verdict = revise_contacts(view, site, VECTOR(view, u), (real)view.control->lead,
                                      view.control->contact, begins);
        }
        if (contact_count(view, site))
            respond_at_site(view, site, begins, &sums);
        opening[SLOT(lane)] = sums.opening_work;
        work[SLOT(lane)] = sums.work;
        loss[SLOT(lane)] = sums.loss;
        gap[SLOT(lane)] = -verdict.depth;
        deep[SLOT(lane)] = verdict.too_deep ? (double)site : (double)INFINITY;
    }
    if (begins)
        publish(partials_of(view, TOTAL_OPENING_WORK) + bundle, lanes_sum_wide(opening));
    publish(partials_of(view, TOTAL_CLOSING_WORK) + bundle, lanes_sum_wide(work));
    publish(partials_of(view, TOTAL_CONTACT_LOSS) + bundle, lanes_sum_wide(loss));
    publish(partials_of(view, TOTAL_LEAST_GAP) + bundle, lanes_least(gap));
    publish(partials_of(view, TOTAL_DEEP_SITE) + bundle, lanes_least(deep));
}

SHARED void follow_contacts(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int site = bundle * LANES + lane;
        for (int slot = 0; slot < contact_count(view, site); slot++) {
            Contact *c = contact_of(view, site, slot);
            contact_follow(c, place_on(site_simplex(view, site, VECTOR(view, u), 0), c->is.touch.at));
        }
    }
}

SHARED void gather_contacts(View view, int slice, int argument) {
    (void)argument;
    FOR_LANES (lane)
        store(VECTOR(view, contact_force), slice * LANES + lane,
              row_contact_force(view, slice * LANES + lane));
}

// No site is too deep, so later ways can start here. A site then gets round a sharp edge within a step.
SHARED void mark_clear(View view, int slice, int argument) {
    (void)argument;
    FOR_LANES (lane)
        store(VECTOR(view, u_clear), slice * LANES + lane, load(VECTOR(view, u), slice * LANES + lane));
}

// A point that has sunk in can be lifted at once where stiffness rules the step, and not inertia.
SHARED void settle_contacts(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int site = bundle * LANES + lane;
        for (int slot = 0; slot < contact_count(view, site); slot++) {
            Contact *c = contact_of(view, site, slot);
            RowResistance row = row_resistance(view, view.batch->sites[site].rows[0]);
            double share = row.elastic / (row.elastic + MASS_FACTOR * row.inertial);
            contact_settle(c, band_of(view, site, c->is.touch.obstacle),
                           view.batch->integrator == INTEGRATOR_NEWMARK ? 0 : share);
        }
    }
}

#endif
