#include "compare/compare.h"

#include <elf.h>

#include "compare/declarations.h"
#include "model/spelling.h"

static void note_unknown_attributes(const struct model_pair *models, struct comparison *out)
{
    unsigned unknown = models->older->exports.unknown | models->newer->exports.unknown;
    if (models->older->headers.present && models->newer->headers.present)
        unknown &= models->older->headers.unknown | models->newer->headers.unknown;
    if (!out->checked_by_type)
        return;
    if (unknown & UNKNOWN_ATOMIC)
        VEC_PUSH(out->limits,
                 "_Atomic was not compared: DWARF before version 5 does not record it");
    if (unknown & UNKNOWN_ALIGNMENT)
        VEC_PUSH(out->limits, "declared alignments were not compared: strict DWARF before version "
                              "5 does not record them");
    // Only x86 has attributes that choose one.
    unsigned machine = models->older->architecture.machine;
    if (unknown & UNKNOWN_CONVENTION && (machine == EM_X86_64 || machine == EM_386))
        VEC_PUSH(out->limits,
                 "calling conventions were compared only as far as gcc's locations show them");
}

static bool both_have(const struct model_pair *models, enum part_kind kind, struct comparison *out)
{
    bool older = models->older->parts[kind].present, newer = models->newer->parts[kind].present;
    if (older != newer || (!newer && kind == PART_EXPORTS))
        VEC_PUSH(out->limits,
                 arena_printf(&out->arena, "%s were not compared: the %s side does not have them",
                              part_name(kind), newer ? "old" : "new"));
    return older && newer;
}

static int compare_record_names(const void *left, const void *right)
{
    const struct changed_record *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->old_table, b->old_table);
}

// The headers and the library usually both describe a struct.
static void drop_repeated_records(struct comparison *out)
{
    VEC_SORT(out->changed_records, compare_record_names);
    size_t kept = 0;
    FOR_EACH (record, out->changed_records)
        if (!kept || !same_text(out->changed_records.items[kept - 1].name, record->name))
            out->changed_records.items[kept++] = *record;
    out->changed_records.count = kept;
}

static void compare_parts(struct model_pair *models, struct comparison *out)
{
    const struct compare_options *options = models->options;
    bool exports = both_have(models, PART_EXPORTS, out);
    bool headers = !options->uses_symbol && both_have(models, PART_HEADERS, out);
    bool layouts = options->tracked_layouts && both_have(models, PART_LAYOUTS, out);
    if (exports) {
        compare_exports(models, out);
        if (options->symbols_only)
            VEC_PUSH(out->limits, "the types of exports were not compared (--symbols-only)");
        note_unknown_attributes(models, out);
        if (!out->checked_by_type && !out->checked_by_name && !out->not_checked &&
            !options->uses_symbol)
            VEC_PUSH(out->limits, "no export of the old side is public");
    }
    if (headers)
        compare_declarations(models, out);
    if (layouts)
        compare_layouts(&models->older->layouts, &models->newer->layouts, out);
    if (!exports && !headers && !layouts)
        VEC_PUSH(
            out->unchecked,
            "the two sides have neither exports nor headers in common; dump both in the same way");
}

void compare_models(const struct model *older, const struct model *newer,
                    const struct compare_options *options, struct comparison *comparison)
{
    struct arena *arena = &comparison->arena;
    struct model_pair models = {.older = older, .newer = newer, .options = options};
    // Headers alone are compiled to an object, whose flags need not be a library's.
    struct architecture new_architecture = newer->architecture;
    if (!older->exports.present || !newer->exports.present)
        new_architecture.abi_flags = older->architecture.abi_flags;
    if (same_architecture(&older->architecture, &new_architecture))
        compare_parts(&models, comparison);
    else
        finding_add(comparison, RULE_ARCHITECTURE_CHANGED, "architecture",
                    architecture_name(arena, &older->architecture),
                    architecture_name(arena, &newer->architecture));
    name_map_deinit(&models.resized_types);
    drop_repeated_records(comparison);
    comparison_sort(comparison);
}
