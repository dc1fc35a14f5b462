// The command line, parsed.
#pragma once

#include "compare/rules.h"
#include "model/names.h"
#include "util/error.h"
#include "util/text.h"

enum option_id {
#define OPTION(constant, ...) OPTION_##constant,
#include "cli/options.def"
#undef OPTION
    OPTION_COUNT
};

#define TAKES(constant) (1ULL << OPTION_##constant)

struct options {
    string_list operands;
    string_list values[OPTION_COUNT]; // each time that an option was given; "" for a switch
    unsigned jobs;
    enum verdict fail_on;
    enum language language;
};

// The last value, or NULL if the option was not given.
static inline const char *option_value(const struct options *options, enum option_id id)
{
    return options->values[id].count ? VEC_LAST(options->values[id]) : NULL;
}

static inline bool option_given(const struct options *options, enum option_id id)
{
    return options->values[id].count > 0;
}

struct command {
    const char *name;
    const char *operands; // for the usage line
    const char *summary;  // one line
    const char *description;
    const char *example;
    unsigned long long options; // TAKES(...) | TAKES(...)
    unsigned long long lists;   // those that take every word up to the next option
    size_t min_operands, max_operands;

    // False is exit status 2, with the error printed. `status` starts as STATUS_PASS.
    bool (*run)(const struct options *options, enum status *status, struct error *error);
};

// Each takes --help, and --debuginfod comes with --debug-dir.
bool command_takes(const struct command *command, enum option_id id);

// `arguments[0]` is the command's name.
bool options_parse(const struct command *command, int count, char **arguments,
                   struct options *options, struct error *error);
void options_deinit(struct options *options);
void print_command_help(const struct command *command);
