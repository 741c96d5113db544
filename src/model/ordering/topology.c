#include "model/ordering/topology.h"

#include "base/text.h"
#include "mesh/topology.h"
#include "model/ordering/partition.h"

#include <limits.h>
#include <stdlib.h>

enum { MAX_ROWS = 1 << 28, MAX_GROUPS = 400 };

// In slices. Between smaller groups and their slices, another level saves next to no iterations.
enum { LEAST_DIVIDED_GROUP = 20 };

// The groups' dense inverse is read once an iteration, so it should weigh far less than the matrix.
static int group_budget(size_t links) {
    double groups = 0.27 * sqrt((double)links);
    return groups < 1 ? 1 : groups > MAX_GROUPS ? MAX_GROUPS : (int)groups;
}

static int choose_group_size(const Model *model, const Graph *graphs, int *budget) {
    size_t links = 0, nodes = 0;
    for (int b = 0; b < model->body_count; b++) {
        links += graphs[b].start[model->bodies[b].mesh.node_count];
        nodes += (size_t)model->bodies[b].mesh.used_node_count;
    }
    size_t slices = (nodes + LANES - 1) / LANES;
    *budget = group_budget(links);
    return (int)((slices + *budget - 1) / *budget) * LANES;
}

// Longest rows first: the lanes that a short row leaves idle are then together, and cost no memory traffic.
static void sort_slice(const Graph *graph, int *nodes, int count) {
    sort_few(nodes, count);
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && graph_degree(graph, nodes[j]) > graph_degree(graph, nodes[j - 1]); j--) {
            int node = nodes[j];
            nodes[j] = nodes[j - 1];
            nodes[j - 1] = node;
        }
}

static void place_row(Model *model, int b, const Graph *graph, int node, int row) {
    Topology *t = model->topology;
    const ModelBody *body = &model->bodies[b];
    t->node_of_row[row] = body->first_node + node;
    t->row_of_node[body->first_node + node] = row;
    t->row_length[row] = graph_degree(graph, node);
    for (int k = 0; k < 3; k++)
        t->rest[(size_t)k * t->rows + row] = body->mesh.nodes[3 * (size_t)node + k] - t->origins[b][k];
}

static void place_body(Model *model, int b, const Graph *graph, const Partition *partition, int *slice) {
    Topology *t = model->topology;
    const Mesh *mesh = &model->bodies[b].mesh;
    double low[3], high[3];
    mesh_bounds(mesh, low, high);
    for (int k = 0; k < 3; k++)
        t->origins[b][k] = (low[k] + high[k]) / 2;
    for (int first = 0, count = 1; first < mesh->used_node_count; first += count, ++*slice) {
        for (count = 1; first + count < mesh->used_node_count && !partition->starts[first + count];)
            count++;
        sort_slice(graph, partition->order + first, count);
        for (int lane = 0; lane < count; lane++)
            place_row(model, b, graph, partition->order[first + lane], *slice * LANES + lane);
        t->slice_body[*slice] = b;
        if (partition->starts[first] & STARTS_GROUP)
            t->group_start[t->groups++] = *slice;
    }
}

static void list_free_obstacles(Model *model, const Scene *scene) {
    Topology *t = model->topology;
    t->free_obstacles = POOL_NEW(&model->pool, int, scene->obstacle_count);
    t->free_names = POOL_NEW(&model->pool, const char *, scene->obstacle_count);
    for (int i = 0; i < scene->obstacle_count; i++)
        if (scene->obstacles[i].free.given) {
            t->free_names[t->free_count] = pool_format(&model->pool, "%s", scene->obstacles[i].name);
            t->free_obstacles[t->free_count++] = i;
        }
}

static bool order_rows(Model *model, const Graph *graphs, const Partition *partitions, Error *error) {
    Topology *t = model->topology;
    Pool *pool = &model->pool;
    for (int b = 0; b < model->body_count; b++)
        for (int i = 0; i < model->bodies[b].mesh.used_node_count; i++)
            t->body_slices += partitions[b].starts[i] & STARTS_SLICE;
    t->slices = t->body_slices + 2 * t->free_count;
    if (t->slices >= MAX_ROWS / LANES)
        return FAIL(error, STATUS_BAD_INPUT, "the scene has more than %d nodes, which is the limit",
                    MAX_ROWS);
    t->rows = t->slices * LANES;
    t->node_of_row = POOL_NEW(pool, int, t->rows);
    t->row_of_node = POOL_NEW(pool, int, model->node_count);
    t->row_length = POOL_NEW(pool, int, t->rows);
    t->slice_body = POOL_NEW(pool, int, t->slices);
    t->group_start = POOL_NEW(pool, int, t->slices + 1);
    t->origins = pool_allocate(pool, (size_t)model->body_count, sizeof *t->origins);
    t->rest = POOL_NEW(pool, double, 3 * (size_t)t->rows);
    for (int row = 0; row < t->rows; row++)
        t->node_of_row[row] = -1;
    for (int node = 0; node < model->node_count; node++)
        t->row_of_node[node] = -1;
    for (int b = 0, slice = 0; b < model->body_count; b++)
        place_body(model, b, &graphs[b], &partitions[b], &slice);
    for (int slice = t->body_slices; slice < t->slices; slice++) {
        t->slice_body[slice] = model->body_count;
        t->group_start[t->groups++] = slice;
    }
    return true;
}

static void fill_row(const Model *model, const Graph *graphs, int row) {
    const Topology *t = model->topology;
    int slice = row / LANES, length = t->row_length[row];
    const ModelBody *body = &model->bodies[t->slice_body[slice]];
    const Graph *graph = &graphs[t->slice_body[slice]];
    const Neighbour *links =
        length ? graph->links + graph->start[t->node_of_row[row] - body->first_node] : NULL;
    size_t first = (size_t)t->rank_start[slice] * LANES + row % LANES;
    for (int k = 0; k < t->rank_start[slice + 1] - t->rank_start[slice]; k++) {
        int other = k < length ? body_row(model, body, links[k].node) : row;
        size_t at = first + (size_t)k * LANES;
        for (; k < length && at > first && t->columns[at - LANES] > other; at -= LANES) {
            t->columns[at] = t->columns[at - LANES];
            if (t->springs)
                t->springs[at] = t->springs[at - LANES];
        }
        t->columns[at] = other;
        if (t->springs)
            t->springs[at] = (uint32_t)other | (uint32_t)(k < length ? links[k].law : 0) << t->spring_shift;
    }
}

static bool has_springs(const Scene *scene) {
    for (int b = 0; b < scene->body_count; b++)
        for (int region = 0; region <= scene->bodies[b].region_count; region++)
            if (body_material(&scene->bodies[b], region)->model == MODEL_SPRINGS)
                return true;
    return false;
}

static bool build_pattern(Model *model, const Scene *scene, const Graph *graphs, Error *error) {
    Topology *t = model->topology;
    t->rank_start = POOL_NEW(&model->pool, int, t->slices + 1);
    for (int slice = 0; slice < t->slices; slice++) {
        if (t->row_length[slice * LANES] > INT_MAX / LANES - t->ranks)
            return FAIL(error, STATUS_BAD_INPUT,
                        "the scene joins more than %d pairs of nodes, which is the limit", INT_MAX);
        if (t->row_length[slice * LANES] > t->longest_row)
            t->longest_row = t->row_length[slice * LANES];
        t->rank_start[slice + 1] = t->ranks += t->row_length[slice * LANES];
    }
    while (1 << t->spring_shift < t->rows)
        t->spring_shift++;
    if (has_springs(scene)) {
        if ((uint64_t)spring_law(model->material_count, SPRING_EDGE) << t->spring_shift > UINT32_MAX)
            return FAIL(error, STATUS_BAD_INPUT, "the scene has too many materials for springs on %d nodes",
                        t->rows);
        t->springs = POOL_NEW(&model->pool, uint32_t, (size_t)t->ranks * LANES);
    }
    t->columns = POOL_NEW(&model->pool, int, (size_t)t->ranks *LANES);
    t->rank_slice = POOL_NEW(&model->pool, int, t->ranks);
#pragma omp parallel for if (t->rows > MESH_PARALLEL_MINIMUM)
    for (int slice = 0; slice < t->body_slices; slice++) {
        for (int rank = t->rank_start[slice]; rank < t->rank_start[slice + 1]; rank++)
            t->rank_slice[rank] = slice;
        for (int lane = 0; lane < LANES; lane++)
            fill_row(model, graphs, slice * LANES + lane);
    }
    return true;
}

static void place_tails(Model *model) {
    Topology *t = model->topology;
    t->tail_start = POOL_NEW(&model->pool, int, t->slices);
    for (int slice = 0; slice < t->slices; slice++) {
        const int *lengths = t->row_length + (size_t)slice * LANES;
        int tail = lengths[0] - head_length(has_large_matrix(t), lengths[0], lengths[TAIL_ROWS]);
        t->tail_start[slice] = t->tail_ranks;
        t->tail_ranks += (tail + TAIL_SUMS - 1) / TAIL_SUMS;
    }
}

// A mesh of many pieces has at least as many groups; neighbours in the order then share one.
static void limit_groups(Topology *t, int budget) {
    int every = (t->groups + budget + budget / 2 - 1) / (budget + budget / 2);
    t->groups = (t->groups + every - 1) / every;
    for (int group = 0; group < t->groups; group++)
        t->group_start[group] = t->group_start[group * every];
    t->group_start[t->groups] = t->slices;
}

static int *assign_slices(Model *model, const int *starts, int count) {
    int *owners = POOL_NEW(&model->pool, int, model->topology->slices);
    for (int owner = 0; owner < count; owner++)
        for (int slice = starts[owner]; slice < starts[owner + 1]; slice++)
            owners[slice] = owner;
    return owners;
}

// By halves, as the partition has cut them, so that each is compact.
static void add_clusters(Topology *t, int first, int count, double most) {
    if (count <= most) {
        t->cluster_start[++t->clusters] = first + count;
        return;
    }
    add_clusters(t, first, count / 2, most);
    add_clusters(t, first + count / 2, count - count / 2, most);
}

// A cluster has about as many slices as a group has clusters.
static void divide_groups(Model *model) {
    Topology *t = model->topology;
    double mean = (double)t->slices / t->groups;
    if (mean < LEAST_DIVIDED_GROUP)
        return;
    t->cluster_start = POOL_NEW(&model->pool, int, t->slices + 1);
    for (int group = 0; group < t->groups; group++)
        add_clusters(t, t->group_start[group], t->group_start[group + 1] - t->group_start[group],
                     sqrt(2 * mean));
    t->slice_cluster = assign_slices(model, t->cluster_start, t->clusters);
}

bool topology_build(Model *model, const Scene *scene, Error *error) {
    model->topology = POOL_NEW(&model->pool, Topology, 1);
    list_free_obstacles(model, scene);
    bool implicit = !integrator_is_explicit(scene->solver.integrator);
    Shells *shells = &model->topology->shells;
    if (!shells_create(shells, model, scene, error))
        return false;
    Graph *graphs = NEW(Graph, model->body_count);
    Partition *partitions = NEW(Partition, model->body_count);
    for (int b = 0; b < model->body_count; b++)
        graphs[b] = graph_build(&model->bodies[b], &scene->bodies[b], implicit ? shells : NULL);
    int budget = 0, group_size = may_use_multilevel(scene) ? choose_group_size(model, graphs, &budget) : 0;
    for (int b = 0; b < model->body_count; b++) {
        Mesh meshed = body_as_meshed(&model->bodies[b]);
        partitions[b] = partition_build(&meshed, &graphs[b], group_size);
    }
    bool built = order_rows(model, graphs, partitions, error) && build_pattern(model, scene, graphs, error);
    for (int b = 0; b < model->body_count; b++) {
        graph_free(&graphs[b]);
        partition_free(&partitions[b]);
    }
    free(graphs);
    free(partitions);
    if (!built || !topology_add_cells(model, scene, error))
        return false;
    shells_take_rows(shells, model, implicit);
    if (scene_has_contact(scene))
        contact_surface_create(&model->topology->surface, model, scene);
    topology_add_patches(model, implicit);
    if (!topology_add_links(model, scene, error))
        return false;
    if (implicit) {
        topology_add_pairs(model);
        place_tails(model);
    } else if (!model->topology->bundles && !shells->facet_count) {
        topology_add_tiles(model);
    }
    if (budget) {
        limit_groups(model->topology, budget);
        Topology *t = model->topology;
        t->slice_group = assign_slices(model, t->group_start, t->groups);
        divide_groups(model);
    }
    return true;
}

bool has_large_matrix(const Topology *t) {
    return t->ranks > 400000 / LANES;
}

size_t topology_entry(const Topology *t, int row, int other) {
    const int *columns = t->columns + (size_t)t->rank_start[row / LANES] * LANES + row % LANES;
    int low = 0;
    for (int count = t->row_length[row]; count > 1; count -= count / 2)
        low += columns[(size_t)(low + count / 2) * LANES] <= other ? count / 2 : 0;
    return (size_t)(columns - t->columns) + (size_t)low * LANES;
}

char *describe_row(const Model *model, int row) {
    const Topology *t = model->topology;
    if (row / LANES >= t->body_slices)
        return text_format("obstacle '%s'", t->free_names[(row / LANES - t->body_slices) / 2]);
    const ModelBody *body = &model->bodies[t->slice_body[row / LANES]];
    int node = t->node_of_row[t->node_of_row[row] < 0 ? row - row % LANES : row] - body->first_node;
    const double *at = body->meshed + 3 * (size_t)node;
    return text_format("node %d of body '%s', meshed at (%g, %g, %g)", node, body->name, at[0], at[1], at[2]);
}

char *describe_cell(const Model *model, int lane_of_bundles) {
    const Topology *t = model->topology;
    const SolidBlock *solid = t->blocks + t->bundle_block[lane_of_bundles / LANES];
    const ModelBody *body = &model->bodies[t->slice_body[t->cell_rows[solid->first_corner] / LANES]];
    int cell = t->cell_of_lane[lane_of_bundles];
    const CellBlock *block = mesh_block_of(&body->mesh, cell);
    return text_format("cell %d of body '%s'", block_label(block, cell - block->first), body->name);
}
