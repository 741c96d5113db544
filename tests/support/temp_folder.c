#include "support/temp_folder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

Pool test_pool;

static char folder[] = P_tmpdir "/sinew-test-XXXXXX";

void temp_folder_enter(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

void temp_folder_leave(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    pool_free(&test_pool);
}

const char *temp_write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *temp_write(const char *path, const char *text) {
    return temp_write_bytes(path, text, strlen(text));
}
