// What every command that simulates is told by its user, and how it tells its user what is happening.
#ifndef SINEW_RUN_SETTINGS_H
#define SINEW_RUN_SETTINGS_H

#include "base/text.h"
#include "solver/device.h"

// What to do with a folder that already holds a run.
typedef enum { EXISTING_REFUSE, EXISTING_REPLACE, EXISTING_RESUME } ExistingRun;

typedef struct {
    void (*note)(const char *format, ...) PRINTF_LIKE(1);
    void (*warn)(const char *format, ...) PRINTF_LIKE(1);
    void (*progress)(double done, double total, const char *unit);
} Observer;

typedef struct {
    TextList overrides; // KEY=VALUE
    Device device;
    ExistingRun existing;
    double checkpoint_seconds;
    Observer observer;
} RunSettings;

#endif
