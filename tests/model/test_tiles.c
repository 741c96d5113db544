// Tiles must name the same springs as the whole table, since only a GPU reads them.
#include "model/ordering/topology.h"
#include "support/rig.h"

RIG_SUITE(tiles);

static const char CLOTH[] = "time: {dt: 1e-4, steps: 1}\n"
                            "solver: {integrator: rk4}\n"
                            "bodies:\n"
                            "  b:\n"
                            "    mesh: {sheet: {size: [1, 2], cells: [30, 41]}}\n"
                            "    material: {model: springs, stiffness: 10, bend: 1, density: 1}\n";

Test(tiles, hold_every_spring) {
    const Topology *t = rig_check(CLOTH, "")->model->topology;
    cr_assert_eq(t->tiles, (t->slices + TILE_SLICES - 1) / TILE_SLICES);
    cr_assert_eq(t->packs, 2);
    for (int row = 0; row < t->rows; row++)
        for (int rank = 0; rank < t->packs * PACK_SPRINGS; rank++) {
            uint32_t spring =
                t->tile_springs[(rank / PACK_SPRINGS * t->rows + row) * PACK_SPRINGS + rank % PACK_SPRINGS];
            int tile = row / TILE_ROWS, place = (int)spring % (1 << TILE_SHIFT);
            int other = place < TILE_ROWS ? tile * TILE_ROWS + place
                                          : t->rims[tile * t->rim_stride + place - TILE_ROWS];
            uint32_t whole = rank < t->row_length[row]
                                 ? t->springs[(t->rank_start[row / LANES] + rank) * LANES + row % LANES]
                                 : (uint32_t)row;
            cr_assert_eq((uint32_t)other | spring >> TILE_SHIFT << t->spring_shift, whole);
        }
}

Test(tiles, are_left_out_where_a_rim_is_too_wide) {
    const char *lattice = ".mesh={box: {size: [1, 1, 1], cells: [16, 16, 16], element: hex8}}";
    cr_expect_eq(rig_check(CLOTH, lattice)->model->topology->tiles, 0);
}
