// What the supports and the obstacles do in a substep.
#include "solver/newton/newton.h"

static double repeated_share(Point now, Point before) {
    double square = point_dot(before, before);
    return square > 0 ? share_between(point_dot(now, before), square) : 1;
}

static void add_drive(Drive *drive, const Stepper *stepper, const Motion *motion) {
    const CurvePoint *table = stepper->variant->parameters->curves.items;
    const Control *control = stepper->control;
    Travel travel = travel_between(motion, table, control->time - control->dt, control->time);
    double degrees = point_norm(travel.turn);
    drive->moves |= degrees > 0 || point_norm(travel.shift) > 0;
    drive->degrees = real_max(degrees, drive->degrees);
    double start = control->time - control->dt;
    Travel last = travel_between(motion, table, real_max(start - control->dt, 0), start);
    drive->steadiness =
        real_min(real_min(repeated_share(travel.shift, last.shift), repeated_share(travel.turn, last.turn)),
                 drive->steadiness);
}

Drive drive_of(const Stepper *stepper) {
    const Parameters *p = stepper->variant->parameters;
    Drive drive = {false, 0, 1};
    for (size_t i = 0; i < p->motions.count; i++)
        add_drive(&drive, stepper, &p->motions.items[i]);
    for (size_t i = 0; i < p->obstacles.count; i++)
        add_drive(&drive, stepper, &p->obstacles.items[i].motion);
    return drive;
}
