#include "compare/program.h"

#include "compare/linkage.h"
#include "model/spelling.h"

enum { NAMES_IN_MESSAGE = 3 };

struct checker {
    const struct process_image *image;
    struct loading_check *check;
    struct comparison *comparison;
    struct arena *arena;
};

static const char *path_of(const struct checker *checker, const struct loaded_file *file)
{
    const struct dependency *origin = image_origin(checker->image, file);
    return origin ? origin->path : file->linkage->path;
}

// NULL for the program.
static const char *path_of_user(const struct checker *checker, const struct dependency *dependency)
{
    uint32_t number = dependency->loaded_by;
    return number ? checker->image->dependencies.items[number - 1].path : NULL;
}

static const char *path_of_importer(const struct checker *checker, const struct loaded_file *file)
{
    return file->dependency ? path_of(checker, file) : NULL;
}

// `user` is NULL for the program.
static const char *name_user(const struct checker *checker, const char *user)
{
    if (checker->check->is_anonymous)
        return "A program or its library";
    return user ? user : checker->image->program->path;
}

struct change {
    enum rule_id rule;
    const char *subject, *old_value, *new_value;
};

// `predicate` is what the finding's sentence says of `user`.
static struct finding *report(struct checker *checker, struct change change, const char *user,
                              const char *predicate)
{
    struct arena *arena = checker->arena;
    struct finding *finding =
        finding_add(checker->comparison, change.rule, arena_string(arena, change.subject),
                    arena_string(arena, change.old_value), arena_string(arena, change.new_value));
    finding->detail = arena_printf(arena, "%s %s.", name_user(checker, user), predicate);
    finding->path = checker->check->is_anonymous ? arena_string(arena, user) : NULL;
    return finding;
}

static bool is_part_of_glibc(const struct process_image *image, const char *name)
{
    FOR_EACH (file, image->scope)
        FOR_EACH (need, file->linkage->version_needs)
            if (starts_with(need->version, "GLIBC_") && same_text(need->file, name))
                return true;
    return false;
}

static void check_missing(struct checker *checker, const struct dependency *dependency)
{
    const char *name = dependency->name, *user = path_of_user(checker, dependency);
    if (dependency->source == SOURCE_NONE && is_part_of_glibc(checker->image, name)) {
        // Every symbol of glibc has a version, so none of the others can be from there.
        VEC_PUSH(checker->comparison->limits,
                 arena_printf(checker->arena,
                              "no %s for this architecture was found, so its symbols were "
                              "not looked up",
                              name));
        return;
    }
    checker->check->unknown_provider = name;
    if (dependency->source == SOURCE_REMOVED || checker->check->misses_nothing)
        report(
            checker, (struct change){RULE_LIBRARY_REMOVED, name, name, NULL}, user,
            dependency->path
                ? "needs it, and only the old release has it"
                : "needs it, and it is neither among the new libraries nor where the loader looks");
    else
        VEC_PUSH(checker->comparison->unchecked,
                 arena_printf(checker->arena,
                              "%s needs %s, which was not found; name it too, or set "
                              "LD_LIBRARY_PATH",
                              name_user(checker, user), name));
}

static void check_found(struct checker *checker, const struct dependency *dependency)
{
    struct arena *arena = checker->arena;
    const struct linkage *library = dependency->library, *program = checker->image->program;
    const char *name = dependency->name, *user = path_of_user(checker, dependency);
    if (!same_architecture(&library->architecture, &program->architecture))
        finding_add(checker->comparison, RULE_ARCHITECTURE_CHANGED, name,
                    architecture_name(arena, &program->architecture),
                    architecture_name(arena, &library->architecture));
    else if (dependency->source == SOURCE_RENAMED)
        report(checker, (struct change){RULE_SONAME_CHANGED, name, name, library->soname}, user,
               arena_printf(arena, "asks for %s", name));
    if (dependency->set_aside)
        VEC_PUSH(checker->comparison->limits,
                 arena_printf(arena,
                              "%s was checked, but DT_RPATH leads the loader to %s unless that is "
                              "replaced",
                              dependency->path, dependency->set_aside));
}

static void check_dependency(struct checker *checker, const struct dependency *dependency)
{
    switch (dependency->source) {
    case SOURCE_NONE:
    case SOURCE_REMOVED:
        check_missing(checker, dependency);
        break;
    case SOURCE_REFUSED:
        checker->check->unknown_provider = dependency->name;
        report(
            checker,
            (struct change){RULE_LIBRARY_UNLOADABLE, dependency->name, "library", dependency->path},
            path_of_user(checker, dependency),
            arena_printf(checker->arena, "needs it, and the loader stops at that file, which %s",
                         dependency->problem));
        break;
    case SOURCE_DAMAGED:
        checker->check->unknown_provider = dependency->name;
        VEC_PUSH(checker->comparison->unchecked,
                 arena_printf(checker->arena, "the loader would take %s: %s", dependency->path,
                              dependency->problem));
        break;
    case SOURCE_SEARCH:
    case SOURCE_BUNDLED:
    case SOURCE_GIVEN:
    case SOURCE_RENAMED:
        check_found(checker, dependency);
        break;
    }
}

static bool is_usable(const struct process_image *image, const struct linkage *library)
{
    return library && library != image->program &&
           same_architecture(&library->architecture, &image->program->architecture);
}

static bool defines_version(const struct linkage *library, const char *version)
{
    FOR_EACH (defined, library->versions)
        if (same_text(*defined, version))
            return true;
    return false;
}

static void check_versions(struct checker *checker, const struct loaded_file *file)
{
    FOR_EACH (need, file->linkage->version_needs) {
        const struct dependency *dependency = image_dependency(checker->image, need->file);
        const struct linkage *library = dependency ? dependency->library : NULL;
        if (need->weak || !is_usable(checker->image, library) ||
            defines_version(library, need->version))
            continue;
        const char *user = path_of_importer(checker, file);
        const char *fact = arena_printf(checker->arena, "needs version %s from %s", need->version,
                                        dependency->path);
        // The loader forgives a library that defines no versions, provided that it uses some.
        if (!library->versions.count && library->has_version_table)
            VEC_PUSH(checker->comparison->limits,
                     arena_printf(checker->arena,
                                  "%s %s, which has no versions; the loader warns, and goes on",
                                  name_user(checker, user), fact));
        else
            report(checker,
                   (struct change){RULE_VERSION_REMOVED, need->version, need->version, NULL}, user,
                   fact);
    }
}

static struct finding *report_import(struct checker *checker, const struct binding *binding,
                                     struct change change, const char *predicate)
{
    const struct dynamic_symbol *import = binding->import;
    change.subject = import->version
                         ? arena_printf(checker->arena, "%s@%s", import->name, import->version)
                         : import->name;
    return report(checker, change, path_of_importer(checker, binding->importer), predicate);
}

// The library's own finding says it all.
static bool went_with_its_library(const struct checker *checker, const char *symbol)
{
    FOR_EACH (dependency, checker->image->dependencies) {
        const struct old_library *old =
            dependency->library ? NULL
                                : old_release_find(checker->check->older, symbol, dependency->name);
        if (old && same_text(old->name, dependency->name))
            return true;
    }
    return false;
}

// A plug-in may count on its host to load a library. That still works if the new one has the
// symbol.
static bool is_left_to_host(const struct checker *checker, const struct old_library *old,
                            const struct dynamic_symbol *import)
{
    if (image_dependency(checker->image, old->name))
        return false;
    FOR_EACH (library, checker->check->newer)
        if (linkage_resolve(*library, import))
            return true;
    return false;
}

static void check_unbound(struct checker *checker, const struct binding *binding)
{
    const struct dynamic_symbol *import = binding->import;
    // An unresolved weak reference is NULL, but a copy would be left without its contents.
    if (import->weak && !import->copied)
        return;
    const struct version_need *needs = binding->importer->linkage->version_needs.items;
    const struct dependency *source =
        import->version_need
            ? image_dependency(checker->image, needs[import->version_need - 1].file)
            : NULL;
    const struct old_library *old = old_release_find(checker->check->older, import->name, NULL);
    if (source ? !source->library : old && went_with_its_library(checker, import->name))
        return;
    if (!source && checker->check->unknown_provider &&
        (!old || is_left_to_host(checker, old, import)))
        VEC_PUSH(checker->check->undecided, import->name);
    else
        report_import(
            checker, binding,
            (struct change){RULE_SYMBOL_REMOVED, .old_value = symbol_kind_name(import->kind)},
            "uses it, and no library that is loaded defines it");
}

// The loader lets these faults pass, so among many programs they count only for the new libraries.
static bool is_at_issue(const struct checker *checker, const struct binding *binding)
{
    const struct dependency *importer = image_origin(checker->image, binding->importer);
    const struct dependency *provider = image_origin(checker->image, binding->provider);
    return !checker->check->is_anonymous || (importer && is_given(importer)) ||
           (provider && (is_given(provider) || provider->serves_given));
}

// A library that was bound to its own object before has not changed.
static bool was_self_bound(const struct checker *checker, const struct dependency *provider,
                           const char *name)
{
    const struct old_library *old = old_release_find(checker->check->older, name, provider->name);
    return old && part_find_symbol(old->names, name)->self_bound;
}

static void check_copy(struct checker *checker, const struct binding *binding)
{
    struct arena *arena = checker->arena;
    const struct dynamic_symbol *copy = binding->import, *object = binding->definition;
    const struct dependency *provider = image_origin(checker->image, binding->provider);
    if (copy->size != object->size) {
        const char *size = spell_integer(arena, copy->size, false);
        report_import(checker, binding,
                      (struct change){RULE_OBJECT_SIZE_CHANGED, .old_value = size,
                                      .new_value = spell_integer(arena, object->size, false)},
                      arena_printf(arena, "holds a copy of %s bytes", size))
            ->unit = "bytes";
    } else if (!provider || object->read_only) {
        return;
    } else if (is_given(provider)
                   ? object->self_bound && !was_self_bound(checker, provider, copy->name)
                   : object->protected && is_at_issue(checker, binding)) {
        report_import(checker, binding,
                      (struct change){RULE_OBJECT_BECAME_PROTECTED, .old_value = "default",
                                      .new_value = object->protected ? "protected" : "self-bound"},
                      arena_printf(arena, "holds a copy, which %s will not use", provider->path));
    } else if (is_given(provider) && copy->read_only && object->looked_up &&
               !is_compiler_made_constant(copy->name)) {
        report_import(
            checker, binding,
            (struct change){RULE_OBJECT_BECAME_WRITABLE, .old_value = "read-only object",
                            .new_value = "object"},
            arena_printf(arena, "holds a read-only copy, to which %s may write", provider->path));
    }
}

static void check_bound(struct checker *checker, const struct binding *binding)
{
    enum symbol_kind wanted = binding->import->kind, found = binding->definition->kind;
    bool kinds_known = wanted != SYMBOL_LABEL && found != SYMBOL_LABEL;
    if (wanted != found && (kinds_known || wanted == SYMBOL_TLS || found == SYMBOL_TLS) &&
        is_at_issue(checker, binding))
        report_import(checker, binding,
                      (struct change){RULE_SYMBOL_KIND_CHANGED,
                                      .old_value = symbol_kind_name(wanted),
                                      .new_value = symbol_kind_name(found)},
                      arena_printf(checker->arena, "uses it as the former, and finds it in %s",
                                   path_of(checker, binding->provider)));
    else if (binding->import->copied)
        check_copy(checker, binding);
}

const char *describe_undecided(struct arena *arena, const struct loading_check *check)
{
    size_t count = check->undecided.count;
    AUTO_VEC text_buffer text = {0};
    for (size_t i = 0; i < count && i < NAMES_IN_MESSAGE; i++)
        text_printf(&text, "%s%s", i ? ", " : "", source_name_of(arena, check->undecided.items[i]));
    if (count > NAMES_IN_MESSAGE)
        text_printf(&text, " and %zu more", count - NAMES_IN_MESSAGE);
    text_printf(&text, ": defined by no library here, but perhaps by %s", check->unknown_provider);
    if (!check->older->libraries.count)
        text_append(&text, "; --old shows whether the old library did");
    return text_take(&text, arena);
}

void check_loading(const struct process_image *image, const binding_list *bindings,
                   struct loading_check *check, struct comparison *comparison)
{
    struct checker checker = {image, check, comparison, &comparison->arena};
    check->undecided.count = 0;
    check->unknown_provider =
        image->program->is_program ? NULL : "the program that loads this library";
    FOR_EACH (dependency, image->dependencies)
        check_dependency(&checker, dependency);
    FOR_EACH (file, image->scope)
        check_versions(&checker, file);
    comparison->checked_by_name += image->program->imports.count;
    FOR_EACH (binding, *bindings) {
        if (binding->provider)
            check_bound(&checker, binding);
        else
            check_unbound(&checker, binding);
    }
    comparison_sort(comparison);
}
