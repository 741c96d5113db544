// A variant's state in a file, with a version and a checksum.
#ifndef SINEW_RUN_CHECKPOINT_H
#define SINEW_RUN_CHECKPOINT_H

#include "base/input.h"

#include <stdint.h>

typedef struct {
    uint64_t fingerprint; // of the run that it belongs to
    int64_t step;
    int64_t history_bytes; // of history.csv, without a last row that is off the schedule
    uint64_t column_count, state_size;
} CheckpointHead;

// A zeroed one is none.
typedef struct {
    CheckpointHead head;
    const double *row; // the latest of the history
    const void *state;
    Input file; // holds those two, once read
} Checkpoint;

// With `sync`, it is on the disk before it replaces the last one.
bool checkpoint_write(const char *path, const Checkpoint *checkpoint, bool sync, Error *error);
bool checkpoint_read(Checkpoint *checkpoint, const char *path, Error *error);
void checkpoint_close(Checkpoint *checkpoint);

#endif
