// Prints the command table as a part of the manual page (.1) or of the bash completion (.bash).
#include <stdio.h>

#include "cli/options.h"

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
};

static const struct described_option {
    const char *name;
    char letter;
    const char *value, *help;
} described_options[OPTION_COUNT] = {
#define OPTION(constant, ...) {__VA_ARGS__},
#include "cli/options.def"
#undef OPTION
};

// \& keeps a line that starts with a dot or a quote from being a request.
static void print_roff(const char *before, const char *text, const char *after)
{
    printf("%s\\&", before);
    for (; *text; text++) {
        if (*text == '\n')
            printf("\n\\&");
        else if (*text == '-')
            printf("\\-");
        else if (*text == '\\')
            printf("\\e");
        else if (*text == '\'' || *text == '`')
            printf("\\(%cq", *text == '`' ? 'd' : 'a');
        else
            putchar(*text);
    }
    printf("%s", after);
}

static void print_manual_entry(const struct command *command)
{
    print_roff(".SS abigate ", command->name, " [OPTION...] ");
    print_roff("", command->operands, "\n");
    print_roff("", command->description, "\n");
    print_roff(".PP\n.RS\n.EX\n", command->example, "\n.EE\n.RE\n");
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        const struct described_option *option = &described_options[id];
        if (!command_takes(command, id))
            continue;
        printf(".TP\n");
        if (option->letter)
            printf("\\fB\\-%c\\fR, ", option->letter);
        print_roff("\\fB\\-\\-", option->name, "\\fR");
        if (option->value)
            print_roff(" \\fI", option->value, "\\fR");
        print_roff("\n", option->help, "\n");
    }
}

static void print_completion_tables(void)
{
    printf("    local -A options=(\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        printf("        [%s]='", commands[i]->name);
        for (size_t id = 0; id < OPTION_COUNT; id++)
            if (command_takes(commands[i], id))
                printf(" --%s", described_options[id].name);
        printf("'\n");
    }
    printf("    )\n    local -A values=(\n");
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        const struct described_option *option = &described_options[id];
        if (option->value)
            printf("        [--%s]='%s'\n", option->name, option->value);
        if (option->value && option->letter)
            printf("        [-%c]='%s'\n", option->letter, option->value);
    }
    printf("    )\n    local rules='");
    for (size_t id = 0; id < RULE_COUNT; id++)
        printf(" %s", rules[id].id);
    printf("'\n");
}

int main(int count, char **arguments)
{
    const char *kind = count == 2 ? arguments[1] : NULL;
    if (same_text(kind, ".bash")) {
        print_completion_tables();
    } else if (same_text(kind, ".1")) {
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            print_manual_entry(commands[i]);
    } else {
        fputs("usage: describe .1|.bash\n", stderr);
        return STATUS_UNCHECKED;
    }
    return fflush(stdout) == 0 ? STATUS_PASS : STATUS_UNCHECKED;
}
