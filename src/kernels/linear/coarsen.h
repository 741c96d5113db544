// Builds the multilevel preconditioner from the assembled matrix: the inverse of the matrix of the groups'
// rigid modes, and those of each cluster's and each slice's own. Between builds, each slice's modes turn with
// it.
#ifndef SINEW_KERNELS_LINEAR_COARSEN_H
#define SINEW_KERNELS_LINEAR_COARSEN_H

#include "kernels/linear/matrix.h"
#include "kernels/linear/rigid_modes.h"
#include "kernels/linear/six_by_six.h"
#include "physics/math/rotation.h"

SHARED Vec3 offset_between(View view, int row, int origin) {
    Vector rest = rest_positions(view), u = VECTOR(view, state.u);
    Vec3 offset = sub(load(rest, row), load(rest, origin));
    bool turns = OWN(view, scene.body_turns)[view.batch->mesh.slice_body[row / LANES]];
    return turns ? add(offset, sub(load(u, row), load(u, origin))) : offset;
}

// The rotation that fits a slice's rows best. The small bias settles the twist of rows that lie on a line.
SHARED Mat3 slice_rotation(View view, int slice) {
    LaneVec3 x, y, z;
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 arm = view.batch->mesh.row_length[row] ? offset_between(view, row, slice * LANES) : vec3_zero();
        store(VECTOR(view, coarse.arms), row, arm);
        Mat3 moment =
            outer(arm, sub(load(rest_positions(view), row), load(rest_positions(view), slice * LANES)));
        lane_set(&x, lane, moment.x);
        lane_set(&y, lane, moment.y);
        lane_set(&z, lane, moment.z);
    }
    Mat3 fit = mat3(lanes_sum_vec3(&x), lanes_sum_vec3(&y), lanes_sum_vec3(&z));
    real size = (real)sqrt(wide_dot(fit.x, fit.x) + wide_dot(fit.y, fit.y) + wide_dot(fit.z, fit.z));
    return polar_rotation(add_diagonal(mat3_scale(size > 0 ? 4 / size : 0, fit), (real)1e-4));
}

SHARED void follow_slices(View view, int slice, int argument) {
    (void)argument;
    if (!view.control->multilevel)
        return;
    Mat3 now = slice_rotation(view, slice);
    if (!lanes_leader())
        return;
    real *built = OWN(view, coarse.built_frames) + 9 * slice;
    if (view.control->todo & DO_COARSEN) {
        int origin = view.batch->coarse.group_start[view.batch->coarse.slice_group[slice]] * LANES;
        store_triple(OWN(view, coarse.levers), slice, offset_between(view, slice * LANES, origin));
        store_mat3(built, 1, now);
    }
    store_mat3(OWN(view, coarse.frames) + 9 * slice, 1, product(now, transpose(load_mat3(built, 1))));
}

// Consecutive slices. Their modes turn about their first row.
typedef struct {
    int first, end;
} SliceRange;

SHARED SliceRange range_at(const int *starts, int index) {
    SliceRange range = {starts[index], starts[index + 1]};
    return range;
}

SHARED bool range_has(SliceRange range, int row) {
    return row >= range.first * LANES && row < range.end * LANES;
}

SHARED Vec3 mode_at(View view, SliceRange range, RigidModes mode, int row) {
    if (!range_has(range, row))
        return vec3_zero();
    return free_part(OWN(view, scene.tags)[row],
                     motion_at_arm(mode, offset_between(view, row, range.first * LANES)));
}

// Projecting a coupling takes the square of its members. One with so many, such as a cavity's, is left out,
// which costs CG only a few iterations since its rank is low.
SHARED bool is_too_wide(View view, int coupling) {
    enum { MOST_MEMBERS = 512 };
    const int *start = OWN(view, couplings.member_start) + coupling;
    return start[1] - start[0] > MOST_MEMBERS;
}

SHARED_COLD Vec3 coupled_mode(View view, SliceRange moved, RigidModes mode, int row) {
    Vec3 sum = vec3_zero();
    FOR_ROW_MEMBERS (view, row, place) {
        Member own = row_member_at(view, place);
        if (is_too_wide(view, own.coupling))
            continue;
        Pair measure = {vec3_zero(), 0};
        FOR_MEMBERS (view, own.coupling, index) {
            int other = OWN(view, couplings.members)[index].row;
            if (range_has(moved, other))
                measure =
                    add_weighted(measure, member_at(view, index).weight, mode_at(view, moved, mode, other));
        }
        sum = add_spread(sum, own.weight, coupling_response(view, own.coupling, measure));
    }
    return sum;
}

// The load on one range of slices when another moves in one of its modes.
SHARED RigidModes project_mode(View view, SliceRange loaded, SliceRange moved, int index) {
    const Batch *batch = view.batch;
    RigidModes mode = {vec3(index == 0, index == 1, index == 2), vec3(index == 3, index == 4, index == 5)};
    LaneModes loads;
    clear_loads(&loads);
    for (int slice = loaded.first; slice < loaded.end; slice++)
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            Vec3 own = mode_at(view, moved, mode, row), y = own_product(view, row, own);
            for (int rank = batch->mesh.rank_start[slice]; rank < batch->mesh.rank_start[slice + 1]; rank++) {
                int other = batch->mesh.columns[(size_t)rank * LANES + lane];
                if (range_has(moved, row) || range_has(moved, other))
                    y = add_applied(y, load_block(view, rank, lane),
                                    sub(mode_at(view, moved, mode, other), own));
            }
            if (has_couplings(view))
                y = add(y, coupled_mode(view, moved, mode, row));
            add_force_at_arm(&loads, lane, free_part(OWN(view, scene.tags)[row], y),
                             offset_between(view, row, loaded.first * LANES));
        }
    return lanes_sum_rigid(&loads);
}

// Only the lower triangle is kept.
SHARED double *coarse_at(View view, int i, int j) {
    return OWN(view, coarse.matrix) + (size_t)(i > j ? i : j) * view.batch->coarse.stride + (i > j ? j : i);
}

SHARED void clear_coarse(View view, int i, int argument) {
    (void)argument;
    double *row = coarse_at(view, i, 0);
    for (int first = 0; first <= i; first += LANES)
        FOR_LANES (lane)
            row[first + lane] = 0;
    int groups = view.batch->coarse.groups;
    for (int first = 0; first < groups && i < groups; first += LANES)
        FOR_LANES (lane)
            if (first + lane < groups)
                OWN(view, coarse.linked)[i * groups + first + lane] = first + lane == i;
}

// Marks the groups that the slice's own has entries or couplings with. Many workers may set one mark.
SHARED void link_groups(View view, int slice, int argument) {
    (void)argument;
    const Batch *batch = view.batch;
    const int *group_of = batch->coarse.slice_group;
    bool *linked = OWN(view, coarse.linked) + group_of[slice] * batch->coarse.groups;
    for (int rank = batch->mesh.rank_start[slice]; rank < batch->mesh.rank_start[slice + 1]; rank++)
        FOR_LANES (lane)
            linked[group_of[batch->mesh.columns[(size_t)rank * LANES + lane] / LANES]] = true;
    if (has_couplings(view))
        FOR_LANES (lane)
            FOR_ROW_MEMBERS (view, slice * LANES + lane, place) {
                int coupling = row_member_at(view, place).coupling;
                if (!is_too_wide(view, coupling))
                    FOR_MEMBERS (view, coupling, index)
                        linked[group_of[OWN(view, couplings.members)[index].row / LANES]] = true;
            }
}

SHARED void project_groups(View view, int item, int argument) {
    (void)argument;
    int pair = item / RIGID_MODES, group = pair / view.batch->coarse.groups,
        other = pair % view.batch->coarse.groups;
    if (other > group || !OWN(view, coarse.linked)[pair])
        return;
    int mode = item % RIGID_MODES, j = other * RIGID_MODES + mode;
    const int *starts = view.batch->coarse.group_start;
    RigidModes column = project_mode(view, range_at(starts, group), range_at(starts, other), mode);
    for (int k = 0; k < RIGID_MODES; k++)
        if (group * RIGID_MODES + k >= j)
            publish(coarse_at(view, group * RIGID_MODES + k, j), (double)rigid_component(column, k));
}

// Leaves out the modes that an aggregate does not really have: those that supports hold, or a line's twist.
SHARED Mat6 invert_own_modes(Mat6 m) {
    double floors[RIGID_MODES];
    for (int k = 0; k < RIGID_MODES; k++) {
        int first = k - k % 3;
        floors[k] = 1e-6 * (fabs(m.at[first][first]) + fabs(m.at[first + 1][first + 1]) +
                            fabs(m.at[first + 2][first + 2]));
    }
    return invert_above_floors(m, floors);
}

// The items are the middle level's slices, and then the clusters.
SHARED void invert_aggregates(View view, int item, int argument) {
    (void)argument;
    const double weight = 0.6; // the levels above and below correct part of the same error
    int cluster = item - view.batch->coarse.middle;
    SliceRange slice = {item, item + 1},
               range = cluster < 0 ? slice : range_at(view.batch->coarse.cluster_start, cluster);
    Mat6 m;
    for (int mode = 0; mode < RIGID_MODES; mode++) {
        RigidModes column = project_mode(view, range, range, mode);
        for (int k = mode; k < RIGID_MODES; k++)
            m.at[k][mode] = m.at[mode][k] = (double)rigid_component(column, k);
    }
    m = invert_own_modes(m);
    real *inverse = (cluster < 0 ? OWN(view, coarse.slice_inverses) : OWN(view, coarse.cluster_inverses)) +
                    (size_t)(cluster < 0 ? item : cluster) * RIGID_MODES * RIGID_MODES;
    for (int k = 0; k < RIGID_MODES * RIGID_MODES && lanes_leader(); k++)
        inverse[k] = (real)(weight * m.at[k / RIGID_MODES][k % RIGID_MODES]);
}

SHARED Mat6 coarse_block(View view, int group) {
    Mat6 m;
    for (int i = 0; i < RIGID_MODES; i++)
        for (int j = 0; j < RIGID_MODES; j++)
            m.at[i][j] = *coarse_at(view, group * RIGID_MODES + i, group * RIGID_MODES + j);
    return m;
}

// A pivot below its floor is all rounding.
SHARED void find_floors(View view, int group, int argument) {
    (void)argument;
    Mat6 m = coarse_block(view, group), inverse = invert_own_modes(m);
    for (int k = 0; k < RIGID_MODES; k++) {
        double noise = (1e-11 + (double)REAL_EPSILON) * fabs(m.at[k][k]);
        publish(OWN(view, coarse.floors) + group * RIGID_MODES + k,
                inverse.at[k][k] > 0 ? noise : (double)INFINITY);
    }
}

// The coarse matrix is eliminated a group at a time, by the sweep operator (Goodnight 1979), which turns it
// into minus its inverse. The panels hold the group's columns before (0 to 5) and after (6 to 11).
SHARED double *panel(View view, int index) {
    return OWN(view, coarse.panels) + (size_t)index * view.batch->coarse.stride;
}

SHARED void eliminate_panel(View view, int item, int group) {
    int first = group * RIGID_MODES;
    Mat6 pivot = invert_above_floors(coarse_block(view, group), OWN(view, coarse.floors) + first);
    FOR_LANES (lane) {
        int i = item * LANES + lane;
        bool inside = i / RIGID_MODES == group;
        double before[RIGID_MODES];
        for (int k = 0; k < RIGID_MODES; k++) {
            before[k] = inside                                        ? -(i == first + k)
                        : i < view.batch->coarse.groups * RIGID_MODES ? *coarse_at(view, i, first + k)
                                                                      : 0;
            panel(view, k)[i] = before[k];
        }
        for (int k = 0; k < RIGID_MODES; k++) {
            double after = 0;
            for (int c = 0; c < RIGID_MODES; c++)
                after = fma(before[c], pivot.at[c][k], after);
            panel(view, RIGID_MODES + k)[i] = after;
        }
    }
}

// Of the entries of row i from `from` on and before `end`. All are loaded first, since no load may pass a
// store.
SHARED void update_entries(View view, int i, int from, int end, const double *after) {
    double *row = coarse_at(view, i, 0), values[LOADS_AT_ONCE][LANE_SLOTS];
    const double *before = panel(view, 0);
    UNROLLED
    for (int n = 0; n < LOADS_AT_ONCE; n++)
        FOR_LANES (lane) {
            int j = (from + n * LANES < end ? from + n * LANES : from) + lane;
            double value = row[j];
            UNROLLED
            for (int k = 0; k < RIGID_MODES; k++)
                value = fma(-after[k], before[k * view.batch->coarse.stride + j], value);
            values[n][SLOT(lane)] = value;
        }
    UNROLLED
    for (int n = 0; n < LOADS_AT_ONCE; n++)
        if (from + n * LANES < end)
            FOR_LANES (lane)
                row[from + n * LANES + lane] = values[n][SLOT(lane)];
}

// An item is a stretch of a row.
SHARED void eliminate_rest(View view, int item, int group) {
    int rows = view.batch->coarse.groups * RIGID_MODES, i = item % rows, first = group * RIGID_MODES;
    int start = item / rows * ELIMINATED_STRETCH,
        end = start + ELIMINATED_STRETCH <= i ? start + ELIMINATED_STRETCH : i + 1;
    if (start > i)
        return;
    double *row = coarse_at(view, i, 0), after[RIGID_MODES];
    if (i / RIGID_MODES == group) {
        for (int from = start; from < end; from += LANES)
            FOR_LANES (lane)
                row[from + lane] = panel(view, RIGID_MODES + i - first)[from + lane];
        return;
    }
    bool coupled = false;
    UNROLLED
    for (int k = 0; k < RIGID_MODES; k++) {
        after[k] = panel(view, RIGID_MODES + k)[i];
        coupled |= after[k] != 0;
    }
    for (int from = start; coupled && from < end; from += LOADS_AT_ONCE * LANES)
        update_entries(view, i, from, end, after);
    FOR_LANES (lane) { // each column by the lane that has just written it
        int k = (lane - first) & (LANES - 1);
        if (k < RIGID_MODES && first + k >= start && first + k < end)
            row[first + k] = panel(view, RIGID_MODES + k)[i];
    }
}

// In f32, to halve the bytes that an iteration reads. Raising the diagonal by more than the rounding can take
// away keeps it positive.
SHARED void store_inverse(View view, int i, int argument) {
    (void)argument;
    int size = view.batch->coarse.groups * RIGID_MODES;
    double raise = 1 + (double)FLT_EPSILON * sqrt((double)size);
    float *row = OWN(view, coarse.inverse) + (size_t)i * view.batch->coarse.stride;
    for (int from = 0; from < size; from += LANES)
        FOR_LANES (lane) {
            int j = from + lane;
            row[j] = j < size ? (float)(-*coarse_at(view, i, j) * (i == j ? raise : 1)) : 0;
        }
}

#endif
