// Gives a test an empty working directory: TestSuite(name, .init = temp_folder_enter, .fini =
// temp_folder_leave).
#ifndef SINEW_TESTS_TEMP_FOLDER_H
#define SINEW_TESTS_TEMP_FOLDER_H

#include "base/memory.h"

#include <criterion/criterion.h>
#include <string.h>

extern Pool test_pool; // freed when the test ends

void temp_folder_enter(void);
void temp_folder_leave(void);

// These return the path.
const char *temp_write_bytes(const char *path, const void *bytes, size_t size);
const char *temp_write(const char *path, const char *text);

#define EXPECT_CONTAINS(text, part) cr_expect(strstr(text, part), "expected \"%s\" in: %s", part, text)

#endif
