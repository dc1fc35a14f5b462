#include "headers/source.h"

#include <ctype.h>

#include "headers/declarations.h"
#include "headers/ownership.h"

struct reader {
    struct header_source *source;
    struct ownership ownership;
    VEC(struct header_file) open_files;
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

// `# LINE "FILE" FLAGS`, where 1 enters a file, 2 returns to one, and 3 marks a system header. The
// 3 counts only on entry: gcc also puts it around each expansion of a system header's macro.
static bool follow_line_marker(struct reader *reader, const char *line, struct error *error)
{
    line += strspn(line, "# 0123456789");
    if (*line != '"')
        return true;
    AUTO_VEC text_buffer path = {0};
    const char *flags = read_file_name(line + 1, &path);
    if (starts_with(flags, " 2") && reader->open_files.count > 1) {
        reader->open_files.count--;
    } else if (starts_with(flags, " 1")) {
        struct header_file file;
        if (!ownership_judge(&reader->ownership, path.items, starts_with(flags, " 1 3"),
                             &VEC_LAST(reader->open_files), &file, error))
            return false;
        VEC_PUSH(reader->open_files, file);
    }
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

static void note_macro(struct reader *reader, const char *definition)
{
    size_t length = identifier_length(definition);
    if (!length)
        return;
    struct name *name = names_intern(&reader->source->names, definition, length);
    const char *body = definition + length + strspn(definition + length, " ");
    const struct header_file *file = &VEC_LAST(reader->open_files);
    name->is_macro = definition[length] == ' ' && *body != '\n';
    name->macro_is_public = file->is_public && !(starts_with(body, "1\n") &&
                                                 is_named_like_a_guard(name->text, file->path));
}

static bool read_line(struct reader *reader, char *line, size_t length, struct error *error)
{
    struct header_source *source = reader->source;
    if (starts_with(line, "#define ") || starts_with(line, "#undef ")) {
        note_macro(reader, strchr(line, ' ') + 1);
        memset(line, ' ', length);
    } else if (starts_with(line, "# ") && isdigit((unsigned char)line[2])) {
        return follow_line_marker(reader, line, error);
    } else if (line[strspn(line, " \t")] != '#') {
        tokens_add_line(&source->tokens, &source->names, line,
                        VEC_LAST(reader->open_files).is_public);
    }
    return true;
}

static bool read_lines(struct header_source *source, struct error *error)
{
    struct reader reader = {.source = source};
    ownership_init(&reader.ownership, &source->compiler);
    VEC_PUSH(reader.open_files, (struct header_file){0});
    bool ok = true;
    for (char *line = source->text.items; ok && *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        ok = read_line(&reader, line, length, error);
        line += length;
    }
    ownership_deinit(&reader.ownership);
    free(reader.open_files.items);
    return ok;
}

bool source_read(struct header_source *source, const struct header_request *request,
                 struct error *error)
{
    struct compiler *compiler = &source->compiler;
    names_init(&source->names);
    if (!compiler_init(compiler, request, error) ||
        !compiler_preprocess(compiler, "", (const char *[]){"-dD", "-Wp,-v", NULL}, error))
        return false;
    if (compiler->output.status)
        return compiler_failure(compiler, error);
    source->text = compiler->output.out;
    compiler->output.out = (text_buffer){0};
    if (!read_lines(source, error))
        return false;
    if (!names_find(&source->names, "__STDC_HOSTED__"))
        return FAIL(error, "%s does not preprocess as gcc and clang do; set CC to one of them",
                    compiler->command.items[0]);

    tokens_finish(&source->tokens);
    const struct name *clang = names_find(&source->names, "__clang__");
    source->by_clang = clang && clang->is_macro;
    scan_declarations(&source->tokens, &source->names);
    return true;
}

void source_deinit(struct header_source *source)
{
    compiler_deinit(&source->compiler);
    names_deinit(&source->names);
    free(source->text.items);
    free(source->tokens.items);
}
