// Allocated strings, and lists of them.
#ifndef SINEW_BASE_TEXT_H
#define SINEW_BASE_TEXT_H

#include "base/error.h"
#include "base/memory.h"

// The caller frees the result.
char *text_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *pool_format(Pool *pool, const char *format, ...) PRINTF_LIKE(2) __attribute__((returns_nonnull));

typedef LIST(char *) TextList;

void text_list_add(TextList *list, const char *format, ...) PRINTF_LIKE(2);
TextList text_list_copy(const TextList *list);
int text_list_find(const TextList *list, const char *text); // -1 if it is not there
void text_list_free(TextList *list);

#endif
