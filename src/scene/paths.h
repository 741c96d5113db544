// Paths that hold from another folder. The files and folders need not exist.
#ifndef SINEW_SCENE_PATHS_H
#define SINEW_SCENE_PATHS_H

#include "base/memory.h"

// Absolute, and with no links in its folders. The file keeps its name, which may tell its format.
const char *path_settled(const char *file, Pool *pool);

const char *path_from_folder(const char *file, const char *folder, Pool *pool);

#endif
