// The push of a contact along its normal, with the layer that damps it where the integrator does not.
#ifndef SINEW_PHYSICS_CONTACT_CUSHION_H
#define SINEW_PHYSICS_CONTACT_CUSHION_H

#include "physics/math/point.h"

// A damped layer between the two sides, which gives way by at most its depth. On a perfectly hard floor, a
// body without damping would ring for ever from its own weight, hop down a slope that should hold it, and
// flutter as it slides.
typedef struct {
    double depth, spring, dashpot;
} Cushion;

// Behind a node of that stiffness and mass, in a solid that is so many cells across. The dashpot is about the
// material's impedance, and so swallows a wave. The spring carries the body's weight at half the depth. That
// is of the order of the body's own sag, so without gravity there is no cushion.
SHARED Cushion cushion_of(double stiffness, double mass, double cells, double gravity, double band) {
    Cushion cushion = {0, 0, 0};
    if (!(stiffness * mass * cells * gravity > 0))
        return cushion;
    double crossing = 4 * cells * sqrt(mass / stiffness), sag = 2 * gravity * crossing * crossing;
    cushion.depth = wide_min(sag, band);
    cushion.dashpot = sqrt(mass * stiffness) / 2;
    cushion.spring = cushion.dashpot / crossing * sag / cushion.depth;
    return cushion;
}

// What a cushion comes to in one step. All is 0 for a hard contact that ends the step in touch.
typedef struct {
    double softness; // the contact's stiffness over the cushion's
    double rest;     // the depth at which the cushion would end the step without a force
    double bottom;   // and that at which it is used up
} Give;

// For a contact of that stiffness, which has `sunk` so far and may stay there.
SHARED Give give_of(Cushion cushion, double stiffness, double sunk, double dt) {
    double pressed = wide_min(sunk, cushion.depth);
    double yield = cushion.depth > 0 ? 1 / (cushion.spring + cushion.dashpot / dt) : 0;
    Give give = {stiffness * yield, sunk - cushion.spring * pressed * yield, sunk + cushion.depth - pressed};
    return give;
}

// A spring that is as stiff as the contact, and is used up as the gap closes.
SHARED Give give_over(double slack) {
    Give give = {1, -slack, 0};
    return give;
}

typedef struct {
    double push;     // negative if it would have to pull
    double firmness; // the share of the contact's stiffness with which that grows
} Pressing;

// The `carried` push plus a spring, which has the cushion in series with it until that is used up.
SHARED Pressing pressing(double carried, double stiffness, double gap, Give give) {
    Pressing hard = {carried - stiffness * (gap + give.bottom), 1};
    if (give.softness == 0)
        return hard;
    Pressing soft = {(carried - stiffness * (gap + give.rest)) / (1 + give.softness),
                     1 / (1 + give.softness)};
    return soft.push > hard.push ? soft : hard;
}

#endif
