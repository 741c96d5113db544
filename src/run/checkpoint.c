#include "run/checkpoint.h"

#include "base/files.h"

#include <string.h>
#include <xxhash.h>

enum { CHECKPOINT_FORMAT = 1 };

// The file is this, the row and the state, in little-endian order.
typedef struct {
    char magic[8];
    uint64_t format, checksum;
    CheckpointHead head;
} Preamble;

static const char magic[8] = "SINEWCP";

static uint64_t checksum(const Checkpoint *checkpoint) {
    uint64_t hash = XXH3_64bits(&checkpoint->head, sizeof checkpoint->head);
    hash = XXH3_64bits_withSeed(checkpoint->row, checkpoint->head.column_count * sizeof(double), hash);
    return XXH3_64bits_withSeed(checkpoint->state, checkpoint->head.state_size, hash);
}

bool checkpoint_write(const char *path, const Checkpoint *checkpoint, bool sync, Error *error) {
    Preamble preamble = {
        .format = CHECKPOINT_FORMAT, .checksum = checksum(checkpoint), .head = checkpoint->head};
    memcpy(preamble.magic, magic, sizeof magic);
    Draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    fwrite(&preamble, sizeof preamble, 1, draft.stream);
    fwrite(checkpoint->row, sizeof(double), checkpoint->head.column_count, draft.stream);
    fwrite(checkpoint->state, 1, checkpoint->head.state_size, draft.stream);
    return (!sync || draft_sync(&draft, error)) && draft_commit(&draft, error);
}

// Returns what is wrong with the file, or NULL.
static const char *unpack(Checkpoint *checkpoint) {
    static const char damaged[] = "is damaged";
    const Input *file = &checkpoint->file;
    const Preamble *preamble = (const void *)file->bytes;
    if (file->size < sizeof *preamble || memcmp(preamble->magic, magic, sizeof magic) != 0)
        return damaged;
    if (preamble->format != CHECKPOINT_FORMAT)
        return "is from a later version of sinew";
    const CheckpointHead *head = &preamble->head;
    size_t rest = file->size - sizeof *preamble;
    if (head->column_count > rest / sizeof(double) ||
        head->state_size != rest - head->column_count * sizeof(double))
        return damaged;
    checkpoint->head = *head;
    checkpoint->row = (const void *)(preamble + 1);
    checkpoint->state = checkpoint->row + head->column_count;
    return checksum(checkpoint) == preamble->checksum ? NULL : damaged;
}

bool checkpoint_read(Checkpoint *checkpoint, const char *path, Error *error) {
    *checkpoint = (Checkpoint){0};
    if (!input_open(&checkpoint->file, path, SIZE_MAX, error))
        return false;
    const char *fault = unpack(checkpoint);
    if (!fault)
        return true;
    checkpoint_close(checkpoint);
    return FAIL(error, STATUS_BAD_INPUT, "%s: %s; remove it, and --resume starts that run again", path,
                fault);
}

void checkpoint_close(Checkpoint *checkpoint) {
    input_close(&checkpoint->file);
    *checkpoint = (Checkpoint){0};
}
