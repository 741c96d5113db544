#include "mesh/meshes.h"

MESH_SUITE(sets);

static MeshSet must_select(const Mesh *mesh, Selector selector) {
    MeshSet set;
    Error error;
    bool found = set_from_selector(&set, mesh, &selector, &test_pool, &error);
    cr_assert(found, "%s", error.message);
    return set;
}

static const char *selection_error(const Mesh *mesh, Selector selector) {
    static Error error;
    MeshSet set;
    cr_assert_not(set_from_selector(&set, mesh, &selector, &test_pool, &error));
    return error.message;
}

Test(sets, a_box_has_slack_and_holds_its_faces_and_cells) {
    const Mesh *mesh = must_build(box_source(CELL_TET4, 2, 2, 2));
    MeshSet half = must_select(mesh, (Selector){.kind = SELECT_BOX, .box = {{0, 0, 0}, {1 - 3e-6, 2, 2}}});
    const int *cells;
    cr_expect_eq(half.node_count, 18);
    cr_expect_eq(set_cells(&half, mesh, &test_pool, &cells), 24);
    expect_vector(set_area(mesh, half), vec3(-4, 0, 0)); // the cut at x = 1 is not boundary
    cr_expect_eq(
        must_select(mesh, (Selector){.kind = SELECT_BOX, .box = {{0, 0, 0}, {1 - 4e-6, 2, 2}}}).node_count,
        9);
}

Test(sets, spheres_and_nearest_nodes) {
    const Mesh *mesh = must_build(box_source(CELL_HEX8, 2, 2, 2));
    cr_expect_eq(
        must_select(mesh, (Selector){.kind = SELECT_SPHERE, .point = {1, 1, 1}, .radius = 1}).node_count, 7);
    cr_expect_eq(must_select(mesh, (Selector){.kind = SELECT_NEAREST, .point = {1, 1, 1.1}}).nodes[0], 13);
    cr_expect_eq(must_select(mesh, (Selector){.kind = SELECT_NEAREST, .point = {1.5 + 1e-15, 1, 1}}).nodes[0],
                 13);
    cr_expect_eq(must_select(mesh, (Selector){.kind = SELECT_NEAREST_BOUNDARY, .point = {1, 1, 1}}).nodes[0],
                 4);
}

Test(sets, listed_nodes_are_sorted_and_checked) {
    const double x[][3] = {{0, 0, 0}, {9, 9, 9}, {1, 0, 0}, {2, 0, 0}};
    const Mesh *mesh = must_build(inline_source(x, 4, CELL_LINE2, (int[]){0, 2, 2, 3}, 2));
    MeshSet set =
        must_select(mesh, (Selector){.kind = SELECT_NODES, .node_count = 3, .nodes = (int[]){3, 0, 3}});
    cr_expect(set.node_count == 2 && set.nodes[0] == 0 && set.nodes[1] == 3);
    cr_expect_arr_eq(must_find(mesh, "boundary").nodes, set.nodes, 2 * sizeof(int));
    cr_expect_eq(must_select(mesh, (Selector){.kind = SELECT_NEAREST, .point = {9, 9, 9}}).nodes[0], 3);
    EXPECT_CONTAINS(
        selection_error(mesh, (Selector){.kind = SELECT_NODES, .node_count = 1, .nodes = (int[]){1}}),
        "belongs to no cell");
    EXPECT_CONTAINS(
        selection_error(mesh, (Selector){.kind = SELECT_NODES, .node_count = 1, .nodes = (int[]){4}}),
        "from 0 to 3");
    EXPECT_CONTAINS(selection_error(mesh, (Selector){.kind = SELECT_SPHERE, .point = {9, 9, 9}, .radius = 1}),
                    "spans [0, 0, 0] to [2, 0, 0]");
}

Test(sets, the_boundary_is_closed_at_any_size) {
    for (int n = 3; n <= 30; n += 27)
        for (int hexes = 0; hexes < 2; hexes++) {
            const Mesh *mesh = must_build(box_source(hexes ? CELL_HEX8 : CELL_TET4, n, n, n));
            MeshSet boundary = must_find(mesh, "boundary"), all = must_find(mesh, "all");
            const Face *faces;
            cr_expect_eq(boundary.node_count, 6 * n * n + 2);
            cr_expect_eq(set_faces(&boundary, mesh, &test_pool, &faces), (hexes ? 6 : 12) * n * n);
            cr_expect_eq(set_faces(&all, mesh, &test_pool, &faces), (hexes ? 6 : 12) * n * n);
            expect_vector(set_area(mesh, all), vec3_zero());
        }
}

Test(sets, an_unknown_name_lists_the_known_ones) {
    MeshSet set;
    Error error;
    cr_assert_not(set_from_name(&set, must_build(box_source(CELL_HEX8, 1, 1, 1)), "top", &test_pool, &error));
    EXPECT_CONTAINS(error.message, "'top'; the mesh has: all, boundary, xmin, xmax");
}
