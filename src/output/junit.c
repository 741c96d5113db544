#include "output/junit.h"

#include "base/files.h"
#include "output/format.h"

#include <libgen.h>
#include <stdlib.h>

static void put_case(FILE *stream, const TestCase *test) {
    fputs("    <testcase classname=\"sinew.regress\" name=\"", stream);
    xml_put(stream, test->name);
    fprintf(stream, "\" time=\"%.3f\">", test->seconds);
    const char *element = test->status == STATUS_OK          ? "system-out"
                          : test->status == STATUS_DIFFERENT ? "failure"
                                                             : "error";
    fprintf(stream, "<%s", element);
    if (test->status != STATUS_OK) {
        fputs(" message=\"", stream);
        xml_put(stream, test->summary);
        fputc('"', stream);
    }
    fputc('>', stream);
    xml_put(stream, test->summary);
    for (size_t i = 0; i < test->details.count; i++) {
        fputc('\n', stream);
        xml_put(stream, test->details.items[i]);
    }
    fprintf(stream, "</%s></testcase>\n", element);
}

bool junit_write(const char *path, const TestCase *cases, int count, Error *error) {
    char *copy = text_format("%s", path);
    Draft draft;
    bool opened = folder_make(dirname(copy), error) && draft_open(&draft, path, error);
    free(copy);
    if (!opened)
        return false;
    int failures = 0, errors = 0;
    double seconds = 0;
    for (int i = 0; i < count; i++) {
        failures += cases[i].status == STATUS_DIFFERENT;
        errors += cases[i].status > STATUS_DIFFERENT;
        seconds += cases[i].seconds;
    }
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", draft.stream);
    static const char *const openings[] = {"<testsuites", "  <testsuite"};
    for (int i = 0; i < COUNT_OF(openings); i++)
        fprintf(draft.stream, "%s name=\"sinew\" tests=\"%d\" failures=\"%d\" errors=\"%d\" time=\"%.3f\">\n",
                openings[i], count, failures, errors, seconds);
    for (int i = 0; i < count; i++)
        put_case(draft.stream, &cases[i]);
    fputs("  </testsuite>\n</testsuites>\n", draft.stream);
    return draft_commit(&draft, error);
}

void test_case_free(TestCase *test) {
    free(test->name);
    free(test->summary);
    text_list_free(&test->details);
}
