#include "compare/coverage.h"

#include "compare/linkage.h"
#include "model/mangling.h"

static void note_loss(struct loss *loss, const struct symbol *symbol)
{
    if (symbol && symbol->coverage == COVERAGE_LOST && !loss->count++)
        loss->first = symbol;
}

static const char *describe_loss(struct arena *arena, const struct part *exports, struct loss loss)
{
    if (!loss.count && !exports->units_missing)
        return NULL;
    const char *which =
        !loss.count ? "some types are missing"
        : loss.count == 1
            ? arena_printf(arena, "%s has no type", source_name_of(arena, loss.first->name))
            : arena_printf(arena, "%s and %zu more public symbols have no type",
                           source_name_of(arena, loss.first->name), loss.count - 1);
    const char *cause = exports->lost_cause
                            ? exports->lost_cause
                            : "it was dumped without types; dump it again from a build with -g";
    return arena_printf(arena, "%s: %s. --symbols-only checks names and sizes alone", which, cause);
}

const char *describe_lost_types(struct arena *arena, const struct model *model)
{
    struct loss loss = {0};
    FOR_EACH (symbol, model->exports.symbols)
        if (symbol_is_public(model, symbol) && !is_private_version(symbol->version))
            note_loss(&loss, symbol);
    return describe_loss(arena, &model->exports, loss);
}

// Assembly has nothing more to say than its header does, and what a compiler makes for a class
// has a type only where some unit defines the class.
static bool may_lose_type(const struct coverage_count *count, const struct symbol *older,
                          const struct symbol *newer)
{
    const struct differ *differ = count->differ;
    bool is_declared = differ->older.headers && differ->newer.headers && !older->old_version &&
                       part_find_symbol(differ->older.headers, older->name) &&
                       part_find_symbol(differ->newer.headers, older->name);
    return is_declared || newer->is_internal || mangled_kind_of(older->name) != MANGLED_ORDINARY ||
           symbol_matches(&differ->patterns->untyped_symbols, older->name);
}

static bool predates(const struct differ *differ, enum language language)
{
    unsigned lacking = differ->newer.part->measured & ~differ->older.part->measured;
    return differ->older.part->is_format_1 &&
           ((language == LANGUAGE_CXX && lacking & MEASURED_CXX) ||
            (language == LANGUAGE_FORTRAN && lacking & MEASURED_FORTRAN));
}

// A class that is only thrown leaves a typeinfo, and need not leave a definition.
static void note_class_data(struct differ *differ, const struct symbol *symbol)
{
    if (!starts_with(symbol->name, "_ZTI") || symbol->is_copy || differ->older.headers ||
        !strchr("N123456789", symbol->name[strlen("_ZTI")]))
        return;
    VEC_PUSH(differ->undefined_classes, symbol_owner(differ->arena, symbol->name));
}

void count_symbol(struct coverage_count *count, const struct symbol *older,
                  const struct symbol *newer)
{
    struct comparison *out = count->differ->out;
    enum coverage before = older->coverage, after = newer ? newer->coverage : before;
    // Format 1 never asked these for a type, so a build that passed it without one still does.
    bool was_never_typed = count->differ->older.part->is_format_1 && before == COVERAGE_NAME_ONLY &&
                           symbol_language(older->name) != LANGUAGE_C;
    if (count->options->symbols_only || (was_never_typed && after == COVERAGE_LOST)) {
        out->checked_by_name++;
    } else if (before == COVERAGE_LOST || after == COVERAGE_LOST) {
        note_loss(&count->older, older);
        note_loss(&count->newer, newer);
        out->not_checked++;
    } else if (before == COVERAGE_TYPED && after == COVERAGE_NAME_ONLY &&
               !may_lose_type(count, older, newer)) {
        if (!count->untyped.count++)
            count->untyped.first = older;
        out->not_checked++;
    } else if (newer && after == COVERAGE_TYPED && predates(count->differ, newer->language)) {
        count->before_their_language[newer->language]++;
        out->checked_by_name++;
    } else if (before == COVERAGE_TYPED && after == COVERAGE_TYPED) {
        out->typed_by_language[older->language]++;
        out->checked_by_type++;
    } else {
        note_class_data(count->differ, older);
        out->checked_by_name++;
    }
}

static void note_untyped(struct comparison *out, struct loss untyped)
{
    if (!untyped.count)
        return;
    const char *name = source_name_of(&out->arena, untyped.first->name);
    const char *others =
        untyped.count > 1 ? arena_printf(&out->arena, " (and %zu more)", untyped.count - 1) : "";
    VEC_PUSH(
        out->unchecked,
        arena_printf(
            &out->arena,
            "%s%s had a type, and has none in the new build. Build its unit with -g; or, if it is "
            "now assembly, dump both builds with --header, or list it under [public] "
            "untyped-symbols",
            name, others));
}

static void note_undefined_classes(struct differ *differ)
{
    string_list *names = &differ->undefined_classes;
    VEC_SORT(*names, compare_text_pointers);
    if (!names->count)
        return;
    size_t more = 0;
    for (size_t i = 1; i < names->count; i++)
        more += !same_text(names->items[i - 1], names->items[i]);
    const char *others = more ? arena_printf(differ->arena, " (and %zu more)", more) : "";
    VEC_PUSH(
        differ->out->limits,
        arena_printf(differ->arena,
                     "no unit defines %s%s, so its layout and vtable were not compared. Compilers "
                     "leave out a class that is only called or thrown; --header gives it",
                     names->items[0], others));
}

void coverage_finish(struct coverage_count *count)
{
    struct differ *differ = count->differ;
    struct comparison *out = differ->out;
    if (count->options->symbols_only)
        return;
    const char *losses[] = {describe_loss(&out->arena, differ->older.part, count->older),
                            describe_loss(&out->arena, differ->newer.part, count->newer)};
    for (size_t side = 0; side < COUNT_OF(losses); side++)
        if (losses[side])
            VEC_PUSH(out->unchecked, arena_printf(&out->arena, "in the %s build, %s",
                                                  side ? "new" : "old", losses[side]));
    note_untyped(out, count->untyped);
    note_undefined_classes(differ);
    for (enum language language = LANGUAGE_CXX; language <= LANGUAGE_FORTRAN; language++)
        if (count->before_their_language[language])
            VEC_PUSH(out->limits,
                     arena_printf(
                         &out->arena,
                         "%s is checked by name (%zu of the symbols): the old baseline is of "
                         "format 1, which lacks its types. `accept`, or a new dump, upgrades it",
                         language == LANGUAGE_CXX ? "C++" : "Fortran",
                         count->before_their_language[language]));
}
