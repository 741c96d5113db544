// The inside of a Simulation: the batch on its device, and the host's side of it.
#ifndef SINEW_SOLVER_OBJECT_H
#define SINEW_SOLVER_OBJECT_H

#include "solver/simulation.h"
#include "solver/state/layout.h"
#include "solver/stepper.h"

typedef struct {
    Stepper stepper;
    char *reason;
    double *history;
    double energy_balance;
    int released;             // the count of supports that have let go on the device
    RigidState *rigid_states; // by obstacle, as last fetched
    Extremes *extremes;       // of each watched column
    unsigned asked;           // its todo, while a round is repeated for some variants
} Member;

typedef struct {
    double tensor[6], j; // zeros and 1 for a cell of springs
} CellMean;

struct Simulation {
    Pool pool;
    const Model *model;
    Backend *backend;
    Batch batch;
    Layout layout;
    size_t real_size;
    int count;
    bool has_linear_law;

    Member *members;
    Control *controls; // the host's copies of the batch's arrays
    Outcome *outcomes;
    double *readings;
    char *buffer; // for copies: two vectors for each of buffered_variants
    int buffered_variants;
    char *corner_buffer; // these two once cells have been read
    CellMean *cell_means;
    Weighted *weighted; // room for the measures, once they need it
    double *shapes;
    Phase phases[PHASE_COUNT];
};

// Runs what the controls ask for, and waits for the outcomes.
bool run_round(Simulation *simulation, bool timed, Error *error);

// Sets each variant's control to evaluate its present state, or to nothing if it has failed or is not wanted.
void ask_at_rest(Simulation *simulation, unsigned todo, const bool *wanted);

static inline size_t vector_bytes(const Simulation *simulation) {
    return 3 * (size_t)simulation->batch.rows * simulation->real_size;
}

// A variant's copy of one of the batch's arrays.
static inline char *own_array(const Simulation *simulation, const void *array, int variant) {
    return (char *)array + (size_t)variant * simulation->batch.variant_bytes;
}

// Brings `bytes` of an array to the buffer, for each of `count` variants.
bool fetch_array(Simulation *simulation, const void *array, size_t bytes, int first, int count, Error *error);

// Copy to and from a variant's array, and wait.
bool download_array(Simulation *simulation, int variant, void *to, const void *array, size_t bytes,
                    Error *error);
bool upload_array(Simulation *simulation, int variant, void *array, const void *from, size_t bytes,
                  Error *error);

// The first leaves them on the device. The second brings one variant's, which last until its next call.
bool find_cell_means(Simulation *simulation, bool of_strain, const bool *wanted, Error *error);
const CellMean *fetch_cell_means(Simulation *simulation, int variant, Error *error);
bool read_cell_field(Simulation *simulation, Field field, void *const *frames, Error *error);

// Of another run's state on the same meshes, only contact's part.
bool adopt_contacts(Simulation *simulation, int variant, const Records *state, Error *error);

// For a batch that has contact forces.
bool read_contact_pressure(Simulation *simulation, void *const *frames, Error *error);

// Makes the device's supports those that hold in a step.
bool follow_releases(Simulation *simulation, int variant, int64_t step, Error *error);

// Before a variant's next step: lets go of what is due, and lowers the target to the next release.
bool prepare_releases(Simulation *simulation, int variant, int64_t *target, Error *error);

// The shells' part of that.
bool release_clamps(Simulation *simulation, int variant, Error *error);

// Fills in each member's rigid_states.
bool fetch_rigid_states(Simulation *simulation, Error *error);

// Writes the obstacle's columns that follow its wrench, and returns their end.
double *fill_pose(const Member *member, int obstacle, double time, double *columns);

// Without the `contact` key, notes in the ledgers whether bodies have gone into each other.
bool look_for_passing(Simulation *simulation, const bool *wanted, Error *error);

// Of the rows that simulation_measure has begun.
bool fill_measures(Simulation *simulation, const bool *wanted, Error *error);

// The extremes of the forces. The first two stand around a round, whose steps are the stepper's since its
// start.
void ask_for_watch(const Simulation *simulation, Stepper *stepper);
void note_step_extremes(const Simulation *simulation, int variant);
void note_row_extremes(Member *member);
void open_extremes(Member *member, Pool *pool);
void save_extremes(const Member *member, Records *state);
void restore_extremes(Member *member, const Records *state);

double von_mises(const double s[6]);

// The material of a cell, by its lane.
MaterialModel model_of_cell(const Simulation *simulation, int variant, int lane);

// Puts a stepper's fault into words, as its member's reason.
bool explain_fault(Simulation *simulation, int variant, int64_t step, Error *error);

#endif
