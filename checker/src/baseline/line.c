#include "baseline/line.h"

#include <ctype.h>
#include <stdio.h>

#include "model/measure.h"
#include "model/naming.h"

void line_deinit(struct line *line)
{
    map_deinit(&line->name_numbers);
    map_deinit(&line->references_by_name);
    name_map_deinit(&line->types_by_text);
    free(line->references.items);
    free(line->scratch.items);
    free(line->parameters.items);
}

void line_start_part(struct line *line, struct type_table *table)
{
    line->table = table;
    map_clear(&line->name_numbers);
    map_clear(&line->references_by_name);
    name_map_deinit(&line->types_by_text);
    line->references.count = 0;
}

void line_fail(struct line *line, const char *format, ...)
{
    if (!line->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(line->error->message, sizeof line->error->message, format, arguments);
        va_end(arguments);
    }
    line->failed = true;
    line->at = "";
}

void line_expected(struct line *line, const char *what)
{
    if (*line->at)
        line_fail(line, "expected %s, not '%.40s'", what, line->at);
    else
        line_fail(line, "expected %s, but the line ends", what);
}

static void advance(struct line *line, const char *to)
{
    line->at = to + (*to == ' ');
}

static inline bool ends_word(char character)
{
    if ((unsigned)((character | 0x20) - 'a') < 26 || character == '_' ||
        (unsigned)(character - '0') < 10)
        return false;
    return !character || character == ' ' || (character != '%' && strchr(PUNCTUATION, character));
}

bool take_text(struct line *line, const char *text, bool whole_word)
{
    const char *at = line->at;
    for (; *text; text++, at++)
        if (*at != *text)
            return false;
    if (whole_word && !ends_word(*at))
        return false;
    advance(line, at);
    return true;
}

unsigned take_flags(struct line *line, const struct flag_word *words, size_t count)
{
    unsigned flags = 0;
    for (size_t i = 0; i < count; i++)
        if (take_word(line, words[i].word))
            flags |= words[i].flag;
    return flags;
}

static uint64_t read_number(struct line *line, uint64_t limit)
{
    uint64_t value = 0;
    const char *at = line->at;
    bool overflow = false;
    for (; isdigit((unsigned char)*at); at++)
        overflow |= __builtin_mul_overflow(value, 10, &value) ||
                    __builtin_add_overflow(value, *at - '0', &value);
    if (at == line->at || !ends_word(*at))
        line_expected(line, "a number");
    else if (overflow || value > limit)
        line_fail(line, "the number %.*s is too large", (int)strnlen(line->at, 24), line->at);
    else
        advance(line, at);
    return line->failed ? 0 : value;
}

bool take_number(struct line *line, const char *key, uint64_t limit, uint64_t *value)
{
    if (!take_word(line, key))
        return false;
    if (!take_mark(line, "="))
        line_expected(line, "'='");
    *value = read_number(line, limit);
    return true;
}

uint64_t read_value(struct line *line, bool *negative)
{
    if (!take_mark(line, "="))
        line_expected(line, "'='");
    *negative = take_mark(line, "-");
    uint64_t magnitude = read_number(line, *negative ? 1ULL << 63 : UINT64_MAX);
    *negative = *negative && magnitude;
    return *negative ? -magnitude : magnitude;
}

static const char *read_words(struct line *line, bool spaces)
{
    bool quoted = line->format >= 2 && *line->at == '"';
    const char *at = line->at + quoted;
    line->scratch.count = 0;
    for (;; at += 3) {
        const char *start = at;
        at += quoted ? strcspn(at, "%\"") : 0;
        while (!quoted && *at != '%' &&
               (!ends_word(*at) || (spaces && *at == ' ' && at > line->at &&
                                    (isalpha((unsigned char)at[1]) || at[1] == '_'))))
            at++;
        text_append_bytes(&line->scratch, start, (size_t)(at - start));
        if (*at != '%' || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]))
            break;
        char byte = (char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
        text_append_bytes(&line->scratch, &byte, 1);
    }
    if (at == line->at || *at == '%' || (quoted && *at != '"'))
        line_expected(line, "a name");
    else
        advance(line, at + quoted);
    return types_intern(line->table, line->scratch.items);
}

const char *read_name(struct line *line)
{
    return read_words(line, false);
}

type_id read_type_name(struct line *line, struct type *type, bool spaces)
{
    if (is_tagged(type) && take_mark(line, "~"))
        type->flags |= FLAG_ANONYMOUS;
    type->name = read_words(line, spaces);
    if (take_mark(line, "#")) {
        uint64_t number = read_number(line, UINT32_MAX);
        type->variant = number ? (uint32_t)number - 1 : 0;
    }
    // The name is interned, so its address stands for it.
    uint32_t *name =
        map_slot(&line->name_numbers, (uint64_t)(uintptr_t)type->name * NAME_SPACE_COUNT +
                                          name_space(type->kind, type->flags));
    if (!*name)
        *name = (uint32_t)line->name_numbers.count;
    type_id *id = map_slot(&line->references_by_name, key_of_pair(*name, type->variant));
    if (!*id) {
        *id = types_reserve(line->table);
        VEC_PUSH(line->references, (struct reference){*id, line->number, type->name});
    }
    return *id;
}

static type_id read_named_type(struct line *line)
{
    if (take_word(line, "void"))
        return VOID_TYPE;
    for (enum type_kind kind = TYPE_STRUCT; kind <= TYPE_ENUM; kind++)
        if (take_word(line, kind_keyword(kind)))
            return read_type_name(line, &(struct type){.kind = kind}, false);
    return read_type_name(line, &(struct type){.kind = TYPE_TYPEDEF}, true);
}

static void expect(struct line *line, const char *mark)
{
    if (!take_mark(line, mark))
        line_expected(line, mark);
}

static void read_length(struct line *line, struct type *array, const char *closing)
{
    array->kind = TYPE_ARRAY;
    if (*line->at == *closing && !(array->flags & FLAG_VECTOR))
        array->flags |= FLAG_UNBOUNDED;
    else
        array->length = read_number(line, UINT64_MAX);
    bool negative;
    if (line->format >= 2 && !array->flags && take_word(line, "from"))
        array->index_shift = (int32_t)(read_value(line, &negative) - 1);
    expect(line, closing);
}

// NOLINTBEGIN(misc-no-recursion): the depth is checked
static type_id read_nested_type(struct line *line, unsigned depth);

static void read_parameters(struct line *line, struct type *function, unsigned depth)
{
    function->kind = TYPE_FUNCTION;
    if (line->format >= 2 && take_word(line, "this"))
        function->flags |= FLAG_METHOD;
    for (bool more = *line->at != ')'; more; more = take_mark(line, ",")) {
        if (take_word(line, "...")) {
            function->flags |= FLAG_VARIADIC;
            break;
        }
        type_id parameter = read_nested_type(line, depth + 1);
        VEC_PUSH(line->parameters, (struct member){.role = ROLE_PARAMETER, .type = parameter});
    }
    expect(line, ")");
    uint64_t convention = 0;
    take_number(line, "convention", UINT32_MAX, &convention);
    function->convention = (uint32_t)convention;
    expect(line, "->");
}

// What stands before the target in the types that format 2 adds.
static bool take_cxx_or_fortran(struct line *line, struct type *type, unsigned depth)
{
    if (take_mark(line, "&&")) {
        *type = (struct type){.kind = TYPE_POINTER, .flags = FLAG_REFERENCE | FLAG_RVALUE};
    } else if (take_mark(line, "&")) {
        *type = (struct type){.kind = TYPE_POINTER, .flags = FLAG_REFERENCE};
    } else if (take_word(line, "member-of")) {
        type->kind = TYPE_MEMBER_POINTER;
        expect(line, "(");
        type_id owner = read_nested_type(line, depth + 1);
        VEC_PUSH(line->parameters, (struct member){.role = ROLE_OWNER, .type = owner});
        expect(line, ")");
    } else if (take_word(line, "descriptor")) {
        type->flags =
            FLAG_DESCRIPTOR | take_flags(line, descriptor_words, COUNT_OF(descriptor_words));
        expect(line, "[");
        read_length(line, type, "]");
    }
    return type->kind != TYPE_NONE;
}

static type_id read_nested_type(struct line *line, unsigned depth)
{
    if (depth > DECLARATION_DEPTH_LIMIT)
        line_fail(line, "a declaration is past the limit of %d levels", DECLARATION_DEPTH_LIMIT);
    if (line->failed)
        return VOID_TYPE;
    struct type type = {0};
    size_t first_parameter = line->parameters.count;
    if (take_mark(line, "*")) {
        type.kind = TYPE_POINTER;
    } else if (take_mark(line, "(")) {
        read_parameters(line, &type, depth);
    } else if (take_mark(line, "[")) {
        read_length(line, &type, "]");
    } else if (take_mark(line, "<")) {
        type.flags = FLAG_VECTOR;
        read_length(line, &type, ">");
    } else if ((type.flags = take_flags(line, qualifier_words, COUNT_OF(qualifier_words)))) {
        type.kind = TYPE_QUALIFIED;
    } else if (line->format < 2 || !take_cxx_or_fortran(line, &type, depth)) {
        return read_named_type(line);
    }
    type.target = read_nested_type(line, depth + 1);
    type.members.count = (uint32_t)(line->parameters.count - first_parameter);
    if (type.members.count)
        type.members.items = line->parameters.items + first_parameter;
    line->parameters.count = first_parameter;
    return types_add(line->table, &type);
}
// NOLINTEND(misc-no-recursion)

type_id read_type(struct line *line)
{
    if (!take_mark(line, ":"))
        line_expected(line, "':' and a type");
    // A type that leaves text over fails its line, so no later line asks for it.
    struct name_entry *known = name_map_entry(&line->types_by_text, line->at);
    if (known->value)
        line->at = "";
    else
        known->value = read_nested_type(line, 0);
    return known->value;
}
