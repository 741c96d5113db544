// What a device must offer the solver. Work is queued in order, and the first failure is kept for `wait`,
// after which the other calls do nothing.
#ifndef SINEW_KERNELS_CORE_BACKEND_H
#define SINEW_KERNELS_CORE_BACKEND_H

#include "base/error.h"
#include "kernels/core/schedule.h"

typedef enum {
    PHASE_FORCES,
    PHASE_ASSEMBLY,
    PHASE_PRECONDITIONER,
    PHASE_CG,
    PHASE_UPDATE,
    PHASE_EXPLICIT,
    PHASE_COUNT
} PhaseId;

typedef struct Backend Backend;

// A copy of `count` pieces that lie `pitch` apart on the device, and end to end on the host.
typedef struct {
    size_t bytes, pitch;
    int count;
} Pieces;

struct Backend {
    // Zeroed and freed by `close`, or NULL. Copies are fastest with host memory from here.
    void *(*allocate)(Backend *backend, size_t bytes, bool on_host);
    void (*release)(Backend *backend, void *memory); // of the device, after a `wait`
    // The host's memory must stay as it is until the next `wait`.
    void (*upload)(Backend *backend, void *to, const void *from, size_t bytes);
    // Within the device. The pieces go `to_pitch` apart.
    void (*copy)(Backend *backend, void *to, size_t to_pitch, const void *from, Pieces pieces);
    void (*download)(Backend *backend, void *to, const void *from, Pieces pieces);
    // Either way between the device and host memory from `allocate`: a round's messages, in words of 8 bytes.
    void (*exchange)(Backend *backend, void *to, const void *from, size_t bytes);
    void (*pass)(Backend *backend, const Batch *batch, Pass pass, unsigned mask, int items, int argument);
    void (*solve)(Backend *backend, const Batch *batch);
    void (*explicit_steps)(Backend *backend, const Batch *batch);
    // Charges the work since the last mark to a phase, or to none if that is PHASE_COUNT. An exchange must
    // follow before the `wait`.
    void (*mark)(Backend *backend, PhaseId phase);
    bool (*wait)(Backend *backend, Error *error);
    void (*close)(Backend *backend);
    double seconds[PHASE_COUNT];
};

typedef struct {
    char name[256];
    size_t free_bytes;
    bool compiles_ptx, has_watchdog;
    int f64_slowdown; // against f32
} GpuInfo;

Backend *cpu_backend_open(bool f32, int threads);

// A build without nvcc has these too, and they say so.
int gpu_count(Error *why_not); // -1 where there is a driver, and it fails
bool gpu_describe(int index, GpuInfo *info, Error *error);
Backend *gpu_backend_open(bool f32, int index, Error *error);

#endif
