// From the user's tree to the resolved one, by the table of keys.
#ifndef SINEW_SCENE_RESOLVE_H
#define SINEW_SCENE_RESOLVE_H

#include "scene/checker.h"

// Goes on after a problem, so the result may have parts that are not valid.
Value *resolve_scene(Checker *checker, const Node *root);

#endif
