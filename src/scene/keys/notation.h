// How the tables of keys are written.
#ifndef SINEW_SCENE_KEYS_NOTATION_H
#define SINEW_SCENE_KEYS_NOTATION_H

#include "scene/keys/keys.h"
#include "scene/yaml/node.h"

// clang-format off
#define NUMBER(words, from, to) .kind = TYPE_NUMBER, .expected = (words), .low = (from), .high = (to)
#define INTEGER(words, from, to) .kind = TYPE_INTEGER, .expected = (words), .low = (from), .high = (to)
#define CHOICE(names) .kind = TYPE_CHOICE, .choices = (names), .choice_count = COUNT_OF(names)
#define ITEMS(words, type, from, to) \
    .kind = TYPE_LIST, .expected = (words), .element = &(type), .low = (from), .high = (to)
#define RECORD(table) .kind = TYPE_RECORD, .keys = (table), .key_count = COUNT_OF(table)
#define NAMED(type) .kind = TYPE_NAMED, .element = &(type), .high = SCENE_MAX_ENTRIES
#define EITHER(one, another) .kind = TYPE_EITHER, .element = &(one), .other = &(another)

#define OPTIONAL KEY_OPTIONAL, NULL
#define REQUIRED KEY_REQUIRED, NULL
#define ONE_OF KEY_ONE_OF, NULL
#define EXCLUSIVE KEY_EXCLUSIVE, NULL
#define DEFAULT(scalar) KEY_OPTIONAL, (scalar)
#define DERIVED(words) KEY_DERIVED, (words)

// clang-format on

enum { ALWAYS = 0, MANY = SCENE_MAX_VALUES };

#endif
