// Not getopt_long: it accepts abbreviations, which a later option could make ambiguous.
#include "cli/command.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 30 };

static bool spells(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

static const Option *find_option(const Command *command, const char *word, size_t length) {
    for (int group = 0; group < MAX_OPTION_GROUPS; group++)
        for (const Option *option = command->options[group]; option && option->name; option++)
            if (spells(option->name, word, length) || spells(option->alias, word, length))
                return option;
    return NULL;
}

// Returns the count of words that the option takes up, or 0. `next` is NULL after the last word.
static int parse_option(Arguments *arguments, const Command *command, const char *word, const char *next,
                        Error *error) {
    size_t length = strcspn(word, "=");
    const Option *option = find_option(command, word, length);
    const char *attached = word[length] ? word + length + 1 : NULL, *value = attached ? attached : next;
    if (!option)
        return FAIL(error, STATUS_BAD_INPUT, "unknown option %.*s", (int)length, word);
    if (!option->value && attached)
        return FAIL(error, STATUS_BAD_INPUT, "%s takes no value", option->name);
    if (option->value && (!value || !*value || (!attached && strncmp(value, "--", 2) == 0)))
        return FAIL(error, STATUS_BAD_INPUT, "%.*s needs a value: %s", (int)length, word, option->value);
    LIST_PUSH(&arguments->options, (GivenOption){option, option->value ? value : ""});
    return option->value && !attached ? 2 : 1;
}

bool arguments_parse(Arguments *arguments, const Command *command, int count, char *const *words,
                     Error *error) {
    *arguments = (Arguments){0};
    bool only_operands = false;
    for (int i = 0, taken = 1; i < count; i += taken) {
        const char *word = words[i];
        taken = 1;
        if (only_operands || word[0] != '-' || !word[1])
            LIST_PUSH(&arguments->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
            return arguments->wants_help = true;
        else
            taken = parse_option(arguments, command, word, i + 1 < count ? words[i + 1] : NULL, error);
        if (!taken)
            return false;
    }
    if (arguments->operands.count < (size_t)command->min_operands)
        return FAIL(error, STATUS_BAD_INPUT, "too few arguments");
    if (arguments->operands.count > (size_t)command->max_operands)
        return FAIL(error, STATUS_BAD_INPUT, "unexpected argument '%s'",
                    arguments->operands.items[command->max_operands]);
    return true;
}

void arguments_free(Arguments *arguments) {
    free(arguments->operands.items);
    free(arguments->options.items);
}

static void print_option(const Option *option) {
    int width = printf("  %s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                       option->name, option->value ? option->value : "");
    for (const char *line = option->help; *line; width = 0) {
        int length = (int)strcspn(line, "\n");
        printf("%*s %.*s\n", HELP_COLUMN - width, "", length, line);
        line += length + (line[length] == '\n');
    }
}

void command_print_help(const Command *command) {
    printf("Usage: sinew %s%s\n\n%s.\n%s\nOptions:\n", command->name, command->usage, command->summary,
           command->description);
    for (int group = 0; group < MAX_OPTION_GROUPS; group++)
        for (const Option *option = command->options[group]; option && option->name; option++)
            print_option(option);
    print_option(&(Option){"--help", NULL, "Show this help", "-h"});
}

const char *option_text(const Arguments *arguments, const char *name) {
    for (size_t i = arguments->options.count; i-- > 0;)
        if (strcmp(arguments->options.items[i].option->name, name) == 0)
            return arguments->options.items[i].value;
    return NULL;
}

void option_texts(const Arguments *arguments, const char *name, TextList *values) {
    for (size_t i = 0; i < arguments->options.count; i++)
        if (strcmp(arguments->options.items[i].option->name, name) == 0)
            text_list_add(values, "%s", arguments->options.items[i].value);
}

bool option_number(const Arguments *arguments, const char *name, double *value, Error *error) {
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    char *end = NULL;
    *value = strtod(text, &end);
    if (*end || !isfinite(*value) || *value < 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: expected a number that is not negative, found '%s'", name,
                    text);
    return true;
}

bool option_integer(const Arguments *arguments, const char *name, int64_t low, int64_t high, int64_t *value,
                    Error *error) {
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (*end || errno || *value < low || *value > high)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: expected a whole number from %" PRId64 " to %" PRId64 ", found '%s'", name, low,
                    high, text);
    return true;
}
