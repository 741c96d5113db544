// A CUDA runtime with cards that do not exist, through the linker's --wrap as in failing_cuda.c. Variables
// named PRETEND_... describe them. It runs nothing: the first launch of a team says its shape, and fails.
#if __has_include(<cuda_runtime_api.h>) // the linter works without the toolkit
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

static int current;

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static cudaError_t count_cards(int *count) {
    *count = setting("PRETEND_CARDS", 1);
    return setting("PRETEND_DRIVER", CUDART_VERSION) < CUDART_VERSION ? cudaErrorInsufficientDriver
                                                                      : cudaSuccess;
}

static cudaError_t describe_card(struct cudaDeviceProp *properties) {
    int capability = setting("PRETEND_CAPABILITY", 90);
    *properties =
        (struct cudaDeviceProp){.name = "Pretend", .major = capability / 10, .minor = capability % 10};
    return cudaSuccess;
}

static int attribute(enum cudaDeviceAttr which) {
    return which == cudaDevAttrKernelExecTimeout                  ? setting("PRETEND_WATCHDOG", 0)
           : which == cudaDevAttrSingleToDoublePrecisionPerfRatio ? setting("PRETEND_F64_RATIO", 2)
           : which == cudaDevAttrMultiProcessorCount              ? 132
           : which == cudaDevAttrMaxSharedMemoryPerBlockOptin     ? 227 << 10
                                                                  : which == cudaDevAttrClusterLaunch;
}

// Card N has no code in the build if bit N of PRETEND_NO_CODE is set.
static cudaError_t load_kernel(struct cudaFuncAttributes *attributes) {
    *attributes =
        (struct cudaFuncAttributes){.ptxVersion = 90, .binaryVersion = setting("PRETEND_CAPABILITY", 90)};
    return setting("PRETEND_NO_CODE", 0) >> current & 1 ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

// Passes succeed, and the first team's launch says what it is and fails.
static cudaError_t launch(const cudaLaunchConfig_t *config) {
    if (config->attrs->id == cudaLaunchAttributeProgrammaticStreamSerialization)
        return cudaSuccess;
    int is_cluster = config->numAttrs && config->attrs->id == cudaLaunchAttributeClusterDimension;
    fprintf(stderr, "pretend: clusters of %u\n", is_cluster ? config->attrs->val.clusterDim.x : 0);
    return cudaErrorLaunchFailure;
}

static cudaError_t allocate(void **memory, size_t bytes) {
    *memory = calloc(1, bytes);
    return *memory ? cudaSuccess : cudaErrorMemoryAllocation;
}

// In two stages, since the header may rename a function by a macro. Each takes only the arguments that it
// needs.
#define WRAP(name, parameters, result) WRAP_SYMBOL(name, parameters, result)
#define WRAP_SYMBOL(symbol, parameters, result) \
    cudaError_t __wrap_##symbol parameters { \
        return result; \
    }

// clang-format off
WRAP(cudaGetDeviceCount, (int *count), count_cards(count))
WRAP(cudaDriverGetVersion, (int *version), (*version = setting("PRETEND_DRIVER", CUDART_VERSION), cudaSuccess))
WRAP(cudaGetDeviceProperties, (struct cudaDeviceProp *properties), describe_card(properties))
WRAP(cudaDeviceGetAttribute, (int *value, enum cudaDeviceAttr which), (*value = attribute(which), cudaSuccess))
WRAP(cudaSetDevice, (int device), (current = device, cudaSuccess))
WRAP(cudaMemGetInfo, (size_t *unused), (*unused = 1 << 30, cudaSuccess))
WRAP(cudaMalloc, (void **memory, size_t bytes), allocate(memory, bytes))
WRAP(cudaMallocHost, (void **memory, size_t bytes), allocate(memory, bytes))
WRAP(cudaFree, (void *memory), (free(memory), cudaSuccess))
WRAP(cudaFreeHost, (void *memory), (free(memory), cudaSuccess))
WRAP(cudaFuncGetAttributes, (struct cudaFuncAttributes *attributes), load_kernel(attributes))
WRAP(cudaOccupancyMaxPotentialClusterSize, (int *blocks), (*blocks = setting("PRETEND_CLUSTER", 8), cudaSuccess))
WRAP(cudaLaunchKernelExC, (const cudaLaunchConfig_t *config), launch(config))
WRAP(cudaFuncSetAttribute, (void), cudaSuccess)
WRAP(cudaMemsetAsync, (void), cudaSuccess)
WRAP(cudaMemcpyAsync, (void), cudaSuccess)
WRAP(cudaMemcpy2DAsync, (void), cudaSuccess)
WRAP(cudaStreamCreateWithFlags, (void), cudaSuccess)
WRAP(cudaStreamSynchronize, (void), cudaSuccess)
// clang-format on
#endif
