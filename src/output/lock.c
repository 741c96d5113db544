#include "output/lock.h"

#include "base/files.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool lock_open(Lock *lock, const char *folder, Error *error) {
    *lock = (Lock){text_format("%s", folder), -1};
    if (!folder_make(folder, error))
        return false;
    char *path = path_join(folder, ".lock");
    lock->file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    bool opened = lock->file >= 0 || FILE_FAIL(error, path, "write");
    free(path);
    return opened;
}

void lock_close(Lock *lock) {
    if (lock->folder && lock->file >= 0)
        close(lock->file);
    free(lock->folder);
    *lock = (Lock){0};
}

static struct flock range(short type, int64_t first, int64_t count) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = count};
}

static bool fail_busy(const Lock *lock, Error *error) {
    return FAIL(error, STATUS_BAD_INPUT, "%s: another sinew process is writing this folder", lock->folder);
}

bool lock_take(const Lock *lock, int64_t byte, Error *error) {
    struct flock request = range(F_WRLCK, byte, 1);
    if (fcntl(lock->file, F_OFD_SETLK, &request) == 0)
        return true;
    return errno == EAGAIN || errno == EACCES ? fail_busy(lock, error)
                                              : FILE_FAIL(error, lock->folder, "lock");
}

bool lock_wait(const Lock *lock, int64_t byte, Error *error) {
    struct flock request = range(F_WRLCK, byte, 1);
    return TEMP_FAILURE_RETRY(fcntl(lock->file, F_OFD_SETLKW, &request)) == 0 ||
           FILE_FAIL(error, lock->folder, "lock");
}

void lock_release(const Lock *lock, int64_t byte) {
    struct flock request = range(F_UNLCK, byte, 1);
    fcntl(lock->file, F_OFD_SETLK, &request);
}

bool lock_expect_free(const Lock *lock, int64_t first, int64_t count, Error *error) {
    struct flock request = range(F_WRLCK, first, count);
    if (fcntl(lock->file, F_OFD_GETLK, &request) != 0)
        return FILE_FAIL(error, lock->folder, "lock");
    return request.l_type == F_UNLCK || fail_busy(lock, error);
}
