#include "mesh/integrate.h"
#include "mesh/meshes.h"

MESH_SUITE(integrate);

Test(integrate, the_rules_of_simplices_are_exact_to_degree_seven) {
    const CellType types[] = {CELL_LINE3, CELL_TRI6, CELL_TET10};
    for (int dimension = 1; dimension <= 3; dimension++)
        for (int powers = 0; powers < 1 << 3 * dimension; powers++) {
            int i = powers & 7, j = powers >> 3 & 7, k = powers >> 6;
            Rule rule = mass_rule(types[dimension - 1]);
            double sum = 0,
                   exact = tgamma(i + 1) * tgamma(j + 1) * tgamma(k + 1) / tgamma(i + j + k + dimension + 1);
            for (const RulePoint *p = rule.points; p < rule.points + rule.count; p++)
                sum += p->weight * pow(p->at[0], i) * pow(p->at[1], j) * pow(p->at[2], k);
            if (i + j + k <= 7)
                EXPECT_NEAR(sum / exact, 1);
        }
}

Test(integrate, mass_matrices_have_their_known_entries) {
    const double x[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {0, 0, 1}, {2, 3, 0}};
    MeshSource source = inline_source(x, 5, CELL_TET4, (int[]){0, 1, 2, 3}, 1);
    source.order = 2;
    const Mesh *mesh = must_build(source);
    const int *n = mesh->blocks[0].nodes;
    const struct {
        CellType type;
        const int *nodes;
        double first, second, last; // entries
    } cases[] = {{CELL_LINE2, n, 2.0 / 3, 1.0 / 3, 2.0 / 3},
                 {CELL_TRI3, n, 0.5, 0.25, 0.5},
                 {CELL_TRI6, (int[]){0, 1, 2, n[4], n[5], n[6]}, 0.1, -1.0 / 60, 8.0 / 15},
                 {CELL_QUAD4, (int[]){0, 1, 4, 2}, 2.0 / 3, 1.0 / 3, 2.0 / 3},
                 {CELL_TET4, n, 0.1, 0.05, 0.1},
                 {CELL_TET10, n, 6.0 / 420, 1.0 / 420, 32.0 / 420}};
    for (int c = 0; c < COUNT_OF(cases); c++) {
        double matrix[MAX_CELL_NODES * MAX_CELL_NODES];
        int count = cell_node_count(cases[c].type);
        cell_mass_matrix(mesh, cases[c].type, cases[c].nodes, matrix);
        EXPECT_NEAR(matrix[0], cases[c].first);
        EXPECT_NEAR(matrix[1], cases[c].second);
        EXPECT_NEAR(matrix[count * count - 1], cases[c].last);
    }
}

// Stretching z by 1 + x is a map that both cells hold exactly, and its Jacobian is 1 + x.
Test(integrate, curved_cells_have_exact_volumes_and_moments) {
    for (int hexes = 0; hexes < 2; hexes++) {
        MeshSource source = box_source(hexes ? CELL_HEX8 : CELL_TET4, 1, 1, 1);
        source.order = hexes ? 1 : 2;
        const Mesh *mesh = must_build(source);
        for (int node = 0; node < mesh->node_count; node++)
            mesh->nodes[3 * node + 2] *= 1 + mesh->nodes[3 * node];
        double moment = 0, matrix[MAX_CELL_NODES * MAX_CELL_NODES];
        for (int i = 0, n = cell_node_count(mesh->blocks[0].type); i < mesh->cell_count; i++) {
            const int *nodes = block_cell(mesh->blocks, i);
            cell_mass_matrix(mesh, mesh->blocks[0].type, nodes, matrix);
            for (int k = 0; k < n * n; k++)
                moment += mesh->nodes[3 * nodes[k / n] + 2] * matrix[k] * mesh->nodes[3 * nodes[k % n] + 2];
        }
        EXPECT_NEAR(mesh_measure(mesh), 1.5);
        EXPECT_NEAR(moment, 1.25); // the integral of z squared
    }
}
