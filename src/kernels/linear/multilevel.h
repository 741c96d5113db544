// Applies the additive multilevel preconditioner: Jacobi on the rows, block Jacobi on the rigid modes
// of the slices and of the clusters, and an exact solve for those of the groups. Only a large mesh has
// clusters. On a small one each slice is a group, and the middle level goes too.
//
// The next residual is r - alpha s. The slices' loads of r and of s are taken before alpha is known, so that
// they need no barrier of their own.
#ifndef SINEW_KERNELS_LINEAR_MULTILEVEL_H
#define SINEW_KERNELS_LINEAR_MULTILEVEL_H

#include "kernels/linear/cg_team.h"
#include "kernels/linear/rigid_modes.h"

// The force and moment of r and of s, in the frame that the slice had when the preconditioner was built.
SHARED void restrict_slice(const Cg *cg, int slice, const LaneVec3 *s) {
    CoarseArrays at = cg->at.coarse;
    Mat3 frame = load_mat3(at.frames + 9 * slice, 1);
    LaneVec3 parts[CREWS];
    FOR_LANES (lane) {
        Vec3 arm = load(at.arms, slice * LANES + lane), r = load(cg->at.r, slice * LANES + lane);
        lane_set(parts, lane, r);
        lane_set(parts + 1, lane, cross(arm, r));
        lane_set(parts + 2, lane, lane_get(s, lane));
        lane_set(parts + 3, lane, cross(arm, lane_get(s, lane)));
    }
    team_publish_turned(cg->team, at.slice_loads + 2 * RIGID_MODES * slice, frame, parts);
}

SHARED RigidModes slice_load(const real *loads, int slice, real alpha) {
    const FourReals *at = (const FourReals *)loads + 3 * slice;
    FourReals a = at[0], b = at[1], c = at[2];
    RigidModes load = {add_scaled(vec3(a.at[0], a.at[1], a.at[2]), -alpha, vec3(b.at[2], b.at[3], c.at[0])),
                       add_scaled(vec3(a.at[3], b.at[0], b.at[1]), -alpha, vec3(c.at[1], c.at[2], c.at[3]))};
    return load;
}

// Of `count` ranges of slices, from the first on, with a crew for each. The moments are about their groups'
// first rows.
SHARED void gather_loads(CoarseArrays at, const int *starts, int first, int count, real alpha,
                         LaneModes *loads) {
    clear_loads(loads);
    FOR_LANES (lane) {
        int range = first + lane / CREW;
        if (range >= count)
            continue;
        for (int slice = starts[range] + lane % CREW; slice < starts[range + 1]; slice += CREW) {
            RigidModes part = slice_load(at.slice_loads, slice, alpha);
            add_force_at_arm(loads, lane, part.linear, load_triple(at.levers, slice));
            lane_add(&loads->angular, lane, part.angular);
        }
    }
    crews_sum_vec3(&loads->linear), crews_sum_vec3(&loads->angular);
}

SHARED void restrict_groups(View view, CoarseArrays at, int first, real alpha) {
    LaneModes loads;
    gather_loads(at, at.group_start, first, view.batch->coarse.groups, alpha, &loads);
    FOR_LANES (lane)
        if (lane % CREW == 0 && first + lane / CREW < view.batch->coarse.groups)
            store_rigid(at.loads, first + lane / CREW, lane_rigid(&loads, lane));
}

SHARED RigidModes apply_inverse(const real *inverses, int index, RigidModes load) {
    const real *inverse =
        (const real *)__builtin_assume_aligned(inverses + (size_t)index * RIGID_MODES * RIGID_MODES, 16);
    RigidModes motion = {vec3_zero(), vec3_zero()};
    UNROLLED
    for (int k = 0; k < RIGID_MODES; k++) {
        RigidModes column = load_rigid(inverse, k);
        motion.linear = add_scaled(motion.linear, rigid_component(load, k), column.linear);
        motion.angular = add_scaled(motion.angular, rigid_component(load, k), column.angular);
    }
    return motion;
}

// A cluster's inverse is about its own first row, and its motion about its group's.
SHARED void solve_clusters(View view, CoarseArrays at, int first, real alpha) {
    const int *starts = view.batch->coarse.cluster_start;
    LaneModes loads;
    gather_loads(at, starts, first, view.batch->coarse.clusters, alpha, &loads);
    FOR_LANES (lane) {
        int cluster = first + lane / CREW;
        if (lane % CREW || cluster >= view.batch->coarse.clusters)
            continue;
        Vec3 back = scale(-1, load_triple(at.levers, starts[cluster]));
        RigidModes load = lane_rigid(&loads, lane);
        load.angular = add(load.angular, cross(back, load.linear));
        RigidModes motion = apply_inverse(OWN(view, coarse.cluster_inverses), cluster, load);
        motion.linear = motion_at_arm(motion, back);
        store_rigid(OWN(view, coarse.cluster_motions), cluster, motion);
    }
}

// Of the block's own slices, with a lane for each. Its last workers have no group to restrict.
SHARED void solve_slices(const Cg *cg, real alpha) {
    View view = cg->view;
    int first = share_start(cg->team, view.batch->coarse.middle, 0),
        end = share_start(cg->team, view.batch->coarse.middle, 1);
    FOR_SHARE (team_reversed(team_or_block(cg->team, true)), item, PIECES(end - first, LANES))
        FOR_LANES (lane) {
            int slice = first + item * LANES + lane;
            if (slice < end)
                store_rigid(OWN(view, coarse.slice_motions), slice,
                            apply_inverse(OWN(view, coarse.slice_inverses), slice,
                                          slice_load(cg->at.coarse.slice_loads, slice, alpha)));
        }
}

// A lane takes four neighbouring entries at a time, which a GPU loads at once.
typedef struct __attribute__((aligned(16))) {
    float at[4];
} FourFloats;

SHARED void add_four_products(FourReals *sums, FourFloats entries, FourReals values) {
    // Indexed by the loop, the struct would stay in memory, and GCC would not vectorise the lanes.
    const real each[4] = {values.at[0], values.at[1], values.at[2], values.at[3]};
    UNROLLED
    for (int k = 0; k < 4; k++)
        sums->at[k] = real_fma((real)entries.at[k], each[k], sums->at[k]);
}

SHARED void solve_coarse_row(View view, CoarseArrays at, int i) {
    int fours = view.batch->coarse.stride / 4;
    const FourFloats *row = (const FourFloats *)at.inverse + (size_t)i * fours;
    const FourReals *loads = (const FourReals *)at.loads;
    FourReals parts[LANE_SLOTS] = {{{0, 0, 0, 0}}};
    for (int first = 0; first < fours; first += LOADS_AT_ONCE * LANES)
        FOR_LANES (lane) {
            FourFloats entries[LOADS_AT_ONCE] = {{{0, 0, 0, 0}}};
            UNROLLED
            for (int n = 0; n < LOADS_AT_ONCE; n++)
                if (first + n * LANES < fours)
                    entries[n] = row[first + n * LANES + lane];
            UNROLLED
            for (int n = 0; n < LOADS_AT_ONCE; n++)
                if (first + n * LANES < fours)
                    add_four_products(parts + SLOT(lane), entries[n], loads[first + n * LANES + lane]);
        }
    real sum[LANE_SLOTS];
    FOR_LANES (lane) {
        const real *four = parts[SLOT(lane)].at;
        sum[SLOT(lane)] = (four[0] + four[1]) + (four[2] + four[3]);
    }
    real motion = lanes_sum(sum);
    if (lanes_leader())
        at.motions[i] = motion;
}

// From the slices' loads, which the team must see already, to the motions of each level, which it then sees.
SHARED void solve_coarse(const Cg *cg, real alpha) {
    CoarseArrays at = cg->at.coarse;
    Team gathering = team_or_block(cg->team, at.loads_apart),
         solving = team_or_block(cg->team, at.motions_apart);
    FOR_SHARE (gathering, item, PIECES(cg->view.batch->coarse.groups, CREWS))
        restrict_groups(cg->view, at, item * CREWS, alpha);
    FOR_SHARE (team_reversed(gathering), item, PIECES(cg->view.batch->coarse.clusters, CREWS))
        solve_clusters(cg->view, at, item * CREWS, alpha);
    solve_slices(cg, alpha);
    team_sync(gathering);
    FOR_SHARE (solving, i, at.end_row - at.first_row)
        solve_coarse_row(cg->view, at, at.first_row + i);
    team_sync(solving);
}

// From its group's motion.
SHARED RigidModes with_finer_levels(View view, CoarseArrays at, int slice, RigidModes motion) {
    if (view.batch->coarse.clusters)
        motion = add_rigid(
            motion, load_rigid(OWN(view, coarse.cluster_motions), view.batch->coarse.slice_cluster[slice]));
    motion.linear = motion_at_arm(motion, load_triple(at.levers, slice));
    return add_rigid(motion, load_rigid(OWN(view, coarse.slice_motions), slice));
}

// The coarse levels' motion of a slice, in its present frame.
SHARED RigidModes slice_motion(const Cg *cg, int slice) {
    View view = cg->view;
    Mat3 frame = load_mat3(cg->at.coarse.frames + 9 * slice, 1);
    RigidModes motion = load_rigid(cg->at.coarse.motions,
                                   view.batch->coarse.middle ? view.batch->coarse.slice_group[slice] : slice);
    if (view.batch->coarse.middle)
        motion = with_finer_levels(view, cg->at.coarse, slice, motion);
    RigidModes turned = {apply(frame, motion.linear), apply(frame, motion.angular)};
    return turned;
}

#endif
