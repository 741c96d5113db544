#include "cli/console.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const double REDRAW_SECONDS = 0.1;

static struct {
    bool is_shown;
    double started, first_done, last_done, drawn;
} progress;

void console_clear_progress(void) {
    if (progress.is_shown)
        fputs("\r\033[K", stderr);
    progress.is_shown = false;
}

static void print_message(const char *prefix, const char *format, va_list arguments) {
    console_clear_progress();
    char message[ERROR_MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    fprintf(stderr, "sinew: %s%s\n", prefix, message); // one write, since shards share a terminal
}

#define DEFINE_MESSAGE(name, prefix) \
    void name(const char *format, ...) { \
        va_list arguments; \
        va_start(arguments, format); \
        print_message(prefix, format, arguments); \
        va_end(arguments); \
    }

DEFINE_MESSAGE(console_error, "error: ")
DEFINE_MESSAGE(console_warn, "warning: ")
static DEFINE_MESSAGE(note, "")

    static void skip_note(const char *format, ...) {
    (void)format;
}

static void show_progress(double done, double total, const char *unit) {
    double now = clock_seconds();
    if (progress.started == 0 || done < progress.last_done) { // another scene has begun
        progress.started = progress.drawn = now;
        progress.first_done = done;
    }
    progress.last_done = done;
    if (now - progress.drawn < REDRAW_SECONDS || done <= progress.first_done)
        return;
    long left = (long)((total - done) * (now - progress.started) / (done - progress.first_done) + 0.5);
    fprintf(stderr, "\r%3d%%  %.0f/%.0f %s  ETA %ld:%02ld:%02ld\033[K", (int)(100 * done / total), done,
            total, unit, left / 3600, left / 60 % 60, left % 60);
    progress.drawn = now;
    progress.is_shown = true;
}

static void skip_progress(double done, double total, const char *unit) {
    (void)done, (void)total, (void)unit;
}

Observer console_observer(bool quiet) {
    return (Observer){quiet ? skip_note : note, console_warn,
                      !quiet && isatty(STDERR_FILENO) ? show_progress : skip_progress};
}

void console_print_json(cJSON *json) {
    char *text = cJSON_Print(json);
    puts(text);
    free(text);
    cJSON_Delete(json);
}

void console_print_indented(const TextList *lines) {
    for (size_t i = 0; i < lines->count; i++)
        printf("  %s\n", lines->items[i]);
}
