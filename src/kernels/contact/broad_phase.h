// A tree of boxes around the ways of the surface's triangles and edges. Its shape is that of the rest state,
// so it is only refitted, and a box's place in its level says which leaves it holds. A box moves along
// with what it holds, so things that fly side by side do not meet, however far they go.
#ifndef SINEW_KERNELS_CONTACT_BROAD_PHASE_H
#define SINEW_KERNELS_CONTACT_BROAD_PHASE_H

#include "kernels/contact/surface.h"

typedef struct {
    Point low, high;
} Extent;

SHARED Extent extent_with(Extent extent, Point p) {
    Extent more = {point_least(extent.low, p), point_most(extent.high, p)};
    return more;
}

SHARED Extent extent_with_simplex(Extent extent, Simplex s) {
    return extent_with(extent_with(extent_with(extent, s.a), s.b), s.c);
}

SHARED Extent extent_of(Simplex s) {
    Extent first = {s.a, s.a};
    return extent_with_simplex(first, s);
}

SHARED Extent grown(Extent extent, double by) {
    Extent larger = {point_sub(extent.low, point(by, by, by)), point_add(extent.high, point(by, by, by))};
    return larger;
}

typedef struct {
    float low[BOX_BOUNDS], high[BOX_BOUNDS];
} Box;

// Rounding keeps the order of numbers, so boxes that meet still do.
SHARED Box box_between(Extent from, Extent to) {
    Box box = {{(float)from.low.x, (float)from.low.y, (float)from.low.z, (float)to.low.x, (float)to.low.y,
                (float)to.low.z},
               {(float)from.high.x, (float)from.high.y, (float)from.high.z, (float)to.high.x,
                (float)to.high.y, (float)to.high.z}};
    return box;
}

// Holds the primitive's core on its way, with all that it may be held off by, and its surface when clear.
SHARED Box moving_box(View view, int primitive) {
    Path core = path_of(view, primitive, view.batch->implicit);
    Simplex surface = simplex_in(OWN(view, surface.clear), primitive_of(view, primitive), false);
    double margin = inset_of(view, primitive) + skin_of(view, primitive).outer;
    return box_between(grown(extent_with_simplex(extent_of(core.from), surface), margin),
                       grown(extent_of(core.to), margin));
}

SHARED BoxGroup *group_at(View view, int level, int group) {
    return OWN(view, surface.boxes) + level_start(view.batch->surface.leaf_count, level) + group;
}

SHARED Box joined_boxes(View view, int level, int group) {
    const BoxGroup *boxes = group_at(view, level, group);
    int count = level_size(view.batch->surface.leaf_count, level) - group * GROUP_BOXES;
    Box sum;
    UNROLLED
    for (int k = 0; k < BOX_BOUNDS; k++) {
        sum.low[k] = boxes->low[k][0];
        sum.high[k] = boxes->high[k][0];
        UNROLLED
        for (int i = 1; i < GROUP_BOXES; i++) {
            float low = boxes->low[k][i], high = boxes->high[k][i];
            sum.low[k] = i < count && low < sum.low[k] ? low : sum.low[k];
            sum.high[k] = i < count && high > sum.high[k] ? high : sum.high[k];
        }
    }
    return sum;
}

SHARED void refit_boxes(View view, int bundle, int level) {
    FOR_LANES (lane) {
        int index = bundle * LANES + lane;
        if (index >= level_size(view.batch->surface.leaf_count, level))
            continue;
        Box box = level ? joined_boxes(view, level - 1, index)
                        : moving_box(view, view.batch->surface.leaves[index]);
        BoxGroup *boxes = group_at(view, level, index / GROUP_BOXES);
        UNROLLED
        for (int k = 0; k < BOX_BOUNDS; k++) {
            boxes->low[k][index % GROUP_BOXES] = box.low[k];
            boxes->high[k][index % GROUP_BOXES] = box.high[k];
        }
    }
}

// A bit for each box that may meet this one. Two that are apart on one side at both ends are so all the way.
SHARED unsigned meeting_boxes(const BoxGroup *boxes, const Box *box) {
    unsigned meeting = 0;
    for (int i = 0; i < GROUP_BOXES; i++) {
        int apart = 0;
        UNROLLED
        for (int k = 0; k < 3; k++)
            apart |= ((boxes->low[k][i] > box->high[k]) & (boxes->low[k + 3][i] > box->high[k + 3])) |
                     ((boxes->high[k][i] < box->low[k]) & (boxes->high[k + 3][i] < box->low[k + 3]));
        meeting |= (unsigned)!apart << i;
    }
    return meeting;
}

typedef struct {
    Box box;
    int first, last;  // leaf
    int level, index; // of the box to be opened next
    bool goes_on;
    unsigned __int128 waiting; // a byte for each level above, with the boxes that are yet to be opened
} TreeSearch;

// Among the triangles, which are the first leaves, or else the edges.
SHARED TreeSearch search_leaves(View view, Box box, bool triangles) {
    int middle = view.batch->surface.triangle_count, first = triangles ? 0 : middle,
        end = triangles ? middle : view.batch->surface.leaf_count;
    TreeSearch search = {box, first, end - 1, view.batch->surface.levels, 0, first < end, 0};
    return search;
}

// A bit for each box in it that the search meets.
SHARED unsigned open_box(View view, const TreeSearch *search) {
    int level = search->level - 1, start = search->index * GROUP_BOXES,
        first = (search->first >> (TREE_BITS * level)) - start,
        last = (search->last >> (TREE_BITS * level)) - start;
    unsigned wanted = (2U << (last < GROUP_BOXES ? last : GROUP_BOXES - 1)) - (1U << (first > 0 ? first : 0));
    return wanted & meeting_boxes(group_at(view, level, search->index), &search->box);
}

// Goes to the first of these boxes of the one just opened, or else to the next that waits above.
SHARED void descend(TreeSearch *search, unsigned boxes) {
    search->waiting = search->waiting << GROUP_BOXES | boxes;
    search->goes_on = search->waiting != 0;
    if (!search->goes_on)
        return;
    for (search->level--; !(uint8_t)search->waiting; search->level++) {
        search->waiting >>= GROUP_BOXES;
        search->index /= GROUP_BOXES;
    }
    search->index = search->index * GROUP_BOXES + lowest_bit((unsigned)search->waiting);
    search->waiting &= search->waiting - 1;
}

// Some of the primitives that a search finds. Each stage of sifting them is a loop of its own: in nested
// ones, a GPU's lanes would wait for each other at every turn.
enum { NEAR_ROOM = 64 };

typedef struct {
    int count, primitives[NEAR_ROOM];
} NearList;

// The next primitives whose boxes meet the search's, in the order of the leaves.
SHARED void collect_near(View view, TreeSearch *search, NearList *near) {
    int count = 0;
    while (search->goes_on && count + GROUP_BOXES <= NEAR_ROOM) {
        unsigned boxes = open_box(view, search);
        for (; search->level == 1 && boxes; boxes &= boxes - 1)
            near->primitives[count++] = search->index * GROUP_BOXES + lowest_bit(boxes);
        descend(search, boxes);
    }
    OVERLAPPED
    for (int i = 0; i < count; i++)
        near->primitives[i] = view.batch->surface.leaves[near->primitives[i]];
    near->count = count;
}

// Keeps those for which the condition holds.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable
#define SIFT(near, primitive, condition) \
    do { \
        int kept = 0; \
        for (int nth = 0; nth < (near)->count; nth++) { \
            int primitive = (near)->primitives[kept] = (near)->primitives[nth]; \
            kept += (condition); \
        } \
        (near)->count = kept; \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

#endif
