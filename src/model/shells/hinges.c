// Finds the hinges: the edges between two facets that bend, and those that a support clamps. Any other edge
// is free to turn.
#include "mesh/search/keymap.h"
#include "model/shells/builder.h"

// One body's facets that bend.
typedef struct {
    ShellBuilder *builder;
    const ModelBody *body;
    const SceneBody *scene;
    IntList sides;
    KeyMap side_of_edge; // by its start and end
    int *clamps;         // by side, of all bodies: 1 + the support that clamps it longest, or 0
} Sheet;

static MapKey side_key(const Shells *shells, int side, bool reversed) {
    return key_of_ints(side_node(shells, side, 1 + reversed), side_node(shells, side, 2 - reversed), 0);
}

static int side_label(const Sheet *sheet, int side) {
    int cell = sheet->builder->shells->cell_of_facet[side / 3] - sheet->body->first_cell;
    const CellBlock *block = mesh_block_of(&sheet->body->mesh, cell);
    return block_label(block, cell - block->first);
}

static void list_sides(Sheet *sheet) {
    const Shells *shells = sheet->builder->shells;
    for (int side = 0; side < 3 * shells->facet_count; side++) {
        int region = shells->facets[side / 3].material - sheet->body->first_material;
        if (region < 0 || region >= sheet->body->material_count ||
            !(body_material(sheet->scene, region)->bending > 0))
            continue;
        LIST_PUSH(&sheet->sides, side);
        keymap_intern(&sheet->side_of_edge, side_key(shells, side, false), side);
    }
}

// Two sides run the same way along an edge if their cells face opposite ways, or if a third one meets them.
static bool check_side(const Sheet *sheet, int side) {
    const Shells *shells = sheet->builder->shells;
    int first = keymap_find(&sheet->side_of_edge, side_key(shells, side, false)),
        third = keymap_find(&sheet->side_of_edge, side_key(shells, side, true));
    if (first == side)
        return true;
    if (third >= 0)
        return FAIL(
            sheet->builder->error, STATUS_BAD_INPUT,
            "%s: cells %d, %d and %d meet at one edge, and a shell that bends can have only two there; "
            "remove one, or give it 'bending: 0'",
            sheet->scene->mesh_where, side_label(sheet, first), side_label(sheet, side),
            side_label(sheet, third));
    return FAIL(sheet->builder->error, STATUS_BAD_INPUT,
                "%s: cells %d and %d are neighbours but face opposite ways, and a shell that bends needs one "
                "upper side; make the normals consistent in the mesher",
                sheet->scene->mesh_where, side_label(sheet, first), side_label(sheet, side));
}

static bool mark_clamp(Sheet *sheet, const SceneSupport *support, int number) {
    ShellBuilder *builder = sheet->builder;
    MeshSet set;
    Mesh meshed = body_as_meshed(sheet->body);
    if (!body_need_set(support->where, &set, sheet->scene, &meshed, support->set, &builder->scratch,
                       builder->error))
        return false;
    bool *held = POOL_NEW(&builder->scratch, bool, sheet->body->mesh.node_count), any = false;
    for (int i = 0; i < set.node_count; i++)
        held[set.nodes[i]] = true;
    for (size_t i = 0; i < sheet->sides.count; i++) {
        int side = sheet->sides.items[i], first = sheet->body->first_node;
        if (!held[side_node(builder->shells, side, 1) - first] ||
            !held[side_node(builder->shells, side, 2) - first])
            continue;
        if (!sheet->clamps[side] || support->until > builder->untils[sheet->clamps[side] - 1])
            sheet->clamps[side] = 1 + number;
        any = true;
    }
    return any || FAIL(builder->error, STATUS_BAD_INPUT,
                       "%s: 'clamp' holds the slope across edges, and set '%s' has no whole edge of a shell "
                       "that bends; take a larger set, or leave 'clamp' out",
                       support->where, support->set);
}

static int add_hinge(Shells *shells, int side, int far_node, int clamp) {
    shells->hinges[shells->hinge_count] = (Hinge){
        {side_node(shells, side, 1), side_node(shells, side, 2), side_node(shells, side, 0), far_node},
        .clamp = clamp};
    return shells->hinge_count++;
}

// A clamp within a sheet holds each side by itself. If it lets go, they need their hinge too.
static void hinge_side(const Sheet *sheet, int side) {
    Shells *shells = sheet->builder->shells;
    int clamp = sheet->clamps[side] - 1;
    if (clamp != NO_CLAMP) {
        *side_clamp(shells, side) = add_hinge(shells, side, side_node(shells, side, 1), clamp);
        shells->clamps[shells->clamp_count++] = *side_clamp(shells, side);
        if (isinf(sheet->builder->untils[clamp]))
            return;
        shells->lets_go = true;
    }
    int other = shells->sides[side].across = keymap_find(&sheet->side_of_edge, side_key(shells, side, true));
    if (other > side)
        *side_hinge(shells, side) = *side_hinge(shells, other) =
            add_hinge(shells, side, side_node(shells, other, 0), NO_CLAMP);
}

static bool add_sheet(Sheet *sheet, int first_support) {
    list_sides(sheet);
    for (size_t i = 0; i < sheet->sides.count; i++)
        if (!check_side(sheet, sheet->sides.items[i]))
            return false;
    for (int k = 0; k < sheet->scene->support_count; k++)
        if (sheet->scene->supports[k].clamp &&
            !mark_clamp(sheet, &sheet->scene->supports[k], first_support + k))
            return false;
    for (size_t i = 0; i < sheet->sides.count; i++)
        hinge_side(sheet, sheet->sides.items[i]);
    return true;
}

static Side lone_side(const ShellBuilder *builder, int side) {
    const Vec3 *places = builder->places, start = places[side_node(builder->shells, side, 1)];
    Vec3 edge = sub(places[side_node(builder->shells, side, 2)], start),
         arm = sub(places[side_node(builder->shells, side, 0)], start);
    return (Side){NO_SIDE, dot(arm, edge) / dot(edge, edge), norm(cross(edge, arm)) / dot(edge, edge)};
}

static double *list_untils(const Scene *scene, Pool *pool) {
    LIST(double) untils = {0};
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (int k = 0; k < body->support_count; k++)
            LIST_PUSH(&untils, body->supports[k].until);
    return pool_adopt(pool, untils.items);
}

bool add_hinges(ShellBuilder *builder) {
    Model *model = builder->model;
    size_t sides = 3 * (size_t)builder->shells->facet_count;
    builder->shells->hinges = POOL_NEW(&model->pool, Hinge, sides + sides / 2); // clamps, and pairs of sides
    builder->shells->clamps = POOL_NEW(&model->pool, int, sides);
    builder->shells->sides = POOL_NEW(&model->pool, Side, sides);
    for (size_t side = 0; side < sides; side++)
        builder->shells->sides[side] = lone_side(builder, (int)side);
    builder->untils = list_untils(builder->scene, &builder->scratch);
    int *clamps = POOL_NEW(&builder->scratch, int, sides);
    bool added = true;
    for (int b = 0, supports = 0; added && b < model->body_count; b++) {
        Sheet sheet = {builder, &model->bodies[b], &builder->scene->bodies[b], .clamps = clamps};
        added = add_sheet(&sheet, supports);
        supports += sheet.scene->support_count;
        pool_adopt(&builder->scratch, sheet.sides.items);
        keymap_free(&sheet.side_of_edge);
    }
    return added;
}
