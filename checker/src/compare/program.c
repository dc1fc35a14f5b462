#include "compare/program.h"

#include <inttypes.h>

#include "model/spelling.h"

enum { NAMES_IN_MESSAGE = 3 };

// A reference with a version takes that version, or a symbol that has none. One without takes the
// library's first version, since it was linked before there were any, or else the default.
static const struct dynamic_symbol *find_definition(const struct linkage *library,
                                                    const struct symbol *wanted)
{
    const struct dynamic_symbol *fallback = NULL;
    for (uint32_t next = name_map_get(&library->definitions, wanted->name); next;) {
        const struct dynamic_symbol *found = &library->symbols.items[next - 1];
        if (same_text(found->symbol.version, wanted->version) ||
            (!wanted->version && found->in_first_version))
            return found;
        if (!found->symbol.old_version && (!wanted->version || !found->symbol.version))
            fallback = found;
        next = found->next_definition;
    }
    return fallback;
}

static bool try_provider(struct binding *binding, const struct linkage *library)
{
    binding->definition = library ? find_definition(library, &binding->import->symbol) : NULL;
    binding->provider = binding->definition ? library : NULL;
    return binding->provider;
}

static void bind_file(const struct process_image *image, const struct linkage *file, bool given,
                      binding_list *bindings)
{
    FOR_EACH (import, file->symbols) {
        if (!import->imported)
            continue;
        struct binding binding = {.importer = file, .import = import, .importer_is_given = given};
        if (import->copied || !try_provider(&binding, image->program))
            FOR_EACH (dependency, image->dependencies)
                if (try_provider(&binding, dependency->library))
                    break;
        VEC_PUSH(*bindings, binding);
    }
}

static bool is_usable(const struct process_image *image, const struct linkage *library)
{
    return library && library != image->program &&
           same_architecture(&library->architecture, &image->program->architecture);
}

void bind_imports(const struct process_image *image, binding_list *bindings)
{
    bind_file(image, image->program, false, bindings);
    FOR_EACH (dependency, image->dependencies)
        if (is_usable(image, dependency->library))
            bind_file(image, dependency->library, dependency->given, bindings);
}

struct checker {
    const struct process_image *image;
    const model_list *older;
    struct comparison *comparison;
    struct name_map by_name;      // 1 + a place among the dependencies
    struct name_map glibc;        // the names of the C library's parts
    const char *unknown_provider; // what might define a symbol that nothing else does
    string_list undecided;
};

static const struct dependency *dependency_named(const struct checker *checker, const char *name)
{
    uint32_t place = name ? name_map_get(&checker->by_name, name) : 0;
    return place ? &checker->image->dependencies.items[place - 1] : NULL;
}

static void note_glibc_parts(struct checker *checker, const struct linkage *file)
{
    FOR_EACH (need, file->version_needs)
        if (starts_with(need->version, "GLIBC_"))
            name_map_entry(&checker->glibc, need->file)->value = 1;
}

static void check_dependency(struct checker *checker, const struct dependency *dependency)
{
    struct comparison *comparison = checker->comparison;
    struct arena *arena = &comparison->arena;
    const struct linkage *library = dependency->library, *program = checker->image->program;
    const char *user = dependency->needed_by->path;
    if (!library && name_map_get(&checker->glibc, dependency->name)) {
        // Every symbol of glibc has a version, so none of the others can be from there.
        VEC_PUSH(comparison->limits,
                 arena_printf(arena,
                              "no %s for this architecture was found, so its symbols were "
                              "not looked up",
                              dependency->name));
    } else if (!library) {
        checker->unknown_provider = dependency->name;
        VEC_PUSH(comparison->unchecked,
                 arena_printf(arena,
                              "%s needs %s, which was not found; name it too, or set "
                              "LD_LIBRARY_PATH",
                              user, dependency->name));
    } else if (!same_architecture(&library->architecture, &program->architecture)) {
        finding_add(comparison, RULE_ARCHITECTURE_CHANGED, dependency->name,
                    architecture_name(arena, &program->architecture),
                    architecture_name(arena, &library->architecture));
    } else if (dependency->renamed) {
        finding_add(comparison, RULE_SONAME_CHANGED, dependency->name, dependency->name,
                    library->soname)
            ->detail = arena_printf(arena, "%s asks for %s.", user, dependency->name);
    }
}

static bool defines_version(const struct linkage *library, const char *version)
{
    FOR_EACH (defined, library->versions)
        if (same_text(*defined, version))
            return true;
    return false;
}

static void check_versions(struct checker *checker, const struct linkage *file)
{
    struct comparison *comparison = checker->comparison;
    FOR_EACH (need, file->version_needs) {
        const struct dependency *dependency = dependency_named(checker, need->file);
        const struct linkage *library = dependency ? dependency->library : NULL;
        if (need->weak || !is_usable(checker->image, library) ||
            defines_version(library, need->version))
            continue;
        const char *fact = arena_printf(&comparison->arena, "%s needs version %s from %s",
                                        file->path, need->version, library->path);
        // The loader forgives a library that defines no versions, provided that it uses some.
        if (!library->versions.count && library->has_version_table)
            VEC_PUSH(comparison->limits,
                     arena_printf(&comparison->arena,
                                  "%s, which has no versions; the loader warns, and goes on",
                                  fact));
        else
            finding_add(comparison, RULE_VERSION_REMOVED, need->version, need->version, NULL)
                ->detail = arena_printf(&comparison->arena, "%s.", fact);
    }
}

static bool was_in_old_library(const struct checker *checker, const char *name)
{
    FOR_EACH (model, *checker->older)
        if (part_find_symbol(&(*model)->exports, name))
            return true;
    return false;
}

static const char *spell_import(struct arena *arena, const struct dynamic_symbol *import)
{
    const struct symbol *symbol = &import->symbol;
    return symbol->version ? arena_printf(arena, "%s@%s", symbol->name, symbol->version)
                           : symbol->name;
}

static void check_unbound(struct checker *checker, const struct binding *binding)
{
    struct arena *arena = &checker->comparison->arena;
    const struct dynamic_symbol *import = binding->import;
    const struct dependency *source = dependency_named(checker, import->version_file);
    // An unresolved weak reference is NULL, but a copy would be left without its contents.
    if ((import->symbol.weak && !import->copied) || (source && !source->library))
        return;
    if (!source && checker->unknown_provider && !was_in_old_library(checker, import->symbol.name)) {
        VEC_PUSH(checker->undecided, import->symbol.name);
        return;
    }
    finding_add(checker->comparison, RULE_SYMBOL_REMOVED, spell_import(arena, import),
                symbol_kind_name(import->symbol.kind), NULL)
        ->detail = arena_printf(arena, "%s uses it, and no library that is loaded defines it.",
                                binding->importer->path);
}

static void check_bound(struct checker *checker, const struct binding *binding)
{
    struct comparison *comparison = checker->comparison;
    struct arena *arena = &comparison->arena;
    const struct symbol *wanted = &binding->import->symbol, *found = &binding->definition->symbol;
    const char *user = binding->importer->path, *name = spell_import(arena, binding->import);
    bool kinds_known = wanted->kind != SYMBOL_LABEL && found->kind != SYMBOL_LABEL;
    if (wanted->kind != found->kind &&
        (kinds_known || wanted->kind == SYMBOL_TLS || found->kind == SYMBOL_TLS)) {
        finding_add(comparison, RULE_SYMBOL_KIND_CHANGED, name, symbol_kind_name(wanted->kind),
                    symbol_kind_name(found->kind))
            ->detail = arena_printf(arena, "%s uses it as the former, and finds it in %s.", user,
                                    binding->provider->path);
    } else if (binding->import->copied && wanted->size != found->size) {
        struct finding *finding = finding_add(comparison, RULE_OBJECT_SIZE_CHANGED, name,
                                              arena_printf(arena, "%" PRIu64, wanted->size),
                                              arena_printf(arena, "%" PRIu64, found->size));
        finding->unit = "bytes";
        finding->detail =
            arena_printf(arena, "%s holds a copy of %" PRIu64 " bytes.", user, wanted->size);
    } else if (binding->import->copied && found->protected) {
        finding_add(comparison, RULE_OBJECT_BECAME_PROTECTED, name, "default", "protected")
            ->detail = arena_printf(arena, "%s holds a copy, which %s will not use.", user,
                                    binding->provider->path);
    }
}

static void report_undecided(struct checker *checker)
{
    size_t count = checker->undecided.count;
    if (!count)
        return;
    AUTO_VEC text_buffer text = {0};
    for (size_t i = 0; i < count && i < NAMES_IN_MESSAGE; i++)
        text_printf(&text, "%s%s", i ? ", " : "", checker->undecided.items[i]);
    if (count > NAMES_IN_MESSAGE)
        text_printf(&text, " and %zu more", count - NAMES_IN_MESSAGE);
    text_printf(&text, ": defined by no library here, but perhaps by %s; --old shows whether %s",
                checker->unknown_provider, "the old library did");
    VEC_PUSH(checker->comparison->unchecked, text_take(&text, &checker->comparison->arena));
}

void check_loading(const struct process_image *image, const binding_list *bindings,
                   const model_list *older, struct comparison *comparison)
{
    struct checker checker = {.image = image, .older = older, .comparison = comparison};
    if (!image->program->is_program)
        checker.unknown_provider = "the program that loads this library";
    note_glibc_parts(&checker, image->program);
    FOR_EACH (dependency, image->dependencies) {
        name_map_entry(&checker.by_name, dependency->name)->value =
            (uint32_t)(dependency - image->dependencies.items) + 1;
        if (dependency->library)
            note_glibc_parts(&checker, dependency->library);
    }

    check_versions(&checker, image->program);
    FOR_EACH (dependency, image->dependencies) {
        check_dependency(&checker, dependency);
        if (is_usable(image, dependency->library))
            check_versions(&checker, dependency->library);
    }
    FOR_EACH (binding, *bindings) {
        comparison->checked_by_name += binding->importer == image->program;
        if (binding->provider)
            check_bound(&checker, binding);
        else
            check_unbound(&checker, binding);
    }
    report_undecided(&checker);
    comparison_sort(comparison);
    name_map_deinit(&checker.by_name);
    name_map_deinit(&checker.glibc);
    free(checker.undecided.items);
}
