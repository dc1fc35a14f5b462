// The headers part: what the public headers declare.
#include "headers/bounds.h"
#include "headers/constants.h"
#include "headers/conventions.h"
#include "headers/cxx.h"
#include "headers/exports.h"
#include "headers/instances.h"
#include "headers/private_values.h"
#include "headers/unnamed_bits.h"
#include "util/path.h"

// An ASK_ALIGNMENT follows the ASK_TYPE that it is about. Records of system headers get one too,
// since public types contain them.
static void ask_type(struct probe *probe, const struct name *name, const char *type, bool is_public,
                     bool is_record)
{
    if (!is_public && !is_record)
        return;
    probe_add_type(probe, is_public ? ASK_ROOT : ASK_TYPE, name, type);
    VEC_LAST(probe->items).required = is_public;
    if (is_record)
        probe_add_value(probe, ASK_ALIGNMENT, name,
                        arena_printf(&probe->arena, "_Alignof(%s)", type));
}

static void ask_symbol(struct probe *probe, const struct header_source *source,
                       const struct name *name)
{
    AUTO_VEC text_buffer type = {0};
    bool is_inner = name->inner_declaration.end;
    if (is_inner && name->meaning == MEANING_NONE) {
        // The probe cannot see into the function, so it repeats the declaration.
        tokens_spell(&source->tokens, name->inner_declaration, &type);
        text_append(&type, "; ");
    } else if (name->meaning != MEANING_SYMBOL || !(name->is_public || is_inner)) {
        return;
    }
    text_printf(&type, "__typeof__(%s)", name->text);
    probe_add_type(probe, ASK_SYMBOL, name, type.items);
}

static void ask_declarations(struct probe *probe, const struct header_source *source)
{
    FOR_EACH (entry, source->names.all) {
        const struct name *name = *entry;
        ask_symbol(probe, source, name);
        if (name->meaning == MEANING_TYPEDEF)
            ask_type(probe, name, name->text, name->is_public, name->names_untagged_record);
        if (!name->tag)
            continue;
        const char *keyword = name->tag == KEYWORD_STRUCT  ? "struct"
                              : name->tag == KEYWORD_UNION ? "union"
                                                           : "enum";
        ask_type(probe, name, arena_printf(&probe->arena, "%s %s", keyword, name->text),
                 name->tag_is_public, name->tag_is_complete && name->tag != KEYWORD_ENUM);
    }
}

// Every other root has a name, by which the probe reaches it.
static bool is_untagged_enum(const void *context, enum type_kind kind, const char *name)
{
    (void)context;
    return kind == TYPE_ENUM && !name;
}

static void keep_public_enums(const struct header_source *source, struct part *part)
{
    size_t kept = 0;
    FOR_EACH (root, part->roots) {
        bool is_public = false;
        FOR_EACH (enumerator, type_at(&part->table, *root)->members) {
            const struct name *name = names_find(&source->names, enumerator->name);
            is_public |= name && name->leads_bare_enum;
        }
        if (is_public)
            part->roots.items[kept++] = *root;
    }
    part->roots.count = kept;
}

static void add_symbol(struct part *part, struct name_map *added, const struct name *name,
                       type_id type)
{
    // gcc shows `noreturn` and `const` functions as qualified, and a typedef may declare one too.
    type_id underlying = without_aliases(&part->table, type);
    bool is_function = type_at(&part->table, underlying)->kind == TYPE_FUNCTION;
    struct symbol symbol = {
        .name = types_intern(&part->table, name->label ? name->label : name->text),
        .kind = is_function          ? SYMBOL_FUNCTION
                : name->thread_local ? SYMBOL_TLS
                                     : SYMBOL_OBJECT,
        .coverage = COVERAGE_TYPED,
        .type = is_function ? underlying : type,
    };
    // Of several declarations with one label, the one of that name speaks for the symbol.
    struct name_entry *entry = name_map_entry(added, symbol.name);
    if (!entry->value) {
        VEC_PUSH(part->symbols, symbol);
        entry->value = (uint32_t)part->symbols.count;
    } else if (same_text(symbol.name, name->text)) {
        part->symbols.items[entry->value - 1] = symbol;
    }
}

static void take_declarations(const struct probe *probe, struct part *part)
{
    CLEANUP(name_map_deinit) struct name_map added = {0};
    FOR_EACH (item, probe->items) {
        struct constant alignment;
        if (item->question == ASK_SYMBOL)
            add_symbol(part, &added, item->name, probe_type(part, item));
        else if (item->question == ASK_ROOT)
            VEC_PUSH(part->roots, probe_type(part, item));
        else if (item->question == ASK_ALIGNMENT && probe_value(part, item, &alignment))
            set_alignment(&part->table, probe_type(part, item - 1), (uint32_t)alignment.value);
    }
}

struct public_request {
    const string_list *ignored_constants;
    struct part *exports;
};

static bool owns_file(const void *context, const char *path)
{
    const struct header_source *source = context;
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *resolved = path_resolve(&arena, path);
    return resolved && name_map_get(&source->file_numbers, resolved);
}

// An instance may point at further ones, even without end.
enum { INSTANCE_ROUND_LIMIT = 4 };

static bool read_public(struct header_source *source, const void *context, struct part *part,
                        struct architecture *architecture, struct error *error)
{
    const struct public_request *request = context;
    CLEANUP(probe_deinit) struct probe probe = {0};
    CLEANUP(constant_search_deinit)
    struct constant_search search = {source, &probe, .ignored = request->ignored_constants};
    struct dwarf_request reading = {.jobs = 1, .context = source};
    if (source->is_cxx) {
        reading.owns_file = owns_file;
        ask_cxx_declarations(&probe, source);
    } else {
        reading.wants = is_untagged_enum;
        ask_declarations(&probe, source);
        ask_bounds(&probe, source);
    }
    if (!ask_constants(&search, error) ||
        !probe_run(&probe, source, &reading, part, architecture, error))
        return false;
    CLEANUP(name_map_deinit) struct name_map instances = {0};
    for (int round = 0; round < INSTANCE_ROUND_LIMIT &&
                        ask_instances(&search, part, round ? NULL : request->exports, &instances);
         round++) {
        part_deinit(part);
        if (!probe_run(&probe, source, &reading, part, architecture, error))
            return false;
    }
    if (source->is_cxx) {
        take_cxx_declarations(&probe, part);
    } else {
        keep_public_enums(source, part);
        take_declarations(&probe, part);
        take_bounds(&probe, part);
    }
    take_constants(&search, part);
    if (source->is_cxx)
        drop_unmentioned_private_values(source, part);
    part->measured |= MEASURED_MACROS | (source->is_cxx ? MEASURED_CXX : 0);
    if (!learn_conventions(source, part, architecture, error) ||
        (!source->is_cxx && !learn_unnamed_bits(source, part, architecture, error)) ||
        !part_finish(part, architecture, error))
        return false;
    if (request->exports)
        mark_public_exports(source, &probe, part, request->exports);
    return true;
}

bool headers_read_public(const struct header_request *request, const string_list *ignored_constants,
                         struct part *part, struct architecture *architecture, struct error *error)
{
    return source_consume(request, read_public,
                          &(struct public_request){ignored_constants, request->exports}, part,
                          architecture, error);
}
