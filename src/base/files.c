#include "base/files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void file_error(Error *error, const char *path, const char *action) {
    error_set(error, STATUS_SYSTEM_FAILED, "%s: cannot %s: %s", path, action, strerror(errno));
}

char *path_join(const char *folder, const char *name) {
    size_t length = strlen(folder);
    return text_format("%s%s%s", folder, length && folder[length - 1] != '/' ? "/" : "", name);
}

char *path_stem(const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    bool has_extension = dot && (size_t)(dot - name) > strspn(name, ".");
    return text_format("%.*s", (int)(has_extension ? (size_t)(dot - name) : strlen(name)), name);
}

bool path_exists(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0;
}

bool path_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool folder_has(const char *folder, const char *name) {
    char *path = path_join(folder, name);
    bool exists = path_exists(path);
    free(path);
    return exists;
}

bool folder_make(const char *path, Error *error) {
    char *prefix = text_format("%s/", path);
    bool made = true;
    for (char *slash = strchr(prefix + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!path_is_folder(prefix) && mkdir(prefix, 0777) != 0 &&
            !(errno == EEXIST && path_is_folder(prefix)))
            made = errno == EEXIST ? FAIL(error, STATUS_BAD_INPUT, "%s: is a file, not a folder", prefix)
                                   : FILE_FAIL(error, prefix, "make the folder");
        *slash = '/';
    }
    free(prefix);
    return made;
}

bool folder_make_for(const char *file, Error *error) {
    char *folder = text_format("%.*s", (int)(basename(file) - file), file);
    bool made = folder_make(folder, error);
    free(folder);
    return made;
}

bool folder_visit(const char *folder, EntryVisitor *visit, Error *error) {
    DIR *listing = opendir(folder);
    if (!listing)
        return FILE_FAIL(error, folder, "read");
    bool visited = true;
    for (const struct dirent *entry = readdir(listing); visited && entry; entry = readdir(listing))
        visited = visit(folder, entry->d_name, error);
    closedir(listing);
    return visited;
}

static char *draft_name(const char *path) {
    const char *name = basename(path);
    return text_format("%.*s.%s.draft", (int)(name - path), path, name);
}

bool file_remove(const char *folder, const char *name, Error *error) {
    char *path = path_join(folder, name), *draft = draft_name(path);
    unlink(draft); // a crash may have left one
    bool removed = unlink(path) == 0 || errno == ENOENT || FILE_FAIL(error, path, "remove");
    free(draft);
    free(path);
    return removed;
}

bool file_close(FILE *stream, const char *path, Error *error) {
    bool intact = !ferror(stream);
    return (fclose(stream) == 0 && intact) || FILE_FAIL(error, path, "write");
}

bool file_write_at(int file, const void *bytes, size_t size, int64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file, (const char *)bytes + done, size - done, offset + (int64_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool draft_open(Draft *draft, const char *path, Error *error) {
    *draft = (Draft){.path = text_format("%s", path), .draft_path = draft_name(path)};
    draft->stream = fopen(draft->draft_path, "we");
    if (draft->stream)
        return true;
    file_error(error, path, "write");
    draft_discard(draft);
    return false;
}

bool draft_open_in(Draft *draft, const char *folder, const char *name, Error *error) {
    char *path = path_join(folder, name);
    bool opened = draft_open(draft, path, error);
    free(path);
    return opened;
}

bool draft_sync(Draft *draft, Error *error) {
    if (fflush(draft->stream) == 0 && fdatasync(fileno(draft->stream)) == 0)
        return true;
    file_error(error, draft->path, "write");
    draft_discard(draft);
    return false;
}

static void draft_free(Draft *draft) {
    free(draft->path);
    free(draft->draft_path);
    *draft = (Draft){0};
}

bool draft_commit(Draft *draft, Error *error) {
    bool committed = file_close(draft->stream, draft->path, error) &&
                     (rename(draft->draft_path, draft->path) == 0 || FILE_FAIL(error, draft->path, "write"));
    if (!committed)
        unlink(draft->draft_path);
    draft_free(draft);
    return committed;
}

void draft_discard(Draft *draft) {
    if (draft->stream) {
        fclose(draft->stream);
        unlink(draft->draft_path);
    }
    draft_free(draft);
}

bool file_replace(const char *folder, const char *name, const void *bytes, size_t size, Error *error) {
    Draft draft;
    if (!draft_open_in(&draft, folder, name, error))
        return false;
    fwrite(bytes, 1, size, draft.stream);
    return draft_commit(&draft, error);
}
