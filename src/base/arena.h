// Many small allocations, cut from a few blocks of a pool.
#ifndef SINEW_BASE_ARENA_H
#define SINEW_BASE_ARENA_H

#include "base/memory.h"

// Start with {.pool = pool}. The memory is zeroed, and lasts as long as the pool.
typedef struct {
    Pool *pool;
    char *next;
    size_t left;
} Arena;

void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *arena_text(Arena *arena, const char *text) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, (size_t)(count), sizeof(type)))

#endif
