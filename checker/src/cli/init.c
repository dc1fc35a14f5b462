#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/gating.h"
#include "policy/files.h"
#include "policy/ini_value.h"
#include "report/report.h"
#include "util/file.h"

#define CONFIG_START                                                                               \
    "# `abigate check` fails when the ABI differs from the baselines, and `abigate accept` "       \
    "records\n"                                                                                    \
    "# an intended change. Paths are relative to this file.\n"                                     \
    "\n"                                                                                           \
    "[abigate]\n"                                                                                  \
    "baselines = " DEFAULT_BASELINES "\n"

#define CONFIG_END                                                                                 \
    "\n"                                                                                           \
    "# To keep a struct within a size:\n"                                                          \
    "# [pad example]\n"                                                                            \
    "# type = example_t\n"                                                                         \
    "# limit = 512\n"

enum { PRIVATE_EXPORTS_NAMED = 6 };

// The folders are resolved, so that ".." means what it says. The last name is not, since a link
// such as libz.so outlives the version that it points to.
static const char *absolute_path(struct arena *arena, const char *path)
{
    bool whole = is_folder(path);
    AUTO_FREE char *folder = realpath(whole ? path : path_folder(arena, path), NULL);
    if (!folder)
        return NULL;
    return whole ? arena_string(arena, folder) : path_join(arena, folder, path_name(path));
}

// Both are absolute. What shares no folder with the project, such as /usr/include, stays so.
static const char *relative_path(struct arena *arena, const char *folder, const char *path)
{
    AUTO_VEC text_buffer relative = {0};
    for (; !same_text(folder, "/"); folder = path_folder(arena, folder)) {
        const char *rest = starts_with(path, folder) ? path + strlen(folder) : "unrelated";
        if (*rest == '/' || !*rest) {
            text_append(&relative, *rest ? rest + 1 : ".");
            return text_take(&relative, arena);
        }
        text_append(&relative, "../");
    }
    return path;
}

static void write_values(text_buffer *text, const char *key, const string_list *values)
{
    FOR_EACH (value, *values)
        ini_write(text, key, value, 1, INI_ARGUMENTS);
}

// What does not exist stays as it is: a header may be a name for the include folders to find.
static void write_paths(text_buffer *text, const char *key, const string_list *paths,
                        const char *folder, struct arena *arena)
{
    FOR_EACH (path, *paths) {
        const char *absolute = access(*path, F_OK) == 0 ? absolute_path(arena, *path) : NULL;
        const char *value = absolute ? relative_path(arena, folder, absolute) : *path;
        ini_write(text, key, &value, 1, INI_ARGUMENTS);
    }
}

// "libz" for "build/libz.so.1".
static const char *target_name(struct arena *arena, const char *library)
{
    char *name = arena_string(arena, path_name(library));
    char *suffix = strstr(name, ".so");
    if (suffix)
        *suffix = '\0';
    return is_section_name(name) ? name : "library";
}

static void write_config(text_buffer *text, const struct options *options, const char *name,
                         const char *folder, struct arena *arena)
{
    text_printf(text, CONFIG_START "\n[target %s]\n", name);
    write_paths(text, "library", &options->operands, folder, arena);
    write_paths(text, "header", &options->values[OPTION_HEADER], folder, arena);
    write_paths(text, "include", &options->values[OPTION_INCLUDE], folder, arena);
    write_values(text, "define", &options->values[OPTION_DEFINE]);
    write_paths(text, "debug-dir", &options->values[OPTION_DEBUG_DIR], folder, arena);
    if (options->language == LANGUAGE_CXX)
        text_append(text, "language = c++\n");
    if (option_given(options, OPTION_SYMBOLS_ONLY))
        text_append(text, "symbols-only = yes\n");
    text_append(text, CONFIG_END);
}

// Goes through the config as it will be written, so that `check` is sure to measure the same.
static bool record_baseline(struct gating *gating, const struct options *options, const char *path,
                            struct error *error)
{
    if (!config_read_text(gating->config_text, path, &gating->config, error) ||
        !gating_run(gating, options, true, error))
        return false;
    FOR_EACH (section, gating->result.sections)
        FOR_EACH (note, (*section)->comparison.unchecked)
            return FAIL(error, "%s", *note);
    return true;
}

// A forgotten header or -D leaves symbols unguarded, and this is the moment to notice.
static void describe_private_exports(const struct model *model, text_buffer *text)
{
    if (!model->headers.present) {
        text_append(text, "With no --header, every export and all that it reaches is public.\n");
        return;
    }
    CLEANUP(arena_deinit) struct arena arena = {0};
    AUTO_VEC string_list names = {0};
    FOR_EACH (symbol, model->exports.symbols)
        if (!symbol_is_public(model, symbol))
            VEC_PUSH(names, symbol->name);
    if (!names.count)
        return;
    text_printf(text,
                "The headers do not declare %zu of the %zu exports, which will not be checked:\n",
                names.count, model->exports.symbols.count);
    for (size_t i = 0; i < names.count && i < PRIVATE_EXPORTS_NAMED; i++) {
        text_append(text, i ? ", " : "  ");
        append_printable(text, source_name_of(&arena, names.items[i]));
    }
    text_append(text, names.count > PRIVATE_EXPORTS_NAMED ? ", ...\n" : "\n");
}

static bool print_summary(const struct options *options, const struct result *result,
                          const char *path, const char *baseline, struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    text_append(&text, "Wrote ");
    append_printable(&text, path);
    text_append(&text, " and ");
    append_printable(&text, baseline);
    text_append(&text, ". Commit both, and run `abigate check` after each build.\n");
    FOR_EACH (model, result->models)
        describe_private_exports(*model, &text);
    return output_text(options, &text, error);
}

static bool run(const struct options *options, enum status *status, struct error *error)
{
    *status = STATUS_PASS;
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *path = gating_config_path(options), *library = options->operands.items[0];
    const char *folder = path_folder(&arena, path), *name = target_name(&arena, library);
    const char *baseline =
        baseline_path(&arena, path_join(&arena, folder, DEFAULT_BASELINES), name);
    const char *existing = access(path, F_OK) == 0       ? path
                           : access(baseline, F_OK) == 0 ? baseline
                                                         : NULL;
    if (existing)
        return FAIL(error, "%s exists already; delete it to start afresh", existing);
    if (access(library, R_OK) != 0)
        return FAIL(error, "%s: %s", library, strerror(errno));
    AUTO_FREE char *absolute_folder = realpath(folder, NULL);
    if (!absolute_folder)
        return FAIL(error, "%s: %s", folder, strerror(errno));

    AUTO_VEC text_buffer text = {0};
    write_config(&text, options, name, absolute_folder, &arena);
    const char *baselines = path_folder(&arena, baseline);
    bool had_folder = is_folder(baselines);
    CLEANUP(gating_deinit) struct gating gating = {.config_text = text.items};
    signal(SIGPIPE, SIG_IGN);
    if (record_baseline(&gating, options, path, error) &&
        print_summary(options, &gating.result, path, baseline, error))
        return true;
    FOR_EACH (written, gating.result.written)
        unlink(*written);
    if (!had_folder)
        rmdir(baselines);
    return false;
}

const struct command init_command = {
    .name = "init",
    .operands = "LIB",
    .summary = "write a config and the first baseline for a library",
    .description =
        "Writes " DEFAULT_CONFIG " and " DEFAULT_BASELINES
        "/NAME.abi, after which `abigate check` gates the\n"
        "library. Build it with -g, and name each public header. Nothing is overwritten.",
    .example = "abigate init build/libz.so --header zlib.h",
    .options = TAKES(CONFIG) | TAKES(HEADER) | TAKES(LANGUAGE) | TAKES(INCLUDE) | TAKES(DEFINE) |
               TAKES(DEBUG_DIR) | TAKES(SYMBOLS_ONLY) | TAKES(JOBS),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
