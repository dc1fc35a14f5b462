#include "input/moved.h"

#include "compare/exports.h"
#include "dwarf/reader.h"
#include "elf/load_order.h"
#include "model/mangling.h"
#include "util/path.h"

struct wanted_symbol {
    const char *name, *version;
    bool needs_type;
};

typedef VEC(struct wanted_symbol) wanted_list;

struct search {
    const struct input *input;
    struct model *model;
    wanted_list wanted;
    // For a dump: what these name is wanted too.
    const string_list *globs;
    struct name_map classes;
    struct loader loader;
    struct process_image image;
};

static void search_deinit(struct search *search)
{
    free(search->wanted.items);
    name_map_deinit(&search->classes);
    image_deinit(&search->image);
    loader_deinit(&search->loader);
}

static bool is_part_of_glibc(const struct linkage *library)
{
    FOR_EACH (version, library->versions)
        if (starts_with(*version, "GLIBC_"))
            return true;
    return false;
}

// Moves the symbols that the library defines from `wanted` to `taken`.
static void take_wanted(struct search *search, const struct linkage *library, wanted_list *taken)
{
    size_t kept = 0;
    FOR_EACH (symbol, search->wanted) {
        const struct dynamic_symbol import = {
            .name = symbol->name, .version = symbol->version, .hash = hash_string(symbol->name)};
        const struct dynamic_symbol *found = linkage_resolve(library, &import);
        if (found)
            VEC_PUSH(*taken,
                     (struct wanted_symbol){symbol->name, found->version, symbol->needs_type});
        else
            search->wanted.items[kept++] = *symbol;
    }
    search->wanted.count = kept;
}

static bool wants_more(const struct search *search)
{
    return (search->globs && search->globs->count) || search->classes.entries.count;
}

static bool is_wanted_too(const struct search *search, const char *name)
{
    if (!wants_more(search) || linkage_defines(search->image.program, name))
        return false;
    CLEANUP(arena_deinit) struct arena arena = {0};
    return (search->globs && symbol_matches(search->globs, name)) ||
           (symbol_language(name) == LANGUAGE_CXX &&
            name_map_get(&search->classes, symbol_owner(&arena, name)));
}

static const char *key_of(struct arena *arena, const char *name, const char *version)
{
    return arena_printf(arena, "%s@%s", name, version ? version : "");
}

static void swap_tables(struct part *a, struct part *b)
{
    struct type_table table = a->table;
    a->table = b->table;
    b->table = table;
}

// `theirs` holds only the symbols whose types are read, into the table of `exports`.
static bool read_types(const struct input *input, const struct elf_file *file, struct part *theirs,
                       struct part *exports, struct error *error)
{
    const struct dwarf_request request = {.debug_dirs = &input->debug_dirs, .jobs = input->jobs};
    swap_tables(theirs, exports);
    bool was_read = dwarf_read(file, &request, theirs, error);
    swap_tables(theirs, exports);
    if (theirs->lost_cause && !exports->lost_cause)
        exports->lost_cause = arena_printf(&exports->table.arena, "it is now in %s: %s", file->path,
                                           theirs->lost_cause);
    exports->unknown |= theirs->unknown;
    exports->measured |= theirs->measured;
    return was_read;
}

static void add_symbol(struct part *exports, struct symbol symbol, const char *provider)
{
    struct type_table *table = &exports->table;
    symbol.name = types_intern(table, symbol.name);
    symbol.version = symbol.version ? types_intern(table, symbol.version) : NULL;
    symbol.storage = arena_string(&table->arena, symbol.storage);
    symbol.provider = types_intern(table, provider);
    VEC_PUSH(exports->symbols, symbol);
}

// `added` has the keys of what an earlier library in the scope has supplied.
static bool borrow(struct search *search, const struct dependency *provider,
                   const wanted_list *taken, struct name_map *added, struct error *error)
{
    struct part *exports = &search->model->exports;
    struct arena *arena = &search->loader.search.arena;
    CLEANUP(elf_file_close) struct elf_file file = {0};
    CLEANUP(part_deinit) struct part theirs = {0};
    if (!elf_file_open(&file, provider->path, error) || !elf_read_exports(&file, &theirs, error))
        return false;
    CLEANUP(name_map_deinit) struct name_map needs = {0}; // 1, or 2 for a type too
    FOR_EACH (symbol, *taken)
        name_map_entry(&needs, key_of(arena, symbol->name, symbol->version))->value =
            1 + symbol->needs_type;
    const char *name = path_name(provider->name);
    size_t kept = 0;
    FOR_EACH (symbol, theirs.symbols) {
        const char *key = key_of(arena, symbol->name, symbol->version);
        uint32_t need = is_wanted_too(search, symbol->name) ? 2 : name_map_get(&needs, key);
        if (!need || name_map_entry(added, key)->value++)
            continue;
        if (search->input->symbols_only || need == 1) {
            symbol->coverage = need == 1 ? COVERAGE_NAME_ONLY : symbol->coverage;
            add_symbol(exports, *symbol, name);
        } else {
            theirs.symbols.items[kept++] = *symbol;
        }
    }
    theirs.symbols.count = kept;
    exports->measured |= theirs.measured;
    if (kept && !read_types(search->input, &file, &theirs, exports, error))
        return false;
    FOR_EACH (symbol, theirs.symbols)
        add_symbol(exports, *symbol, name);
    return true;
}

// A name that the C library happens to have is no successor, and need not be there on another
// machine.
static bool borrow_from_scope(struct search *search, struct error *error)
{
    const struct process_image *image = &search->image;
    struct part *exports = &search->model->exports;
    CLEANUP(name_map_deinit) struct name_map added = {0};
    FOR_EACH (symbol, exports->symbols)
        if (symbol->provider)
            name_map_entry(&added,
                           key_of(&search->loader.search.arena, symbol->name, symbol->version))
                ->value = 1;
    size_t count = exports->symbols.count;
    FOR_EACH (file, image->scope) {
        AUTO_VEC wanted_list taken = {0};
        if (!file->dependency ||
            (is_part_of_glibc(file->linkage) && !is_part_of_glibc(image->program)))
            continue;
        take_wanted(search, file->linkage, &taken);
        if ((taken.count || wants_more(search)) &&
            !borrow(search, image_origin(image, file), &taken, &added, error))
            return false;
    }
    return exports->symbols.count == count ||
           part_finish(exports, &search->model->architecture, error) ||
           FAIL_IN(error, "%s", search->input->path);
}

static bool find_symbols(struct search *search, const string_list *neighbours, struct error *error)
{
    const char *path = search->input->path;
    return !path || input_kind_of(path) != INPUT_ELF ||
           !image_load_library(&search->loader, path, neighbours, &search->image) ||
           borrow_from_scope(search, error);
}

static bool was_public(const struct input *input, const struct model *older,
                       const struct symbol *symbol)
{
    return symbol_is_public(older, symbol) ||
           (!symbol->provider && input->patterns &&
            symbol_matches(&input->patterns->symbols, symbol->name));
}

bool follow_moved_symbols(const struct input *input, const string_list *neighbours,
                          const struct model *older, struct model *newer, struct error *error)
{
    if (!older->exports.present || !newer->exports.present)
        return true;
    CLEANUP(search_deinit) struct search search = {.input = input, .model = newer};
    FOR_EACH (symbol, older->exports.symbols)
        if (!find_successor(&newer->exports, symbol) && was_public(input, older, symbol) &&
            (!symbol->is_copy || symbol->is_explicit))
            VEC_PUSH(search.wanted, (struct wanted_symbol){symbol->name, symbol->version, true});
    if (search.wanted.count && !find_symbols(&search, neighbours, error))
        return false;
    struct symbol *symbols = newer->exports.symbols.items;
    FOR_EACH (symbol, older->exports.symbols) {
        const struct symbol *successor = find_successor(&newer->exports, symbol);
        if (successor && successor->provider && was_public(input, older, symbol))
            symbols[successor - symbols].forced_public = true;
    }
    return true;
}

// A header gives the type of what it declares, so the other library's own is not needed.
// The members of its classes have no declarations in the model.
bool record_moved_symbols(const struct input *input, const string_list *neighbours,
                          struct model *model, struct error *error)
{
    if (!model->exports.present)
        return true;
    CLEANUP(search_deinit)
    struct search search = {.input = input,
                            .model = model,
                            .globs = input->patterns ? &input->patterns->symbols : NULL};
    FOR_EACH (root, model->headers.roots) {
        const struct type *type = type_at(&model->headers.table, *root);
        if (model->headers.measured & MEASURED_CXX && is_complete_record(type))
            name_map_entry(&search.classes, type->name)->value = 1;
    }
    FOR_EACH (symbol, model->headers.symbols)
        if (!part_find_symbol(&model->exports, symbol->name))
            VEC_PUSH(search.wanted, (struct wanted_symbol){.name = symbol->name});
    return (!search.wanted.count && !wants_more(&search)) ||
           find_symbols(&search, neighbours, error);
}
