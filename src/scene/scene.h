// A scene whose keys and values have been checked, with its defaults filled in. What needs the meshes is
// checked by the model.
#ifndef SINEW_SCENE_SCENE_H
#define SINEW_SCENE_SCENE_H

#include "base/error.h"
#include "base/memory.h"
#include "mesh/sets/sets.h"
#include "physics/integrator.h"
#include "physics/materials/tissue.h"

#include <stdint.h>

// `where` members begin a message about an entry: "FILE:LINE:COLUMN: dotted.key", or "--set dotted.key".
// `curve` members index Scene.curves, or are NO_CURVE. `set` members name a set of the body or of its mesh.
enum { NO_CURVE = -1 };

typedef enum { START_REST, START_EQUILIBRIUM, START_LOADED } StartState;
typedef enum { PRECISION_F32, PRECISION_F64 } Precision;
typedef enum { MASS_AUTO, MASS_LUMPED, MASS_CONSISTENT } MassMatrix;
typedef enum { NEWTON_AUTO, NEWTON_LINEARIZED } NewtonChoice;
typedef enum { FORMULATION_DISPLACEMENT, FORMULATION_MIXED } Formulation;
typedef enum { PRECONDITIONER_AUTO, PRECONDITIONER_JACOBI, PRECONDITIONER_MULTILEVEL } Preconditioner;
typedef enum { UNCONVERGED_STOP, UNCONVERGED_CONTINUE } Unconverged;

typedef enum {
    FIELD_POSITIONS,
    FIELD_DISPLACEMENT,
    FIELD_VELOCITY,
    FIELD_FORCE,
    FIELD_STRESS,
    FIELD_VON_MISES,
    FIELD_CONTACT_FORCE,
    FIELD_STRAIN,
    FIELD_CELL_STRESS,
    FIELD_CELL_STRAIN,
    FIELD_CELL_J,
    FIELD_CONTACT_PRESSURE,
    FIELD_COUNT
} Field;

// The others have their values at the nodes.
static inline bool field_is_of_cells(Field field) {
    return field == FIELD_CELL_STRESS || field == FIELD_CELL_STRAIN || field == FIELD_CELL_J;
}

typedef struct {
    const char *name;
    int count;
    const double (*points)[2]; // time, strictly ascending, and factor
    bool is_from_file;
} SceneCurve;

typedef enum { FIBER_DIRECTION, FIBER_HELIX, FIBER_FIELD } FiberKind;

typedef struct {
    const char *where;
    FiberKind kind;
    double vector[3]; // the direction, or the helix's axis; of any length but 0
    double center[3], degrees;
    const char *field;
} SceneFiber;

typedef struct {
    int fiber_count;
    SceneFiber fibers[MAX_FIBERS];
    Prony prony;
    bool active;
    double active_stress;
    int active_curve;
    const char *scale_where, *scale_field; // NULL without `stiffness_scale`
} SceneTissue;

// Numbers that the user did not give, and that have no default, are 0.
typedef struct {
    const char *where;
    MaterialModel model;
    RotationMethod rotation;
    double density, mass;
    Constants constants; // of a solid
    double stiffness, damping, shear, bend, rest_scale;
    SceneTissue tissue;
    double thickness, bending; // of a shell
} SceneMaterial;

static inline bool material_is_shell(const SceneMaterial *material) {
    return material->thickness > 0;
}

static inline bool material_is_solid(const SceneMaterial *material) {
    return material->model != MODEL_SPRINGS && !material_is_shell(material);
}

// These two are as in the Law.
static inline bool material_is_spatial(const SceneMaterial *material) {
    return is_isochoric(material->model) || material->tissue.prony.count;
}

static inline bool material_is_tissue(const SceneMaterial *material) {
    return material_is_spatial(material) || material->tissue.active || material->tissue.scale_field;
}

typedef struct {
    int count;
    const char **names;
} SetNames;

typedef struct {
    const char *where, *name;
    Selector selector; // unless it is `of` other sets
    SetNames of, without;
} SceneSet;

static inline bool set_is_combined(const SceneSet *set) {
    return set->of.count || set->without.count;
}

typedef struct {
    const char *where, *name, *set;
    SceneMaterial material;
} SceneRegion;

typedef struct {
    const char *where, *set;
    double mass;
} ScenePointMass;

// MOTION_MOVE and MOTION_ROTATE are bits, and may come together.
typedef enum { MOTION_NONE, MOTION_MOVE, MOTION_ROTATE, MOTION_BOTH, MOTION_PATH } MotionKind;

typedef struct SceneMotion {
    MotionKind kind;
    double move[3];
    double axis[3], center[3], degrees; // the axis is not zero, and may have any length
    int curve;
    int pose_count; // of a path, whose centre is that of its first turn
    struct SceneMotion *poses;
    double time; // of such a pose
} SceneMotion;

typedef struct {
    const char *where, *name, *set;
    unsigned axes; // 1 for x, 2 for y, 4 for z
    SceneMotion motion;
    double until; // INFINITY if it never lets go
    bool clamp;
    const char *tied_to; // the obstacle's name, if the support stands for a tie to one
} SceneSupport;

typedef enum { LOAD_FORCE, LOAD_TRACTION, LOAD_PRESSURE, LOAD_VOLUME } LoadKind;

typedef struct {
    const char *where, *name, *set;
    LoadKind kind;
    double vector[3], pressure;
    int curve;
    double volume;
} SceneLoad;

typedef struct {
    const char *where, *name;
    bool anchored, by_force;
    double anchor[3];
    int point_count;
    const double (*points)[3];
    double amount; // the force, or else the length to draw in
    int curve;
} SceneCable;

// The first of each two follows the second. A set is NULL for the whole body.
typedef struct {
    const char *where, *name;
    int bodies[2]; // the second may be -1 less a free obstacle
    const char *sets[2];
    double within; // 0 for any distance
} SceneTie;

typedef struct {
    const char *where, *set;
} SceneProbe;

typedef enum {
    MEASURE_VON_MISES,
    MEASURE_PRINCIPAL_STRESS,
    MEASURE_PRINCIPAL_STRAIN,
    MEASURE_PRESSURE,
    MEASURE_J,
    MEASURE_VOLUME,
    MEASURE_ROTATION,
    MEASURE_POINT
} MeasureKind;

// Whether each cell has a value of its own, of which the measure takes a mean or a percentile.
static inline bool measure_is_by_cell(MeasureKind kind) {
    return kind != MEASURE_VOLUME && kind != MEASURE_ROTATION && kind != MEASURE_POINT;
}

enum { TAKE_MEAN = -1 };

typedef struct {
    const char *where, *name, *set;
    MeasureKind kind;
    double percentile; // or TAKE_MEAN
    double point[3];
} SceneMeasure;

typedef struct {
    const char *where, *name;
    const char *mesh_where;
    MeshSource mesh;
    SceneMaterial material;
    Formulation formulation;
    struct {
        double mass, stiffness;
    } damping;
    struct {
        const char *where;
        double velocity[3], angular_velocity[3];
        const char *positions, *velocities; // paths, or NULL
    } initial;
    int set_count, region_count, mass_count, support_count, load_count, probe_count, measure_count;
    SceneSet *sets;
    int *sets_by_name; // their indices, in the order of strcmp
    SceneRegion *regions;
    ScenePointMass *masses;
    SceneSupport *supports;
    SceneLoad *loads;
    SceneProbe *probes;
    SceneMeasure *measures;
    int cable_count;
    SceneCable *cables;
} SceneBody;

typedef enum { OBSTACLE_PLANE, OBSTACLE_SPHERE, OBSTACLE_CAPSULE, OBSTACLE_BOX, OBSTACLE_MESH } ObstacleKind;

typedef struct {
    bool given;
    double mass, density; // one of them is 0
    unsigned axes, turns; // along and about which it is free
    double force[3], velocity[3], angular_velocity[3];
    int curve;
} SceneFreedom;

typedef struct {
    const char *where, *name;
    ObstacleKind kind;
    double point[3];  // a plane's point, the centre of a sphere or a box, or where a capsule is from
    double vector[3]; // a plane's normal, of any length but 0; a box's size; or where a capsule goes to
    double radius;
    const char *mesh_where;
    MeshSource mesh;
    double thickness; // 0 unless it is given
    double friction;
    SceneMotion motion;
    SceneFreedom free;
} SceneObstacle;

typedef struct {
    const char *name;
    int bodies[2];
    double friction;
    bool ignored;
} ScenePair;

typedef struct {
    bool given, self;
    double friction;
    double ease; // 0 unless it is given
    int pair_count;
    ScenePair *pairs;
} SceneContact;

typedef struct {
    Integrator integrator;
    Precision precision;
    MassMatrix mass;
    bool precedes_dynamics; // a static run then spreads the weight as `mass` does; see scene/build/preload.h
    double spectral_radius;
    struct {
        double tolerance;
        int max_iterations;
        Preconditioner preconditioner;
        Unconverged unconverged;
    } cg;
    struct {
        bool iterate;    // whether steps are iterated: asked for, or implied by the integrator or obstacles
        bool linearized; // else, whether none is, however far off

        double tolerance;
        int max_iterations;
    } newton;
} SceneSolver;

// Only under `dt: auto` is dt 0, and then steps is 0 too if the user gave a duration. The model settles both.
// A duration that is not a whole number of steps is rounded up to one, with a warning.
typedef struct {
    const char *where;
    double dt, duration; // duration is 0 unless it was given
    int64_t steps;
    bool splits;           // steps are split as the body stiffens, as under `dt: auto`
    bool divides_duration; // dt is not given as a number, but found by dividing the duration
} SceneTime;

typedef struct {
    int64_t every, history_every; // 0 for the default, which depends on the settled number of steps
    bool fields[FIELD_COUNT];     // FIELD_POSITIONS always
} SceneOutput;

// Paths are absolute or relative to the working directory.
typedef struct {
    Pool pool;
    const char *title; // "" if there is none
    double gravity[3];
    int gravity_curve;
    StartState start;
    SceneTime time;
    SceneSolver solver;
    SceneOutput output;
    int curve_count, body_count, obstacle_count;
    SceneCurve *curves;
    int spare_curve_points; // room that each curve gets in the solver, for simulation_replace_curve
    SceneBody *bodies;
    SceneObstacle *obstacles;
    SceneContact contact;
    int tie_count; // one to an obstacle that is not free is among its body's supports instead
    SceneTie *ties;
    int warning_count;
    const char **warnings;  // what is allowed but may not be meant; each starts with a `where`
    struct Value *resolved; // for scene/write.h
} Scene;

// The first one, or NULL.
static inline const SceneTie *tie_to_free_obstacle(const Scene *scene) {
    for (int i = 0; i < scene->tie_count; i++)
        if (scene->ties[i].bodies[1] < 0)
            return &scene->ties[i];
    return NULL;
}

static inline bool scene_has_contact(const Scene *scene) {
    return scene->obstacle_count > 0 || scene->contact.given;
}

static inline bool integrator_is_explicit(Integrator integrator) {
    return integrator == INTEGRATOR_SYMPLECTIC_EULER || integrator == INTEGRATOR_FORWARD_EULER ||
           integrator == INTEGRATOR_RK4;
}

// NULL if the body's `sets` has no such entry.
const SceneSet *scene_body_set(const SceneBody *body, const char *name);

// As scenes spell them.
const char *integrator_name(Integrator which);
const char *precision_name(Precision which);
const char *field_name(Field which);
const char *material_model_name(MaterialModel which);
const char *obstacle_kind_name(ObstacleKind which);

// Reads a file and applies overrides of the form KEY=VALUE. Reports all of the scene's errors at once.
Scene *scene_load(const char *path, const char *const *overrides, int override_count, Error *error);
void scene_free(Scene *scene);

// The same in two steps, to make many scenes from one reading. Several threads may call scene_create on one
// file at once. A scene keeps no pointer into the file or the overrides.
typedef struct SceneFile SceneFile;

SceneFile *scene_file_read(const char *path, Error *error);
void scene_file_free(SceneFile *file);
Scene *scene_create(SceneFile *file, const char *const *overrides, int override_count, Error *error);

#endif
