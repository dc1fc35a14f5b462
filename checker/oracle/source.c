#include "source.h"

#include <inttypes.h>

#include "util/map.h"

// The text is written with @ for the prefix.
struct writer {
    const struct library *library;
    text_buffer text;
    struct arena arena;
    unsigned checks; // that count towards oracle_good
};

#define PUT(writer, ...) text_printf(&(writer)->text, __VA_ARGS__)
#define FORMAT(writer, ...) arena_printf(&(writer)->arena, __VA_ARGS__)

static void finish(struct writer *writer, text_buffer *out, unsigned number)
{
    for (char *rest = writer->text.items, *piece; (piece = strsep(&rest, "@"));) {
        text_append(out, piece);
        if (rest)
            text_printf(out, "p%u_", number);
    }
    free(writer->text.items);
    arena_deinit(&writer->arena);
}

static const struct node *child_of(const struct writer *writer, const struct node *node, size_t i)
{
    return &writer->library->nodes[node->children[i]];
}

static const char *keyword_of(const struct node *record)
{
    return record->form == FORM_UNION ? "union" : "struct";
}

static const char *bare_type(struct writer *writer, const struct node *node)
{
    return node->form == FORM_SCALAR ? node->scalar->name
                                     : FORMAT(writer, "%s @tag%u", keyword_of(node), node->tag);
}

static const char *type_of(struct writer *writer, const struct node *node)
{
    return node->has_typedef ? FORMAT(writer, "@type%td", node - writer->library->nodes)
                             : bare_type(writer, node);
}

static const char *name_of(struct writer *writer, const struct node *node)
{
    return FORMAT(writer, node->use == MEMBER_RESERVED ? "reserved%u_@" : "@m%u", node->name);
}

// NOLINTBEGIN(misc-no-recursion): the generator nests a few levels
static void write_body(struct writer *writer, const struct node *record)
{
    PUT(writer, "{ ");
    for (size_t i = 0; i < record->count; i++) {
        const struct node *member = child_of(writer, record, i);
        if (member->anonymous) {
            PUT(writer, "%s ", keyword_of(member));
            write_body(writer, member);
        } else if (member->use == MEMBER_UNNAMED) {
            PUT(writer, "%s : %u", type_of(writer, member), member->width);
        } else {
            PUT(writer, "%s %s", type_of(writer, member), name_of(writer, member));
            if (member->length || member->width)
                PUT(writer, member->length ? "[%u]" : " : %u", member->length | member->width);
            if (member->member_alignment)
                PUT(writer, " __attribute__((aligned(%u)))", member->member_alignment);
        }
        PUT(writer, "; ");
    }
    PUT(writer, "}%s", record->packed ? " __attribute__((packed))" : "");
    if (record->alignment)
        PUT(writer, " __attribute__((aligned(%u)))", record->alignment);
}

static void define_types(struct writer *writer, const struct node *node)
{
    for (size_t i = 0; i < node->count; i++)
        define_types(writer, child_of(writer, node, i));
    if (node->anonymous)
        return;
    if (node->form != FORM_SCALAR) {
        PUT(writer, "%s ", bare_type(writer, node));
        write_body(writer, node);
        PUT(writer, ";\n");
    }
    if (node->has_typedef)
        PUT(writer, "typedef %s %s;\n", bare_type(writer, node), type_of(writer, node));
}

// The same on both sides. An integer uses its top bit, unless it has to fit either sign.
static const char *value_of(struct writer *writer, const struct node *node, uint64_t salt)
{
    const struct scalar *scalar = node->old_scalar ? node->old_scalar : node->scalar;
    uint64_t hash = hash_mix(hash_mix(salt, (uint64_t)(node - writer->library->nodes)), 1);
    unsigned bits = node->old_width ? node->old_width : scalar->bits > 64 ? 64 : scalar->bits;
    if (scalar->kind == ENUMERATED || scalar->kind == BOOLEAN)
        return scalar->kind == BOOLEAN ? "1" : "@three";
    if (scalar->kind > ENUMERATED)
        return FORMAT(writer, scalar->kind == REAL ? "%u.5f" : "%u", (unsigned)(hash % 30000 + 1));
    uint64_t top = 1ULL << (bits - 1), low = hash & (top - 1);
    if (node->fits_either_sign || scalar->kind == PLAIN_CHAR)
        return FORMAT(writer, "%" PRIu64 "LL", low | top >> 1);
    return scalar->kind == SIGNED ? FORMAT(writer, "(-%" PRIu64 "LL - 1)", low | top >> 1)
                                  : FORMAT(writer, "%" PRIu64 "ULL", low | top);
}

enum action {
    SET,
    CHECK,
    DEMAND, // a new parameter or result, which the old program's count does not include
};

static void write_leaf(struct writer *writer, enum action action, const struct node *node,
                       const char *place, uint64_t salt)
{
    const char *value = value_of(writer, node, salt);
    enum scalar_kind kind = node->scalar->kind;
    if (kind == POINTER)
        value = FORMAT(writer, "(void *)(long)%s", value);
    const char *first = kind == VECTOR    ? FORMAT(writer, "%s[0]", place)
                        : kind == COMPLEX ? FORMAT(writer, "__real__ %s", place)
                                          : place;
    const char *last = kind == VECTOR
                           ? FORMAT(writer, "%s[sizeof %s / sizeof %s - 1]", place, place, first)
                       : kind == COMPLEX ? FORMAT(writer, "__imag__ %s", place)
                                         : NULL;
    if (action == SET && last)
        PUT(writer, " %s = %s; %s = -%s;", first, value, last, value);
    else if (action == SET)
        PUT(writer, " %s = %s;", first, value);
    else
        PUT(writer, " good += ((%s == %s)%s)%s;", first, value,
            last ? FORMAT(writer, " & (%s == -%s)", last, value) : "",
            action == DEMAND ? " - 1" : "");
    writer->checks += action == CHECK;
}

// A library sets the members that it has gained, but cannot expect old programs to.
static void visit(struct writer *writer, enum action action, const struct node *node,
                  const char *place, uint64_t salt)
{
    if (node->form == FORM_SCALAR)
        write_leaf(writer, action, node, place, salt);
    for (size_t i = 0; i < node->count; i++) {
        const struct node *member = child_of(writer, node, i);
        if (member->use != MEMBER_USED || (member->is_new && action != SET) ||
            (node->form == FORM_UNION && node->children[i] != node->active))
            continue;
        const char *inner =
            member->anonymous ? place : FORMAT(writer, "%s.%s", place, name_of(writer, member));
        if (!member->length)
            visit(writer, action, member, inner, salt);
        for (unsigned j = 0; j < member->length; j++)
            if (action == SET || !j || j < member->old_length)
                visit(writer, action, member, FORMAT(writer, "%s[%u]", inner, j),
                      j ? hash_mix(salt, j) : salt);
    }
}
// NOLINTEND(misc-no-recursion)

// The salts of the values that go to the function and of those that come back.
enum { GOING = 10, RETURNING = 20 };

static void check(struct writer *writer, const struct node *node, const char *place, uint64_t salt)
{
    visit(writer, node->is_new ? DEMAND : CHECK, node, place, salt);
}

// Assigns the whole, padding and all, as a library that clears or copies a struct does.
static void assign(struct writer *writer, const struct node *node, const char *place, uint64_t salt)
{
    PUT(writer, " { %s value = {0};", type_of(writer, node));
    visit(writer, SET, node, "value", salt);
    PUT(writer, " %s = value; }\n", place);
}

static unsigned row_count(const struct node *parameter)
{
    return parameter->delivery == BY_ROWS ? 2 : 1;
}

static void write_signature(struct writer *writer, const char *name)
{
    const struct library *library = writer->library;
    const struct node *function = &library->nodes[FUNCTION];
    if (library->convention)
        PUT(writer, "__attribute__((%s)) ", library->convention);
    PUT(writer, "%s %s(",
        library->result ? type_of(writer, &library->nodes[library->result]) : "void", name);
    size_t count = 0;
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = child_of(writer, function, i);
        if (parameter->delivery != AS_OBJECT)
            PUT(writer, "%s%s %sa%zu", count++ ? ", " : "", type_of(writer, parameter),
                parameter->delivery == BY_VALUE ? "" : "*", i);
    }
    PUT(writer, "%s)", count ? "" : "void");
}

static void write_callee(struct writer *writer, const char *name)
{
    const struct library *library = writer->library;
    const struct node *function = &library->nodes[FUNCTION];
    write_signature(writer, name);
    PUT(writer, " { int good = 0;\n");
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = child_of(writer, function, i);
        if (parameter->delivery == BY_VALUE) {
            check(writer, parameter, FORMAT(writer, "a%zu", i), GOING);
            continue;
        }
        const char *rows =
            parameter->delivery == AS_OBJECT ? "(&@object)" : FORMAT(writer, "a%zu", i);
        PUT(writer,
            " oracle_address = (unsigned long)%s; good -= oracle_address %% _Alignof(%s) != 0;",
            rows, type_of(writer, parameter));
        for (unsigned row = 0; row < row_count(parameter); row++) {
            const char *place = FORMAT(writer, "%s[%u]", rows, row);
            check(writer, parameter, place, GOING + row);
            assign(writer, parameter, place, RETURNING + row);
        }
    }
    PUT(writer, " oracle_good += good;\n");
    if (library->result) {
        PUT(writer, " %s result;", type_of(writer, &library->nodes[library->result]));
        assign(writer, &library->nodes[library->result], "result", RETURNING);
        PUT(writer, " return result;");
    }
    PUT(writer, " }\n");
}

static const char *callers_place(struct writer *writer, const struct node *parameter, size_t index,
                                 unsigned row)
{
    return parameter->delivery == AS_OBJECT  ? "@object"
           : parameter->delivery == BY_VALUE ? FORMAT(writer, "a%zu", index)
                                             : FORMAT(writer, "a%zu.rows[%u]", index, row);
}

// What is pointed at is no more aligned than it has to be, and a guard follows it.
static void write_arguments(struct writer *writer, const struct node *function)
{
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = child_of(writer, function, i);
        const char *type = type_of(writer, parameter);
        if (parameter->delivery == BY_VALUE)
            PUT(writer, " %s a%zu;", type, i);
        else if (parameter->delivery != AS_OBJECT)
            PUT(writer,
                " static struct { char first; %s rows[%u] __attribute__((aligned(_Alignof(%s))));"
                " char guard[256]; } __attribute__((aligned(64))) a%zu; a%zu.guard[0] = 90;",
                type, row_count(parameter), type, i, i);
        for (unsigned row = 0; row < row_count(parameter); row++)
            assign(writer, parameter, callers_place(writer, parameter, i, row), GOING + row);
    }
}

static void write_call(struct writer *writer, const char *name)
{
    const struct library *library = writer->library;
    const struct node *function = &library->nodes[FUNCTION],
                      *result = &library->nodes[library->result];
    PUT(writer, " int good = 0;\n");
    write_arguments(writer, function);
    if (library->result)
        PUT(writer, " %s result =", type_of(writer, result));
    PUT(writer, " %s(", name);
    for (size_t i = 0, count = 0; i < function->count; i++) {
        enum delivery delivery = child_of(writer, function, i)->delivery;
        if (delivery != AS_OBJECT)
            PUT(writer, "%sa%zu%s", count++ ? ", " : "", i, delivery == BY_VALUE ? "" : ".rows");
    }
    PUT(writer, ");\n");
    if (library->result)
        check(writer, result, "result", RETURNING);
    for (size_t i = 0; i < function->count; i++) {
        const struct node *parameter = child_of(writer, function, i);
        for (unsigned row = 0; parameter->delivery != BY_VALUE && row < row_count(parameter); row++)
            check(writer, parameter, callers_place(writer, parameter, i, row), RETURNING + row);
        if (parameter->delivery == BY_POINTER || parameter->delivery == BY_ROWS)
            PUT(writer, " good -= a%zu.guard[0] != 90;", i);
    }
    PUT(writer, " oracle_good += good;\n");
}

static void write_object(struct writer *writer, const char *storage)
{
    const struct node *function = &writer->library->nodes[FUNCTION];
    for (size_t i = 0; i < function->count; i++)
        if (child_of(writer, function, i)->delivery == AS_OBJECT)
            PUT(writer, "%s%s @object;\n", storage, type_of(writer, child_of(writer, function, i)));
}

static void define_scalars(struct writer *writer)
{
    static const char *const enumerators[ENUM_SHAPES] = {
        [ENUM_PLAIN] = "@zero, @three = 3",
        [ENUM_RENUMBERED] = "@zero, @three = 2",
        [ENUM_LONGER] = "@zero, @three = 3, @added",
        [ENUM_NEGATIVE] = "@added = -1, @zero, @three = 3",
        [ENUM_WIDE] = "@zero, @three = 3, @added = 1LL << 40",
    };
    PUT(writer,
        "enum @enum { %s };\ntypedef float @float2 __attribute__((vector_size(8)));\n"
        "typedef int @int4 __attribute__((vector_size(16)));\n"
        "typedef double @double4 __attribute__((vector_size(32)));\n",
        enumerators[writer->library->enum_shape]);
}

void write_header(text_buffer *out, const struct library *library, unsigned number)
{
    struct writer writer = {.library = library};
    const struct node *function = &library->nodes[FUNCTION];
    define_scalars(&writer);
    for (size_t i = 0; i < function->count; i++)
        define_types(&writer, child_of(&writer, function, i));
    if (library->result)
        define_types(&writer, &library->nodes[library->result]);
    write_object(&writer, "extern ");
    PUT(&writer, "%s", library->is_callback ? "typedef " : "");
    write_signature(&writer, library->is_callback ? "@callback" : "@function");
    PUT(&writer, ";\n%s", library->is_callback ? "void @function(@callback *);\n" : "");
    finish(&writer, out, number);
}

void write_library(text_buffer *out, const struct library *library, unsigned number)
{
    struct writer writer = {.library = library};
    write_object(&writer, "");
    if (library->is_callback) {
        PUT(&writer, "void @function(@callback *callback) {");
        write_call(&writer, "callback");
        PUT(&writer, "}\n");
    } else {
        write_callee(&writer, "@function");
    }
    finish(&writer, out, number);
}

void write_program(text_buffer *out, const struct library *library, unsigned number)
{
    struct writer writer = {.library = library}, theirs = {.library = library};
    if (library->is_callback) {
        write_call(&theirs, "callback");
        PUT(&writer, "static ");
        write_callee(&writer, "@answer");
        PUT(&writer, "static int @run(void) { @function(@answer);");
    } else {
        write_callee(&theirs, "@function");
        PUT(&writer, "static int @run(void) {");
        write_call(&writer, "@function");
    }
    PUT(&writer, " return oracle_good == %u; }\n", writer.checks + theirs.checks);
    finish(&writer, out, number);
    free(theirs.text.items);
    arena_deinit(&theirs.arena);
}
