// Numbers, choices, names and paths, read by their types.
#ifndef SINEW_SCENE_SCALAR_H
#define SINEW_SCENE_SCALAR_H

#include "scene/checker.h"

// Gives the value its number or text, if the node fits the value's type.
bool scalar_read(Checker *checker, Value *value, const Node *node);

// Advice on text that does not fit a type, to end a message: "; ..." or "".
const char *scalar_hint(const Type *type, const char *text, Pool *pool);

#endif
