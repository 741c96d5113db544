#include "scene/keys/keys.h"

#include "scene/keys/links.h"
#include "scene/keys/materials.h"
#include "scene/keys/measures.h"
#include "scene/keys/notation.h"
#include "scene/keys/rules.h"
#include "scene/scene.h"
#include "scene/yaml/node.h"

#include <float.h>

// clang-format off

// Values

static const Type number = {NUMBER("a number", -DBL_MAX, DBL_MAX)};
static const Type nonzero = {NUMBER("a number other than 0", -DBL_MAX, DBL_MAX), .nonzero = true};
static const Type positive = {NUMBER("a number above 0", 0, DBL_MAX), .open = true};
static const Type not_negative = {NUMBER("a number from 0 up", 0, DBL_MAX)};
static const Type fraction = {NUMBER("a number from 0 to 1", 0, 1)};
static const Type count = {INTEGER("a whole number from 1 to 1e9", 1, 1e9)};
static const Type step_count = {INTEGER("a whole number from 1 to 1e15", 1, SCENE_MAX_STEPS)};
static const Type node_number = {INTEGER("a node's number, from 0", 0, 2e9)};
static const Type text = {.kind = TYPE_TEXT, .expected = "text"};
static const Type path = {.kind = TYPE_PATH, .expected = "a path"};
static const Type set_name = {.kind = TYPE_TEXT, .expected = "a set's name"};
static const Type curve_name = {.kind = TYPE_CURVE, .expected = "a curve's name"};
static const Type vector = {ITEMS("3 numbers [x, y, z]", number, 3, 3)};
static const Type direction = {ITEMS("3 numbers [x, y, z], not all 0", number, 3, 3), .nonzero = true};
static const char *const auto_names[] = {"auto"};
static const Type automatic = {CHOICE(auto_names)};

// Time and the solver

static const Type step_size = {EITHER(automatic, positive)};
static const Key time_keys[] = {
    {"dt", &step_size, OPTIONAL, ALWAYS, 
     "The step. `auto` picks a stable one for an explicit integrator, and splits it if the body stiffens."},
    {"steps", &step_count, OPTIONAL, ALWAYS, "How many steps to take."},
    {"duration", &positive, OPTIONAL, ALWAYS, "The time to simulate, rounded up to whole steps."},
};
static const Type time_span = {RECORD(time_keys), .section = "time"};

static const char *const preconditioner_names[] = {
    [PRECONDITIONER_AUTO] = "auto", [PRECONDITIONER_JACOBI] = "jacobi", [PRECONDITIONER_MULTILEVEL] = "multilevel"};
static const Type preconditioner = {CHOICE(preconditioner_names)};
static const char *const unconverged_names[] = {[UNCONVERGED_STOP] = "stop", [UNCONVERGED_CONTINUE] = "continue"};
static const Type unconverged = {CHOICE(unconverged_names)};
static const Key cg_keys[] = {
    {"tolerance", &fraction, DEFAULT("1e-6"), ALWAYS, "The residual to reach, relative to the right-hand side."},
    {"max_iterations", &count, DEFAULT("10000"), ALWAYS, "The most iterations in one solve."},
    {"preconditioner", &preconditioner, DEFAULT("auto"), ALWAYS, "`auto` goes by the scene, never the device."},
    {"unconverged", &unconverged, DEFAULT("stop"), ALWAYS, "Whether a solve that falls short ends the run."},
};
static const Type cg = {RECORD(cg_keys)};

static const Key newton_keys[] = {
    {"tolerance", &fraction, DERIVED("1e-6; in f32 1e-3"), ALWAYS, "The residual to reach, relative to the forces."},
    {"max_iterations", &count, DERIVED("50; with `contact` 200"), ALWAYS, "The most iterations before the step is cut."},
};
static const Type newton_settings = {RECORD(newton_keys)};
static const char *const newton_names[] = {[NEWTON_AUTO] = "auto", [NEWTON_LINEARIZED] = "linearized"};
static const Type newton_choice = {CHOICE(newton_names)};
static const Type newton = {EITHER(newton_choice, newton_settings)};

static const char *const integrator_names[] = {
    [INTEGRATOR_SYMPLECTIC_EULER] = "symplectic_euler", [INTEGRATOR_FORWARD_EULER] = "forward_euler",
    [INTEGRATOR_RK4] = "rk4", [INTEGRATOR_IMPLICIT_EULER] = "implicit_euler",
    [INTEGRATOR_NEWMARK] = "newmark", [INTEGRATOR_STATIC] = "static",
    [INTEGRATOR_GENERALIZED_ALPHA] = "generalized_alpha"};
static const Type integrator = {CHOICE(integrator_names)};
static const char *const precision_names[] = {[PRECISION_F32] = "f32", [PRECISION_F64] = "f64"};
static const Type precision = {CHOICE(precision_names)};
static const char *const mass_matrix_names[] = {
    [MASS_AUTO] = "auto", [MASS_LUMPED] = "lumped", [MASS_CONSISTENT] = "consistent"};
static const Type mass_matrix = {CHOICE(mass_matrix_names)};
static const Key solver_keys[] = {
    {"integrator", &integrator, DEFAULT("implicit_euler"), ALWAYS, "The first three are explicit."},
    {"precision", &precision, DEFAULT("f64"), ALWAYS, "Of the state and of the frames."},
    {"mass", &mass_matrix, DEFAULT("auto"), ALWAYS,
     "`consistent` needs an implicit integrator. `auto` takes it there for quadratic cells, and lumps the rest."},
    {"spectral_radius", &fraction, DEFAULT("0.7"), ALWAYS,
     "What `generalized_alpha` leaves, each step, of a vibration that is far too fast for it."},
    {"cg", &cg, DEFAULT("{}"), ALWAYS, "The linear solver of the implicit integrators."},
    {"newton", &newton, DEFAULT("auto"), ALWAYS,
     "For `implicit_euler`: `auto` iterates the steps that one linear solve leaves far off, `linearized` none, "
     "and a mapping all. With obstacles or `contact`, and under the other implicit integrators, all are iterated."},
};
static const Type solver = {RECORD(solver_keys), .section = "solver", .rule = rule_solver};

// Curves

static const Type curve_point = {ITEMS("2 numbers [time, factor]", number, 2, 2)};
static const Type curve_points = {ITEMS("a list of [time, factor]", curve_point, 1, MANY), .rule = rule_curve};
static const Key curve_file_keys[] = {
    {"file", &path, REQUIRED, ALWAYS, "A CSV file with two columns, time and factor."},
};
static const Type curve_file = {RECORD(curve_file_keys)};
static const Type curve = {EITHER(curve_points, curve_file)};
static const Type curves = {NAMED(curve), .expected = "names, each with a list of [time, factor] or a file"};

// Meshes

static const char *const element_names[] = {[CELL_TET4] = "tet4", [CELL_TET10] = "tet10", [CELL_HEX8] = "hex8",
                                            [CELL_HEX20] = "hex20"};
static const Type element = {CHOICE(element_names)};
static const Type box_size = {ITEMS("3 numbers [x, y, z] above 0", positive, 3, 3)};
static const Type box_cells = {ITEMS("3 whole numbers [nx, ny, nz]", count, 3, 3)};
static const char *const truth_names[] = {"false", "true"};
static const Type truth = {CHOICE(truth_names), .is_truth = true};
static const Key box_keys[] = {
    {"size", &box_size, REQUIRED, ALWAYS, "Its edges."},
    {"cells", &box_cells, REQUIRED, ALWAYS, "Cubes along each edge."},
    {"element", &element, DEFAULT("tet4"), ALWAYS,
     "A cube is one `hex8` or `hex20`, or six `tet4` or `tet10` about one diagonal."},
    {"alternate", &truth, DEFAULT("false"), ALWAYS,
     "Makes each cube's tets the mirror image of its neighbours'. Without it a coarse box of tets is lopsided, "
     "and leans under a symmetric load."},
};
static const Type box = {RECORD(box_keys)};

static const Type sheet_size = {ITEMS("2 numbers [x, z] above 0", positive, 2, 2)};
static const Type sheet_cells = {ITEMS("2 whole numbers [nx, nz]", count, 2, 2)};
static const Key sheet_keys[] = {
    {"size", &sheet_size, REQUIRED, ALWAYS, "Its edges."},
    {"cells", &sheet_cells, REQUIRED, ALWAYS, "Quads along each edge."},
};
static const Type sheet = {RECORD(sheet_keys)};

static const Type points = {ITEMS("a list of [x, y, z]", vector, 1, MANY)};
static const Type two_nodes = {ITEMS("2 node numbers", node_number, 2, 2)};
static const Type three_nodes = {ITEMS("3 node numbers", node_number, 3, 3)};
static const Type four_nodes = {ITEMS("4 node numbers", node_number, 4, 4)};
static const Type five_nodes = {ITEMS("5 node numbers", node_number, 5, 5)};
static const Type six_nodes = {ITEMS("6 node numbers", node_number, 6, 6)};
static const Type eight_nodes = {ITEMS("8 node numbers", node_number, 8, 8)};
static const Type cells_of_2 = {ITEMS("a list of cells of 2 nodes", two_nodes, 0, MANY), .rule = rule_cells};
static const Type cells_of_3 = {ITEMS("a list of cells of 3 nodes", three_nodes, 0, MANY), .rule = rule_cells};
static const Type cells_of_4 = {ITEMS("a list of cells of 4 nodes", four_nodes, 0, MANY), .rule = rule_cells};
static const Type cells_of_5 = {ITEMS("a list of cells of 5 nodes", five_nodes, 0, MANY), .rule = rule_cells};
static const Type cells_of_6 = {ITEMS("a list of cells of 6 nodes", six_nodes, 0, MANY), .rule = rule_cells};
static const Type cells_of_8 = {ITEMS("a list of cells of 8 nodes", eight_nodes, 0, MANY), .rule = rule_cells};
static const Type halvings = {INTEGER("a whole number from 0 to 20", 0, 20)};
static const Type order = {INTEGER("1 or 2", 1, 2)};
static const Type scales = {ITEMS("3 such numbers", nonzero, 3, 3)};
static const Type mesh_scale = {EITHER(nonzero, scales)};
static const Key mesh_turn_keys[] = {
    {"axis", &direction, REQUIRED, ALWAYS, "Through the origin."},
    {"degrees", &number, REQUIRED, ALWAYS, "Right-handed."},
};
static const Type mesh_turn = {RECORD(mesh_turn_keys)};
#define SURFACE_KEYS \
    {"triangles", &cells_of_3, OPTIONAL, ALWAYS, "With `nodes`."}, \
    {"quads", &cells_of_4, OPTIONAL, ALWAYS, "With `nodes`."}
#define PLACEMENT_KEYS \
    {"scale", &mesh_scale, DEFAULT("1"), ALWAYS, "About the origin."}, \
    {"rotate", &mesh_turn, OPTIONAL, ALWAYS, "After `scale`."}, \
    {"translate", &vector, DEFAULT("0"), ALWAYS, "After `rotate`."}
static const Key mesh_keys[] = {
    {"file", &path, ONE_OF, ALWAYS, "A mesh file."},
    {"box", &box, ONE_OF, ALWAYS, "A block with a corner at the origin, and the sets `xmin` to `zmax`."},
    {"sheet", &sheet, ONE_OF, ALWAYS, "Quads from the origin in the plane y = 0, facing +y."},
    {"nodes", &points, ONE_OF, ALWAYS, "The nodes of a mesh written out here, with the cells below."},
    {"lines", &cells_of_2, OPTIONAL, ALWAYS, "With `nodes`, which are numbered from 0."},
    SURFACE_KEYS,
    {"tets", &cells_of_4, OPTIONAL, ALWAYS, "With `nodes`."},
    {"hexes", &cells_of_8, OPTIONAL, ALWAYS, "With `nodes`, in VTK's order."},
    {"wedges", &cells_of_6, OPTIONAL, ALWAYS, "With `nodes`: one triangle, then the other."},
    {"pyramids", &cells_of_5, OPTIONAL, ALWAYS, "With `nodes`: the base, then the apex."},
    {"merge", &positive, OPTIONAL, ALWAYS, "Joins nodes that lie this close, after `scale`. All keep their numbers."},
    {"refine", &halvings, OPTIONAL, ALWAYS, "Halves every edge this many times. Groups and curves are kept."},
    {"order", &order, DEFAULT("1"), ALWAYS, "2 turns tet4, hex8 and wedge6 into tet10, hex20 and wedge15. New nodes come last."},
    PLACEMENT_KEYS,
};
static const Type mesh = {RECORD(mesh_keys), .section = "mesh", .rule = rule_mesh};

// Regions

static const Key region_keys[] = {
    {"set", &set_name, DERIVED("the entry's name"), ALWAYS, "The cells."},
    {"material", &material_type, REQUIRED, ALWAYS, "Replaces the body's material whole."},
};
static const Type region = {RECORD(region_keys), .rule = rule_own_set};
static const Type regions = {NAMED(region)};

// Sets, supports and loads

static const Type corners = {ITEMS("2 corners [[x, y, z], [x, y, z]]", vector, 2, 2), .rule = rule_corners};
static const Key sphere_keys[] = {
    {"center", &vector, REQUIRED, ALWAYS, "Its centre."},
    {"radius", &not_negative, REQUIRED, ALWAYS, "Its radius."},
};
static const Type sphere = {RECORD(sphere_keys)};
static const Type node_numbers = {ITEMS("a list of node numbers", node_number, 1, MANY)};
static const Type edge_angle = {NUMBER("a number from 0 to 180", 0, 180)};
static const Key surface_keys[] = {
    {"near", &vector, REQUIRED, ALWAYS, "The surface starts at the face nearest to this point."},
    {"degrees", &edge_angle, DEFAULT("180"), ALWAYS, "It stops at edges where the normal turns by more."},
};
static const Type surface = {RECORD(surface_keys)};
static const Type set_names = {ITEMS("a list of sets' names", set_name, 1, SCENE_MAX_ENTRIES)};
static const char *const selected_by_names[] = {"nodes", "center"};
static const Type selected_by = {CHOICE(selected_by_names)};
static const Key set_keys[] = {
    {"box", &corners, ONE_OF, ALWAYS, "The nodes between the least corner and the greatest."},
    {"sphere", &sphere, ONE_OF, ALWAYS, "The nodes within it."},
    {"nearest", &vector, ONE_OF, ALWAYS, "The node nearest to a point."},
    {"nearest_boundary", &vector, ONE_OF, ALWAYS, "The boundary node nearest to a point."},
    {"nodes", &node_numbers, ONE_OF, ALWAYS, "Counted from 0, in the file's order."},
    {"surface", &surface, ONE_OF, ALWAYS, "The connected faces of the boundary, or of a sheet, at a point."},
    {"of", &set_names, ONE_OF, ALWAYS, "All that these sets have."},
    {"without", &set_names, OPTIONAL, ALWAYS, "Takes away the nodes, faces and cells of these sets."},
    {"by", &selected_by, DERIVED("nodes"), ALWAYS, "With `center`, a `box` or `sphere` takes the cells whose centres it holds."},
};
static const Type set = {RECORD(set_keys), .section = "sets", .rule = rule_set};
static const Type sets = {NAMED(set)};

static const Key turn_keys[] = {
    {"axis", &direction, REQUIRED, ALWAYS, "Its direction."},
    {"center", &vector, DEFAULT("0"), ALWAYS, "A point on the axis."},
    {"degrees", &number, REQUIRED, ALWAYS, "Right-handed."},
};
static const Type turn = {RECORD(turn_keys)};
static const Key pose_keys[] = {
    {"time", &positive, REQUIRED, ALWAYS, "When it is reached."},
    {"move", &vector, OPTIONAL, ALWAYS, "The displacement from the start."},
    {"rotate", &turn, OPTIONAL, ALWAYS, "The turn from the start."},
};
static const Type pose = {RECORD(pose_keys)};
static const Type poses = {ITEMS("a list of poses", pose, 1, MANY), .rule = rule_path};
#define MOTION_KEYS \
    {"move", &vector, OPTIONAL, ALWAYS, "A displacement."}, \
    {"rotate", &turn, OPTIONAL, ALWAYS, "A turn. With `move`, its axis goes along."}, \
    {"curve", &curve_name, OPTIONAL, ALWAYS, "Scales the move and the angle. Without it they grow linearly."}, \
    {"path", &poses, OPTIONAL, ALWAYS, "In place of those three: poses to pass through, linearly, and to stay in the last."}

static const Type axes = {.kind = TYPE_AXES, .expected = "some of the letters x, y and z, as in xz", .nonzero = true};
static const Key support_keys[] = {
    {"set", &set_name, DERIVED("the entry's name"), ALWAYS, "The nodes."},
    {"fix", &axes, DEFAULT("xyz"), ALWAYS, "The axes that are held."},
    {"clamp", &truth, DERIVED("false"), ALWAYS, "Also holds a shell's slope across the set's edges."},
    MOTION_KEYS,
    {"until", &not_negative, OPTIONAL, ALWAYS, "The time after which it lets go."},
};
static const Type support = {RECORD(support_keys), .section = "supports", .rule = rule_support};
static const Type supports = {NAMED(support)};

static const Key load_keys[] = {
    {"set", &set_name, DERIVED("the entry's name"), ALWAYS, "The faces or nodes."},
    {"force", &vector, ONE_OF, ALWAYS, "A total: uniform over the set's faces, or else shared by its nodes."},
    {"traction", &vector, ONE_OF, ALWAYS, "Force per rest area, in a fixed direction."},
    {"pressure", &number, ONE_OF, ALWAYS, "Pushes into a solid, or along a sheet's normal."},
    {"volume", &number, ONE_OF, ALWAYS, "The gain of the [cavity](actuators.md#volume-loads) that the faces enclose. The pressure follows."},
    {"curve", &curve_name, OPTIONAL, ALWAYS, "Scales the load. Without it the load is constant, or under "
                                             "`static` grows linearly."},
};
static const Type load = {RECORD(load_keys), .section = "loads", .rule = rule_own_set};
static const Type loads = {NAMED(load)};

// Bodies

static const Key damping_keys[] = {
    {"mass", &not_negative, DEFAULT("0"), ALWAYS, "a, per unit of time."},
    {"stiffness", &not_negative, DEFAULT("0"), ALWAYS, "b, a time."},
};
static const Type damping = {RECORD(damping_keys)};
static const Key initial_keys[] = {
    {"velocity", &vector, DEFAULT("0"), ALWAYS, "Of every node."},
    {"angular_velocity", &vector, DEFAULT("0"), ALWAYS, "In radians per unit of time, about the centre of mass."},
    {"positions", &path, OPTIONAL, ALWAYS, "A `.npy` file of shape [nodes, 3]. The mesh stays the rest shape."},
    {"velocities", &path, OPTIONAL, ALWAYS, "A `.npy` file of shape [nodes, 3], which adds to the two velocities above."},
};
static const Type initial = {RECORD(initial_keys)};
static const Type masses = {NAMED(not_negative), .expected = "sets' names, each with a mass"};
static const Type probes = {ITEMS("a list of sets' names", set_name, 0, SCENE_MAX_ENTRIES), .rule = rule_probes};
static const char *const formulation_names[] = {
    [FORMULATION_DISPLACEMENT] = "displacement", [FORMULATION_MIXED] = "mixed"};
static const Type formulation = {CHOICE(formulation_names)};
static const Key body_keys[] = {
    {"mesh", &mesh, REQUIRED, ALWAYS, "The rest shape."},
    {"material", &material_type, REQUIRED, ALWAYS, "Of the cells that are in no region."},
    {"formulation", &formulation, DEFAULT("displacement"), ALWAYS,
     "Of its solid cells. `mixed` has fewer pressures, and does not lock when nearly incompressible."},
    {"regions", &regions, OPTIONAL, ALWAYS, "Parts of another material. Where they overlap, the last wins."},
    {"masses", &masses, OPTIONAL, ALWAYS, "Added to each node of the set."},
    {"damping", &damping, DEFAULT("{}"), ALWAYS, "Rayleigh damping: the force -(a M + b K) v."},
    {"initial", &initial, DEFAULT("{}"), ALWAYS, "The state at time 0."},
    {"sets", &sets, OPTIONAL, ALWAYS, "Selections of nodes, besides the mesh's own groups."},
    {"supports", &supports, OPTIONAL, ALWAYS, "Nodes that are held or driven."},
    {"loads", &loads, OPTIONAL, ALWAYS, "Forces on the body."},
    {"cables", &cables_type, OPTIONAL, ALWAYS, "[Tendons](actuators.md#cables) that slide through the body."},
    {"probes", &probes, OPTIONAL, ALWAYS, "Sets whose mean displacement goes into `history.csv`."},
    {"measures", &measures_type, OPTIONAL, ALWAYS, "Further columns of `history.csv`: stress, strain, volume, a turn or a marker."},
};
static const Type body = {RECORD(body_keys), .section = "bodies", .rule = rule_body};
static const Type bodies = {NAMED(body), .low = 1, .expected = "a mapping from names to bodies, at least one"};

// Obstacles

static const Key plane_keys[] = {
    {"point", &vector, REQUIRED, ALWAYS, "Any point on it."},
    {"normal", &direction, REQUIRED, ALWAYS, "Points to the free side. All that lies behind is solid."},
};
static const Type plane = {RECORD(plane_keys)};
static const Key ball_keys[] = {
    {"center", &vector, REQUIRED, ALWAYS, "Its centre."},
    {"radius", &positive, REQUIRED, ALWAYS, "Its radius."},
};
static const Type ball = {RECORD(ball_keys)};
static const Key capsule_keys[] = {
    {"from", &vector, REQUIRED, ALWAYS, "The centre of one rounded end."},
    {"to", &vector, REQUIRED, ALWAYS, "The centre of the other."},
    {"radius", &positive, REQUIRED, ALWAYS, "Its radius."},
};
static const Type capsule = {RECORD(capsule_keys)};
static const Key block_keys[] = {
    {"center", &vector, REQUIRED, ALWAYS, "Its centre."},
    {"size", &box_size, REQUIRED, ALWAYS, "Its whole edges, along the axes."},
};
static const Type block = {RECORD(block_keys)};
static const Key obstacle_mesh_keys[] = {
    {"file", &path, ONE_OF, ALWAYS, "A mesh file."},
    {"nodes", &points, ONE_OF, ALWAYS, "The nodes of a surface written out here, with the cells below."},
    SURFACE_KEYS,
    PLACEMENT_KEYS,
};
static const Type obstacle_mesh = {RECORD(obstacle_mesh_keys), .rule = rule_mesh};
static const Type free_axes = {.kind = TYPE_AXES, .expected = "some of the letters x, y and z, or none"};
static const Key freedom_keys[] = {
    {"mass", &positive, ONE_OF, ALWAYS, "Spread evenly through it."},
    {"density", &positive, ONE_OF, ALWAYS, "Mass per volume."},
    {"axes", &free_axes, DEFAULT("xyz"), ALWAYS, "Along which its centre of mass may move."},
    {"turns", &free_axes, DERIVED("xyz; for a plane none"), ALWAYS, "The scene's axes about which it may turn."},
    {"force", &vector, OPTIONAL, ALWAYS, "On its centre of mass, besides its weight."},
    {"curve", &curve_name, OPTIONAL, ALWAYS, "Scales the force, as it does a load."},
    {"velocity", &vector, DEFAULT("0"), ALWAYS, "At time 0."},
    {"angular_velocity", &vector, DEFAULT("0"), ALWAYS, "At time 0, in radians per unit of time."},
};
static const Type freedom = {RECORD(freedom_keys)};
static const Key obstacle_keys[] = {
    [OBSTACLE_PLANE] = {"plane", &plane, ONE_OF, ALWAYS, "A half-space."},
    [OBSTACLE_SPHERE] = {"sphere", &ball, ONE_OF, ALWAYS, "A solid ball."},
    [OBSTACLE_CAPSULE] = {"capsule", &capsule, ONE_OF, ALWAYS, "A rod with rounded ends."},
    [OBSTACLE_BOX] = {"box", &block, ONE_OF, ALWAYS, "A solid block."},
    [OBSTACLE_MESH] = {"mesh", &obstacle_mesh, ONE_OF, ALWAYS, "What a closed surface encloses, or else the surface itself."},
    {"thickness", &positive, OPTIONAL, ALWAYS, "Makes a `mesh` a wall this thick, with half of it on either side."},
    {"friction", &not_negative, DEFAULT("0"), ALWAYS,
     "Coulomb's coefficient, against every body. Between two obstacles the greater counts."},
    MOTION_KEYS,
    {"free", &freedom, OPTIONAL, ALWAYS, "In place of a motion: gravity, a force and contact move it."},
};
static const Type obstacle = {RECORD(obstacle_keys), .section = "obstacles", .rule = rule_obstacle};
static const Type obstacles = {NAMED(obstacle)};

// Contact

static const Type body_name = {.kind = TYPE_TEXT, .expected = "a body's name"};
static const Type two_bodies = {ITEMS("the names of 2 bodies", body_name, 2, 2)};
static const Key pair_keys[] = {
    {"between", &two_bodies, REQUIRED, ALWAYS, "The pair's columns are the first one's force on the second."},
    {"friction", &not_negative, DERIVED("`contact.friction`"), ALWAYS, "Coulomb's coefficient."},
    {"ignore", &truth, DEFAULT("false"), ALWAYS, "Lets them pass through each other. The pair then has no columns."},
};
static const Type pair = {RECORD(pair_keys), .section = "pairs"};
static const Type pairs = {NAMED(pair)};
static const Key contact_keys[] = {
    {"friction", &not_negative, DEFAULT("0"), ALWAYS, "Coulomb's coefficient between bodies, and of a body with itself."},
    {"self", &truth, DEFAULT("true"), ALWAYS, "Whether a body touches itself."},
    {"ease", &positive, OPTIONAL, ALWAYS, "Lets solids start in each other or in obstacles, and removes the overlap over this time."},
    {"pairs", &pairs, OPTIONAL, ALWAYS, "Two bodies whose force goes into `history.csv`, or that differ from the rest."},
};
static const Type contact = {RECORD(contact_keys), .section = "contact"};

// The scene

static const char *const field_names[FIELD_COUNT] = {
    [FIELD_DISPLACEMENT] = "displacement", [FIELD_VELOCITY] = "velocity", [FIELD_FORCE] = "force",
    [FIELD_STRESS] = "stress", [FIELD_VON_MISES] = "von_mises", [FIELD_CONTACT_FORCE] = "contact_force",
    [FIELD_STRAIN] = "strain", [FIELD_CELL_STRESS] = "cell_stress", [FIELD_CELL_STRAIN] = "cell_strain",
    [FIELD_CELL_J] = "cell_j", [FIELD_CONTACT_PRESSURE] = "contact_pressure"};
static const Type field = {CHOICE(field_names)};
static const Type fields = {ITEMS("a list of fields", field, 0, MANY)};
static const Key output_keys[] = {
    {"every", &step_count, DERIVED("steps / 100, rounded up"), ALWAYS,
     "Steps between frames. The first and the last step are always written."},
    {"history_every", &step_count, DERIVED("`every`"), ALWAYS, "Steps between the rows of `history.csv`."},
    {"fields", &fields, DEFAULT("[]"), ALWAYS, "Arrays to write besides the positions."},
};
static const Type output = {RECORD(output_keys), .section = "output"};

static const Type version = {INTEGER("1, the only format that this release reads", 1, 1)};
static const char *const start_names[] = {[START_REST] = "rest", [START_EQUILIBRIUM] = "equilibrium", [START_LOADED] = "loaded"};
static const Type start = {CHOICE(start_names)};
static const Key scene_keys[] = {
    {"sinew", &version, DEFAULT("1"), ALWAYS, "The format's version."},
    {"title", &text, OPTIONAL, ALWAYS, "Shown with the results."},
    {"gravity", &vector, DEFAULT("0"), ALWAYS, "An acceleration."},
    {"gravity_curve", &curve_name, OPTIONAL, ALWAYS, "Scales gravity."},
    {"start", &start, DERIVED("rest"), ALWAYS,
     "`equilibrium` begins from the [static solution](materials.md#starting-under-load) under the loads of time 0. "
     "`loaded` says that the mesh is that solution, and finds the [unloaded shape](materials.md#a-mesh-that-is-loaded-already)."},
    {"time", &time_span, REQUIRED, ALWAYS, "The step, and the length of the run."},
    {"solver", &solver, DEFAULT("{}"), ALWAYS, "How a step is taken."},
    {"curves", &curves, OPTIONAL, ALWAYS, "Factors over time: linear between the points, and constant beyond."},
    {"bodies", &bodies, REQUIRED, ALWAYS, "What deforms."},
    {"obstacles", &obstacles, OPTIONAL, ALWAYS, "Rigid shapes that the bodies cannot enter."},
    {"contact", &contact, OPTIONAL, ALWAYS, "Makes bodies touch. Without it they pass through each other."},
    {"ties", &ties_type, OPTIONAL, ALWAYS, "[Glue](actuators.md#ties) between meshes that need not match, or to an obstacle."},
    {"output", &output, DEFAULT("{}"), ALWAYS, "What is written, and how often."},
};
const Type scene_type = {RECORD(scene_keys), .section = "Top level", .rule = rule_scene};
// clang-format on

const char *integrator_name(Integrator which) {
    return integrator_names[which];
}

const char *precision_name(Precision which) {
    return precision_names[which];
}

const char *field_name(Field which) {
    return which == FIELD_POSITIONS ? "positions" : field_names[which];
}

const char *obstacle_kind_name(ObstacleKind which) {
    return obstacle_keys[which].name;
}
