// Locks on the bytes of a folder's .lock file. They hold across machines, and end with the process.
#ifndef SINEW_OUTPUT_LOCK_H
#define SINEW_OUTPUT_LOCK_H

#include "base/error.h"

#include <stdint.h>

// A zeroed one is closed.
typedef struct {
    char *folder;
    int file;
} Lock;

// Makes the folder if it is missing. Close it also after a failure.
bool lock_open(Lock *lock, const char *folder, Error *error);
void lock_close(Lock *lock);

bool lock_take(const Lock *lock, int64_t byte, Error *error); // fails if another process holds it
bool lock_wait(const Lock *lock, int64_t byte, Error *error);
void lock_release(const Lock *lock, int64_t byte);

// Fails if another process holds any of `count` bytes, or any from `first` on if that is 0.
bool lock_expect_free(const Lock *lock, int64_t first, int64_t count, Error *error);

#endif
