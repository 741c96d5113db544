// How a function says that it failed: it fills an Error and returns false or NULL.
#ifndef SINEW_BASE_ERROR_H
#define SINEW_BASE_ERROR_H

#include <stdbool.h>

// The values are the program's exit statuses.
typedef enum {
    STATUS_OK = 0,
    STATUS_DIFFERENT = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_SIMULATION_FAILED = 3,
    STATUS_SYSTEM_FAILED = 4,
} Status;

enum { ERROR_MESSAGE_SIZE = 8192 };

typedef struct {
    Status status;
    char message[ERROR_MESSAGE_SIZE]; // one line a fault, with no final newline
} Error;

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

void error_set(Error *error, Status status, const char *format, ...) PRINTF_LIKE(3);

// Puts context, such as a file name, in front of the message.
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

// For `return FAIL(error, STATUS_BAD_INPUT, "...")`. A macro, so that analysers see the false.
#define FAIL(...) (error_set(__VA_ARGS__), false)

#endif
