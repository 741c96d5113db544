// The kernel of many explicit steps.
#include "team.cuh"

#include "kernels/explicit.h"

namespace {

// As many as the registers allow.
constexpr int threads_for(Solids solids) {
    constexpr bool f32 = sizeof(real) == 4;
    return solids == SOLIDS_NONE ? (f32 ? 768 : 512) : solids == SOLIDS_HOOKE_TET4 || f32 ? 512 : 256;
}

template <Solids solids, int threads>
__global__ void __launch_bounds__(threads, 1)
    explicit_kernel(const __grid_constant__ Batch batch, TeamShape shape) {
    Team team = team_of(shape);
    FOR_TEAM_VARIANTS (batch, shape, variant)
        if (batch.controls[variant].todo & DO_EXPLICIT)
            explicit_steps(team, view_of(&batch, variant, solids));
}

template <Solids solids> KernelEntry entry() {
    return {reinterpret_cast<const void *>(explicit_kernel<solids, threads_for(solids)>),
            threads_for(solids)};
}

} // namespace

KernelEntry WITH_PRECISION(gpu_explicit)(Solids solids) {
    if (getenv("XT") && solids == SOLIDS_NONE) {
        constexpr int a = sizeof(real) == 4 ? 1024 : 768, b = sizeof(real) == 4 ? 512 : 384;
        return atoi(getenv("XT"))
                   ? KernelEntry{reinterpret_cast<const void *>(explicit_kernel<SOLIDS_NONE, a>), a}
                   : KernelEntry{reinterpret_cast<const void *>(explicit_kernel<SOLIDS_NONE, b>), b};
    }
    const KernelEntry entries[] = {entry<SOLIDS_NONE>(), entry<SOLIDS_HOOKE_TET4>(), entry<SOLIDS_TET4>(),
                                   entry<SOLIDS_ANY>()};
    return entries[solids];
}
