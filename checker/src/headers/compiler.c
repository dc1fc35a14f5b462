#include "headers/compiler.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

#include "util/scratch.h"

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
    "-fvisibility-inlines-hidden",
    "-fkeep-inline-functions",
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
        bool is_for_c = starts_with(*word, "-std=") && !strstr(*word, "++");
        if (is_among(unwanted_with_value, COUNT_OF(unwanted_with_value), *word) && word[1])
            word++;
        else if (**word && !is_among(unwanted_flags, COUNT_OF(unwanted_flags), *word) &&
                 !(is_for_c && compiler->set->is_cxx))
            VEC_PUSH(compiler->command, arena_string(&compiler->arena, *word));
    }
    freeargv(words);
}

// With -x c++, gcc and clang compile C++ under their C names too.
static const char *setting(const struct header_set *set, const char *for_c, const char *for_cxx)
{
    const char *value = set->is_cxx ? getenv(for_cxx) : NULL;
    return value && *value ? value : getenv(for_c);
}

static void add_include_folders(struct compiler *compiler, const string_list *folders)
{
    FOR_EACH (folder, *folders)
        VEC_PUSH(compiler->command,
                 arena_printf(&compiler->arena, "-I%s", **folder ? *folder : "."));
}

bool compiler_init(struct compiler *compiler, const struct header_set *set, struct error *error)
{
    struct arena *arena = &compiler->arena;
    const struct header_request *request = set->request;
    compiler->set = set;
    add_words(compiler, setting(set, "CC", "CXX"));
    if (!compiler->command.count)
        VEC_PUSH(compiler->command, set->is_cxx ? "c++" : "cc");
    if (request->include_dirs)
        add_include_folders(compiler, request->include_dirs);
    add_include_folders(compiler, &set->include_dirs);
    add_words(compiler, setting(set, "CFLAGS", "CXXFLAGS"));
    if (request->defines)
        FOR_EACH (define, *request->defines) {
            VEC_PUSH(compiler->command, "-D");
            VEC_PUSH(compiler->command, *define);
        }
    VEC_PUSH(compiler->command, "-w");

    compiler->folder = scratch_folder(arena, error);
    if (!compiler->folder)
        return false;
    compiler->source = arena_printf(arena, "%s/probe.c", compiler->folder);
    compiler->object = arena_printf(arena, "%s/probe.o", compiler->folder);
    return true;
}

void compiler_deinit(struct compiler *compiler)
{
    if (compiler->folder)
        scratch_remove(compiler->folder);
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
           FAIL_IN(error, compiler->set->is_cxx
                              ? "reading C++ headers needs a C++ compiler, named by CXX"
                              : "reading headers needs a C compiler, named by CC");
}

bool compiler_preprocess(struct compiler *compiler, const char *text, const char *const *flags,
                         struct error *error)
{
    AUTO_VEC string_list all = {0};
    const struct header_set *set = compiler->set;
    if (set->needs_basics)
        append_flags(&all, (const char *[]){"-include", "stdint.h", "-include", "stdio.h", NULL});
    FOR_EACH (index, set->included)
        append_flags(&all, (const char *[]){"-include", set->headers.items[*index].path, NULL});
    append_flags(&all, flags);
    append_flags(&all, (const char *[]){"-E", "-x", set->is_cxx ? "c++" : "c", NULL});
    return run(compiler, text, &all, error);
}

bool compiler_compile(struct compiler *compiler, const char *text, const char *const *flags,
                      struct error *error)
{
    AUTO_VEC string_list all = {0};
    append_flags(&all, (const char *[]){"-O0", "-grecord-gcc-switches", NULL});
    append_flags(&all, flags);
    append_flags(&all,
                 (const char *[]){"-c", "-gdwarf-5", "-g", "-fno-common", "-fno-sanitize=all", "-o",
                                  compiler->object, "-x",
                                  compiler->set->is_cxx ? "c++-cpp-output" : "cpp-output", NULL});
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
            return FAIL(error, "the headers do not compile%s: %.*s",
                        compiler->set->is_cxx ? " as C++" : "", (int)length, line);
        line += length;
    }
    return FAIL(error, "%s ended with status %d on the headers%s%.*s", compiler->command.items[0],
                compiler->output.status, *messages ? ": " : "", (int)strcspn(messages, "\n"),
                messages);
}
