// For LD_PRELOAD: fails the allocation whose number is in FAIL_ALLOCATION, counting from 1. If there are
// fewer, it says so as the program ends.
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static atomic_long remaining, by_openmp;

// Allocations before this belong to the loader, and to libraries as they start.
__attribute__((constructor)) static void arm(void) {
    const char *number = getenv("FAIL_ALLOCATION");
    remaining = number ? strtol(number, NULL, 10) : 0;
}

__attribute__((destructor)) static void report(void) {
    if (remaining > 0)
        fprintf(stderr, "no allocation failed; to go, but for OpenMP's: %ld\n", remaining + by_openmp);
}

static bool fails(void) {
    if (--remaining != 0)
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return fails() ? NULL : libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    return fails() ? NULL : libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return fails() ? NULL : libc_realloc(ptr, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : libc_memalign(alignment, size);
}

// OpenMP calls this for each parallel region that has a single thread.
void *memalign(size_t alignment, size_t size) {
    by_openmp++;
    return aligned_alloc(alignment, size);
}
