#include "base/arena.h"

#include <string.h>

enum { BLOCK_SIZE = 8192, ALIGNMENT = 8 };

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    if (count > BLOCK_SIZE / 4 / size)
        return pool_allocate(arena->pool, count, size);
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || bytes > arena->left) {
        arena->next = pool_allocate(arena->pool, BLOCK_SIZE, 1);
        arena->left = BLOCK_SIZE;
    }
    arena->next += bytes;
    arena->left -= bytes;
    return arena->next - bytes;
}

char *arena_text(Arena *arena, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(arena_allocate(arena, size, 1), text, size);
}
