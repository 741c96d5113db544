#include "base/memory.h"

#include <stdlib.h>

static void (*exhaustion_handler)(size_t bytes);

void memory_on_exhaustion(void (*handler)(size_t bytes)) {
    exhaustion_handler = handler;
}

void memory_exhausted(size_t bytes) {
    if (exhaustion_handler)
        exhaustion_handler(bytes);
    abort();
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        memory_exhausted(count * size);
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size) {
    void *moved = reallocarray(memory, count ? count : 1, size);
    if (!moved)
        memory_exhausted(count * size);
    return moved;
}

void *list_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity)
        return items;
    *capacity = count < 8 ? 16 : 2 * count;
    return reallocate(items, *capacity, size);
}

void *pool_adopt(Pool *pool, void *memory) {
    LIST_PUSH(pool, memory);
    return memory;
}

void *pool_allocate(Pool *pool, size_t count, size_t size) {
    return pool_adopt(pool, allocate(count, size));
}

void pool_free(Pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        free(pool->items[i]);
    free(pool->items);
    *pool = (Pool){0};
}
