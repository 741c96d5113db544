#include "scene/names.h"

#include "base/memory.h"

#include <ctype.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const void *thing;
} Entry;

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

const void *names_put(Names *names, const char *name, const void *thing) {
    Entry *entry = NEW(Entry, 1);
    entry->name = name;
    Entry **stored = tsearch(entry, &names->root, compare_entries);
    if (!stored)
        memory_exhausted(sizeof *entry);
    if (*stored != entry)
        free(entry);
    const void *previous = (*stored)->thing;
    (*stored)->thing = thing;
    return previous;
}

const void *names_get(const Names *names, const char *name) {
    Entry **stored = tfind(&(Entry){name, NULL}, &names->root, compare_entries);
    return stored ? (*stored)->thing : NULL;
}

void names_free(Names *names) {
    tdestroy(names->root, free);
    names->root = NULL;
}

enum { LONGEST_WORD = 40 };

static int smaller(int a, int b) {
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours, without regard to case.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = smaller(cost[i - 1][j - 1] + differs, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    const char *word = suggestion->word;
    int word_length = (int)strnlen(word, LONGEST_WORD), length = (int)strnlen(candidate, LONGEST_WORD);
    int allowed = 1 + smaller(word_length, length) / 4;
    int distance = edit_distance(word, word_length, candidate, length);
    // A longer or shorter form, such as youngs_modulus for young, counts for less than any typing error.
    if (distance > allowed) {
        if (smaller(word_length, length) < 4 || !(strcasestr(word, candidate) || strcasestr(candidate, word)))
            return;
        distance += LONGEST_WORD;
    }
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
