#include "mesh/integrate.h"
#include "mesh/meshes.h"
#include "mesh/repair/quality.h"
#include "mesh/topology.h"

MESH_SUITE(generate);

static const char *const SIDES[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

static void expect_positive_cells(const Mesh *mesh) {
    cr_expect_eq(mesh->reoriented, 0);
    for (int i = 0; i < mesh->cell_count; i++)
        cr_assert_gt(cell_measure(mesh, mesh->blocks[0].type, block_cell(mesh->blocks, i)), 0);
}

static void expect_sides(const Mesh *mesh, int order) {
    const int n[] = {2, 3, 4};
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, u = n[(axis + 1) % 3], v = n[(axis + 2) % 3];
        MeshSet set = must_find(mesh, SIDES[side]);
        cr_expect_eq(set.node_count, (order * u + 1) * (order * v + 1));
        Vec3 area = scale((side % 2 ? 1 : -1) * u * v, vec3(axis == 0, axis == 1, axis == 2));
        expect_vector(set_area(mesh, set), area);
        set.group = NULL; // the same faces are found from the nodes alone
        expect_vector(set_area(mesh, set), area);
    }
}

Test(generate, boxes_are_positive_and_their_sides_face_out) {
    for (int variety = 0; variety < 6; variety++) {
        int kind = variety % 3;
        MeshSource source = box_source(kind ? CELL_TET4 : CELL_HEX8, 2, 3, 4);
        source.order = kind == 2 ? 2 : 1;
        source.alternate = variety >= 3;
        const Mesh *mesh = must_build(source);
        cr_expect_eq(mesh->node_count, kind == 2 ? 5 * 7 * 9 : 3 * 4 * 5);
        cr_expect_eq(mesh->cell_count, kind ? 6 * 24 : 24);
        expect_vector(vec3_from(mesh->nodes + 3 * (1 + 3 * 2 + 12 * 3)), vec3(1, 2, 3));
        EXPECT_NEAR(mesh_measure(mesh), 24);
        expect_positive_cells(mesh);
        expect_sides(mesh, source.order);
    }
}

Test(generate, every_tet_of_a_cube_has_its_diagonal) {
    const Mesh *mesh = must_build(box_source(CELL_TET4, 1, 1, 1));
    for (int i = 0; i < 6; i++) {
        const int *nodes = block_cell(mesh->blocks, i);
        cr_expect((nodes[0] == 0 || nodes[1] == 0) && nodes[3] == 7);
    }
}

// A cut that did not match its neighbour's would leave faces inside, and their nodes on the boundary.
Test(generate, alternating_tets_fit_together_and_are_symmetric) {
    MeshSource source = box_source(CELL_TET4, 2, 2, 2);
    source.alternate = true;
    const Mesh *mesh = must_build(source);
    cr_expect_eq(must_find(mesh, "boundary").node_count, 26);
    for (int i = 0; i < 48; i++)
        cr_expect_eq(block_cell(mesh->blocks, i)[3], 13, "every diagonal ends at the centre");
}

Test(generate, a_sheet_faces_up_and_has_a_rim) {
    const Mesh *mesh =
        must_build((MeshSource){.kind = MESH_SHEET, .size = {4, 3}, .cells = {2, 3}, .scale = {1, 1, 1}});
    expect_vector(vec3_from(mesh->nodes + 3 * 4), vec3(2, 0, 1));
    expect_vector(set_area(mesh, must_find(mesh, "all")), vec3(0, 12, 0));
    cr_expect_eq(must_find(mesh, "xmax").node_count, 4);
    cr_expect_eq(must_find(mesh, "zmax").nodes[0], 9);
    cr_expect_eq(must_find(mesh, "boundary").node_count, 10);
    cr_expect_not(mesh_has_set(mesh, "ymin"));
}

Test(generate, transforms_apply_in_order_and_a_mirror_keeps_the_outside) {
    MeshSource source = box_source(CELL_TET4, 1, 1, 1);
    source.order = 2;
    source.scale[0] = -2;
    source.rotate_axis[2] = 5;
    source.rotate_degrees = 90;
    source.translate[0] = 10;
    const Mesh *mesh = must_build(source);
    expect_vector(vec3_from(mesh->nodes + 3 * 7), vec3(9, -2, 1));
    expect_positive_cells(mesh);
    EXPECT_NEAR(mesh_measure(mesh), 2);
    expect_vector(set_area(mesh, must_find(mesh, "xmax")), vec3(0, -1, 0));
}

Test(generate, refuses_what_it_cannot_make) {
    EXPECT_CONTAINS(refusal(box_source(CELL_TET4, 2000000000, 2000000000, 9)), "limits");
    MeshSource source = file_source(SINEW_SOURCE_DIR "/tests/mesh/exported/bar_mixed.msh");
    source.order = 2;
    EXPECT_CONTAINS(refusal(source), "has pyramid5 cells");
    source.order = 1;
    source.scale[1] = 0;
    EXPECT_CONTAINS(refusal(source), "scale");
}

Test(generate, quality_is_one_for_ideal_cells) {
    EXPECT_NEAR(mesh_quality(must_build(box_source(CELL_HEX8, 2, 1, 1))).worst, 1);
    const double x[][3] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}, {0.4, 0.4, -0.4}};
    EXPECT_NEAR(mesh_quality(must_build(inline_source(x, 3, CELL_TRI3, (int[]){0, 1, 2}, 1))).mean, 1);
    MeshQuality quality =
        mesh_quality(must_build(inline_source(x, 5, CELL_TET4, (int[]){0, 1, 2, 3, 0, 1, 2, 4}, 2)));
    EXPECT_NEAR(2 * quality.mean - quality.worst, 1);
    cr_expect(quality.worst < 0.3 && quality.worst_label == 1);
    EXPECT_NEAR(quality.longest_edge, sqrt(8));
    const double wedge[][3] = {{1, 0, 0},
                               {0, 1, 0},
                               {0, 0, 1},
                               {1 + sqrt(2.0 / 3), sqrt(2.0 / 3), sqrt(2.0 / 3)},
                               {sqrt(2.0 / 3), 1 + sqrt(2.0 / 3), sqrt(2.0 / 3)},
                               {sqrt(2.0 / 3), sqrt(2.0 / 3), 1 + sqrt(2.0 / 3)}};
    const double pyramid[][3] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}};
    const int nodes[] = {0, 1, 2, 3, 4, 5};
    EXPECT_NEAR(mesh_quality(must_build(inline_source(wedge, 6, CELL_WEDGE6, nodes, 1))).worst, 1);
    EXPECT_NEAR(mesh_quality(must_build(inline_source(pyramid, 5, CELL_PYRAMID5, nodes, 1))).worst, 1);
}
