#include "headers/compiler.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

#include "util/file.h"

// None of these changes a layout. They redirect output, reshape messages or hide types.
static const char *const unwanted_flags[] = {
    "-[cSEPCHv]",
    "-CC",
    "-d[DIMNU]",
    "-M*",
    "-Wp,-M*",
    "-g",
    "-g[0-9dglnstz]*",
    "-gbtf",
    "-gctf*",
    "-flto*",
    "-save-temps*",
    "--coverage",
    "-Werror*",
    "-Wfatal-errors",
    "-pedantic*",
    "-fsyntax-only",
    "-fmax-errors=*",
    "-fmessage-length=*",
    "-fdiagnostics-*",
    "-fcolor-diagnostics",
    "-fdirectives-only",
    "-fdebug-types-section",
    "-femit-struct-debug-*",
    "-fvisibility=*",
};
static const char *const unwanted_with_value[] = {"-o", "-x", "-M[FTQJ]"};

static bool is_among(const char *const *globs, size_t count, const char *word)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(globs[i], word, 0) == 0)
            return true;
    return false;
}

static void add_words(struct compiler *compiler, const char *text)
{
    char **words = buildargv(text);
    for (char **word = words; word && *word; word++) {
        if (is_among(unwanted_with_value, COUNT_OF(unwanted_with_value), *word) && word[1])
            word++;
        else if (**word && !is_among(unwanted_flags, COUNT_OF(unwanted_flags), *word))
            VEC_PUSH(compiler->command, arena_string(&compiler->arena, *word));
    }
    freeargv(words);
}

bool compiler_init(struct compiler *compiler, const struct header_request *request,
                   struct error *error)
{
    struct arena *arena = &compiler->arena;
    compiler->request = request;
    add_words(compiler, getenv("CC"));
    if (!compiler->command.count)
        VEC_PUSH(compiler->command, "cc");
    if (request->include_dirs)
        FOR_EACH (folder, *request->include_dirs)
            VEC_PUSH(compiler->command, arena_printf(arena, "-I%s", **folder ? *folder : "."));
    add_words(compiler, getenv("CFLAGS"));
    if (request->defines)
        FOR_EACH (define, *request->defines) {
            VEC_PUSH(compiler->command, "-D");
            VEC_PUSH(compiler->command, *define);
        }
    VEC_PUSH(compiler->command, "-w");

    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    compiler->folder = mkdtemp(arena_printf(arena, "%s/abigate-XXXXXX", parent));
    if (!compiler->folder)
        return FAIL(error, "cannot create a folder in %s: %s", parent, strerror(errno));
    compiler->source = arena_printf(arena, "%s/probe.c", compiler->folder);
    compiler->object = arena_printf(arena, "%s/probe.o", compiler->folder);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void compiler_deinit(struct compiler *compiler)
{
    if (compiler->folder)
        nftw(compiler->folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    process_output_deinit(&compiler->output);
    free(compiler->command.items);
    arena_deinit(&compiler->arena);
}

static void append_flags(string_list *arguments, const char *const *flags)
{
    for (; *flags; flags++)
        VEC_PUSH(*arguments, *flags);
}

static bool run(struct compiler *compiler, const char *text, const string_list *flags,
                struct error *error)
{
    // Not replace_file: waiting for the disk would cost more than the compile.
    FILE *file = fopen(compiler->source, "we");
    bool written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        return FAIL(error, "cannot write %s: %s", compiler->source, strerror(errno));

    AUTO_VEC string_list arguments = {0};
    FOR_EACH (word, compiler->command)
        VEC_PUSH(arguments, *word);
    FOR_EACH (flag, *flags)
        VEC_PUSH(arguments, *flag);
    VEC_PUSH(arguments, compiler->source);
    return process_run(&arguments, &compiler->output, error) ||
           FAIL_IN(error, "reading headers needs a C compiler, named by CC");
}

bool compiler_preprocess(struct compiler *compiler, const char *text, const char *const *flags,
                         struct error *error)
{
    AUTO_VEC string_list all = {0};
    FOR_EACH (header, *compiler->request->headers) {
        if (is_folder(*header))
            return FAIL(error, "%s is a folder; name the headers in it one by one", *header);
        append_flags(&all, (const char *[]){"-include", *header, NULL});
    }
    append_flags(&all, flags);
    append_flags(&all, (const char *[]){"-E", "-x", "c", NULL});
    return run(compiler, text, &all, error);
}

bool compiler_compile(struct compiler *compiler, const char *text, const char *const *flags,
                      struct error *error)
{
    AUTO_VEC string_list all = {0};
    append_flags(&all, flags);
    append_flags(&all, (const char *[]){"-c", "-O0", "-gdwarf-5", "-g", "-fno-common",
                                        "-fno-sanitize=all", "-o", compiler->object, "-x",
                                        "cpp-output", NULL});
    return run(compiler, text, &all, error);
}

bool is_error_message(const char *line, size_t length)
{
    // Quoted source lines, which can say anything, are indented.
    const char *word = memmem(line, length, "error: ", strlen("error: "));
    return word && line[0] != ' ' && (word == line || word[-1] == ' ');
}

bool compiler_failure(const struct compiler *compiler, struct error *error)
{
    const char *messages = compiler->output.err.items;
    for (const char *line = messages; *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        if (is_error_message(line, length))
            return FAIL(error, "the headers do not compile: %.*s", (int)length, line);
        line += length;
    }
    return FAIL(error, "%s ended with status %d on the headers%s%.*s", compiler->command.items[0],
                compiler->output.status, *messages ? ": " : "", (int)strcspn(messages, "\n"),
                messages);
}
