// Finds the machine's cards, and whether this build can use them.
#include "gpu.cuh"

#include <stdio.h>

namespace {

// It is built for the same cards as the real kernels, and takes no time to load or compile.
__global__ void probe_kernel() {
}

bool check_kernels(const cudaDeviceProp &properties, GpuInfo *info, Error *error) {
    cudaFuncAttributes attributes = {};
    cudaError_t status = cudaFuncGetAttributes(&attributes, reinterpret_cast<const void *>(probe_kernel));
    info->compiles_ptx = attributes.binaryVersion > attributes.ptxVersion;
    return status == cudaSuccess ||
           FAIL(error, STATUS_SYSTEM_FAILED,
                "the GPU %s cannot load this build's kernels: %s; build with "
                "-DCMAKE_CUDA_ARCHITECTURES=%d%d, or update the driver",
                info->name, cudaGetErrorString(status), properties.major, properties.minor);
}

} // namespace

int gpu_count(Error *why_not) {
    int count = 0, driver = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0)
        return count;
    status = status == cudaSuccess ? cudaErrorNoDevice : status;
    if (status != cudaErrorInsufficientDriver && status != cudaErrorStubLibrary) {
        error_set(why_not, STATUS_SYSTEM_FAILED, "%s", cudaGetErrorString(status));
        return status == cudaErrorNoDevice ? 0 : -1;
    }
    if (cudaDriverGetVersion(&driver) != cudaSuccess || !driver) {
        error_set(why_not, STATUS_SYSTEM_FAILED, "there is no NVIDIA driver");
        return 0;
    }
    error_set(why_not, STATUS_SYSTEM_FAILED,
              "the NVIDIA driver is for CUDA %d.%d, and too old for this build's CUDA %d.%d; update the "
              "driver, or build with an older nvcc",
              driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    return -1;
}

bool gpu_describe(int index, GpuInfo *info, Error *error) {
    cudaDeviceProp properties;
    size_t total = 0;
    int watchdog = 0;
    if (!succeeded(cudaGetDeviceProperties(&properties, index), "cudaGetDeviceProperties", error))
        return false;
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    if (properties.major * 10 + properties.minor < 75)
        return FAIL(error, STATUS_SYSTEM_FAILED, "%s has compute capability %d.%d, and sinew needs 7.5",
                    info->name, properties.major, properties.minor);
    bool described = succeeded(cudaSetDevice(index), "cudaSetDevice", error) &&
                     check_kernels(properties, info, error) &&
                     succeeded(cudaMemGetInfo(&info->free_bytes, &total), "cudaMemGetInfo", error) &&
                     succeeded(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index),
                               "cudaDeviceGetAttribute", error) &&
                     succeeded(cudaDeviceGetAttribute(&info->f64_slowdown,
                                                      cudaDevAttrSingleToDoublePrecisionPerfRatio, index),
                               "cudaDeviceGetAttribute", error);
    info->has_watchdog = watchdog;
    return described;
}
