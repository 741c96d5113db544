// Stands between sinew and the CUDA runtime, through the linker's --wrap, which tests/CMakeLists.txt gives
// for each WRAP below. Fails the call whose number is in FAIL_CUDA_CALL, counting from 1, and says which that
// was. As the program ends, it says how many calls there were.
#if __has_include(<cuda_runtime_api.h>) // the linter works without the toolkit
#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const cudaError_t FAULT = cudaErrorECCUncorrectable;
static atomic_long calls;

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "shim: %ld calls\n", (long)calls);
}

static bool fails(const char *name) {
    const char *number = getenv("FAIL_CUDA_CALL");
    if (++calls != (number ? strtol(number, NULL, 10) : 0))
        return false;
    fprintf(stderr, "shim: failing %s\n", name);
    return true;
}

// In two stages, since the header may rename a function by a macro.
#define WRAP(name, parameters, ...) WRAP_SYMBOL(#name, name, parameters, __VA_ARGS__)
#define WRAP_SYMBOL(label, symbol, parameters, ...) \
    __typeof__(symbol) __real_##symbol, __wrap_##symbol; \
    cudaError_t __wrap_##symbol parameters { \
        return fails(label) ? FAULT : __real_##symbol(__VA_ARGS__); \
    }

typedef cudaStream_t Stream;
typedef enum cudaMemcpyKind Kind;

// clang-format off
WRAP(cudaGetDeviceCount, (int *count), count)
WRAP(cudaDriverGetVersion, (int *version), version)
WRAP(cudaGetDeviceProperties, (struct cudaDeviceProp *properties, int device), properties, device)
WRAP(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr which, int device), value, which, device)
WRAP(cudaSetDevice, (int device), device)
WRAP(cudaMemGetInfo, (size_t *unused, size_t *total), unused, total)
WRAP(cudaMalloc, (void **memory, size_t bytes), memory, bytes)
WRAP(cudaMallocHost, (void **memory, size_t bytes), memory, bytes)
WRAP(cudaMemsetAsync, (void *to, int value, size_t bytes, Stream stream), to, value, bytes, stream)
WRAP(cudaMemcpyAsync, (void *to, const void *from, size_t bytes, Kind kind, Stream stream),
     to, from, bytes, kind, stream)
WRAP(cudaMemcpy2DAsync, (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                         size_t height, Kind kind, Stream stream),
     to, to_pitch, from, from_pitch, width, height, kind, stream)
WRAP(cudaFuncGetAttributes, (struct cudaFuncAttributes *attributes, const void *kernel), attributes, kernel)
WRAP(cudaFuncSetAttribute, (const void *kernel, enum cudaFuncAttribute which, int value), kernel, which, value)
WRAP(cudaOccupancyMaxPotentialClusterSize, (int *blocks, const void *kernel, const cudaLaunchConfig_t *config),
     blocks, kernel, config)
WRAP(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config, const void *kernel, void **arguments),
     config, kernel, arguments)
WRAP(cudaStreamCreateWithFlags, (Stream *stream, unsigned flags), stream, flags)
WRAP(cudaStreamSynchronize, (Stream stream), stream)
WRAP(cudaFree, (void *memory), memory)
WRAP(cudaFreeHost, (void *memory), memory)
WRAP(cudaStreamDestroy, (Stream stream), stream)
// clang-format on
#endif
