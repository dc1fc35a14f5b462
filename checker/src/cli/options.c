#include "cli/options.h"

#include <getopt.h>
#include <stdio.h>

#include "util/parallel.h"

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 28 };

static const struct {
    const char *name;
    char letter;
    const char *value, *help;
} table[OPTION_COUNT] = {
#define OPTION(constant, ...) {__VA_ARGS__},
#include "cli/options.def"
#undef OPTION
};

bool command_takes(const struct command *command, enum option_id id)
{
    if (id == OPTION_DEBUGINFOD)
        id = OPTION_DEBUG_DIR;
    return id == OPTION_HELP || command->options >> id & 1;
}

static bool refuse_option(const struct command *command, const char *argument, struct error *error)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    AUTO_VEC string_list names = {0};
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (command_takes(command, id))
            VEC_PUSH(names, arena_printf(&arena, "--%s", table[id].name));
    const char *given = arena_substring(&arena, argument, strcspn(argument, "="));
    const char *nearest = nearest_word(given, names.items, names.count);
    if (same_text(nearest, given))
        return FAIL(error, "%s takes no value", given);
    if (nearest && given[1] == '-')
        return FAIL(error, "%s has no option %s; did you mean %s?", command->name, given, nearest);
    return FAIL(error, "%s has no option %s; see abigate %s --help", command->name, given,
                command->name);
}

static enum option_id option_of_code(int code)
{
    enum option_id id = 0;
    while (code != FIRST_LONG_CODE + (int)id && code != table[id].letter)
        id++;
    return id;
}

// In `diff --used-by PATH OLD NEW` the list has taken the operands.
static void return_operands(const struct command *command, string_list *list, size_t place,
                            string_list *operands)
{
    if (command->min_operands != command->max_operands)
        return;
    while (operands->count < command->min_operands && list->count > 1) {
        VEC_PUSH(*operands, NULL);
        memmove(&operands->items[place + 1], &operands->items[place],
                (operands->count - 1 - place) * sizeof *operands->items);
        operands->items[place] = VEC_POP(*list);
    }
}

static bool collect(const struct command *command, int count, char **arguments,
                    struct options *options, struct error *error)
{
    struct option longs[OPTION_COUNT + 1] = {0}, *next = longs;
    AUTO_VEC text_buffer letters = {0};
    // Operands come in place, as code 1, and a missing value as ':'.
    text_append(&letters, "-:");
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (!command_takes(command, id))
            continue;
        *next++ =
            (struct option){table[id].name, table[id].value != NULL, NULL, FIRST_LONG_CODE + id};
        if (table[id].letter)
            text_printf(&letters, "%c%s", table[id].letter, table[id].value ? ":" : "");
    }
    string_list *taker = &options->operands, *last_list = NULL;
    size_t operands_before_list = 0;
    for (int code, at = 1; (code = getopt_long(count, arguments, letters.items, longs, NULL)) != -1;
         at = optind) {
        if (code == '?')
            return refuse_option(command, arguments[at], error);
        if (code == ':')
            return FAIL(error, "%s needs a value", arguments[at]);
        if (code == 1) {
            VEC_PUSH(*taker, optarg);
            continue;
        }
        enum option_id id = option_of_code(code);
        VEC_PUSH(options->values[id], optarg ? optarg : "");
        taker = &options->operands;
        if (command->lists >> id & 1) {
            taker = last_list = &options->values[id];
            operands_before_list = options->operands.count;
        }
    }
    while (optind < count)
        VEC_PUSH(options->operands, arguments[optind++]);
    if (last_list)
        return_operands(command, last_list, operands_before_list, &options->operands);
    return true;
}

static bool interpret_language(struct options *options, struct error *error)
{
    const char *name = option_value(options, OPTION_LANGUAGE);
    if (!name || strcasecmp(name, "c") == 0)
        options->language = LANGUAGE_C;
    else if (strcasecmp(name, "c++") == 0)
        options->language = LANGUAGE_CXX;
    else
        return FAIL(error, "--language takes c or c++, not '%s'", name);
    return true;
}

static bool interpret(struct options *options, struct error *error)
{
    const char *jobs = option_value(options, OPTION_JOBS),
               *level = option_value(options, OPTION_FAIL_ON);
    char *end = NULL;
    long number = jobs ? strtol(jobs, &end, 10) : available_cores();
    if ((end && *end) || number < 1 || number > MAX_JOBS)
        return FAIL(error, "--jobs takes a number from 1 to %d, not '%s'", MAX_JOBS, jobs);
    options->jobs = (unsigned)number;

    if (!level || same_text(level, "break"))
        options->fail_on = VERDICT_BREAK;
    else if (same_text(level, "caution"))
        options->fail_on = VERDICT_CAUTION;
    else if (same_text(level, "any"))
        options->fail_on = VERDICT_COMPATIBLE;
    else
        return FAIL(error, "--fail-on takes break, caution or any, not '%s'", level);
    return interpret_language(options, error);
}

bool options_parse(const struct command *command, int count, char **arguments,
                   struct options *options, struct error *error)
{
    if (!collect(command, count, arguments, options, error) || !interpret(options, error))
        return false;
    size_t given = options->operands.count;
    if (option_given(options, OPTION_HELP) ||
        (given >= command->min_operands && given <= command->max_operands))
        return true;
    return FAIL(error, "too %s operands; usage: abigate %s [OPTION]... %s",
                given < command->min_operands ? "few" : "many", command->name, command->operands);
}

void options_deinit(struct options *options)
{
    free(options->operands.items);
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        free(options->values[id].items);
}

void print_command_help(const struct command *command)
{
    printf("Usage: abigate %s [OPTION]...%s%s\n\n%s\n\nOptions:\n", command->name,
           *command->operands ? " " : "", command->operands, command->description);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (!command_takes(command, id))
            continue;
        int width = table[id].letter ? printf("  -%c, ", table[id].letter) : printf("      ");
        width += printf("--%s %s", table[id].name, table[id].value ? table[id].value : "");
        printf("%*s  %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", table[id].help);
    }
    printf("\nExample:\n  %s\n", command->example);
}
