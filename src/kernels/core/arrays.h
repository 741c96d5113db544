// The table of all that a batch keeps on its device. The Batch's members, its layout in memory, the roll-back
// of a step and the checkpoint all follow from it.
//
// Each part of the batch has rows of four kinds:
//   NUMBER(type, name, value)               a size or a flag; the batch has the greatest over its variants
//   NODAL(name, life, present, content)     a vector at each row, as [3][rows] reals
//   REALS(name, life, count, content)       numbers in the batch's precision
//   ITEMS(type, name, life, count, content) anything else
// An array whose count is 0 in every variant is NULL. One whose content is NULL starts as zeros.
//
// Only solver/state/arrays.c evaluates the expressions. There, b is the Batch, with the numbers of this row's
// part and of the parts above it; m the Model, t its Topology, s a variant's Scene and p its Parameters.
//
// A *sliced* array gives each slice as many ranks as its longest row needs, and holds entry k of a row at
// (start[slice] + k) * LANES + lane.
#ifndef SINEW_KERNELS_CORE_ARRAYS_H
#define SINEW_KERNELS_CORE_ARRAYS_H

typedef enum {
    LIFE_COMMON,   // one copy serves all variants
    LIFE_CONSTANT, // this and the rest: each variant has its own. It starts with content, and no step changes
                   // it
    LIFE_ROLLED_BACK, // saved, and also remembered at a step's start, to go back to if the step is cut
    LIFE_SAVED,       // in the checkpoint
    LIFE_CACHED,      // saved, but built afresh if a checkpoint lacks it, or has the rows in another order
    LIFE_LEARNT,      // cached, but an interrupted step need not put it back, since it does the same again
    LIFE_SCRATCH,
} Life;

// A life, and the name of the array's record in a checkpoint. That name must never change.
#define COMMON LIFE_COMMON, NULL
#define CONSTANT LIFE_CONSTANT, NULL
#define COMMON_UNLESS(differ) (differ) ? LIFE_CONSTANT : LIFE_COMMON, NULL
#define ROLLED_BACK(record) LIFE_ROLLED_BACK, record
#define SAVED(record) LIFE_SAVED, record
#define SAVED_IF(changes, record) (changes) ? LIFE_SAVED : LIFE_CONSTANT, (changes) ? (record) : NULL
#define CACHED(record) LIFE_CACHED, record
#define LEARNT(record) LIFE_LEARNT, record
#define SCRATCH LIFE_SCRATCH, NULL

// The scratch vectors, by what CG keeps in them.
enum { CG_R, CG_Z, CG_P, CG_S, CG_X, SCRATCH_VECTORS };

enum { RIGID_MODES = 6, CG_SUMS = 3, SUBTOTAL_SIZE = 1024, TALLY_STRETCH = 1024, CARRIED_REALS = 7 };

enum { GUESS_VECTORS = 6, GUESS_SUMS = GUESS_VECTORS * (GUESS_VECTORS + 3) / 2 + 1 };

// How many pieces of a size it takes to hold a count.
#define PIECES(count, size) (((count) + (size)-1) / (size))

// clang-format off

// The rows, and which of them are neighbours.
#define MESH_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, ranks, t->ranks) \
    NUMBER(size_t, entries, (size_t)t->ranks * LANES) \
    NODAL(rest, COMMON, true, t->rest) \
    ITEMS(int, slice_body, COMMON, t->slices, t->slice_body) \
    ITEMS(int, rank_start, COMMON, t->slices + 1, t->rank_start) \
    /* Sliced: each row's neighbours, padded with the row itself. */ \
    ITEMS(int, columns, COMMON, b->implicit * b->mesh.entries, t->columns) \
    ITEMS(int, row_length, COMMON, b->implicit * t->rows, t->row_length) \
    ITEMS(int, rank_slice, COMMON, b->implicit * t->ranks, t->rank_slice)

// What every term may read of the scene.
#define SCENE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(bool, has_extras, has_extras(p)) /* loads, motions, obstacles, a gravity curve or damping by K */ \
    ITEMS(Settings, settings, CONSTANT, 1, &p->settings) \
    ITEMS(CurvePoint, curves, CONSTANT, p->curves.count, p->curves.items) \
    ITEMS(uint32_t, tags, CONSTANT, t->rows, p->tags) \
    ITEMS(Rayleigh, damping, CONSTANT, m->body_count + 1, p->damping) \
    /* By body: whether its stiffness turns with it, as that of `linear` does not. */ \
    ITEMS(bool, body_turns, CONSTANT, m->body_count + 1, p->body_turns)

#define STATE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NODAL(u, ROLLED_BACK("displacement"), true, p->u) \
    /* What f32 has rounded away from u. A gap is a tiny difference of large displacements, and needs it. */ \
    NODAL(u_low, ROLLED_BACK("displacement_low"), b->implicit && p->pairs && s->solver.precision == PRECISION_F32, NULL) \
    NODAL(v, ROLLED_BACK("velocity"), true, p->v) \
    NODAL(a, ROLLED_BACK("acceleration"), b->implicit, NULL) \
    /* What the generalized-alpha method's own, smoothed acceleration has beyond a. */ \
    NODAL(lag, ROLLED_BACK("acceleration_lag"), is_second_order(b->integrator), NULL) \
    /* Of a static scene with obstacles: the last step's displacement, over its length. */ \
    NODAL(trend, ROLLED_BACK("trend"), b->integrator == INTEGRATOR_STATIC && s->obstacle_count, NULL) \
    NODAL(reaction, ROLLED_BACK("reaction"), true, NULL)                /* at the last finished step */ \
    NODAL(last_load, ROLLED_BACK("last_load"), b->implicit, NULL) /* the reaction plus the loads, then */ \
    NODAL(force, SCRATCH, true, NULL)                             /* all but inertia and the supports' */ \
    NODAL(residual, SCRATCH, true, NULL)                          /* the force less inertia */ \
    NODAL(applied, SCRATCH, true, NULL)                           /* loads and gravity */ \
    /* For the stages of an explicit step, for CG, and for stress. */ \
    REALS(scratch, SCRATCH, SCRATCH_VECTORS * 3 * (size_t)t->rows, NULL)

#define MASS_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    REALS(sums, CONSTANT, t->rows, p->mass) /* of each row of the mass matrix */ \
    /* Sliced like the columns: a consistent mass matrix's entries off the diagonal. */ \
    REALS(entries, CONSTANT, p->mass_entries ? b->mesh.entries : 0, p->mass_entries)

#define SPRING_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, shift, t->spring_shift) \
    NUMBER(int, tiles, t->tiles) \
    NUMBER(int, rim_stride, t->rim_stride) \
    NUMBER(int, packs, t->packs) \
    NUMBER(int, law_count, spring_law(m->material_count, SPRING_EDGE)) \
    /* Sliced like the columns: a spring's other row, with its law in the bits from `shift` up. */ \
    ITEMS(uint32_t, entries, COMMON, t->springs ? b->mesh.entries : 0, t->springs) \
    ITEMS(uint16_t, tile_entries, COMMON, (size_t)t->packs * t->rows * PACK_SPRINGS, t->tile_springs) \
    ITEMS(int, rims, COMMON, (size_t)t->tiles * t->rim_stride, t->rims) \
    REALS(carried, SCRATCH, t->springs && m->may_iterate ? b->mesh.entries : 0, NULL) /* tensions */ \
    REALS(laws, CONSTANT, SPRING_LAW_SIZE * b->springs.law_count, p->spring_laws)

#define CELL_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, block_count, t->block_count) \
    NUMBER(int, bundles, t->bundles) \
    NUMBER(int, corner_count, t->corner_count) \
    NUMBER(bool, mixed, t->mixed) \
    ITEMS(SolidBlock, blocks, COMMON, t->block_count, t->blocks) \
    ITEMS(int, bundle_block, COMMON, t->bundles, t->bundle_block) \
    ITEMS(int, slice_block, COMMON, b->implicit * t->slices, t->slice_block) /* the first that it has a cell of */ \
    ITEMS(int, rows, COMMON, t->corner_count, t->cell_rows)                  /* by corner */ \
    /* Sliced: each row's corners, padded with corner_count. */ \
    ITEMS(int, corner_start, COMMON, t->slices + 1, t->corner_start) \
    ITEMS(int, corners, COMMON, (size_t)t->corner_start[t->slices] * LANES, t->corners) \
    /* For each entry of the columns, the pairs of corners that add to it. */ \
    ITEMS(uint32_t, pair_start, COMMON, b->implicit ? b->mesh.entries + 1 : 0, t->pair_start) \
    ITEMS(uint32_t, pairs, COMMON, b->implicit ? t->pair_start[b->mesh.entries] : 0, t->pairs) \
    ITEMS(Law, laws, CONSTANT, m->material_count, p->laws) \
    REALS(corner_forces, SCRATCH, 3 * ((size_t)t->corner_count + 1), NULL) /* the last stays zero */ \
    REALS(records, SCRATCH, b->implicit * 3 * t->record_count, NULL) /* of the tangents */ \
    REALS(carried, SCRATCH, m->may_iterate * CARRIED_REALS * t->point_count, NULL) \
    /* Of mixed cells: by lane, their means and volumes; by corner, the derivatives of volume times mean. */ \
    REALS(dilatations, SCRATCH, t->mixed * 3 * (size_t)t->bundles * LANES, NULL) \
    REALS(volumes, SCRATCH, t->mixed * (size_t)t->bundles * LANES, NULL) \
    REALS(volume_slopes, SCRATCH, (t->mixed && b->implicit) * 3 * (size_t)t->corner_count, NULL)

// See kernels/terms/cell_tissue.h. A cell's points lie a block's stride apart.
#define TISSUE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int64_t, points, t->point_count) \
    NUMBER(int, history_reals, p->tissue.history_reals) /* at each point */ \
    ITEMS(Tissue, materials, CONSTANT, p->tissue.materials ? m->material_count : 0, p->tissue.materials) \
    REALS(fibers, CONSTANT, p->tissue.families * 3 * t->point_count, p->tissue.fibers) /* [families][points][3] */ \
    REALS(scales, CONSTANT, p->tissue.scales ? (size_t)t->bundles * LANES : 0, p->tissue.scales) /* by lane */ \
    REALS(history, ROLLED_BACK("relaxation"), b->tissue.history_reals * t->point_count, NULL) /* [reals][points] */ \
    REALS(active_forces, SCRATCH, p->tissue.active * 3 * ((size_t)t->corner_count + 1), NULL) /* of corner_forces */

// The groups of nodes at which mixed cells share a pressure; as in the Topology.
#define PATCH_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, count, t->patches.count) \
    NUMBER(int, member_count, t->patches.coupled.members) \
    ITEMS(int, start, COMMON, t->patches.count ? t->patches.count + 1 : 0, t->patches.start) \
    ITEMS(int, cells, COMMON, t->patches.count ? t->patches.start[t->patches.count] : 0, t->patches.cells) \
    ITEMS(int, of_corner, COMMON, t->patches.count ? t->corner_count : 0, t->patches.of_corner) \
    REALS(dilatations, SCRATCH, 3 * (size_t)t->patches.count, NULL)

// As in the Shells, and see kernels/shells.
#define SHELL_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, facet_count, t->shells.facet_count) \
    NUMBER(int, hinge_count, t->shells.hinge_count) \
    NUMBER(int, clamp_count, t->shells.clamp_count) \
    ITEMS(Facet, facets, COMMON, t->shells.facet_count, t->shells.facets) \
    ITEMS(Hinge, hinges, COMMON, t->shells.hinge_count, t->shells.hinges) \
    ITEMS(int, clamps, COMMON, t->shells.clamp_count, t->shells.clamps) \
    ITEMS(HingeUse, uses, COMMON, t->shells.use_count, t->shells.uses) \
    ITEMS(int, hinge_uses, COMMON, t->shells.use_count, t->shells.hinge_uses) \
    ITEMS(int, row_start, COMMON, t->shells.facet_count ? t->rows + 1 : 0, t->shells.row_start) \
    ITEMS(int, corners, COMMON, 3 * (size_t)t->shells.facet_count, t->shells.corners) \
    ITEMS(uint32_t, pair_start, COMMON, t->shells.pairs ? b->mesh.entries + 1 : 0, t->shells.pair_start) \
    ITEMS(uint32_t, pairs, COMMON, t->shells.pairs ? t->shells.pair_start[b->mesh.entries] : 0, t->shells.pairs) \
    ITEMS(Section, sections, CONSTANT, p->shells.sections ? m->material_count : 0, p->shells.sections) \
    /* A use's bend, by the angle. They change when a clamp lets go. */ \
    REALS(weights, SAVED_IF(t->shells.lets_go, "hinge_weights"), 3 * (size_t)t->shells.use_count, p->shells.weights) \
    REALS(bending_bounds, CONSTANT, p->shells.sections && !b->implicit ? t->rows : 0, p->shells.bending_bounds) \
    REALS(couples, ROLLED_BACK("clamp_couples"), t->shells.clamp_count, NULL) /* at the last finished step */ \
    REALS(angles, SCRATCH, 3 * (size_t)t->shells.hinge_count, NULL) \
    REALS(bends, SCRATCH, t->shells.hinge_count ? 9 * (size_t)t->shells.facet_count : 0, NULL) \
    REALS(values, SCRATCH, 3 * (size_t)t->shells.facet_count * FACET_TRIPLES, NULL) \
    REALS(side_blocks, SCRATCH, b->implicit * 27 * (size_t)t->shells.facet_count, NULL) \
    REALS(bend_slopes, SCRATCH, b->implicit && t->shells.hinge_count ? 9 * (size_t)t->shells.member_count : 0, NULL) \
    REALS(carried, SCRATCH, m->may_iterate * 3 * (size_t)t->shells.facet_count, NULL)

// Loads and prescribed motions.
#define ATTACHED_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    ITEMS(Attachment, attachments, CONSTANT, p->attachments.count, p->attachments.items) \
    ITEMS(Load, loads, CONSTANT, p->loads.count, p->loads.items) \
    ITEMS(LoadFace, faces, CONSTANT, p->faces.count, p->faces.items) \
    ITEMS(Motion, motions, CONSTANT, p->motions.count, p->motions.items)

// Cables, cavities and ties; as in the Topology's Links, and see kernels/links.
#define LINK_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, count, t->links.count) \
    NUMBER(int, actuator_count, t->links.actuator_count) \
    ITEMS(LinkPoint, points, COMMON, t->links.point_count, t->links.points) \
    ITEMS(RowShare, shares, COMMON, t->links.share_count, t->links.shares) \
    ITEMS(TieMarks, marks, COMMON, t->links.marks ? t->rows : 0, t->links.marks) \
    ITEMS(Link, list, CONSTANT, t->links.count, p->links) \
    ITEMS(double, estimates, ROLLED_BACK(LINK_RECORD), 3 * (size_t)t->links.count, p->link_estimates) /* of the forces */ \
    ITEMS(LinkState, states, SCRATCH, t->links.count, NULL)

#define LINK_RECORD "link_forces"

// Only with contact; as in the ContactSurface, and see kernels/contact.
#define SURFACE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, vertex_count, t->surface.vertex_count) \
    NUMBER(int, triangle_count, t->surface.triangle_count) \
    NUMBER(int, leaf_count, t->surface.leaves ? t->surface.triangle_count + t->surface.edge_count : 0) \
    NUMBER(bool, bodies_touch, t->surface.bodies_touch) \
    NUMBER(int, levels, t->surface.levels) \
    NUMBER(int, meeting_vertices, b->surface.bodies_touch * b->surface.vertex_count) /* that can meet a body */ \
    /* A warp waits for its slowest lane, so while a GPU has warps to spare each takes only a few. */ \
    NUMBER(int, vertices_an_item, b->surface.meeting_vertices > 16384 ? LANES : LANES / 4) \
    NUMBER(int, meeting_faces, b->surface.bodies_touch * t->surface.face_count) \
    ITEMS(SurfaceVertex, vertices, COMMON, b->surface.vertex_count, t->surface.vertices) \
    ITEMS(Primitive, primitives, COMMON, b->surface.meeting_vertices + b->surface.leaf_count, t->surface.primitives) \
    ITEMS(SurfaceFace, faces, COMMON, b->surface.meeting_faces, t->surface.faces) \
    ITEMS(int, star_start, COMMON, t->surface.stars ? b->surface.vertex_count + 1 : 0, t->surface.star_start) \
    ITEMS(int, stars, COMMON, t->surface.stars ? t->surface.star_start[b->surface.vertex_count] : 0, t->surface.stars) \
    ITEMS(int, leaves, COMMON, b->surface.leaf_count, t->surface.leaves) \
    ITEMS(int, fineness, COMMON, t->surface.fineness ? m->body_count : 0, t->surface.fineness) \
    ITEMS(Point, recesses, CONSTANT, p->recesses ? b->surface.vertex_count : 0, p->recesses) \
    ITEMS(Skin, skins, CONSTANT, p->skins ? b->surface.vertex_count : 0, p->skins) \
    ITEMS(VertexPlace, trial, SCRATCH, b->surface.meeting_vertices, NULL) \
    ITEMS(VertexPlace, clear, SCRATCH, b->surface.meeting_vertices, NULL) \
    ITEMS(double, shares, SCRATCH, b->surface.vertex_count ? CLEAR_SHARES : 0, NULL) \
    ITEMS(BoxGroup, boxes, SCRATCH, level_start(b->surface.leaf_count, b->surface.levels), NULL)

// See kernels/contact/outline.h.
#define OUTLINE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, point_count, t->surface.outline.point_count) \
    NUMBER(int, piece_count, t->surface.outline.piece_count) \
    NUMBER(int, slots, t->surface.outline.slots) \
    ITEMS(OutlinePoint, points, COMMON, b->outline.point_count, t->surface.outline.points) \
    ITEMS(OutlinePiece, pieces, COMMON, b->outline.piece_count, t->surface.outline.pieces) \
    ITEMS(OutlineBend, bends, COMMON, t->surface.outline.bend_count, t->surface.outline.bends) \
    ITEMS(Point, trial, SCRATCH, b->outline.point_count, NULL) \
    ITEMS(Point, clear, SCRATCH, b->outline.point_count, NULL) \
    ITEMS(double, travels, SCRATCH, b->outline.point_count, NULL)        /* since the last search */ \
    ITEMS(double, safe_distances, SCRATCH, b->outline.piece_count, NULL) /* that it can go without a search */

// The obstacles, as the constraints see them; see kernels/contact/obstacles.h.
#define RIGID_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, free_count, t->free_count) \
    NUMBER(int, first_slice, t->body_slices) \
    ITEMS(int, free_obstacles, COMMON, t->free_count, t->free_obstacles) \
    ITEMS(OwnedPart, owned_parts, CONSTANT, p->owned_parts.count, p->owned_parts.items) \
    ITEMS(double, states, ROLLED_BACK("rigid_states"), t->free_count ? RIGID_STATE_DOUBLES * s->obstacle_count : 0, \
          p->rigid_states) \
    ITEMS(Placement, clear, SCRATCH, s->obstacle_count, NULL) \
    ITEMS(Placement, searched, SCRATCH, s->obstacle_count, NULL) /* the last search's trial state */

// The owners are the primitives that can meet a body, the outline's pieces, and then the obstacles' parts.
#define CONSTRAINT_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, first_piece, t->surface.owners) \
    NUMBER(int, first_part, b->constraints.first_piece + b->outline.piece_count) \
    NUMBER(int, owners, b->constraints.first_part + (int)p->owned_parts.count) \
    NUMBER(int, bundles, PIECES(b->constraints.owners, LANES)) \
    NUMBER(int, point_members, t->surface.point_members) \
    NUMBER(int, face_members, t->surface.face_members) \
    NUMBER(int, point_slots, POINT_SLOTS * b->constraints.owners - (POINT_SLOTS - b->outline.slots) * b->outline.piece_count) \
    NUMBER(size_t, slot_count, (size_t)b->constraints.point_slots + FACE_SLOTS * b->surface.meeting_vertices) \
    NUMBER(size_t, member_count, (size_t)b->constraints.point_members * b->constraints.point_slots + \
           (size_t)b->constraints.face_members * FACE_SLOTS * b->surface.meeting_vertices) \
    ITEMS(BodyPair, pairs, CONSTANT, p->pairs ? s->contact.pair_count + 2 : 0, p->pairs) \
    ITEMS(double, multipliers, ROLLED_BACK("multipliers"), MULTIPLIER_DOUBLES * b->constraints.slot_count, NULL) \
    /* The gauges' readings at the last finished step. */ \
    ITEMS(double, tallies, ROLLED_BACK("tallies"), p->pairs ? GAUGE_READINGS * p->gauges.count : 0, NULL) \
    ITEMS(Constraint, slots, SCRATCH, b->constraints.slot_count, NULL) \
    ITEMS(ConstraintMember, members, SCRATCH, b->constraints.member_count, NULL) \
    ITEMS(FaceOverlap, overlaps, SCRATCH, FACE_SLOTS * (size_t)b->surface.meeting_faces, NULL) \
    ITEMS(OverlapMember, overlap_members, SCRATCH, \
          FACE_SLOTS * (size_t)b->surface.meeting_faces * (b->constraints.face_members / 2), NULL) \
    ITEMS(int, starts, SCRATCH, b->implicit * 2 * b->constraints.bundles, NULL) \
    /* By stretch of couplings and gauge. */ \
    ITEMS(double, stretch_tallies, SCRATCH, b->implicit && p->pairs ? \
          GAUGE_READINGS * p->gauges.count * PIECES(b->couplings.room, TALLY_STRETCH) : 0, NULL) \
    /* By coupling. */ \
    ITEMS(int, listed, SCRATCH, b->implicit && p->pairs ? b->couplings.room : 0, NULL) \
    REALS(forces, SCRATCH, b->implicit && p->pairs ? 4 * (size_t)b->couplings.room : 0, NULL)

// See kernels/contact/impulses.h.
#define IMPULSE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    ITEMS(int, acting, SCRATCH, !b->implicit * b->constraints.bundles, NULL) /* whether any of the bundle's is */ \
    ITEMS(MemberLink, links, SCRATCH, !b->implicit * b->constraints.member_count, NULL) \
    /* By vertex: its list as the workers fill it, and in order; and how far a unit force moves it. */ \
    ITEMS(int, gathered, SCRATCH, !b->implicit * b->surface.vertex_count, NULL) \
    ITEMS(int, sorted, SCRATCH, !b->implicit * b->surface.vertex_count, NULL) \
    ITEMS(double, yields, SCRATCH, !b->implicit * b->surface.vertex_count, NULL) \
    ITEMS(RigidImpulse, rigid, SCRATCH, !b->implicit && t->free_count ? s->obstacle_count : 0, NULL)

// See kernels/linear/couplings.h. The list starts with the patches and the links, and goes on with the constraints.
// The rooms can grow between rounds.
#define COUPLING_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, fixed, t->fixed.count.couplings) \
    NUMBER(int, fixed_members, t->fixed.count.members) \
    NUMBER(int, room, b->couplings.fixed + b->implicit * b->surface.vertex_count) \
    NUMBER(int, member_room, b->couplings.fixed_members + b->implicit * b->surface.vertex_count) \
    ITEMS(CouplingCount, count, CONSTANT, b->couplings.room > 0, &t->fixed.count) \
    ITEMS(int, member_start, CONSTANT, b->couplings.room + (b->couplings.room > 0), t->fixed.member_start) \
    REALS(stiffness, SCRATCH, COUPLING_STIFFNESS_REALS * (size_t)b->couplings.room, NULL) \
    REALS(forces, SCRATCH, 4 * (size_t)b->couplings.room, NULL) \
    ITEMS(int, wide, CONSTANT, b->couplings.room > 0, &t->fixed.count.couplings) /* the rest have few members */ \
    ITEMS(CouplingMember, members, CONSTANT, b->couplings.member_room, t->fixed.members) \
    REALS(weights, SCRATCH, 4 * (size_t)b->couplings.member_room, NULL) \
    /* Each row's members, in ascending order. */ \
    ITEMS(int, row_start, SCRATCH, b->couplings.room ? t->rows + 1 : 0, NULL) \
    ITEMS(int, row_members, SCRATCH, b->couplings.member_room, NULL) \
    ITEMS(int, row_couplings, SCRATCH, b->couplings.member_room, NULL) /* theirs, which saves a look-up */ \
    REALS(responses, SCRATCH, 4 * (size_t)b->couplings.member_room, NULL) /* at those places, to CG's direction */ \
    ITEMS(int, row_count, SCRATCH, b->couplings.room ? t->rows : 0, NULL) \
    ITEMS(int, slice_start, SCRATCH, b->couplings.room ? t->slices + 1 : 0, NULL)

#define CONTACT_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, obstacle_count, s->obstacle_count) \
    ITEMS(Obstacle, obstacles, CONSTANT, p->obstacles.count, p->obstacles.items) \
    NUMBER(bool, own_skeletons, p->own_skeletons != NULL) \
    ITEMS(Part, parts, COMMON_UNLESS(b->contact.own_skeletons), p->parts.count, p->parts.items) \
    ITEMS(Branch, branches, COMMON_UNLESS(b->contact.own_skeletons), p->branches.count, p->branches.items) \
    REALS(row_stiffness, CONSTANT, p->row_stiffness ? t->rows : 0, p->row_stiffness) /* an estimate from above */ \
    REALS(row_shear, CONSTANT, p->row_stiffness ? t->rows : 0, p->row_shear) /* that without the bulk term */ \
    REALS(lumped_mass, CONSTANT, p->row_stiffness ? t->rows : 0, p->lumped_mass) \
    NODAL(force, SAVED("contact_force"), p->row_stiffness, NULL) \
    /* The contact force that Newmark's acceleration holds. */ \
    NODAL(force_in_a, ROLLED_BACK("contact_in_a"), p->row_stiffness && b->integrator == INTEGRATOR_NEWMARK, NULL) \
    ITEMS(Pose, poses, SCRATCH, 2 * s->obstacle_count, NULL) /* at the step's start and end */

// The matrix is applied as (A x)[i] = (own[i] + extra[i]) x[i] + sum of A[i][j] (x[j] - x[i]), plus the
// couplings. Internal forces ignore a translation, and in this form rounding cannot make them notice one.
#define MATRIX_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(bool, is_large, has_large_matrix(t)) \
    NUMBER(int, queued, t->queued) /* see model/ordering/entry_queue.c */ \
    ITEMS(uint32_t, queue, COMMON, t->queued, t->queue) \
    NUMBER(bool, split, p->splits_matrix) /* see linear/entries.h */ \
    REALS(blocks, SCRATCH, b->implicit * 9 * b->mesh.entries, NULL) /* [ranks][9][LANES] */ \
    NUMBER(int, tail_ranks, t->tail_ranks) \
    ITEMS(int, tail_start, COMMON, t->tail_ranks ? t->slices : 0, t->tail_start) /* see cuda/tails.cuh */ \
    REALS(tails, SCRATCH, (size_t)t->tail_ranks * 10 * LANES, NULL) \
    NODAL(corrected_for, SCRATCH, b->matrix.split, NULL) /* the part of CG's x whose remainders r has */ \
    REALS(own, SCRATCH, b->implicit * t->rows, NULL) \
    REALS(extra, SCRATCH, m->may_iterate && (p->has_follower || t->free_count) ? 9 * (size_t)t->rows : 0, NULL) \
    NODAL(inverse_diagonal, SCRATCH, b->implicit, NULL) \
    NODAL(pivots, SCRATCH, p->block_jacobi, NULL) /* these two: see linear/jacobi.h */ \
    NODAL(multipliers, SCRATCH, p->block_jacobi, NULL) \
    ITEMS(double, cg_partials, SCRATCH, b->implicit * CG_SUMS * t->slices, NULL)

// What CG starts from; see kernels/linear/cg_guess.h.
#define GUESS_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(bool, kept, p->guesses) \
    NODAL(latest, LEARNT("latest_solution"), b->guess.kept, NULL) \
    ITEMS(int64_t, latest_step, LEARNT("latest_solution_step"), b->guess.kept, NULL) \
    REALS(differences, LEARNT("solution_differences"), b->guess.kept * GUESS_VECTORS * 3 * (size_t)t->rows, NULL) \
    ITEMS(double, partials, SCRATCH, b->guess.kept * GUESS_SUMS * (size_t)t->slices, NULL) \
    ITEMS(double, sums, SCRATCH, b->guess.kept * GUESS_SUMS, NULL)

// The multilevel preconditioner. It has a middle level only if its groups are larger than slices, and clusters
// only if they are far larger.
#define COARSE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, groups, p->multilevel * t->groups) \
    NUMBER(int, stride, PIECES(b->coarse.groups * RIGID_MODES, 4 * LANES) * 4 * LANES) \
    NUMBER(int, middle, b->coarse.groups && b->coarse.groups < t->slices ? t->slices : 0) \
    NUMBER(int, clusters, p->multilevel * t->clusters) \
    ITEMS(int, cluster_start, COMMON, b->coarse.clusters ? t->clusters + 1 : 0, t->cluster_start) \
    ITEMS(int, slice_cluster, COMMON, b->coarse.clusters ? t->slices : 0, t->slice_cluster) \
    ITEMS(int, group_start, COMMON, p->multilevel * (t->groups + 1), t->group_start) \
    ITEMS(int, slice_group, COMMON, p->multilevel * t->slices, t->slice_group) \
    REALS(built_frames, CACHED("frames"), p->multilevel * 9 * t->slices, NULL) /* a slice's turn at the build */ \
    REALS(levers, CACHED("levers"), p->multilevel * 3 * t->slices, NULL)       /* its place in its group then */ \
    REALS(slice_inverses, CACHED("slice_inverses"), p->multilevel * 36 * (size_t)b->coarse.middle, NULL) \
    REALS(cluster_inverses, CACHED("cluster_inverses"), p->multilevel * 36 * (size_t)t->clusters, NULL) \
    ITEMS(float, inverse, CACHED("coarse_inverse"), p->multilevel * t->groups * RIGID_MODES * b->coarse.stride, NULL) \
    REALS(frames, SCRATCH, p->multilevel * 9 * t->slices, NULL)                /* its turn since the build */ \
    NODAL(arms, SCRATCH, p->multilevel, NULL) /* a row's place from the first of its slice */ \
    ITEMS(bool, linked, SCRATCH, b->coarse.groups * b->coarse.groups, NULL)    /* whether two groups interact */ \
    ITEMS(double, matrix, SCRATCH, b->coarse.groups * RIGID_MODES * b->coarse.stride, NULL) \
    ITEMS(double, panels, SCRATCH, 2 * RIGID_MODES * b->coarse.stride, NULL) \
    ITEMS(double, floors, SCRATCH, b->coarse.stride, NULL) \
    REALS(slice_loads, SCRATCH, p->multilevel * 2 * RIGID_MODES * t->slices, NULL) /* of CG's r, then of its s */ \
    REALS(slice_motions, SCRATCH, RIGID_MODES * (size_t)b->coarse.middle, NULL) \
    REALS(cluster_motions, SCRATCH, RIGID_MODES * b->coarse.clusters, NULL) \
    REALS(load, SCRATCH, b->coarse.stride, NULL) \
    REALS(motion, SCRATCH, b->coarse.stride, NULL)

// See totals.h, which also says which of the partial sums are saved.
#define TOTAL_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, stride, most_items(b)) \
    NUMBER(int, subtotal_count, b->totals.stride > 2 * SUBTOTAL_SIZE ? PIECES(b->totals.stride, SUBTOTAL_SIZE) : 0) \
    ITEMS(double, partials, SCRATCH, (size_t)TOTAL_COUNT * b->totals.stride, NULL) \
    ITEMS(double, subtotals, SCRATCH, TOTAL_COUNT * b->totals.subtotal_count, NULL)

#define GAUGE_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, most, (int)p->gauges.count) \
    ITEMS(Gauge, list, CONSTANT, p->gauges.count, p->gauges.items) \
    ITEMS(int, rows, CONSTANT, p->gauged_rows.count, p->gauged_rows.items)

// See kernels/integrate/force_log.h.
#define FORCE_LOG_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    NUMBER(int, steps, 1) /* that it has room for; batch_for settles that */ \
    NUMBER(int, held, p->watched.count ? p->held.count : 0) \
    NUMBER(int, bundles, !b->implicit * p->settings.contact_gauges * b->constraints.bundles) \
    ITEMS(int, places, CONSTANT, b->force_log.held ? t->rows : 0, p->held.places) \
    REALS(rows, SCRATCH, (size_t)b->force_log.steps * 2 * 3 * b->force_log.held, NULL) \
    ITEMS(double, readings, SCRATCH, (size_t)b->force_log.steps * b->force_log.bundles * GAUGE_READINGS, NULL)

// What the host and the device exchange in a round. Each is one array for all variants, to take one copy.
#define ROUND_TABLE(NUMBER, NODAL, REALS, ITEMS) \
    ITEMS(Control, controls, COMMON, b->variants, NULL) \
    ITEMS(Outcome, outcomes, COMMON, b->variants, NULL) \
    ITEMS(double, readings, COMMON, reading_index(b, b->force_log.steps, 0), NULL)

// X(the Batch's member, its table)
#define BATCH_PARTS(X) \
    X(mesh, MESH_TABLE) \
    X(scene, SCENE_TABLE) \
    X(state, STATE_TABLE) \
    X(mass, MASS_TABLE) \
    X(springs, SPRING_TABLE) \
    X(cells, CELL_TABLE) \
    X(tissue, TISSUE_TABLE) \
    X(patches, PATCH_TABLE) \
    X(shells, SHELL_TABLE) \
    X(attached, ATTACHED_TABLE) \
    X(links, LINK_TABLE) \
    X(surface, SURFACE_TABLE) \
    X(outline, OUTLINE_TABLE) \
    X(rigid, RIGID_TABLE) \
    X(constraints, CONSTRAINT_TABLE) \
    X(impulses, IMPULSE_TABLE) \
    X(couplings, COUPLING_TABLE) \
    X(contact, CONTACT_TABLE) \
    X(matrix, MATRIX_TABLE) \
    X(guess, GUESS_TABLE) \
    X(coarse, COARSE_TABLE) \
    X(totals, TOTAL_TABLE) \
    X(gauges, GAUGE_TABLE) \
    X(force_log, FORCE_LOG_TABLE) \
    X(round, ROUND_TABLE)

// clang-format on

#endif
