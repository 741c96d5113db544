// Checks and defaults that concern several keys. The table names them, and each runs once its value's parts
// have been resolved, whether or not they are valid.
#ifndef SINEW_SCENE_KEYS_RULES_H
#define SINEW_SCENE_KEYS_RULES_H

#include "scene/keys/keys.h"
#include "scene/scene.h"

#define SCENE_MAX_STEPS 1e15

void rule_solver(Checker *checker, Value *solver);
void rule_curve(Checker *checker, Value *points);
void rule_cells(Checker *checker, Value *cells);
void rule_mesh(Checker *checker, Value *mesh);
void rule_corners(Checker *checker, Value *corners);
void rule_set(Checker *checker, Value *set);
void rule_own_set(Checker *checker, Value *entry);
void rule_path(Checker *checker, Value *poses);
void rule_obstacle(Checker *checker, Value *obstacle);
void rule_support(Checker *checker, Value *support);
void rule_probes(Checker *checker, Value *probes);
void rule_body(Checker *checker, Value *body);
void rule_scene(Checker *checker, Value *scene);

// The steps that cover a duration. A quotient that is whole but for rounding counts as whole.
double steps_to_cover(double duration, double dt);

double default_newton_tolerance(Precision precision);
int default_newton_iterations(const Value *scene);

// A part of rule_scene.
void check_contact(Checker *checker, Value *scene);

#endif
