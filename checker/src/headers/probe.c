#include "headers/probe.h"

#define PROBE_FILE "abigate-probe"
#define PROBE_VARIABLE "abigate_probe_"

enum sign { NOT_AN_INTEGER, NOT_NEGATIVE, NEGATIVE };

void probe_deinit(struct probe *probe)
{
    free(probe->items.items);
    arena_deinit(&probe->arena);
}

size_t probe_add_type(struct probe *probe, enum question question, const struct name *name,
                      const char *type)
{
    // A pointer, since functions and incomplete types cannot be the type of a variable.
    VEC_PUSH(probe->items,
             (struct probe_item){question, name, arena_printf(&probe->arena, "%s *", type),
                                 .required = true});
    return probe->items.count - 1;
}

size_t probe_add_value(struct probe *probe, enum question question, const struct name *name,
                       const char *expression)
{
    // __builtin_classify_type is 1 to 4 for the integers, and 5 for a pointer. A pointer goes
    // through long, as compilers disagree on how to widen a 32-bit one.
    size_t index = probe->items.count;
    const char *integer = arena_printf(
        &probe->arena, "__builtin_choose_expr(__builtin_classify_type(%s) == 5, (long)(%s), (%s))",
        expression, expression, expression);
    const char *type = arena_printf(
        &probe->arena,
        "enum { abigate_value_%zu = (unsigned long long)%s, abigate_sign_%zu = "
        "__builtin_classify_type(%s) > 5 ? %d : %s < 0 ? %d : %d }",
        index, integer, index, expression, NOT_AN_INTEGER, integer, NEGATIVE, NOT_NEGATIVE);
    VEC_PUSH(probe->items, (struct probe_item){question, name, type, .required = false});
    return index;
}

size_t probe_add_data(struct probe *probe, enum question question, const char *type,
                      const char *initialiser)
{
    VEC_PUSH(probe->items,
             (struct probe_item){question, .variable_type = arena_string(&probe->arena, type),
                                 .value = arena_string(&probe->arena, initialiser)});
    return probe->items.count - 1;
}

// The braces stop the compiler's recovery from an error short of the next line.
static void write_item(text_buffer *text, const struct probe_item *item, size_t index, bool is_cxx)
{
    if (is_cxx)
        text_printf(text, "extern \"C++\" { %s extern \"C\" ",
                    item->preamble ? item->preamble : "");
    text_printf(text, "%s " PROBE_VARIABLE "%zu = %s;%s", item->variable_type, index,
                item->value ? item->value : "0", is_cxx ? " }" : "");
}

static bool compile(const struct probe *probe, struct header_source *source, struct error *error)
{
    AUTO_VEC text_buffer text = {0};
    text_append(&text, source->text.items);
    if (probe) {
        text_append(&text, "\n#pragma GCC visibility push(default)\n# 1 \"" PROBE_FILE "\"\n");
        FOR_EACH (item, probe->items) {
            if (!item->rejected)
                write_item(&text, item, (size_t)(item - probe->items.items), source->is_cxx);
            text_append(&text, "\n");
        }
        // With no variable at all there would be no debug information.
        text_append(&text, "int abigate_end = 0;\n");
    }
    const char *flags[] = {"-fno-eliminate-unused-debug-types",
                           source->by_clang ? "-ferror-limit=0" : "-fno-diagnostics-show-caret",
                           source->is_cxx ? "-fno-access-control" : NULL,
                           // Or else a class is whole only where its vtable or constructor is.
                           source->by_clang ? "-fstandalone-debug" : "-femit-class-debug-always",
                           NULL};
    return compiler_compile(&source->compiler, text.items, flags, error);
}

static struct probe_item *item_blamed_by(const struct probe *probe, const char *message)
{
    if (!starts_with(message, PROBE_FILE ":"))
        return NULL;
    size_t index = strtoul(message + strlen(PROBE_FILE ":"), NULL, 10) - 1;
    return index < probe->items.count ? &probe->items.items[index] : NULL;
}

// Fails unless all errors are about items that can be done without.
static bool reject_items(struct probe *probe, const struct compiler *compiler, struct error *error)
{
    bool progress = false;
    for (const char *line = compiler->output.err.items; *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        struct probe_item *item = item_blamed_by(probe, line);
        // An error in a template is where that is defined, with a note on what asked for it.
        if (compiler->set->is_cxx ? item != NULL : is_error_message(line, length)) {
            if (!item)
                return compiler_failure(compiler, error);
            if (item->required)
                return FAIL(error, "cannot learn the type of %s from the headers: %.*s",
                            item->name->text, (int)length, line);
            progress |= !item->rejected;
            item->rejected = true;
        }
        line += length;
    }
    return progress || compiler_failure(compiler, error);
}

static bool compile_what_is_accepted(struct probe *probe, struct header_source *source,
                                     struct error *error)
{
    do {
        if (!compile(probe, source, error))
            return false;
        if (!source->compiler.output.status)
            return true;
    } while (reject_items(probe, &source->compiler, error));

    // A header that stops in mid-declaration gets the probe blamed, so let it speak for itself.
    if (compile(NULL, source, error) && source->compiler.output.status)
        return compiler_failure(&source->compiler, error);
    return false;
}

static bool take_answers(struct probe *probe, struct part *part, struct error *error)
{
    bool has_types = false;
    FOR_EACH (item, probe->items)
        item->answer = NO_TYPE;
    FOR_EACH (symbol, part->symbols) {
        has_types |= symbol->coverage == COVERAGE_TYPED;
        if (!starts_with(symbol->name, PROBE_VARIABLE))
            continue;
        size_t index = strtoul(symbol->name + strlen(PROBE_VARIABLE), NULL, 10);
        if (index < probe->items.count)
            probe->items.items[index].answer = symbol->type;
    }
    part->symbols.count = 0;
    part->lost_cause = NULL;
    FOR_EACH (item, probe->items)
        has_types &= !item->required || item->answer;
    return has_types ||
           FAIL(error, "the compiler wrote no types for the headers; check CC and CFLAGS");
}

static bool take_data(struct probe *probe, const char *object, struct error *error)
{
    AUTO_VEC initializer_list variables = {0};
    if (!elf_read_initializers(object, PROBE_VARIABLE, &probe->arena, &variables, error))
        return false;
    FOR_EACH (variable, variables) {
        size_t index = strtoul(variable->name + strlen(PROBE_VARIABLE), NULL, 10);
        if (index < probe->items.count)
            probe->items.items[index].data = *variable;
    }
    return true;
}

bool probe_run(struct probe *probe, struct header_source *source,
               const struct dwarf_request *request, struct part *part,
               struct architecture *architecture, struct error *error)
{
    CLEANUP(elf_file_close) struct elf_file file = {0};
    if (!compile_what_is_accepted(probe, source, error))
        return false;
    if (!elf_file_open(&file, source->compiler.object, error) ||
        !elf_read_exports(&file, part, error) || !dwarf_read(&file, request, part, error))
        return FAIL_IN(error, "what %s made of the headers", source->compiler.command.items[0]);
    *architecture = probe->architecture = file.architecture;
    return take_answers(probe, part, error) && take_data(probe, source->compiler.object, error);
}

type_id probe_type(const struct part *part, const struct probe_item *item)
{
    return type_at(&part->table, without_aliases(&part->table, item->answer))->target;
}

bool probe_value(const struct part *part, const struct probe_item *item, struct constant *value)
{
    const struct type *answer = type_at(&part->table, item->answer);
    if (item->rejected || answer->members.count != 2)
        return false;
    *value = (struct constant){.kind = CONSTANT_INTEGER};
    enum sign sign = NOT_AN_INTEGER;
    FOR_EACH (member, answer->members) {
        if (starts_with(member->name, "abigate_sign_"))
            sign = (enum sign)member->value;
        else
            value->value = member->value;
    }
    value->negative = sign == NEGATIVE;
    return sign != NOT_AN_INTEGER;
}

bool probe_data(struct probe *probe, const struct part *part, const struct probe_item *item,
                struct constant *value)
{
    return item->data.name && item->answer &&
           decode_value(&probe->arena,
                        &(struct typed_bytes){&item->data, &part->table, item->answer,
                                              &probe->architecture, strchr(item->value, '"')},
                        value);
}

void set_alignment(struct type_table *table, type_id id, uint32_t alignment)
{
    type_id record_id = without_aliases(table, id);
    struct type record = *type_at(table, record_id);
    struct type *named = &table->types.items[id];
    // A typedef with an alignment of its own says nothing about its record's.
    if (!is_complete_record(&record) ||
        (named->declared_alignment && named->declared_alignment != record.declared_alignment))
        return;
    // Two untagged records that differ only in packing were read as one type.
    bool is_shared = record.flags & FLAG_EXACT_ALIGNMENT && record.declared_alignment != alignment;
    record.flags |= FLAG_EXACT_ALIGNMENT;
    record.declared_alignment = alignment;
    if (is_shared) {
        type_id own = types_add(table, &record);
        table->types.items[id].target = own;
    } else {
        types_define(table, record_id, &record);
    }
}
