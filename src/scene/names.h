// Finds things by name in logarithmic time, so that no file makes checking quadratic.
#ifndef SINEW_SCENE_NAMES_H
#define SINEW_SCENE_NAMES_H

// A zeroed one is empty. It keeps pointers to the names, not copies.
typedef struct {
    void *root;
} Names;

// Returns what the name stood for until now, or NULL.
const void *names_put(Names *names, const char *name, const void *thing);
const void *names_get(const Names *names, const char *name);
void names_free(Names *names);

// The candidate that a word is most likely a misspelling of. Start with {.word = word}.
typedef struct {
    const char *word;
    const char *best; // NULL while no candidate is close
    int distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
