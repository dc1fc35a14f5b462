#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "cli/input.h"
#include "elf/debuginfod.h"
#include "input/unpacked.h"
#include "report/report.h"

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
};

static void print_help(FILE *stream)
{
    fputs("Usage: abigate COMMAND [OPTION]... [OPERAND]...\n\n"
          "Checks that programs built against one version of a library still run with another.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExit status: 0 passes, 1 fails, 2 could not check.\n"
          "Every command has --help. abigate --version prints the version.\n\n"
          "Example:\n  abigate diff old/libx.so new/libx.so\n",
          stream);
}

static const struct command *find_command(const char *name, struct error *error)
{
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (same_text(name, commands[i]->name))
            return commands[i];
        names[i] = commands[i]->name;
    }
    const char *nearest = nearest_word(name, names, COUNT_OF(names));
    if (nearest)
        error_set(error, "no command '%s'; did you mean '%s'?", name, nearest);
    else
        error_set(error, "no command '%s'; see abigate --help", name);
    return NULL;
}

static bool run(int count, char **arguments, enum status *status, struct error *error)
{
    const char *first = arguments[0];
    bool wants_help =
        same_text(first, "--help") || same_text(first, "-h") || same_text(first, "help");
    if (same_text(first, "--version")) {
        puts("abigate " ABIGATE_VERSION);
        return true;
    }
    if (wants_help && count == 1) {
        print_help(stdout);
        return true;
    }
    const struct command *command = find_command(arguments[wants_help], error);
    CLEANUP(options_deinit) struct options options = {0};
    if (!command || (!wants_help && !options_parse(command, count, arguments, &options, error)))
        return false;
    if (wants_help || option_given(&options, OPTION_HELP)) {
        print_command_help(command);
        return true;
    }
    if (option_given(&options, OPTION_DEBUGINFOD) && !fetching_enable(error))
        return false;
    return unpack_debug_packages(&options, error) && command->run(&options, status, error);
}

int main(int count, char **arguments)
{
    if (count < 2) {
        print_help(stderr);
        return STATUS_UNCHECKED;
    }
    // A write past the file size limit then fails like one to a full disk, and is cleaned up.
    signal(SIGXFSZ, SIG_IGN);
    keep_freed_memory();
    enum status status = STATUS_PASS;
    struct error error;
    if (run(count - 1, arguments + 1, &status, &error)) {
        if (fflush(stdout) == 0 && !ferror(stdout))
            return status;
        error_set(&error, "cannot write to standard output: %s", strerror(errno));
    }
    AUTO_VEC text_buffer message = {0};
    text_append(&message, "abigate: ");
    CLEANUP(arena_deinit) struct arena arena = {0};
    append_printable(&message, unpacked_label(&arena, error.message));
    fprintf(stderr, "%s\n", message.items);
    return STATUS_UNCHECKED;
}
