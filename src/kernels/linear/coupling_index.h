// Lists each row's members of couplings: a counting sort by row. Workers fill a row's stretch in any order,
// so the last pass sorts it.
#ifndef SINEW_KERNELS_LINEAR_COUPLING_INDEX_H
#define SINEW_KERNELS_LINEAR_COUPLING_INDEX_H

#include "kernels/linear/couplings.h"

SHARED void count_members(View view, int bundle, int argument) {
    (void)argument;
    int count = coupling_count(view).members;
    FOR_LANES (lane)
        if (bundle * LANES + lane < count)
            shared_add(
                OWN(view, couplings.row_count) + OWN(view, couplings.members)[bundle * LANES + lane].row, 1);
}

SHARED void count_slice_members(View view, int slice, int argument) {
    (void)argument;
    int counts[LANE_SLOTS];
    FOR_LANES (lane)
        counts[SLOT(lane)] = OWN(view, couplings.row_count)[slice * LANES + lane];
    int total = lanes_scan(counts);
    if (lanes_leader())
        OWN(view, couplings.slice_start)[slice] = total;
}

// Turns counts into the sums of those before them, and returns the sum of all. A lane takes several at a
// time, so that a GPU has their loads under way together.
SHARED int scan_counts(int *counts, int length) {
    enum { RUN = 8 };
    int before = 0;
    for (int first = 0; first < length; first += RUN * LANES) {
        int runs[LANE_SLOTS][RUN], sums[LANE_SLOTS];
        FOR_LANES (lane) {
            sums[SLOT(lane)] = 0;
            UNROLLED
            for (int k = 0; k < RUN; k++) {
                runs[SLOT(lane)][k] = sums[SLOT(lane)];
                sums[SLOT(lane)] += first + lane * RUN + k < length ? counts[first + lane * RUN + k] : 0;
            }
        }
        int total = lanes_scan(sums);
        FOR_LANES (lane) {
            UNROLLED
            for (int k = 0; k < RUN; k++)
                if (first + lane * RUN + k < length)
                    counts[first + lane * RUN + k] = before + sums[SLOT(lane)] + runs[SLOT(lane)][k];
        }
        before += total;
    }
    return before;
}

SHARED void place_slice_members(View view, int item, int argument) {
    (void)item, (void)argument;
    int total = scan_counts(OWN(view, couplings.slice_start), view.batch->slices);
    if (!lanes_leader())
        return;
    OWN(view, couplings.row_start)[view.batch->rows] = total;
    view.batch->round.outcomes[view.variant].wanted = *OWN(view, couplings.count);
}

SHARED void place_row_members(View view, int slice, int argument) {
    (void)argument;
    int starts[LANE_SLOTS];
    FOR_LANES (lane)
        starts[SLOT(lane)] = OWN(view, couplings.row_count)[slice * LANES + lane];
    lanes_scan(starts);
    FOR_LANES (lane)
        OWN(view, couplings.row_start)
    [slice * LANES + lane] = OWN(view, couplings.slice_start)[slice] + starts[SLOT(lane)];
}

// Counts each row back down to zero, where the next indexing needs it.
SHARED void list_members(View view, int bundle, int argument) {
    (void)argument;
    int count = coupling_count(view).members;
    FOR_LANES (lane) {
        int index = bundle * LANES + lane;
        if (index >= count)
            continue;
        int row = OWN(view, couplings.members)[index].row,
            left = shared_add(OWN(view, couplings.row_count) + row, -1);
        OWN(view, couplings.row_members)[OWN(view, couplings.row_start)[row + 1] - left] = index;
    }
}

// Shell's sort, since most rows have a few members and some have thousands.
SHARED void sort_integers(int *list, int length) {
    for (int gap = length / 3 + 1;; gap = gap / 3 + 1) {
        for (int i = gap; i < length; i++) {
            int value = list[i], j = i;
            for (; j >= gap && list[j - gap] > value; j -= gap)
                list[j] = list[j - gap];
            list[j] = value;
        }
        if (gap == 1)
            return;
    }
}

SHARED void sort_members(View view, int slice, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        const int *start = OWN(view, couplings.row_start) + slice * LANES + lane;
        sort_integers(OWN(view, couplings.row_members) + start[0], start[1] - start[0]);
        OVERLAPPED
        FOR_ROW_MEMBERS (view, slice * LANES + lane, place) {
            int index = OWN(view, couplings.row_members)[place];
            OWN(view, couplings.row_couplings)[place] = OWN(view, couplings.members)[index].coupling;
            OWN(view, couplings.members)[index].place = place;
        }
    }
}

#endif
