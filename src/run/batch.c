#include "run/batch.h"

#include "base/clock.h"
#include "run/capacity.h"
#include "run/signals.h"

#include <math.h>

// A call to the solver lasts about this long at most, so that signals and progress are prompt.
static const double CHUNK_SECONDS = 0.2;
enum { CHUNK_GROWTH = 16 };

// frames.xdmf is written whole, so a run refreshes it rarely enough to spend a fiftieth of its time on that.
static const double INDEX_SECONDS = 1, INDEX_PATIENCE = 50;

typedef struct {
    Pool pool;
    Job *const *jobs;
    int count;
    const RunSettings *settings;
    Timing *timing;
    Simulation *simulation;
    int64_t chunk; // the most steps in one call
    double checkpoint_due, index_due;
    // One for each job:
    int64_t *targets, *first_steps;
    bool *wanted;
    void **buffers, **frames;
    uint64_t *digests;
} Batch;

static bool is_active(const Job *job) {
    return !job->record.progress.reason && step_min(job->next_frame, job->next_row) != NEVER;
}

static bool is_due(const Job *job, int64_t step) {
    return !job->record.progress.reason && job->record.progress.step == step;
}

static void read_progress(const Batch *batch) {
    for (int i = 0; i < batch->count; i++)
        batch->jobs[i]->record.progress = simulation_progress(batch->simulation, i);
}

static size_t largest_frame(const Job *job) {
    const FrameArray *obstacles = &job->folder.obstacle_positions;
    size_t largest = obstacles->type ? frame_array_frame_bytes(obstacles) : 0;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const FrameArray *array = &job->folder.fields[field];
        if (array->type && frame_array_frame_bytes(array) > largest)
            largest = frame_array_frame_bytes(array);
    }
    return largest;
}

static bool create_simulation(Batch *batch, Error *error) {
    const Model *model = batch->jobs[0]->model;
    const Device *device = &batch->settings->device;
    const Variant **variants = POOL_NEW(&batch->pool, const Variant *, batch->count);
    for (int i = 0; i < batch->count; i++)
        variants[i] = batch->jobs[i]->variant;
    if (capacity_check(model, variants[0], batch->count, device, error))
        batch->simulation = simulation_create(model, variants, batch->count, device, error);
    return batch->simulation != NULL;
}

static bool start_jobs(Batch *batch, Error *error) {
    batch->targets = POOL_NEW(&batch->pool, int64_t, batch->count);
    batch->first_steps = POOL_NEW(&batch->pool, int64_t, batch->count);
    batch->wanted = POOL_NEW(&batch->pool, bool, batch->count);
    batch->buffers = POOL_NEW(&batch->pool, void *, batch->count);
    batch->frames = POOL_NEW(&batch->pool, void *, batch->count);
    batch->digests = POOL_NEW(&batch->pool, uint64_t, batch->count);
    for (int i = 0; i < batch->count; i++) {
        Job *job = batch->jobs[i];
        if (!job_start(job, batch->simulation, i, &batch->settings->device, error))
            return false;
        batch->first_steps[i] = job->record.progress.step;
        batch->buffers[i] = POOL_NEW(&batch->pool, char, largest_frame(job));
    }
    batch->checkpoint_due = clock_seconds() + batch->settings->checkpoint_seconds;
    return true;
}

static bool advance(Batch *batch, Error *error) {
    int64_t longest = 0;
    for (int i = 0; i < batch->count; i++) {
        const Job *job = batch->jobs[i];
        int64_t step = job->record.progress.step;
        int64_t steps =
            is_active(job) ? step_min(step_min(job->next_frame, job->next_row) - step, batch->chunk) : 0;
        batch->targets[i] = step + steps;
        longest = steps > longest ? steps : longest;
    }
    double start = clock_seconds();
    if (!simulation_advance(batch->simulation, batch->targets, error))
        return false;
    double seconds = clock_seconds() - start;
    batch->timing->step_s += seconds;
    double fitting = (double)longest * CHUNK_SECONDS / seconds;
    batch->chunk =
        (int64_t)fmax(1, fmin(fitting, fmax((double)batch->chunk, (double)longest * CHUNK_GROWTH)));
    read_progress(batch);
    return true;
}

static bool write_rows(Batch *batch, Error *error) {
    bool any = false;
    for (int i = 0; i < batch->count; i++) {
        batch->wanted[i] = is_due(batch->jobs[i], batch->jobs[i]->next_row);
        any = any || batch->wanted[i];
    }
    if (!any)
        return true;
    if (!simulation_measure(batch->simulation, batch->wanted, error))
        return false;
    read_progress(batch);
    for (int i = 0; i < batch->count; i++) {
        Job *job = batch->jobs[i];
        if (is_due(job, job->next_row) && !job_add_row(job, simulation_history(batch->simulation, i), error))
            return false;
    }
    return true;
}

static bool write_field(Batch *batch, Field field, Error *error) {
    bool any = false;
    for (int i = 0; i < batch->count; i++) {
        const Job *job = batch->jobs[i];
        batch->frames[i] =
            is_due(job, job->next_frame) && job->scene->output.fields[field] ? batch->buffers[i] : NULL;
        any = any || batch->frames[i];
    }
    if (any && !simulation_read_field(batch->simulation, field, batch->frames, error))
        return false;
    for (int i = 0; i < batch->count; i++)
        if (batch->frames[i] &&
            !frame_array_append(&batch->jobs[i]->folder.fields[field], batch->frames[i], error))
            return false;
    return true;
}

static bool write_frames(Batch *batch, Error *error) {
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (!write_field(batch, field, error))
            return false;
    for (int i = 0; i < batch->count; i++)
        if (is_due(batch->jobs[i], batch->jobs[i]->next_frame) &&
            !job_end_frame(batch->jobs[i], batch->buffers[i], error))
            return false;
    return true;
}

static bool refresh_indexes(Batch *batch, Error *error) {
    double start = clock_seconds();
    if (start < batch->index_due)
        return true;
    for (int i = 0; i < batch->count; i++)
        if (!job_write_index(batch->jobs[i], error))
            return false;
    double end = clock_seconds();
    batch->index_due = end + fmax(INDEX_SECONDS, INDEX_PATIENCE * (end - start));
    return true;
}

// These checkpoints are for a machine that dies, so they wait for the disk. Those at the end need not.
static bool save_when_due(Batch *batch, Error *error) {
    if (clock_seconds() < batch->checkpoint_due)
        return true;
    for (int i = 0; i < batch->count; i++) {
        Job *job = batch->jobs[i];
        if (!job->record.progress.reason && !(job_save(job, batch->simulation, i, true, error) &&
                                              job_write_record(job, &batch->settings->device, error)))
            return false;
    }
    batch->checkpoint_due = clock_seconds() + batch->settings->checkpoint_seconds;
    return true;
}

static bool write_what_is_due(Batch *batch, Error *error) {
    double start = clock_seconds();
    bool written = write_rows(batch, error) && write_frames(batch, error) && refresh_indexes(batch, error) &&
                   save_when_due(batch, error);
    batch->timing->output_s += clock_seconds() - start;
    return written;
}

// Returns whether any job has steps left.
static bool report_progress(const Batch *batch, ProgressSpan span) {
    double done = 0;
    bool any_active = false;
    for (int i = 0; i < batch->count; i++) {
        const Job *job = batch->jobs[i];
        done += is_active(job) ? (double)job->record.progress.step / (double)job->record.schedule.steps : 1;
        any_active = any_active || is_active(job);
    }
    batch->settings->observer.progress(span.done + span.share * done / batch->count, span.total, span.unit);
    return any_active;
}

static bool step_to_the_end(Batch *batch, ProgressSpan span, Error *error) {
    while (write_what_is_due(batch, error)) {
        if (!report_progress(batch, span) || signal_received())
            return true;
        if (!advance(batch, error))
            break;
    }
    return false;
}

static bool settle_job(Batch *batch, int index, Error *error) {
    Job *job = batch->jobs[index];
    const char *failure = job->record.progress.reason;
    job->record.digest = batch->digests[index];
    if (failure)
        job_set_verdict(job, RUN_FAILED, failure);
    else if (is_active(job))
        job_set_verdict(job, RUN_INTERRUPTED, signal_reason());
    else
        job_set_verdict(job, RUN_COMPLETED, NULL);
    // A finished run keeps its state in its folder, so that it can be extended.
    bool saves = !failure && (is_active(job) || job_has_folder(job));
    return job_write_index(job, error) && (!saves || job_save(job, batch->simulation, index, false, error));
}

static void complete_timing(const Batch *batch) {
    Timing *timing = batch->timing;
    timing->variants = batch->count;
    timing->peak_device_bytes = simulation_device_bytes(batch->simulation);
    for (int i = 0; i < batch->count; i++) {
        int64_t steps = batch->jobs[i]->record.progress.step - batch->first_steps[i];
        timing->steps = steps > timing->steps ? steps : timing->steps;
    }
    const Phase *phases = NULL;
    for (int i = 0, count = simulation_phases(batch->simulation, &phases); i < count; i++)
        timing_add_phase(timing, phases[i].name, phases[i].seconds);
}

// run.json goes last: a run that says it completed has all its files.
static bool finish(Batch *batch, Error *error) {
    const Device *device = &batch->settings->device;
    double start = clock_seconds();
    if (!simulation_digests(batch->simulation, batch->digests, error))
        return false;
    for (int i = 0; i < batch->count; i++)
        if (!settle_job(batch, i, error))
            return false;
    complete_timing(batch);
    batch->timing->output_s += clock_seconds() - start;
    for (int i = 0; i < batch->count; i++) {
        const Job *job = batch->jobs[i];
        if (job_has_folder(job) &&
            !(timing_write(job->folder.path, "timing.json", batch->timing, device, error) &&
              job_write_record(job, device, error)))
            return false;
    }
    return true;
}

// Says in each folder that has been started why its run stopped, if the system still allows that.
static void record_system_failure(const Batch *batch, const Error *cause) {
    Error ignored;
    for (int i = 0; i < batch->count; i++) {
        Job *job = batch->jobs[i];
        job_set_verdict(job, RUN_FAILED, cause->message);
        if (job->folder.times.type) {
            job_write_record(job, &batch->settings->device, &ignored);
            job_write_index(job, &ignored);
        }
    }
}

bool batch_run(Job *const *jobs, int count, const RunSettings *settings, ProgressSpan span, Timing *timing,
               Error *error) {
    Batch batch = {.jobs = jobs, .count = count, .settings = settings, .timing = timing, .chunk = 1};
    *timing = (Timing){.started = timing->started};
    bool ran = create_simulation(&batch, error) && start_jobs(&batch, error) &&
               step_to_the_end(&batch, span, error) && finish(&batch, error);
    if (!ran)
        record_system_failure(&batch, error);
    for (int i = 0; i < count; i++)
        jobs[i]->record.progress.reason = NULL; // it is the simulation's
    simulation_free(batch.simulation);
    pool_free(&batch.pool);
    return ran;
}
