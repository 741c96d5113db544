#include "scene/paths.h"

#include "base/text.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static char *parent_of(const char *path, Pool *pool) {
    return dirname(pool_format(pool, "%s", path));
}

static char *name_of(const char *path, Pool *pool) {
    return basename(pool_format(pool, "%s", path));
}

// Ends with a slash.
static const char *real_folder(const char *folder, Pool *pool) {
    char *real = realpath(folder, NULL);
    if (real) {
        pool_adopt(pool, real);
        return real[1] ? pool_format(pool, "%s/", real) : real;
    }
    if (errno == ENOMEM)
        memory_exhausted(strlen(folder));
    const char *name = name_of(folder, pool), *parent = parent_of(folder, pool);
    if (strcmp(parent, folder) == 0) // the working directory is gone
        return pool_format(pool, "%s/", folder);
    const char *above = real_folder(parent, pool);
    if (strcmp(name, "..") == 0)
        return real_folder(parent_of(above, pool), pool);
    return strcmp(name, ".") == 0 ? above : pool_format(pool, "%s%s/", above, name);
}

const char *path_settled(const char *file, Pool *pool) {
    return pool_format(pool, "%s%s", real_folder(parent_of(file, pool), pool), name_of(file, pool));
}

const char *path_from_folder(const char *file, const char *folder, Pool *pool) {
    const char *to = path_settled(file, pool), *from = real_folder(folder, pool);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    const char *path = to + shared;
    for (const char *c = from + shared; *c; c++)
        if (*c == '/')
            path = pool_format(pool, "../%s", path);
    return path;
}
