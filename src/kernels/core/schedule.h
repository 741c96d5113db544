// The passes of a round, in the sequences in which solver/round.c runs them.
//
// X(name, mask, items, kinds): a pass runs the kernel function `name` on each item, for the variants whose
// todo meets the mask. An item is the work of LANES lanes. With EACH_KIND, it is compiled for each kind of
// Solids, and with TISSUE_APART for SOLIDS_TISSUE; all else gets SOLIDS_ANY.
#ifndef SINEW_KERNELS_CORE_SCHEDULE_H
#define SINEW_KERNELS_CORE_SCHEDULE_H

#include "kernels/core/batch.h"

enum { ONE_KIND, TISSUE_APART, EACH_KIND };

enum { KEPT_WORDS_AN_ITEM = 16 * LANES, ELIMINATED_STRETCH = 8 * LANES };

#define COUPLED_SLICES (batch->couplings.room ? batch->slices : 0)
#define MIXED_BUNDLES (batch->cells.mixed ? batch->cells.bundles : 0)
#define PATCH_BUNDLES PIECES(batch->patches.count, LANES)
#define LINK_BUNDLES PIECES(batch->links.count, LANES)
#define HISTORY_BUNDLES (batch->tissue.history ? batch->cells.bundles : 0)
#define FACET_BUNDLES PIECES(batch->shells.facet_count, LANES)
#define HINGE_BUNDLES PIECES(batch->shells.hinge_count, LANES)
#define BENT_BUNDLES (batch->shells.hinge_count ? FACET_BUNDLES : 0)
#define SHELL_SLICES (batch->shells.facet_count ? batch->slices : 0)
#define ENTRY_BUNDLES (batch->matrix.queued ? PIECES(batch->matrix.queued, LANES) : batch->mesh.ranks)
#define COARSE_ROWS (batch->coarse.groups * RIGID_MODES)
#define OWNER_BUNDLES (batch->implicit ? batch->constraints.bundles : 0) // explicit steps see to their own
#define VERTEX_BUNDLES PIECES(batch->surface.meeting_vertices, LANES)
#define OUTLINE_BUNDLES PIECES(batch->outline.point_count, LANES)
#define CONSTRAINT_BUNDLES (OWNER_BUNDLES ? PIECES(batch->couplings.room, LANES) : 0)

#define MOTION_PASSES(X) \
    X(begin_step, DO_BEGIN, batch->slices, ONE_KIND) \
    X(roll_constraints, DO_BEGIN, OWNER_BUNDLES, ONE_KIND) \
    X(roll_links, DO_BEGIN, LINK_BUNDLES, ONE_KIND) \
    X(roll_history, DO_BEGIN, batch->tissue.history ? (int)(batch->tissue.points / LANES) : 0, ONE_KIND) \
    X(roll_clamps, DO_BEGIN, batch->shells.clamp_count > 0, ONE_KIND) \
    X(keep_start, DO_KEEP, (int)PIECES(batch->kept_words, KEPT_WORDS_AN_ITEM), ONE_KIND) \
    X(dilate_ahead, DO_CARRY, MIXED_BUNDLES, TISSUE_APART) \
    X(average_ahead, DO_CARRY, PATCH_BUNDLES, ONE_KIND) \
    X(carry_cells, DO_CARRY, batch->cells.bundles, EACH_KIND) \
    X(carry_springs, DO_CARRY, batch->springs.entries ? batch->mesh.ranks : 0, ONE_KIND) \
    X(carry_facets, DO_CARRY, FACET_BUNDLES, ONE_KIND) \
    X(move_trial, DO_MOVE, batch->slices, ONE_KIND) \
    X(place_obstacles, DO_BEGIN | DO_MOVE, batch->contact.obstacle_count, ONE_KIND) \
    X(measure_turns, DO_SEARCH, batch->rigid.free_count > 0, ONE_KIND) \
    X(measure_obstacle_travel, DO_SEARCH, batch->contact.obstacle_count > 0, ONE_KIND) \
    X(place_outline, DO_SEARCH, OUTLINE_BUNDLES, ONE_KIND) \
    X(place_vertices, DO_SEARCH, VERTEX_BUNDLES, ONE_KIND)

// Once for each level of the tree, from the leaves up, which is their argument.
#define TREE_PASSES(X) \
    X(refit_boxes, DO_SEARCH, PIECES(level_size(batch->surface.leaf_count, argument), LANES), ONE_KIND)

#define CONSTRAINT_PASSES(X) \
    X(find_point_constraints, DO_SEARCH, OWNER_BUNDLES, ONE_KIND) \
    X(find_clear_share, DO_SEARCH, 1, ONE_KIND) \
    X(advance_clear, DO_SEARCH, VERTEX_BUNDLES, ONE_KIND) \
    X(advance_outline, DO_SEARCH, OUTLINE_BUNDLES, ONE_KIND) \
    X(advance_obstacles, DO_SEARCH, batch->contact.obstacle_count, ONE_KIND) \
    X(find_overlaps, DO_FACES, PIECES(batch->surface.meeting_faces, LANES), ONE_KIND) \
    X(find_face_constraints, DO_FACES, \
      PIECES(batch->surface.meeting_vertices, batch->surface.vertices_an_item), ONE_KIND) \
    X(count_constraints, DO_INDEX, OWNER_BUNDLES, ONE_KIND) \
    X(place_constraints, DO_INDEX, OWNER_BUNDLES > 0, ONE_KIND) \
    X(list_constraints, DO_INDEX, OWNER_BUNDLES, ONE_KIND) \
    X(evaluate_constraints, DO_CONSTRAIN, CONSTRAINT_BUNDLES, ONE_KIND)

#define FORCE_PASSES(X) \
    X(dilate_cells, DO_CELLS | DO_STRESS | DO_STRAIN | DO_MEAN_STRESS, MIXED_BUNDLES, TISSUE_APART) \
    X(average_patches, DO_CELLS | DO_STRESS | DO_MEAN_STRESS, PATCH_BUNDLES, ONE_KIND) \
    X(evaluate_cells, DO_CELLS, batch->cells.bundles, EACH_KIND) \
    X(fold_hinges, DO_CELLS | DO_STRESS | DO_STRAIN, HINGE_BUNDLES, ONE_KIND) \
    X(bend_facets, DO_CELLS, BENT_BUNDLES, ONE_KIND) \
    X(evaluate_facets, DO_CELLS, FACET_BUNDLES, ONE_KIND) \
    X(count_members, DO_INDEX, PIECES(batch->couplings.member_room, LANES), ONE_KIND) \
    X(count_slice_members, DO_INDEX, COUPLED_SLICES, ONE_KIND) \
    X(place_slice_members, DO_INDEX, batch->couplings.room > 0, ONE_KIND) \
    X(place_row_members, DO_INDEX, COUPLED_SLICES, ONE_KIND) \
    X(list_members, DO_INDEX, PIECES(batch->couplings.member_room, LANES), ONE_KIND) \
    X(sort_members, DO_INDEX, COUPLED_SLICES, ONE_KIND) \
    X(gather_constraints, DO_CONSTRAIN, batch->constraints.owners ? batch->slices : 0, ONE_KIND) \
    X(renew_links, DO_SOLVE, LINK_BUNDLES, ONE_KIND) \
    X(measure_cavities, DO_ROWS, batch->links.actuator_count, ONE_KIND) \
    X(evaluate_links, DO_ROWS, LINK_BUNDLES, ONE_KIND) \
    X(evaluate_rows, DO_ROWS, batch->slices, TISSUE_APART) \
    X(add_link_misses, DO_ROWS, batch->links.count ? batch->slices : 0, ONE_KIND)

#define ASSEMBLY_PASSES(X) \
    X(find_bend_slopes, DO_ASSEMBLE, BENT_BUNDLES, ONE_KIND) \
    X(assemble_blocks, DO_ASSEMBLE, ENTRY_BUNDLES, EACH_KIND) \
    X(assemble_patches, DO_ASSEMBLE, PIECES(batch->patches.member_count, LANES), ONE_KIND) \
    X(assemble_links, DO_ASSEMBLE, LINK_BUNDLES, ONE_KIND) \
    X(weigh_cavities, DO_ASSEMBLE, batch->links.actuator_count, ONE_KIND) \
    X(assemble_constraints, DO_ASSEMBLE, CONSTRAINT_BUNDLES, ONE_KIND) \
    X(assemble_rolling, DO_ASSEMBLE, \
      batch->outline.piece_count > batch->outline.point_count ? batch->mesh.ranks : 0, ONE_KIND) \
    X(assemble_diagonal, DO_ASSEMBLE, batch->slices, ONE_KIND) \
    X(follow_slices, DO_ASSEMBLE, batch->coarse.groups ? batch->slices : 0, ONE_KIND)

#define PROJECTION_PASSES(X) \
    X(clear_coarse, DO_COARSEN, COARSE_ROWS, ONE_KIND) \
    X(link_groups, DO_COARSEN, batch->slices, ONE_KIND) \
    X(project_groups, DO_COARSEN, batch->coarse.groups *COARSE_ROWS, ONE_KIND) \
    X(invert_aggregates, DO_COARSEN, batch->coarse.middle + batch->coarse.clusters, ONE_KIND) \
    X(find_floors, DO_COARSEN, batch->coarse.groups, ONE_KIND)

// Once for each group, which is their argument.
#define ELIMINATION_PASSES(X) \
    X(eliminate_panel, DO_COARSEN, batch->coarse.stride / LANES, ONE_KIND) \
    X(eliminate_rest, DO_COARSEN, COARSE_ROWS *PIECES(COARSE_ROWS, ELIMINATED_STRETCH), ONE_KIND)

#define INVERSE_PASSES(X) X(store_inverse, DO_COARSEN, COARSE_ROWS, ONE_KIND)

#define TOTALLED (DO_EVALUATE | DO_FINISH | DO_STRIDE | DO_SEARCH)
#define UPDATE_PASSES(X) \
    X(finish_step, DO_FINISH, batch->slices, ONE_KIND) \
    X(check_hinges, DO_CHECK, HINGE_BUNDLES, ONE_KIND) \
    X(check_bends, DO_CHECK, BENT_BUNDLES, ONE_KIND) \
    X(check_facets, DO_CHECK, FACET_BUNDLES, ONE_KIND) \
    X(settle_clamps, DO_FINISH, batch->shells.clamp_count > 0, ONE_KIND) \
    X(age_cells, DO_FINISH, HISTORY_BUNDLES, ONE_KIND) \
    X(settle_links, DO_FINISH, LINK_BUNDLES, ONE_KIND) \
    X(expect_links, DO_STRIDE, LINK_BUNDLES, ONE_KIND) \
    X(settle_constraints, DO_FINISH, OWNER_BUNDLES, ONE_KIND) \
    X(tally_stretches, DO_FINISH, \
      OWNER_BUNDLES ? batch->gauges.most *PIECES(batch->couplings.room, TALLY_STRETCH) : 0, ONE_KIND) \
    X(tally_constraints, DO_FINISH, OWNER_BUNDLES ? batch->gauges.most : 0, ONE_KIND) \
    X(measure_strides, DO_STRIDE, batch->cells.bundles, EACH_KIND) \
    X(measure_shell_strides, DO_STRIDE, SHELL_SLICES, ONE_KIND) \
    X(inspect_cells, DO_INSPECT, batch->cells.bundles, ONE_KIND) \
    X(add_subtotals, TOTALLED, TOTAL_COUNT * batch->totals.subtotal_count, ONE_KIND) \
    X(add_totals, TOTALLED, TOTAL_COUNT, ONE_KIND) \
    X(read_links, DO_GAUGE, batch->links.count ? batch->gauges.most : 0, ONE_KIND) \
    X(read_gauges, DO_GAUGE, batch->gauges.most, ONE_KIND) \
    X(read_clamps, DO_GAUGE, batch->shells.clamp_count ? batch->gauges.most : 0, ONE_KIND)

// After the totals of a linearised step, since the cells overwrite their parts of those. It runs some passes
// AGAIN, under another mask.
#define CHECK_PASSES(X, AGAIN) \
    AGAIN(dilate_cells, DO_CHECK, MIXED_BUNDLES, TISSUE_APART) \
    AGAIN(average_patches, DO_CHECK, PATCH_BUNDLES, ONE_KIND) \
    AGAIN(evaluate_cells, DO_CHECK, batch->cells.bundles, EACH_KIND) \
    X(check_rows, DO_CHECK, batch->slices, TISSUE_APART) \
    AGAIN(add_subtotals, DO_CHECK, TOTAL_COUNT * batch->totals.subtotal_count, ONE_KIND) \
    X(add_checked_totals, DO_CHECK, TOTAL_COUNT, ONE_KIND)

// After the steps of the round, whose greatest count is their argument.
#define WATCH_PASSES(X) \
    X(watch_gauges, DO_WATCH, (argument)*batch->gauges.most, ONE_KIND) \
    X(watch_links, DO_WATCH, batch->links.count && batch->implicit ? batch->gauges.most : 0, ONE_KIND) \
    X(watch_clamps, DO_WATCH, batch->shells.clamp_count && batch->implicit ? batch->gauges.most : 0, ONE_KIND)

// Once for the normal components and once for the shears, which their argument tells apart.
#define STRESS_PASSES(X) \
    X(stress_cells, DO_STRESS, batch->cells.bundles, TISSUE_APART) \
    X(strain_cells, DO_STRAIN, batch->cells.bundles, ONE_KIND) \
    X(recover_patches, DO_STRESS | DO_STRAIN, PATCH_BUNDLES, ONE_KIND) \
    X(stress_rows, DO_STRESS | DO_STRAIN, batch->slices, ONE_KIND) \
    X(report_facets, DO_STRESS | DO_STRAIN | DO_MEAN_STRESS | DO_MEAN_STRAIN, FACET_BUNDLES, ONE_KIND) \
    X(stress_shell_rows, DO_STRESS | DO_STRAIN, SHELL_SLICES, ONE_KIND) \
    X(average_cells, DO_MEAN_STRESS | DO_MEAN_STRAIN, batch->cells.bundles, ONE_KIND)

// No part of a round: solver/modes/vectors.c runs them one by one, after any round that asked for something.
#define ALGEBRA_TILES(block) PIECES(batch->algebra.block.count, ALGEBRA_TILE)
#define ALGEBRA_PASSES(X) \
    X(multiply_stretches, ~0U, ALGEBRA_TILES(a) * ALGEBRA_TILES(b) * PIECES(batch->slices, STRETCH_SLICES), \
      ONE_KIND) \
    X(add_stretches, ~0U, PIECES(batch->algebra.a.count * batch->algebra.b.count, LANES), ONE_KIND) \
    X(combine_vectors, ~0U, ALGEBRA_TILES(to) * batch->slices, ONE_KIND) \
    X(add_vectors, ~0U, batch->algebra.to.count * batch->slices, ONE_KIND) \
    X(weigh_vectors, ~0U, batch->algebra.to.count * batch->slices, ONE_KIND)

#define NO_PASS(name, mask, items, kinds)

// clang-format off
#define PASSES(X) \
    MOTION_PASSES(X) TREE_PASSES(X) CONSTRAINT_PASSES(X) \
    FORCE_PASSES(X) ASSEMBLY_PASSES(X) PROJECTION_PASSES(X) ELIMINATION_PASSES(X) INVERSE_PASSES(X) \
    UPDATE_PASSES(X) CHECK_PASSES(X, NO_PASS) WATCH_PASSES(X) STRESS_PASSES(X) ALGEBRA_PASSES(X)
// clang-format on

#define PASS_ENUMERATOR(name, mask, items, kinds) PASS_##name,
typedef enum { PASSES(PASS_ENUMERATOR) PASS_COUNT } Pass;

#endif
