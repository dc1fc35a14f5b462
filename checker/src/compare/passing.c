#include "compare/passing.h"

#include "compare/conventions.h"
#include "compare/patterns.h"
#include "compare/privacy.h"
#include "compare/tags.h"
#include "model/classes.h"
#include "psabi/route.h"

// One side's struct or union, where it is passed or returned.
struct passed {
    struct abi abi;
    type_id id;
    const struct type *type;
    uint32_t unnamed_bits;
    struct route route;
};

struct passage {
    struct differ *differ;
    struct site site;
    uint32_t pair;
    struct passed older, newer;
};

static struct passed passed_on(const struct differ *differ, const struct side *side,
                               uint32_t convention, type_id id)
{
    id = type_at(side->table, id)->resolved;
    return (struct passed){{differ->architecture, side->table, .convention = convention},
                           id,
                           .type = type_at(side->table, id)};
}

static struct finding *report(struct passage *passage, enum rule_id rule, const char *old_value,
                              const char *new_value)
{
    pair_at(passage->differ, passage->pair)->passed_by_value = true;
    return report_at(passage->differ, (struct site){.pair = passage->pair}, rule, old_value,
                     new_value);
}

static bool routes_differ(struct passage *passage)
{
    struct passed *older = &passage->older, *newer = &passage->newer;
    older->route = route_of(&older->abi, older->id, passage->site.is_result, older->unnamed_bits);
    newer->route = route_of(&newer->abi, newer->id, passage->site.is_result, newer->unnamed_bits);
    return !same_route(&older->route, &newer->route);
}

static void compare_references(struct passage *passage)
{
    static const char *const ways[] = {[WAY_UNKNOWN] = "by value",
                                       [WAY_REGISTERS] = "in registers",
                                       [WAY_STACK] = "on the stack",
                                       [WAY_REFERENCE] = "by reference"};
    const struct differ *differ = passage->differ;
    if (differ->older.part->measured & differ->newer.part->measured & MEASURED_CXX &&
        routes_differ(passage))
        report(passage, RULE_PASSING_CHANGED, ways[passage->older.route.way],
               ways[passage->newer.route.way]);
}

static const struct type *measured_declaration(const struct side *side, const struct type *type)
{
    const struct type *declared = side->headers == side->part ? type : declared_record(side, type);
    return declared && side->headers->measured & MEASURED_PASSING && declared->size == type->size
               ? declared
               : NULL;
}

// The compiler tells them from the headers. Without those, a parameter's location may.
static void find_unnamed_bits(struct passage *passage)
{
    struct differ *differ = passage->differ;
    const struct type *older = measured_declaration(&differ->older, passage->older.type),
                      *newer = measured_declaration(&differ->newer, passage->newer.type);
    bool is_known = older && newer;
    if (!is_known) {
        older = passage->older.type;
        newer = passage->newer.type;
        is_known = both_measured_passing(differ) &&
                   pair_at(differ, passage->site.pair)->is_symbol && !passage->site.is_result &&
                   !(passage->older.abi.convention & UNSEEN_UNNAMED_BITS);
    }
    if (is_known || !((older->flags ^ newer->flags) & UNNAMED_BITS)) {
        passage->older.unnamed_bits = older->flags & UNNAMED_BITS;
        passage->newer.unnamed_bits = newer->flags & UNNAMED_BITS;
    } else {
        note_limit_once(differ, "unnamed bit-fields, which can change how a struct is passed, were "
                                "seen on one side only; dump both with --header");
    }
}

static bool may_change_silently(const void *context, const struct type *record, const char *name)
{
    const struct differ *differ = context;
    return record->flags & FLAG_SYSTEM || differ->patterns->private_types.count ||
           (name && is_reserved_member(differ->patterns, name)) ||
           is_private_member(differ, record, name);
}

// Whether an integer lies where a float was, or the reverse, which is a finding of its own.
static bool member_changed_class(const struct passage *passage, const struct leaves *after)
{
    struct abi abi = passage->older.abi;
    abi.ignores_member = may_change_silently;
    abi.context = passage->differ;
    CLEANUP(leaves_deinit) struct leaves in_use;
    leaves_init(&in_use, &abi, passage->older.id);
    CLEANUP(map_deinit) struct map classes_at = {0};
    FOR_EACH (leaf, after->all)
        *map_slot(&classes_at, leaf->start) |= 1U << is_floating_leaf(leaf);
    FOR_EACH (leaf, in_use.all) {
        uint32_t classes = map_get(&classes_at, leaf->start);
        if (classes && !(classes >> is_floating_leaf(leaf) & 1))
            return true;
    }
    return false;
}

static const char *spell_leaves(struct arena *arena, const struct leaves *leaves)
{
    static const char *const kinds[] = {"integer", "address", "float", "vector"};
    AUTO_VEC string_list words = {0};
    VEC_PUSH(words, leaves->has_union ? "union" : "struct");
    FOR_EACH (leaf, leaves->all)
        VEC_PUSH(words, arena_printf(arena, "%s at bits %u-%u", kinds[leaf->kind], leaf->start,
                                     leaf->start + leaf->bits - 1));
    return summarise_list(arena, &words);
}

static void compare_on_unknown_target(struct passage *passage, const struct leaves *before,
                                      const struct leaves *after)
{
    struct arena *arena = passage->differ->arena;
    const char *old_value = spell_leaves(arena, before), *new_value = spell_leaves(arena, after);
    if (!same_text(old_value, new_value))
        report(passage, RULE_REGISTER_CLASS_CHANGED, old_value, new_value)->detail =
            "It may not: abigate does not know how this target passes structs and unions.";
}

static void report_routes(struct passage *passage)
{
    struct arena *arena = passage->differ->arena;
    const struct passed *older = &passage->older, *newer = &passage->newer;
    const char *old_value = spell_classes(arena, &older->abi, &older->route, older->type->size);
    const char *new_value = spell_classes(arena, &newer->abi, &newer->route, newer->type->size);
    if (same_text(old_value, new_value)) {
        old_value = spell_route(arena, &older->route);
        new_value = spell_route(arena, &newer->route);
    }
    struct finding *finding = report(passage, RULE_REGISTER_CLASS_CHANGED, old_value, new_value);
    if (older->unnamed_bits != newer->unnamed_bits)
        finding->cause = "an unnamed bit-field, which counts as an integer";
}

static void compare_registers(struct passage *passage)
{
    struct passed *older = &passage->older, *newer = &passage->newer;
    find_unnamed_bits(passage);
    CLEANUP(leaves_deinit) struct leaves before;
    CLEANUP(leaves_deinit) struct leaves after;
    leaves_init(&before, &older->abi, older->id);
    leaves_init(&after, &newer->abi, newer->id);
    bool differs = routes_differ(passage);
    bool has_guesses = before.has_standard_class || after.has_standard_class;
    // The first release saw into standard classes, and not into pointers to members.
    if (lacks_cxx(passage->differ) && (has_guesses || is_cxx_class(newer->type)))
        return;
    if (!differs && has_guesses) {
        older->abi.standard_classes_are_floats = newer->abi.standard_classes_are_floats = true;
        differs = routes_differ(passage);
    }
    if (older->route.way == WAY_UNKNOWN)
        compare_on_unknown_target(passage, &before, &after);
    else if (differs && (older->type->flags ^ newer->type->flags) & FLAG_PARTLY_KNOWN)
        note_limit_once(passage->differ, "how a class is passed was not compared where one side "
                                         "only declares a member's class; use -fstandalone-debug");
    else if (differs && (has_guesses || !member_changed_class(passage, &after)))
        report_routes(passage);
}

// A struct can be passed to thousands of functions, most of them in the same way.
static bool is_new_use(const struct passage *passage)
{
    struct differ *differ = passage->differ;
    uint32_t use = passage->older.abi.convention << 2 | passage->site.is_result << 1 |
                   pair_at(differ, passage->site.pair)->is_symbol;
    return !pair_at(differ, passage->pair)->passed_by_value &&
           !(*map_slot(&differ->passing_compared, key_of_pair(passage->pair, use)))++;
}

void compare_passing(struct differ *differ, struct site site, uint32_t convention, type_id old_id,
                     type_id new_id)
{
    struct passage passage = {differ, site,
                              .older = passed_on(differ, &differ->older, convention, old_id),
                              .newer = passed_on(differ, &differ->newer, convention, new_id)};
    const struct type *older = passage.older.type, *newer = passage.newer.type;
    if (!is_complete_record(older) || !is_complete_record(newer))
        return;
    passage.pair = add_pair(differ, site, passage.older.id, passage.newer.id, true);
    if (!is_new_use(&passage))
        return;
    if ((older->flags | newer->flags) & FLAG_BY_REFERENCE)
        compare_references(&passage);
    else if (older->size == newer->size && !has_unknown_members(older) &&
             !has_unknown_members(newer))
        compare_registers(&passage);
}
