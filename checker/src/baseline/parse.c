#include "baseline/baseline.h"
#include "baseline/constant_lines.h"
#include "baseline/definition.h"
#include "util/file.h"

struct parser {
    struct line line;
    struct model *model;
    struct part *part;
    bool has_magic, has_architecture, has_end;
    struct map declared; // the symbols and constants of the part
    struct open_definition open;
};

static void close_part(struct parser *parser)
{
    struct line *line = &parser->line;
    if (!parser->part)
        return;
    FOR_EACH (reference, line->references) {
        if (type_at(line->table, reference->id)->kind == TYPE_NONE) {
            line->number = reference->line_number;
            line_fail(line, "the type %s is not defined in this part", reference->name);
            return;
        }
    }
    line->failed = !part_finish(parser->part, &parser->model->architecture, line->error);
    parser->part = NULL;
}

static void parse_part(struct parser *parser)
{
    struct line *line = &parser->line;
    close_part(parser);
    for (enum part_kind kind = 0; kind < PART_COUNT && !line->failed; kind++) {
        if (!take_word(line, part_name(kind)))
            continue;
        if (parser->model->parts[kind].present) {
            line_fail(line, "the %s part comes twice", part_name(kind));
            return;
        }
        parser->part = &parser->model->parts[kind];
        part_init(parser->part);
        parser->part->is_format_1 = line->format == 1;
        line_start_part(line, &parser->part->table);
        map_clear(&parser->declared);
        return;
    }
    line_expected(line, "headers, layouts or exports");
}

// Both strings are interned, so their addresses stand for them.
static void declare_once(struct parser *parser, const char *name, const void *qualifier)
{
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)name), (uintptr_t)qualifier);
    if ((*map_slot(&parser->declared, key))++)
        line_fail(&parser->line, "%s comes twice", name);
}

static const char *take_named(struct line *line, const char *key)
{
    return take_word(line, key) && take_mark(line, "=") ? read_name(line) : NULL;
}

static void read_symbol_facts(struct line *line, struct symbol *symbol)
{
    symbol->is_copy = take_word(line, "copy");
    symbol->is_explicit = take_word(line, "explicit");
    symbol->is_internal = take_word(line, "internal");
    symbol->self_bound = take_word(line, "self-bound");
    symbol->never_returns = take_word(line, "noreturn");
    symbol->storage = take_named(line, "storage");
    symbol->provider = take_named(line, "from");
    for (enum language language = 0; language < COUNT_OF(language_words); language++)
        if (take_word(line, language_words[language]))
            symbol->language = language;
}

static void parse_symbol(struct parser *parser, enum symbol_kind kind)
{
    struct line *line = &parser->line;
    struct symbol symbol = {.kind = kind, .name = read_name(line)};
    if (take_mark(line, "@")) {
        symbol.old_version = !take_mark(line, "@");
        symbol.version = read_name(line);
    }
    declare_once(parser, symbol.name, symbol.version);
    take_number(line, "size", UINT64_MAX, &symbol.size);
    take_alignment(line, "align", &symbol.declared_alignment);
    symbol.weak = take_word(line, "weak");
    symbol.protected = take_word(line, "protected");
    symbol.read_only = take_word(line, "read-only");
    symbol.forced_public = take_word(line, "public");
    symbol.language = symbol_language(symbol.name);
    if (line->format >= 2)
        read_symbol_facts(line, &symbol);
    symbol.coverage = take_word(line, "lost")        ? COVERAGE_LOST
                      : take_word(line, "name-only") ? COVERAGE_NAME_ONLY
                                                     : COVERAGE_TYPED;
    if (symbol.coverage == COVERAGE_TYPED)
        symbol.type = read_type(line);
    else if (parser->part == &parser->model->headers)
        line_fail(line, "a declaration must have a type");
    VEC_PUSH(parser->part->symbols, symbol);
}

static void parse_unknown(struct parser *parser)
{
    for (size_t i = 0; i < COUNT_OF(unknown_words); i++) {
        if (take_word(&parser->line, unknown_words[i].word)) {
            parser->part->unknown |= unknown_words[i].flag;
            return;
        }
    }
    line_expected(&parser->line, "atomic, alignment, calling-convention or abstract-classes");
}

static void parse_within_part(struct parser *parser)
{
    static const enum type_kind definable[] = {TYPE_TYPEDEF, TYPE_STRUCT, TYPE_UNION, TYPE_ENUM,
                                               TYPE_BASE};
    struct line *line = &parser->line;
    struct part *part = parser->part;
    for (enum symbol_kind kind = SYMBOL_FUNCTION; kind <= SYMBOL_LABEL; kind++) {
        if (take_word(line, symbol_kind_name(kind))) {
            parse_symbol(parser, kind);
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(definable); i++) {
        if (take_word(line, kind_keyword(definable[i]))) {
            parse_definition(line, definable[i], &parser->open, &part->roots);
            return;
        }
    }
    struct constant constant;
    if (take_constant(line, &constant)) {
        declare_once(parser, constant.name, &part->constants);
        VEC_PUSH(part->constants, constant);
    } else if (take_word(line, "version")) {
        VEC_PUSH(part->versions, read_name(line));
        if (take_word(line, "first"))
            part->first_version = VEC_LAST(part->versions);
    } else if (line->format >= 2 && take_word(line, "hidden")) {
        VEC_PUSH(part->hidden_state, read_name(line));
    } else if (take_word(line, "soname")) {
        part->soname = read_name(line);
    } else if (take_word(line, "unknown")) {
        parse_unknown(parser);
    } else if (take_word(line, "units-missing")) {
        part->units_missing = true;
    } else {
        line_expected(line, "a symbol, a type or a constant");
    }
}

static void parse_preamble(struct parser *parser)
{
    struct line *line = &parser->line;
    if (parser->has_magic) {
        parser->has_architecture = take_word(line, "architecture") &&
                                   architecture_parse(line->at, &parser->model->architecture);
        if (!parser->has_architecture)
            line_expected(line, "an architecture");
    } else if (!take_word(line, BASELINE_MAGIC)) {
        line_fail(line, "not an ELF file, nor a baseline, which starts with '" BASELINE_MAGIC "'");
    } else if (!*line->at || line->at[strspn(line->at, "0123456789.")]) {
        line_expected(line, "the format's number alone");
    } else if (*line->at < '1' || *line->at > '0' + NEWEST_BASELINE_FORMAT || line->at[1]) {
        line_fail(line,
                  "this abigate reads baseline formats up to %d, not '%.20s'; a later release may",
                  NEWEST_BASELINE_FORMAT, line->at);
    } else {
        line->format = *line->at - '0';
    }
    parser->has_magic = true;
    line->at = "";
}

static void parse_line(struct parser *parser)
{
    struct line *line = &parser->line;
    if (take_mark(line, "<<<<<<<") || take_mark(line, "=======") || take_mark(line, ">>>>>>>"))
        line_fail(line, "an unresolved merge conflict; take either side, and accept again");
    else if (parser->has_end)
        line_expected(line, "nothing after 'end'");
    else if (!parser->has_architecture)
        parse_preamble(parser);
    else if (!parser->part || !parse_within_definition(line, &parser->open)) {
        close_definition(line, &parser->open);
        if (take_word(line, "part"))
            parse_part(parser);
        else if ((parser->has_end = take_word(line, "end")))
            close_part(parser);
        else if (parser->part)
            parse_within_part(parser);
        else
            line_expected(line, "a part");
    }
    if (*line->at)
        line_expected(line, "the end of the line");
}

// Leaves one space between the words of a line, and none around them.
static const char *tidy_line(char *start)
{
    start += strspn(start, " ");
    // What abigate writes is tidy already, and need not be copied.
    if (!strpbrk(start, "\t\r\n") && !strstr(start, "  ") && !ends_with(start, " "))
        return start;
    char *to = start;
    bool spaced = false;
    for (const char *from = start; *from; from++) {
        if (*from == ' ' || *from == '\t' || *from == '\r' || *from == '\n') {
            spaced = to > start;
            continue;
        }
        if (spaced)
            *to++ = ' ';
        spaced = false;
        *to++ = *from;
    }
    *to = '\0';
    return start;
}

bool baseline_parse(char *text, const char *file_name, struct model *model, struct error *error)
{
    struct parser parser = {.line.error = error, .model = model};
    struct line *line = &parser.line;
    // CR alone ends the lines of a file that has no LF but perhaps a last one, added by an editor.
    char *first_feed = strchr(text, '\n');
    const char *line_end = !first_feed || !first_feed[1] ? "\r" : "\n";
    while (text && *text && !line->failed) {
        line->number++;
        line->at = tidy_line(strsep(&text, line_end));
        if (*line->at && *line->at != '#')
            parse_line(&parser);
        else if (parser.part && take_word(line, MEASURED_MARK))
            parser.part->measured = take_flags(line, capability_words, COUNT_OF(capability_words));
    }
    if (!parser.has_end)
        line_fail(line,
                  parser.has_magic ? "truncated: the last line is not 'end'" : "the file is empty");
    line_deinit(line);
    map_deinit(&parser.declared);
    free(parser.open.members.items);
    return !line->failed || FAIL_IN(error, "%s:%zu", file_name, line->number ? line->number : 1);
}

bool baseline_read(const char *path, struct model *model, struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    return read_text_file(path, BASELINE_SIZE_LIMIT, &text, error) &&
           baseline_parse(text.items, path, model, error);
}
