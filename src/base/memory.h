// Allocation that never returns NULL, and pools that free many allocations at once.
#ifndef SINEW_BASE_MEMORY_H
#define SINEW_BASE_MEMORY_H

#include <stddef.h>

// The handler is called when memory runs out, and must not return. The default aborts.
void memory_on_exhaustion(void (*handler)(size_t bytes));
void memory_exhausted(size_t bytes) __attribute__((noreturn));

// Zeroed memory, to be given to free().
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

// Owns allocations until pool_free. A zeroed Pool is empty. Not for several threads at once.
typedef struct {
    void **items;
    size_t count, capacity;
} Pool;

void *pool_allocate(Pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));
void *pool_adopt(Pool *pool, void *memory); // takes over, and returns, a result of allocate()
void pool_free(Pool *pool);

#define NEW(type, count) ((type *)allocate((size_t)(count), sizeof(type)))
#define POOL_NEW(pool, type, count) ((type *)pool_allocate(pool, (size_t)(count), sizeof(type)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// A growing array. A zeroed one is empty; free its items when done.
#define LIST(type) \
    struct { \
        type *items; \
        size_t count, capacity; \
    }

void *list_make_room(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#define LIST_PUSH(list, ...) \
    ((list)->items = list_make_room((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (list)->items[(list)->count++] = (__VA_ARGS__))

#endif
