#include "headers/source.h"

#include <ctype.h>

#include "headers/declarations.h"
#include "headers/ownership.h"
#include "util/file.h"

struct open_file {
    struct header_file file;
    const char *spelling; // as line markers have it, until a #line gives it another name
    uint32_t number;
};

struct reader {
    struct header_source *source;
    struct ownership ownership;
    VEC(struct open_file) open_files;
    struct token place;
    bool pops_macros;
};

// Returns what follows the closing quote.
static const char *read_file_name(const char *at, text_buffer *name)
{
    text_append(name, "");
    for (; *at && *at != '\n' && *at != '"'; at++) {
        char letter = *at;
        if (letter == '\\' && strspn(at + 1, "01234567") >= 3) {
            letter = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else if (letter == '\\' && at[1]) {
            at++;
            letter = (char)(*at == 't' ? '\t' : *at == 'n' ? '\n' : *at);
        }
        text_append_bytes(name, &letter, 1);
    }
    return at + (*at == '"');
}

static uint32_t number_public_file(struct reader *reader, const char *path)
{
    struct header_source *source = reader->source;
    uint32_t number = name_map_get(&source->file_numbers, path);
    if (number)
        return number;
    AUTO_VEC text_buffer written = {0};
    struct error compiler_managed;
    struct public_file file = {.path = arena_string(&source->names.arena, path)};
    if (read_text_file(path, HEADER_SIZE_LIMIT, &written, &compiler_managed))
        file.written = arena_string(&source->names.arena, written.items);
    reader->pops_macros |= file.written && strstr(file.written, "pop_macro");
    VEC_PUSH(source->public_files, file);
    return name_map_entry(&source->file_numbers, file.path)->value =
               (uint32_t)source->public_files.count;
}

// `# LINE "FILE" FLAGS`, where 1 enters a file, 2 returns to one, and 3 marks a system header. The
// 3 counts only on entry: gcc also puts it around each expansion of a system header's macro.
static bool follow_line_marker(struct reader *reader, const char *line, struct error *error)
{
    uint32_t next_line = (uint32_t)strtoul(line + 1, NULL, 10);
    line += strspn(line, "# 0123456789");
    if (*line != '"')
        return true;
    AUTO_VEC text_buffer path = {0};
    const char *flags = read_file_name(line + 1, &path);
    if (starts_with(flags, " 2") && reader->open_files.count > 1) {
        reader->open_files.count--;
    } else if (starts_with(flags, " 1")) {
        struct open_file entered = {.spelling = arena_string(&reader->ownership.arena, path.items)};
        if (!ownership_judge(&reader->ownership, path.items, starts_with(flags, " 1 3"),
                             &VEC_LAST(reader->open_files).file, &entered.file, error))
            return false;
        if (entered.file.is_public)
            entered.number = number_public_file(reader, entered.file.path);
        VEC_PUSH(reader->open_files, entered);
    }
    const struct open_file *current = &VEC_LAST(reader->open_files);
    reader->place = (struct token){
        .is_public = current->file.is_public,
        .file = same_text(current->spelling, path.items) ? current->number : 0,
        .line = next_line - 1,
    };
    return true;
}

// Such as FOO_BAR_H_ in foo/bar.h.
static bool is_named_like_a_guard(const char *name, const char *path)
{
    const char *file = basename(path);
    size_t length = strlen(name), file_length = strlen(file);
    while (length && name[length - 1] == '_')
        length--;
    bool spells_file = length >= file_length;
    for (size_t i = 0; spells_file && i < file_length; i++) {
        int letter = (unsigned char)file[i];
        spells_file = toupper((unsigned char)name[length - file_length + i]) ==
                      (isalnum(letter) ? toupper(letter) : '_');
    }
    return spells_file || strcasestr(name, "_H_INCLUDED");
}

// Takes what follows the name in a #define, or NULL for an #undef.
static void define_macro(struct name_table *names, struct name *name, const char *rest)
{
    name->is_macro = rest && *rest == ' ' && rest[strspn(rest, " ")] != '\n';
    name->definition = rest && name->macro_was_public
                           ? arena_substring(&names->arena, rest, strcspn(rest, "\n"))
                           : NULL;
}

static void note_macro(struct reader *reader, const char *line)
{
    const char *text = strchr(line, ' ') + 1;
    size_t length = identifier_length(text);
    if (!length)
        return;
    struct name *name = names_intern(&reader->source->names, text, length);
    const char *body = text + length + strspn(text + length, " ");
    const struct header_file *file = &VEC_LAST(reader->open_files).file;
    bool defines = starts_with(line, "#define ");
    name->macro_is_public = file->is_public && !(starts_with(body, "1\n") &&
                                                 is_named_like_a_guard(name->text, file->path));
    name->macro_was_public |= defines && name->macro_is_public;
    define_macro(&reader->source->names, name, defines ? text + length : NULL);
}

static void note_pragma(struct name_table *names, char *line)
{
    AUTO_VEC token_list words = {0};
    tokens_add_line(&words, names, line, &(struct token){0});
    if (words.count == 5 && is_one_of(&words.items[2], " redefine_extname ") &&
        words.items[3].name && words.items[4].name)
        words.items[3].name->label = words.items[3].name->redirection = words.items[4].name->text;
}

// Returns the end of the line, or NULL on failure.
static char *read_line(struct reader *reader, char *line, struct error *error)
{
    struct header_source *source = reader->source;
    if (line[strspn(line, " \t")] != '#')
        return tokens_add_line(&source->tokens, &source->names, line, &reader->place);
    size_t length = strcspn(line, "\n");
    if (starts_with(line, "#define ") || starts_with(line, "#undef ")) {
        note_macro(reader, line);
        memset(line, ' ', length);
    } else if (starts_with(line, "# ") && isdigit((unsigned char)line[2])) {
        if (!follow_line_marker(reader, line, error))
            return NULL;
    } else {
        note_pragma(&source->names, line);
    }
    return line + length;
}

// The listing of definitions does not show what `#pragma pop_macro` brings back. The final ones do.
static bool restore_popped_macros(struct header_source *source, struct error *error)
{
    if (!compiler_preprocess(&source->compiler, "", (const char *[]){"-dM", NULL}, error))
        return false;
    CLEANUP(map_deinit) struct map defined = {0};
    for (const char *line = source->compiler.output.out.items; starts_with(line, "#define ");) {
        line += strlen("#define ");
        size_t length = identifier_length(line);
        struct name *name = length ? names_intern(&source->names, line, length) : NULL;
        if (name && name->macro_was_public) {
            name->macro_is_restored = !name->definition;
            name->macro_is_public |= name->macro_is_restored;
            define_macro(&source->names, name, line + length);
            *map_slot(&defined, (uintptr_t)name) = 1;
        }
        line += strcspn(line, "\n");
        line += strspn(line, "\n");
    }
    FOR_EACH (name, source->names.all)
        if ((*name)->macro_was_public && !map_get(&defined, (uintptr_t)*name))
            define_macro(&source->names, *name, NULL);
    return !source->compiler.output.status || compiler_failure(&source->compiler, error);
}

static bool read_lines(struct header_source *source, struct error *error)
{
    struct reader reader = {.source = source};
    ownership_init(&reader.ownership, &source->compiler);
    VEC_PUSH(reader.open_files, (struct open_file){0});
    char *line = source->text.items;
    for (; line && *line; reader.place.line++) {
        line = read_line(&reader, line, error);
        if (line && *line)
            line++;
    }
    ownership_deinit(&reader.ownership);
    free(reader.open_files.items);
    return line && (!reader.pops_macros || restore_popped_macros(source, error));
}

static bool defines(const struct header_source *source, const char *macro)
{
    const struct name *name = names_find(&source->names, macro);
    return name && name->is_macro;
}

bool source_read(struct header_source *source, const struct header_set *set, struct error *error)
{
    struct compiler *compiler = &source->compiler;
    names_init(&source->names);
    source->is_cxx = set->is_cxx;
    if (!compiler_init(compiler, set, error) ||
        !compiler_preprocess(compiler, "", (const char *[]){"-dD", "-Wp,-v", NULL}, error))
        return false;
    if (compiler->output.status)
        return compiler_failure(compiler, error);
    source->text = compiler->output.out;
    compiler->output.out = (text_buffer){0};
    if (!read_lines(source, error))
        return false;
    if (!defines(source, "__STDC_HOSTED__"))
        return FAIL(error, "%s does not preprocess as gcc and clang do; set %s to one of them",
                    compiler->command.items[0], set->is_cxx ? "CXX" : "CC");
    if (set->is_cxx && !defines(source, "__cpp_constexpr"))
        return FAIL(error, "C++ headers are read as C++11 or later; change -std in CXXFLAGS");

    tokens_finish(&source->tokens);
    FOR_EACH (token, source->tokens) {
        if (token->name) {
            token->name->count++;
            token->name->in_public_text |= token->is_public;
        }
    }
    source->by_clang = defines(source, "__clang__");
    if (set->is_cxx)
        outline_read(&source->outline, &source->tokens);
    else
        scan_declarations(&source->tokens, &source->names);
    return true;
}

void source_deinit(struct header_source *source)
{
    compiler_deinit(&source->compiler);
    names_deinit(&source->names);
    outline_deinit(&source->outline);
    name_map_deinit(&source->file_numbers);
    free(source->public_files.items);
    free(source->text.items);
    free(source->tokens.items);
}
