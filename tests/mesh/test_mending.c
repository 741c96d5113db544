#include "mesh/meshes.h"
#include "mesh/topology.h"

MESH_SUITE(mending);

static const double CUBE[][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                                 {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};

Test(mending, a_negative_tet_swaps_its_first_two_nodes) {
    const Mesh *mesh = must_build(inline_source(CUBE, 8, CELL_TET4, (int[]){0, 3, 1, 4}, 1));
    cr_expect_arr_eq(mesh->blocks[0].nodes, ((int[]){3, 0, 1, 4}), 4 * sizeof(int));
    cr_expect(mesh->reoriented == 1 && mesh->node_count == 8 && mesh->used_node_count == 4);
}

Test(mending, a_flipped_tet10_keeps_its_mid_nodes_on_their_edges) {
    MeshSource source = inline_source(CUBE, 8, CELL_TET4, (int[]){0, 3, 1, 4}, 1);
    source.order = 2;
    const Mesh *mesh = must_build(source);
    const int(*edges)[2], *nodes = mesh->blocks[0].nodes;
    for (int e = 0; e < cell_edges(CELL_TET10, &edges); e++)
        expect_vector(scale(2, vec3_from(mesh->nodes + 3 * nodes[4 + e])),
                      add(vec3_from(CUBE[nodes[edges[e][0]]]), vec3_from(CUBE[nodes[edges[e][1]]])));
    cr_expect_eq(mesh->reoriented, 1);
}

Test(mending, a_repeated_cell_counts_once_in_any_order) {
    const Mesh *mesh =
        must_build(inline_source(CUBE, 8, CELL_TET4, (int[]){0, 1, 3, 4, 4, 3, 0, 1, 1, 2, 3, 6}, 3));
    cr_expect(mesh->cell_count == 2 && mesh->repeated == 1);
    cr_expect_eq(block_label(mesh->blocks, 1), 2);
}

Test(mending, bad_cells_are_named) {
    EXPECT_CONTAINS(refusal(inline_source(CUBE, 8, CELL_TET4, (int[]){0, 1, 3, 4, 1, 2, 3, 0}, 2)),
                    "cell 1 (tet4, at [1, 0, 0]) has no volume");
    EXPECT_CONTAINS(refusal(inline_source(CUBE, 8, CELL_HEX8, (int[]){0, 1, 3, 2, 4, 5, 7, 6}, 1)),
                    "is tangled");
    EXPECT_CONTAINS(refusal(inline_source(CUBE, 8, CELL_TRI3, (int[]){0, 1, 1}, 1)), "has no area");
    EXPECT_CONTAINS(refusal(inline_source(CUBE, 8, CELL_LINE2, (int[]){2, 2}, 1)), "has no length");
    EXPECT_CONTAINS(refusal(inline_source(CUBE, 8, CELL_LINE2, (int[]){2, 8}, 1)), "uses node 8");
    EXPECT_CONTAINS(refusal(inline_source(CUBE, 8, CELL_LINE2, NULL, 0)), "no lines");
}

Test(mending, a_scanned_surface_may_have_useless_triangles) {
    const Mesh *mesh = must_read(
        "scan.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\ng junk\nf 1 1 2\ng rest\nf 1 2 3\nf 1 3 4 4\n");
    cr_expect(mesh->cell_count == 2 && mesh->collapsed == 1 && mesh->flat == 1 && mesh->lost_groups == 1);
    EXPECT_NEAR(mesh_measure(mesh), 1);
    EXPECT_CONTAINS(refusal_of_text("line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), "any area");
    EXPECT_CONTAINS(refusal_of_text("dot.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2\n"), "any area");
}

Test(mending, a_concave_polygon_is_cut_within_its_outline) {
    const Mesh *mesh =
        must_read("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n");
    cr_expect_eq(mesh->cell_count, 4);
    EXPECT_NEAR(mesh_measure(mesh), 3);
    expect_vector(set_area(mesh, must_find(mesh, "all")), vec3(0, 0, 3));
}

static const char TWO_TETS[] =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n"
    "$Nodes\n5\n90 0 0 0\n7 1 0 0\n5000000000 0 1 0\n3 0 0 1\n4 0 0 -1\n$EndNodes\n"
    "$Elements\n6\n"
    "1 2 2 1 0 90 3 7\n"          // wound inward
    "2 2 2 2 0 90 7 5000000000\n" // between the tets, facing up
    "3 2 2 3 0 7 90 5000000000\n" // and facing down
    "4 1 2 4 0 90 3\n"
    "5 4 0 90 7 5000000000 3\n6 4 0 90 7 5000000000 4\n$EndElements\n";

Test(mending, listed_faces_point_out_unless_they_are_inside) {
    for (int order = 1; order <= 2; order++) {
        MeshSource source = file_source(temp_write("two.msh", TWO_TETS));
        source.order = order;
        const Mesh *mesh = must_build(source);
        MeshSet side = must_find(mesh, "surface_1");
        expect_vector(set_area(mesh, side), vec3(0, -0.5, 0));
        expect_vector(set_area(mesh, must_find(mesh, "surface_2")), vec3(0, 0, 0.5));
        expect_vector(set_area(mesh, must_find(mesh, "surface_3")), vec3(0, 0, -0.5));
        cr_expect_eq(side.group->faces[0].type, order == 2 ? CELL_TRI6 : CELL_TRI3);
        cr_expect_eq(side.node_count, 3 * order);
        cr_expect_eq(must_find(mesh, "curve_4").node_count, 1 + order);
    }
}

Test(mending, a_list_of_nodes_gains_the_mid_nodes_between_them) {
    MeshSource source =
        file_source(temp_write("tet.inp", "*NODE\n1,0,0,0\n2,1,0,0\n3,0,1,0\n4,0,0,1\n"
                                          "*ELEMENT,TYPE=C3D4\n1,1,2,3,4\n*NSET,NSET=base\n1,2,3,77\n"));
    source.order = 2;
    const Mesh *mesh = must_build(source);
    cr_expect_eq(must_find(mesh, "base").node_count, 6);
    expect_vector(set_area(mesh, must_find(mesh, "base")), vec3(0, 0, -0.5));
    cr_expect_eq(mesh->stray_members, 1);
}

Test(mending, pieces_are_numbered_by_their_lowest_nodes) {
    int pieces[8];
    cr_expect_eq(
        mesh_pieces(must_build(inline_source(CUBE, 8, CELL_LINE2, (int[]){7, 6, 5, 2, 1, 6, 4, 5}, 4)),
                    pieces),
        2);
    cr_expect_arr_eq(pieces, ((int[]){-1, 0, 1, -1, 1, 1, 0, 0}), sizeof pieces);
}
