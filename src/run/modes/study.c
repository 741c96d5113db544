#include "run/modes/study.h"

#include "base/files.h"
#include "model/parameters.h"
#include "output/encoding/format.h"
#include "output/xdmf.h"
#include "run/capacity.h"
#include "run/signals.h"
#include "run/single.h"
#include "run/start/equilibrium.h"
#include "run/start/loaded.h"
#include "run/study.h"
#include "scene/write.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const FILES[] = {MODES_TABLE_FILE, MODES_SHAPES_FILE, MODES_STATE_FILE,
                                    "nodes.npy",      "cells.npy",       "scene.yaml"};

typedef struct {
    const char *folder;
    const RunSettings *settings;
    SingleRun run;
    int count;
    size_t free_bytes; // of the device, beside the simulation
    Simulation *simulation;
    Modes *modes;
} Study;

static bool settle_count(Study *study, Error *error) {
    Variant *variant = study->run.job.variant;
    int64_t available = modes_available(study->run.model, variant);
    if (!available)
        return FAIL(error, STATUS_BAD_INPUT, "the supports hold every node, so the scene has no modes");
    if (available < study->count) {
        text_list_add(&variant->warnings,
                      "the scene has only %" PRId64 " degree%s of freedom, and as many modes, not %d",
                      available, available == 1 ? "" : "s", study->count);
        study->count = (int)available;
    }
    return true;
}

static bool check_memory(Study *study, Error *error) {
    const Variant *variant = study->run.job.variant;
    const Device *device = &study->settings->device;
    if (!capacity_check(study->run.model, &variant, 1, device, error))
        return false;
    size_t bytes = modes_device_bytes(study->run.model, study->count);
    study->free_bytes = device->free_bytes - simulation_bytes(study->run.model, &variant, 1, 1);
    return bytes <= study->free_bytes ||
           FAIL(error, STATUS_SYSTEM_FAILED,
                "%d modes need about %s of memory, and %s (%s) has %s to spare; use a smaller --count, or a "
                "coarser mesh",
                study->count, format_bytes((double)bytes).text, device->id, device->name,
                format_bytes((double)study->free_bytes).text);
}

// A static scene may be valid without any. The model finds the bodies that have mass only in part.
static bool expect_mass(const Scene *scene, Error *error) {
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        bool has_mass = body->mass_count || body->material.mass > 0;
        for (int region = 0; region <= body->region_count; region++)
            has_mass |= body_material(body, region)->density > 0;
        if (!has_mass)
            return FAIL(
                error, STATUS_BAD_INPUT,
                "%s: the body has no mass, and so no natural frequencies; give it 'density' or 'mass'",
                body->material.where);
    }
    return true;
}

static bool prepare(Study *study, Scene *scene, Error *error) {
    bool has_obstacles = scene->obstacle_count, has_contact = scene->contact.given,
         starts_deformed = scene->start != START_REST;
    for (int b = 0; b < scene->body_count; b++)
        starts_deformed |= scene->bodies[b].initial.positions != NULL;
    study->run.job.scene = scene;
    if (tie_to_free_obstacle(scene))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: the modes leave the obstacles out, and a body that carries one would seem too "
                    "light; make it a stiff body",
                    tie_to_free_obstacle(scene)->where);
    modes_adapt_scene(scene);
    if (!expect_mass(scene, error) || !single_prepare(&study->run, scene, error) ||
        !settle_count(study, error))
        return false;
    Variant *variant = study->run.job.variant;
    if (has_obstacles)
        text_list_add(
            &variant->warnings,
            "the modes leave the obstacles out; where one holds a body, put a support in its place");
    if (variant->parameters->supports_let_go)
        text_list_add(&variant->warnings,
                      "the modes ignore 'until'; remove a support that should not hold them");
    if (has_contact)
        text_list_add(&variant->warnings, "the modes leave contact out, so each body vibrates by itself");
    if (modes_adapt_variant(variant) && starts_deformed)
        text_list_add(
            &variant->warnings,
            "the modes have the stiffness of the initial stress, but not that of a pressure itself");
    for (size_t i = 0; i < variant->warnings.count; i++)
        study->settings->observer.warn("%s", variant->warnings.items[i]);
    return check_memory(study, error);
}

static bool write_record(const Study *study, RunStatus status, const char *reason, Error *error) {
    const Modes *modes = study->modes;
    cJSON *json = study_record(run_status_name(status));
    json_put_text(json, "reason", reason);
    json_put_text(json, "device", study->settings->device.id);
    json_put_numbers(json, "frequencies", modes->frequencies, modes->count);
    json_put_numbers(json, "residuals", modes->residuals, modes->count);
    json_put_number(json, "iterations", modes->iterations);
    json_put_number(json, "solves", (double)modes->solves);
    json_put_number(json, "cg_iterations", (double)modes->cg_iterations);
    json_put_texts(json, "warnings", &study->run.job.variant->warnings);
    record_put_bodies(json, study->run.model);
    return json_write(study->folder, MODES_FILE, json, error);
}

static bool write_array(const Study *study, const char *name, NpyShape shape, const double *values,
                        Error *error) {
    Draft draft;
    if (!npy_draft_open(&draft, study->folder, name, "<f8", shape, error))
        return false;
    size_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= (size_t)shape.size[axis];
    fwrite(values, sizeof *values, count, draft.stream);
    return draft_commit(&draft, error);
}

static bool write_table(const Study *study, Error *error) {
    Draft draft;
    if (!draft_open_in(&draft, study->folder, MODES_TABLE_FILE, error))
        return false;
    fputs("mode,frequency\n", draft.stream);
    for (int i = 0; i < study->count; i++)
        fprintf(draft.stream, "%d,%s\n", i + 1, format_number(study->modes->frequencies[i]).text);
    return draft_commit(&draft, error);
}

static bool write_results(const Study *study, Error *error) {
    const Model *model = study->run.model;
    char *yaml = scene_to_yaml(study->run.job.scene, study->folder, error);
    void *positions = NEW(double, 3 * (size_t)model->node_count);
    bool written =
        yaml && file_replace(study->folder, "scene.yaml", yaml, strlen(yaml), error) &&
        xdmf_write_mesh(study->folder, model, study->run.job.variant, error) &&
        simulation_read_field(study->simulation, FIELD_POSITIONS, &positions, error) &&
        write_array(study, MODES_STATE_FILE, (NpyShape){2, {model->node_count, 3}}, positions, error) &&
        write_array(study, MODES_SHAPES_FILE, (NpyShape){3, {study->count, model->node_count, 3}},
                    study->modes->shapes, error) &&
        write_table(study, error);
    free(positions);
    free(yaml);
    return written;
}

static bool find_start(Study *study, Error *error) {
    Job *job = &study->run.job;
    const Device *device = &study->settings->device;
    if (job->scene->start == START_REST)
        return true;
    if (!(job->scene->start == START_LOADED
              ? start_loaded(job, device, error)
              : start_in_equilibrium(job->model, &job->variant, 1, device, error)))
        return false;
    modes_adapt_variant(job->variant); // it may be a new one
    const char *unheld = job->variant->parameters->unheld;
    return !unheld || FAIL(error, STATUS_SIMULATION_FAILED, "%s", unheld);
}

static bool solve(Study *study, Error *error) {
    if (!find_start(study, error))
        return false;
    const Variant *variant = study->run.job.variant;
    study->simulation = simulation_create(study->run.job.model, &variant, 1, &study->settings->device, error);
    if (!study->simulation)
        return false;
    signals_forward(simulation_stop_flag(study->simulation));
    ModesRequest request = {study->count, study->free_bytes, study->settings->observer.progress};
    bool found = modes_find(study->modes, study->simulation, request, error);
    signals_forward(NULL);
    return found;
}

static void warn_of_rounding(const Study *study) {
    double worst = 0;
    for (int i = 0; i < study->count; i++)
        worst = fmax(worst, study->modes->residuals[i]);
    if (worst <= MODES_TOLERANCE)
        return;
    TextList *warnings = &study->run.job.variant->warnings;
    text_list_add(warnings,
                  "the modes are so much slower than single cells that rounding leaves a residual of %.2g; a "
                  "coarser mesh, or less contrast in stiffness, gives more digits",
                  worst);
    study->settings->observer.warn("%s", warnings->items[warnings->count - 1]);
}

// The first failure is the one to report, so that of its record is not.
static bool solve_and_record(Study *study, Error *error) {
    if (solve(study, error) && write_results(study, error)) {
        warn_of_rounding(study);
        return write_record(study, RUN_COMPLETED, NULL, error);
    }
    if (signal_received())
        error_set(error, STATUS_SIMULATION_FAILED, "%s; --force starts again", signal_reason());
    Error ignored;
    write_record(study, signal_received() ? RUN_INTERRUPTED : RUN_FAILED, error->message, &ignored);
    return false;
}

bool modes_run(const char *scene_path, const char *folder, int count, const RunSettings *settings,
               Modes *modes, Error *error) {
    Study study = {folder, settings, .count = count, .modes = modes};
    StudyLayout layout = {"modes", &(TextList){0}, FILES, COUNT_OF(FILES), .cannot_resume = true};
    Lock lock = {0};
    cJSON *stored = NULL;
    Scene *scene = scene_load_with(scene_path, &settings->overrides, error);
    bool ran = scene && prepare(&study, scene, error) &&
               study_claim(&lock, folder, layout, settings->existing, &stored, error) &&
               write_record(&study, RUN_RUNNING, NULL, error) && solve_and_record(&study, error);
    lock_close(&lock);
    simulation_free(study.simulation);
    single_free(&study.run);
    return ran;
}
