// For LD_PRELOAD: fails the allocation whose number is in FAIL_ALLOCATION, counting from 1. If there are
// fewer, it says so as the program ends.
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void *libc_malloc(size_t size) __asm__("__libc_malloc");
void *libc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *libc_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void *libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static atomic_long remaining;

typedef int Main(int count, char **words, char **environment);
typedef int Start(Main *main, int count, char **words, void *init, void *fini, void *loader_fini,
                  void *stack);

static Main *program_main;

// Allocations before main belong to the loader, and to libraries as they start. CUDA's does not survive
// losing one, and no program can do anything about that.
static int armed_main(int count, char **words, char **environment) {
    const char *number = getenv("FAIL_ALLOCATION");
    remaining = number ? strtol(number, NULL, 10) : 0;
    return program_main(count, words, environment);
}

Start start_main __asm__("__libc_start_main");

int start_main(Main *main, int count, char **words, void *init, void *fini, void *loader_fini, void *stack) {
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    program_main = main;
    return start(armed_main, count, words, init, fini, loader_fini, stack);
}

__attribute__((destructor)) static void report(void) {
    if (remaining > 0)
        fprintf(stderr, "no allocation failed; to go: %ld\n", (long)remaining);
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

void *memalign(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}
