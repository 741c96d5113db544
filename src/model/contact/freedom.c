// What a free obstacle has: its mass and inertia, its two rows, and its force.
#include "model/contact/obstacles.h"

// The integrals of 1, x and x x' over a shape, with x from a point near it.
typedef struct {
    double volume;
    Vec3 first;
    Mat3 second;
} Moments;

// Of a triangle, or of the tetrahedron from the origin to it; `size` is its area or volume.
static void add_simplex(Moments *sum, const Vec3 corners[3], int dimension, double size) {
    Vec3 all = add(add(corners[0], corners[1]), corners[2]);
    Mat3 squares = outer(all, all);
    for (int k = 0; k < 3; k++)
        squares = add_outer(squares, corners[k], corners[k]);
    sum->volume += size;
    sum->first = add_scaled(sum->first, size / (dimension + 1), all);
    sum->second = mat3_add_scaled(sum->second, size / ((dimension + 1) * (dimension + 2)), squares);
}

static Moments surface_moments(const Obstacle *obstacle, const ClosedSurface *surface) {
    Moments sum = {0};
    for (int side = 0; side < (int)surface->corners.count; side += 3) {
        Vec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = narrowed(point_sub(side_start(surface, side + k), obstacle->middle));
        Vec3 normal = narrowed(area_normal(side_triangle(surface, side)));
        if (obstacle->has_inside)
            add_simplex(&sum, corners, 3, dot(normal, corners[0]) / 6);
        else
            add_simplex(&sum, corners, 2, norm(normal) * obstacle->radius);
    }
    return sum;
}

// A cylinder, and the two halves of a ball at its ends.
static Moments capsule_moments(Vec3 length, double r) {
    double l = norm(length), rod = M_PI * r * r * l, ball = 4 * M_PI / 3 * r * r * r;
    double across = r * r * (rod / 4 + ball / 5),
           along = rod * l * l / 12 + ball * (r * r / 5 + 3 * r * l / 8 + l * l / 4);
    Vec3 axis = l > 0 ? scale(1 / l, length) : vec3_zero();
    return (Moments){rod + ball, vec3_zero(),
                     add_outer(mat3_diagonal(across), scale(along - across, axis), axis)};
}

// A plane cannot turn, so any inertia will do for it.
static Moments moments_of(const SceneObstacle *scene, const Obstacle *obstacle,
                          const ClosedSurface *surface) {
    if (scene->kind == OBSTACLE_BOX || scene->kind == OBSTACLE_MESH)
        return surface_moments(obstacle, surface);
    Vec3 length = scene->kind == OBSTACLE_CAPSULE ? sub(vec3_from(scene->vector), vec3_from(scene->point))
                                                  : vec3_zero();
    return capsule_moments(length, scene->kind == OBSTACLE_PLANE ? 1 : scene->radius);
}

// Returns its mass.
static double weigh(Obstacle *obstacle, const SceneFreedom *scene, Moments moments) {
    Vec3 centre = scale(1 / moments.volume, moments.first);
    Mat3 spread = add_outer(mat3_scale(1 / moments.volume, moments.second), scale(-1, centre), centre);
    double mass = scene->mass > 0 ? scene->mass : scene->density * moments.volume,
           square = 2 * trace(spread) / 3;
    Mat3 inertia = mat3_scale(mass / square, add_diagonal(mat3_scale(-1, spread), trace(spread)));
    obstacle->pivot = obstacle->middle = point_add(obstacle->middle, widened(centre));
    obstacle->freedom =
        (Freedom){0, sqrt(square), {widened(inertia.x), widened(inertia.y), widened(inertia.z)}};
    return mass;
}

static void set_row(VariantBuilder *builder, int row, unsigned free_axes, const double *velocity,
                    double scale) {
    size_t rows = (size_t)builder->model->topology->rows;
    builder->parameters->tags[row] = builder->parameters->lasting_axes[row] = TAG_AXES & ~free_axes;
    for (size_t k = 0; k < 3 && builder->scene->solver.integrator != INTEGRATOR_STATIC; k++)
        builder->parameters->v[k * rows + row] = scale * velocity[k];
}

static void add_force(VariantBuilder *builder, const SceneFreedom *scene, int row) {
    Parameters *p = builder->parameters;
    if (vec3_is_zero(vec3_from(scene->force)))
        return;
    LIST_PUSH(&builder->pending,
              (PendingAttachment){row, {ATTACH_FORCE, .source = (int)p->loads.count, .share = 1}});
    LIST_PUSH(&p->loads,
              (Load){{scene->force[0], scene->force[1], scene->force[2]},
                     .curve = builder_curve(builder, scene->curve,
                                            builder->scene->solver.integrator == INTEGRATOR_STATIC)});
}

void add_freedom(VariantBuilder *builder, int index, const ClosedSurface *surface) {
    const SceneObstacle *scene = &builder->scene->obstacles[index];
    const Topology *t = builder->model->topology;
    Parameters *p = builder->parameters;
    Obstacle *obstacle = &p->obstacles.items[index];
    double mass = weigh(obstacle, &scene->free, moments_of(scene, obstacle, surface));
    int row = obstacle->freedom.row = centre_row(t, index);
    p->mass[row] = mass;
    set_row(builder, row, scene->free.axes, scene->free.velocity, 1);
    set_row(builder, row + LANES, scene->free.turns, scene->free.angular_velocity,
            obstacle->freedom.gyration);
    add_force(builder, &scene->free, row);
    if (!p->rigid_states)
        p->rigid_states = POOL_NEW(&builder->variant->pool, RigidState, builder->scene->obstacle_count);
    p->rigid_states[index].attitude.w = 1;
    if (builder->scene->solver.integrator == INTEGRATOR_STATIC && (scene->free.axes || scene->free.turns) &&
        !ties_hold_obstacle(builder, index))
        p->free_motion = pool_format(&builder->variant->pool,
                                     "but for contact, obstacle '%s' is free to move", scene->name);
}
