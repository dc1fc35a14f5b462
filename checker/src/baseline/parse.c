#include <inttypes.h>

#include "baseline/baseline.h"
#include "baseline/line.h"
#include "baseline/syntax.h"
#include "model/measure.h"
#include "util/file.h"

static const uint64_t size_limit = 1ULL << TYPE_SIZE_LIMIT_LOG2;

struct parser {
    struct line line;
    struct model *model;
    struct part *part;
    bool has_magic, has_architecture, has_end;
    struct map declared; // the symbols and constants of the part

    // The tag whose members are being read.
    type_id open_id;
    struct type open_type;
    VEC(struct member) members;
};

static void close_definition(struct parser *parser)
{
    if (!parser->open_id)
        return;
    parser->open_type.members.items = parser->members.items;
    parser->open_type.members.count = (uint32_t)parser->members.count;
    types_define(&parser->part->table, parser->open_id, &parser->open_type);
    parser->members.count = 0;
    parser->open_id = NO_TYPE;
}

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

static bool take_alignment(struct line *line, const char *key, uint32_t *alignment)
{
    uint64_t value;
    if (!take_number(line, key, 1U << 31, &value))
        return false;
    if (!value || value & (value - 1))
        line_fail(line, "the alignment %" PRIu64 " is not a power of two", value);
    *alignment = (uint32_t)value;
    return true;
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
    symbol.coverage = take_word(line, "lost")        ? COVERAGE_LOST
                      : take_word(line, "name-only") ? COVERAGE_NAME_ONLY
                                                     : COVERAGE_TYPED;
    if (symbol.coverage == COVERAGE_TYPED)
        symbol.type = read_type(line);
    VEC_PUSH(parser->part->symbols, symbol);
}

static enum encoding read_encoding(struct line *line)
{
    if (take_mark(line, ":"))
        for (enum encoding encoding = 0; encoding < COUNT_OF(encoding_words); encoding++)
            if (take_word(line, encoding_words[encoding]))
                return encoding;
    line_expected(line, "':' and an encoding");
    return ENCODING_NONE;
}

static void parse_definition(struct parser *parser, enum type_kind kind)
{
    struct line *line = &parser->line;
    struct type type = {.kind = kind};
    type_id id = read_type_name(line, &type, kind == TYPE_BASE);
    if (type_at(line->table, id)->kind != TYPE_NONE)
        line_fail(line, "the type %s is defined twice", type.name);
    if (kind == TYPE_BASE)
        type.encoding = read_encoding(line);
    if (is_tagged(&type) && take_word(line, "incomplete"))
        type.flags |= FLAG_INCOMPLETE;
    else if (kind != TYPE_TYPEDEF && !take_number(line, "size", size_limit, &type.size))
        line_expected(line, "size=");
    if (take_alignment(line, "alignof", &type.declared_alignment))
        type.flags |= FLAG_EXACT_ALIGNMENT;
    else
        take_alignment(line, "align", &type.declared_alignment);
    if (take_word(line, "root"))
        VEC_PUSH(parser->part->roots, id);
    if (kind == TYPE_TYPEDEF)
        type.target = read_type(line);
    parser->open_id = id;
    parser->open_type = type;
}

static struct member read_member(struct line *line)
{
    struct member member = {.name = take_word(line, "-") ? NULL : read_name(line)};
    uint64_t bytes = 0, bit = 0, width = 0;
    if (!take_number(line, "at", size_limit, &bytes))
        line_expected(line, "at=");
    take_number(line, "bit", 7, &bit);
    take_number(line, "width", UINT32_MAX, &width);
    take_alignment(line, "align", &member.declared_alignment);
    member.bit_offset = 8 * bytes + bit;
    member.bit_size = (uint32_t)width;
    member.type = read_type(line);
    return member;
}

static bool parse_within_definition(struct parser *parser)
{
    struct line *line = &parser->line;
    const struct type *owner = &parser->open_type;
    struct member member = {0};
    bool fits;
    if (take_word(line, "member")) {
        fits = is_complete_record(owner);
        member = read_member(line);
    } else if (take_word(line, "enumerator")) {
        fits = owner->kind == TYPE_ENUM && !(owner->flags & FLAG_INCOMPLETE);
        member.role = ROLE_ENUMERATOR;
        member.name = read_name(line);
        member.value = read_value(line, &member.negative);
    } else if (take_word(line, "candidate")) {
        fits = owner->flags & FLAG_INCOMPLETE;
        member.role = ROLE_CANDIDATE;
        member.type = read_type(line);
    } else {
        return false;
    }
    if (!fits || !parser->open_id)
        line_fail(line, "this line does not belong to the one above it");
    VEC_PUSH(parser->members, member);
    return true;
}

static void parse_unknown(struct parser *parser)
{
    for (size_t i = 0; i < COUNT_OF(unknown_words); i++) {
        if (take_word(&parser->line, unknown_words[i].word)) {
            parser->part->unknown |= unknown_words[i].flag;
            return;
        }
    }
    line_expected(&parser->line, "atomic, alignment or calling-convention");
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
            parse_definition(parser, definable[i]);
            return;
        }
    }
    if (take_word(line, "constant")) {
        struct constant constant = {.name = read_name(line)};
        declare_once(parser, constant.name, &part->constants);
        constant.value = read_value(line, &constant.negative);
        VEC_PUSH(part->constants, constant);
    } else if (take_word(line, "version")) {
        VEC_PUSH(part->versions, read_name(line));
        if (take_word(line, "first"))
            part->first_version = VEC_LAST(part->versions);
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
    } else if (strtol(line->at, NULL, 10) != BASELINE_VERSION || line->at[1]) {
        line_fail(line, "this abigate reads baseline format %d, not '%.20s'; a later release may",
                  BASELINE_VERSION, line->at);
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
    else if (!parser->part || !parse_within_definition(parser)) {
        close_definition(parser);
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
    free(parser.members.items);
    return !line->failed || FAIL_IN(error, "%s:%zu", file_name, line->number ? line->number : 1);
}

bool baseline_read(const char *path, struct model *model, struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    return read_text_file(path, BASELINE_SIZE_LIMIT, &text, error) &&
           baseline_parse(text.items, path, model, error);
}
