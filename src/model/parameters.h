// A variant's tables, in double and in the order of the rows, and the steps that fill them.
#ifndef SINEW_MODEL_PARAMETERS_H
#define SINEW_MODEL_PARAMETERS_H

#include "base/formats/records.h"
#include "mesh/search/part_tree.h"
#include "model/measures/measures.h"
#include "model/ordering/topology.h"
#include "model/variant.h"

// The history's columns before the gauges'.
enum {
    COLUMN_STEP,
    COLUMN_TIME,
    COLUMN_KINETIC,
    COLUMN_ELASTIC,
    COLUMN_WORK,
    COLUMN_DISSIPATED,
    COLUMN_CG_ITERATIONS,
    FIXED_COLUMNS
};

// Bounds on the modes of the rest shape.
typedef struct {
    double frequency_square; // of the fastest
    double typical_square;   // the mean of the rows' own bounds
    double damping_rate;     // the greatest
    double damping_time;     // the least damping rate over squared frequency
} Spectrum;

// All zeros in a scene without tissue.
typedef struct {
    Tissue *materials;
    int families, history_reals; // the most that a material has
    bool active;                 // whether any is
    double *fibers, *scales;
} TissueTables;

// A column of a force or a moment, whose extremes a run keeps.
typedef struct {
    int column;
    int reading; // among the variant's
} WatchedColumn;

// The rows of the supports, under an explicit integrator.
typedef struct {
    int count;
    int *places; // by row: its place among them plus 1, or 0
} HeldRows;

// All NULL in a scene without shells.
typedef struct {
    Section *sections; // by material
    double *weights;
    double *stretching_bounds, *bending_bounds; // by row: as a diagonal, they bound the stiffness at rest
} ShellTables;

// The force and moment of a tie to an obstacle, which count among the obstacle's too.
typedef struct {
    int tie, obstacle; // their first columns
} TiedColumns;

// kernels/core/arrays.h describes the arrays that these fill.
struct Parameters {
    Settings settings;
    Law *laws;
    TissueTables tissue;
    ShellTables shells;
    double *spring_laws;
    Rayleigh *damping;
    bool *body_turns;
    double *mass, *mass_entries;
    double *lumped_mass; // whatever the mass matrix
    double *row_stiffness;
    double *row_shear;      // that without the bulk term; see also contact/easing.c
    double *row_bounds;     // only with links: of each row's stiffness
    Link *links;            // NULL without any
    double *link_estimates; // [links][3], at step 0
    bool links_jerk;        // whether one may change a velocity at once
    LIST(TiedColumns) tied_columns;
    uint32_t *tags;
    uint8_t *lasting_axes;  // by row: those that are held by supports which do not let go
    LIST(int64_t) releases; // by support: the last step that it holds
    LIST(Attachment) attachments;
    LIST(Load) loads;
    LIST(LoadFace) faces;
    LIST(Motion) motions;
    LIST(CurvePoint) curves;
    Curve *scene_curves; // where those of the scene lie among them
    LIST(Gauge) gauges;
    LIST(int) gauged_rows;
    LIST(WatchedColumn) watched;
    HeldRows held;
    LIST(PlacedMeasure) measures;
    LIST(Obstacle) obstacles;
    BodyPair *pairs; // NULL without contact
    Skin *skins;     // likewise, and without shells
    LIST(OwnedPart) owned_parts;
    RigidState *rigid_states; // by obstacle, at step 0; NULL unless one is free
    Point *recesses;          // by surface vertex; NULL unless `contact.ease` has an overlap to remove
    PartList parts;           // these two are the skeletons'
    BranchList branches;
    Skeletons *own_skeletons; // NULL if it has the model's
    double *u, *v;            // [3][rows], at step 0
    Records settled;          // the state of the static run that found u, if contact had a part in it
    Spectrum spectrum;
    bool multilevel, block_jacobi, guesses, splits_matrix;
    bool damps_by_stiffness;
    bool supports_move, supports_turn, supports_let_go;
    bool has_follower;       // a pressure that follows its faces
    const char *unheld;      // why a static scene or its start has no equilibrium, or NULL
    const char *free_motion; // one that its supports leave, or NULL
};

// Links need Newton's method, and a mesh file may bring them.
static inline bool steps_are_iterated(const Variant *variant) {
    const SceneSolver *solver = &variant->scene->solver;
    return solver->newton.iterate ||
           (variant->parameters->links && !integrator_is_explicit(solver->integrator));
}

// After a link's jerk, the trapezoidal rule would let its force swing from step to step, and ever wider.
static inline bool links_need_damping(const Variant *variant) {
    return variant->parameters->links_jerk && variant->scene->solver.integrator == INTEGRATOR_NEWMARK;
}

typedef struct {
    int row;
    Attachment attachment;
} PendingAttachment;

// What the steps share while a variant is built. Each fails with an Error that says where in the scene.
typedef struct {
    const Model *model;
    const Scene *scene;
    Variant *variant;
    Parameters *parameters;
    Pool scratch;
    Error *error;
    double *areas; // by node: all zero between uses
    bool *used_curves;
    int first_contact_gauge, contact_gauges;
    Point *recessed; // by row: how far its recess moves it at the start, or NULL
    Curve ramp;      // from 0 to 1 over the run
    LIST(PendingAttachment) pending;
    int next_link; // the first actuator that has no drive yet
} VariantBuilder;

// The set `name` of body b, for the entry at `where`.
bool builder_set(VariantBuilder *builder, int b, const char *where, const char *name, MeshSet *set);

// A scene's curve, or where it names none, the ramp or a constant.
Curve builder_curve(VariantBuilder *builder, int curve, bool ramps);
Motion builder_motion(VariantBuilder *builder, const SceneMotion *scene); // of a support or an obstacle

// Fills in each row's held axes, for a step. The gauges must be there.
void hold_at_step(const Parameters *p, int64_t step, uint32_t *tags);

void add_laws(VariantBuilder *builder, int b);
bool add_tissue(VariantBuilder *builder);            // after the laws
void add_shells(VariantBuilder *builder);            // likewise
void add_active_curves(VariantBuilder *builder);     // after the time
void warn_of_unstable_laws(VariantBuilder *builder); // among the warnings
bool add_masses(VariantBuilder *builder, int b);
bool hold_axes(VariantBuilder *builder, int b);
bool add_initial_state(VariantBuilder *builder, int b); // after the masses and the held axes
bool add_motions(VariantBuilder *builder, int b);       // after the initial state and the time
bool add_loads(VariantBuilder *builder, int b);         // after the time
bool add_obstacles(VariantBuilder *builder);            // after the initial state and the time
void add_cables(VariantBuilder *builder, int b);        // just before the body's loads
void add_ties(VariantBuilder *builder);                 // after the motions and the obstacles
// For the load that comes next, whose faces are the last ones. Returns its link.
int add_cavity(VariantBuilder *builder, int b, const SceneLoad *scene, int face_count);
bool add_body_pairs(VariantBuilder *builder);
void ease_rigid_solids(VariantBuilder *builder); // after the loads, the obstacles and the pairs
bool add_columns(VariantBuilder *builder);
bool add_measures(VariantBuilder *builder);             // after the columns
void add_warnings(VariantBuilder *builder);             // last
void find_free_motions(VariantBuilder *builder, int b); // among the warnings

// Whether a free obstacle cannot move without the nodes that are tied to it.
bool ties_hold_obstacle(VariantBuilder *builder, int index);

// The shells' weights without the clamps of the supports that have let go. NULL stands for none.
double *weigh_hinges(const Topology *t, const Section *sections, const bool *let_go, Pool *pool);

FacetShape facet_at_rest(const Topology *t, const Facet *facet);
const SceneMaterial *block_material(const VariantBuilder *builder, const SolidBlock *block);

// The most that a point's tissue can add to the modulus of a wave, at rest.
double tissue_wave_modulus(const Law *law, const Tissue *tissue);

bool is_consistent(const Scene *scene, CellType type); // whether such cells have a consistent mass matrix

// Also fills row_stiffness and row_bounds, where there are such.
Spectrum bound_spectrum(const Model *model, Parameters *parameters);

#endif
