#include "headers/instances.h"

#include "headers/cxx.h"

struct instance_search {
    struct arena arena;
    struct probe *probe;
    struct constant_search *constants;
    struct name_map classes; // that the headers define
    struct name_map *asked;
    VEC(const struct entity *) variables; // the public static members of templates
};

static void instance_search_deinit(struct instance_search *search)
{
    name_map_deinit(&search->classes);
    free(search->variables.items);
    arena_deinit(&search->arena);
}

const char *without_arguments(struct arena *arena, const char *name)
{
    const char *stems = "";
    for (; *name; name = name_scope(arena, name)) {
        struct qualified_name split = name_split(name);
        stems = arena_printf(arena, "%.*s%s%s", (int)split.stem_length, split.last,
                             *stems ? "::" : "", stems);
    }
    return stems;
}

static bool is_defined_class(struct instance_search *search, const char *name)
{
    return !is_standard_name(name) &&
           name_map_get(&search->classes, without_arguments(&search->arena, name));
}

static void consider(struct instance_search *search, const struct type *type)
{
    if (!is_record(type) || !has_own_name(type) || !strchr(type->name, '<') ||
        name_map_get(search->asked, type->name) || !is_defined_class(search, type->name))
        return;
    name_map_entry(search->asked, arena_string(&search->probe->arena, type->name))->value = 1;
    ask_class(search->probe, kind_keyword(type->kind), type->name);
    const char *stems = without_arguments(&search->arena, type->name);
    FOR_EACH (variable, search->variables) {
        const char *name = (*variable)->name, *last = name_split(name).last;
        if (starts_with(name, stems) && last == name + strlen(stems) + strlen("::"))
            ask_cxx_variable(search->constants, *variable,
                             arena_printf(&search->probe->arena, "%s::%s", type->name, last));
    }
}

// The headers part has no methods but the virtual ones, so only the library shows what they take.
static void consider_methods(struct instance_search *search, const struct part *exports)
{
    AUTO_VEC type_list pending = {0};
    CLEANUP(map_deinit) struct map seen = {0};
    FOR_EACH (symbol, exports->symbols) {
        if (symbol->is_copy || !symbol->type || symbol_language(symbol->name) != LANGUAGE_CXX)
            continue;
        const char *name = demangle_without_parameters(&search->arena, symbol->name);
        if (name && is_defined_class(search, name_scope(&search->arena, name)))
            VEC_PUSH(pending, symbol->type);
    }
    while (pending.count) {
        type_id id = VEC_POP(pending);
        if (!id || (*map_slot(&seen, id))++)
            continue;
        const struct type *type = type_at(&exports->table, id);
        consider(search, type);
        if (!is_record(type) || (type->name && is_standard_name(type->name)))
            for (size_t edge = 0; edge < edge_count(type); edge++)
                VEC_PUSH(pending, edge_at(type, edge));
    }
}

bool ask_instances(struct constant_search *constants, const struct part *headers,
                   const struct part *exports, struct name_map *asked)
{
    struct probe *probe = constants->probe;
    CLEANUP(instance_search_deinit)
    struct instance_search search = {.probe = probe, .constants = constants, .asked = asked};
    bool has_templates = false;
    FOR_EACH (entity, constants->source->outline.entities) {
        if (entity->kind == ENTITY_VARIABLE && entity->in_template && !entity->is_private)
            VEC_PUSH(search.variables, entity);
        if (entity->kind == ENTITY_CLASS && entity->is_defined) {
            name_map_entry(&search.classes, entity->name)->value = 1;
            has_templates |= entity->in_template;
        }
    }
    if (!has_templates)
        return false;
    size_t count = probe->items.count;
    // Complete ones too, so that what is known of an instance does not depend on how it is used.
    FOR_EACH (type, headers->table.types)
        consider(&search, type);
    if (exports)
        consider_methods(&search, exports);
    return probe->items.count > count;
}
