// Keeps count of how far each site can still go before it might touch something.
#ifndef SINEW_KERNELS_LEEWAY_H
#define SINEW_KERNELS_LEEWAY_H

#include "kernels/sites.h"

// Before a search at u + lead v. The obstacles have moved if it is the first of its step.
SHARED void track_slice(View view, Vector u, real lead, bool first, int slice) {
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 now = lead == 0 ? load(u, row) : add_scaled(load(u, row), lead, load(VECTOR(view, v), row));
        double travel = (double)norm(sub(now, load(VECTOR(view, u_seen), row))), carried = 0;
        for (int i = 0; i < view.batch->obstacle_count && first; i++) {
            if (!OWN(view, obstacles)[i].motion.curve.count)
                continue;
            Point place = point_add(view.batch->places[row], widened(now));
            carried = wide_max(point_norm(point_sub(carry_place(view, i, place), place)), carried);
        }
        store(VECTOR(view, u_seen), row, now);
        OWN(view, travels)[row] = 1.001 * (travel + carried); // for rounding
        OWN(view, touched)[row] = false;
    }
}

// Most sites are far from everything. Leaving them out changes no result, so a checkpoint needs none of this.
SHARED bool needs_search(View view, int site) {
    if (site >= view.batch->site_count)
        return false;
    const int *rows = view.batch->sites[site].rows;
    const double *travels = OWN(view, travels);
    OWN(view, leeways)[site] -= wide_max(travels[rows[0]], wide_max(travels[rows[1]], travels[rows[2]]));
    return !(OWN(view, leeways)[site] > 0) || contact_count(view, site);
}

#endif
