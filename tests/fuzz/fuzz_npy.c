#include "input_file.h"

#include "base/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error;
    NpyShape shape;
    free(npy_read_doubles(input_file(data, size), 1000, &shape, &error));
    return 0;
}
