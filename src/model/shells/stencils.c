// Lists the hinges that each facet uses at any time, and the rows of those.
#include "model/shells/builder.h"
#include "model/shells/leans.h"

// While the stencils are listed. The last facet's uses and members are at the ends.
typedef struct {
    const ShellBuilder *builder;
    int facet;
    LIST(HingeUse) uses;
    IntList members;
} Stencils;

static uint8_t find_member(Stencils *stencils, int node) {
    Facet *facet = &stencils->builder->shells->facets[stencils->facet];
    for (int k = 0; k < facet->member_count; k++)
        if (stencils->members.items[facet->first_member + k] == node)
            return (uint8_t)k;
    LIST_PUSH(&stencils->members, node);
    return (uint8_t)facet->member_count++;
}

static void use_hinge(Stencils *stencils, int hinge) {
    const Shells *shells = stencils->builder->shells;
    Facet *facet = &shells->facets[stencils->facet];
    if (hinge == NO_HINGE)
        return;
    for (size_t k = (size_t)facet->first_use; k < stencils->uses.count; k++)
        if (stencils->uses.items[k].hinge == hinge)
            return;
    HingeUse use = {stencils->facet, .hinge = hinge};
    for (int corner = 0; corner < 4; corner++)
        use.members[corner] = find_member(stencils, shells->hinges[hinge].rows[corner]);
    facet->use_count++;
    LIST_PUSH(&stencils->uses, use);
}

static bool has_passing_clamp(const ShellBuilder *builder, const Facet *facet) {
    bool any = false;
    for (int k = 0; k < 3; k++)
        any |= facet->clamps[k] != NO_HINGE &&
               isfinite(builder->untils[builder->shells->hinges[facet->clamps[k]].clamp]);
    return any;
}

static void use_facet(Stencils *stencils, const Facet *facet) {
    for (int k = 0; k < 3; k++) {
        use_hinge(stencils, facet->hinges[k]);
        use_hinge(stencils, facet->clamps[k]);
    }
}

// Beside a clamp that lets go, the lean may come to draw on any hinge of the side's two facets.
static void use_side(Stencils *stencils, int side) {
    const Shells *shells = stencils->builder->shells;
    Lean lean = side_lean(&(Bending){.shells = shells}, side);
    for (int k = 0; k < lean.count; k++)
        use_hinge(stencils, lean.hinges[k]);
    int across = shells->sides[side].across;
    const Facet *own = &shells->facets[side / 3],
                *other = across == NO_SIDE ? own : &shells->facets[across / 3];
    if (has_passing_clamp(stencils->builder, own) || has_passing_clamp(stencils->builder, other)) {
        use_facet(stencils, own);
        use_facet(stencils, other);
    }
}

static void list_hinge_uses(Shells *shells, Pool *pool) {
    shells->hinge_uses = POOL_NEW(pool, int, shells->use_count);
    for (int use = 0; use < shells->use_count; use++)
        shells->hinges[shells->uses[use].hinge].use_count++;
    for (int k = 0, first = 0; k < shells->hinge_count; k++) {
        shells->hinges[k].first_use = first;
        first += shells->hinges[k].use_count;
        shells->hinges[k].use_count = 0;
    }
    for (int use = 0; use < shells->use_count; use++) {
        Hinge *hinge = &shells->hinges[shells->uses[use].hinge];
        shells->hinge_uses[hinge->first_use + hinge->use_count++] = use;
    }
}

void add_stencils(ShellBuilder *builder) {
    Shells *shells = builder->shells;
    Pool *pool = &builder->model->pool;
    Stencils stencils = {.builder = builder};
    for (; stencils.facet < shells->facet_count; stencils.facet++) {
        Facet *facet = &shells->facets[stencils.facet];
        facet->first_use = (int)stencils.uses.count;
        facet->first_member = (int)stencils.members.count;
        for (facet->member_count = 0; facet->member_count < 3; facet->member_count++)
            LIST_PUSH(&stencils.members, facet->rows[facet->member_count]);
        for (int k = 0; k < 3; k++)
            use_side(&stencils, 3 * stencils.facet + k);
    }
    shells->use_count = (int)stencils.uses.count;
    shells->member_count = (int)stencils.members.count;
    shells->uses = pool_adopt(pool, stencils.uses.items);
    shells->members = pool_adopt(pool, stencils.members.items);
    list_hinge_uses(shells, pool);
}
