// How long an OpenMP thread spins at a barrier before it sleeps. libgomp's default is milliseconds, which
// makes a step a hundred times slower as soon as another program takes a core.
#include <stdlib.h>

// libgomp reads this in a constructor of its own. It is linked statically so that this one can come first.
__attribute__((constructor(101))) static void spin_briefly(void) {
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "2000", 0);
}
