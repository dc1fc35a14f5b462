#include "compare/functions.h"

#include <elf.h>

#include "compare/conventions.h"
#include "compare/match.h"
#include "compare/passing.h"
#include "model/spelling.h"

struct function_diff {
    struct differ *differ;
    uint32_t pair, convention;
    type_id old_id, new_id;
    const struct type *older, *newer;
};

static void compare_value(const struct function_diff *diff, struct site site, enum rule_id rule,
                          type_id older, type_id newer)
{
    enum change change = match_types(diff->differ, site, older, newer, USE_BY_VALUE);
    report_change(diff->differ, site, change, rule, older, newer);
    if (change != CHANGE_REPRESENTATION)
        compare_passing(diff->differ, site, diff->convention, older, newer);
}

// A callback is the program's code, which would not set the register. On i386, a float that nobody
// takes stays on the x87 stack.
static bool caller_can_ignore(const struct differ *differ, uint32_t pair, const struct type *result)
{
    if (!pair_at(differ, pair)->is_symbol || result->size > 8)
        return false;
    if (result->encoding == ENCODING_FLOAT)
        return differ->architecture->machine != EM_386;
    return result->kind == TYPE_POINTER || result->kind == TYPE_ENUM ||
           (result->kind == TYPE_BASE && result->encoding <= ENCODING_BOOLEAN);
}

static bool same_shape(const struct differ *differ, const struct type *older,
                       const struct type *newer)
{
    while (is_plain_array(older) && is_plain_array(newer) && older->length == newer->length) {
        older = type_resolved(differ->older.table, older->target);
        newer = type_resolved(differ->newer.table, newer->target);
    }
    return !is_plain_array(older) || !is_plain_array(newer);
}

// Only Fortran returns an array. Its descriptor among the parameters answers for all but the shape,
// which is not always known.
static bool compare_array_results(const struct function_diff *diff, struct site result)
{
    struct differ *differ = diff->differ;
    const struct type *older = type_resolved(differ->older.table, diff->older->target),
                      *newer = type_resolved(differ->newer.table, diff->newer->target);
    if (!same_shape(differ, older, newer))
        report_change(differ, result, CHANGE_REPRESENTATION, RULE_RETURN_TYPE_CHANGED,
                      older->resolved, newer->resolved);
    return is_plain_array(older) || is_plain_array(newer);
}

static void compare_results(const struct function_diff *diff)
{
    struct differ *differ = diff->differ;
    struct site result = {.pair = diff->pair, .is_result = true};
    type_id older = diff->older->target, newer = diff->newer->target;
    if (compare_array_results(diff, result))
        return;
    if (type_at(differ->older.table, older)->resolved == VOID_TYPE &&
        caller_can_ignore(differ, diff->pair, type_resolved(differ->newer.table, newer)))
        report_at(differ, result, RULE_RETURN_VALUE_ADDED, "void",
                  spell_type(differ->arena, differ->newer.table, newer));
    else
        compare_value(diff, result, RULE_RETURN_TYPE_CHANGED, older, newer);
}

static struct finding *report_signatures(const struct function_diff *diff, enum rule_id rule)
{
    struct differ *differ = diff->differ;
    return report_at(differ, (struct site){.pair = diff->pair}, rule,
                     spell_type(differ->arena, differ->older.table, diff->old_id),
                     spell_type(differ->arena, differ->newer.table, diff->new_id));
}

static bool lacks_prototype(const struct type *function)
{
    return function->flags & FLAG_VARIADIC && !function->members.count;
}

// Without a prototype, a float is passed as a double.
static void compare_with_old_style(const struct function_diff *diff)
{
    struct differ *differ = diff->differ;
    bool gained = lacks_prototype(diff->older);
    const struct type *prototype = gained ? diff->newer : diff->older;
    const struct type_table *table = gained ? differ->newer.table : differ->older.table;
    bool takes_float = false;
    for (size_t i = 0; i < prototype->members.count; i++) {
        if (!same_text(type_resolved(table, prototype->members.items[i].type)->name, "float"))
            continue;
        takes_float = true;
        report_at(differ, (struct site){.pair = diff->pair, .parameter = i + 1},
                  RULE_PARAMETER_TYPE_CHANGED, gained ? "double" : "float",
                  gained ? "float" : "double")
            ->detail = "Without a prototype, a float is passed as a double.";
    }
    if (!takes_float)
        report_signatures(diff, prototype->members.count ? RULE_POINTER_TYPE_CHANGED
                                                         : RULE_TYPE_RESPELLED);
}

// clang lists no parameters for a naked function. The comparison of the headers covers them.
static bool only_headers_list_parameters(const struct function_diff *diff)
{
    const struct differ *differ = diff->differ;
    const struct pair *pair = pair_at(differ, diff->pair);
    if (!pair->is_symbol || !differ->older.headers || !differ->newer.headers ||
        (diff->older->members.count && diff->newer->members.count))
        return false;
    const struct side *side = diff->older->members.count ? &differ->newer : &differ->older;
    const struct symbol *declared = part_find_symbol(side->headers, pair->source_name);
    return declared && side->headers != side->part &&
           type_at(&side->headers->table, declared->type)->members.count ==
               diff->older->members.count + diff->newer->members.count;
}

static void report_count(const struct function_diff *diff)
{
    const struct differ *differ = diff->differ;
    if (only_headers_list_parameters(diff))
        return;
    struct finding *finding = report_signatures(diff, RULE_PARAMETER_COUNT_CHANGED);
    if (!diff->newer->members.count && !differ->newer.headers &&
        pair_at(differ, diff->pair)->is_symbol &&
        !(differ->newer.part->unknown & UNKNOWN_CONVENTION))
        finding->detail =
            "If it has only become naked, dump both builds with --header: clang lists "
            "no parameters for such a function.";
}

static const char *method_kind(const struct type *function)
{
    return function->flags & FLAG_METHOD ? "not static" : "static";
}

// Parameters are numbered as in the source, which does not list `this`.
static struct site parameter_site(const struct function_diff *diff, size_t index)
{
    if (!(diff->older->flags & FLAG_METHOD))
        return (struct site){.pair = diff->pair, .parameter = index + 1};
    return (struct site){.pair = diff->pair, .parameter = index, .member = index ? NULL : "this"};
}

// By the first name in it, and what leads there.
static uint64_t identity_of(const struct type_table *table, const struct member *parameter)
{
    uint64_t identity = 1;
    const struct type *type = type_at(table, parameter->type);
    for (; !type->name && type->target; type = type_at(table, type->target))
        identity = hash_mix(identity, type->kind + (type->flags & FLAG_CONST) * TYPE_KIND_COUNT);
    return hash_mix(identity, hash_string(type->name));
}

static bool has_another_type(const struct function_diff *diff, size_t index)
{
    return identity_of(diff->differ->older.table, &diff->older->members.items[index]) !=
           identity_of(diff->differ->newer.table, &diff->newer->members.items[index]);
}

// Each of them alone might pass for the other, as a callback and its `void *` would.
static bool are_reordered(const struct function_diff *diff)
{
    uint64_t balance = 0;
    bool any_differs = false;
    for (size_t i = 0; diff->older->members.count > 1 && i < diff->older->members.count; i++) {
        balance += identity_of(diff->differ->older.table, &diff->older->members.items[i]) -
                   identity_of(diff->differ->newer.table, &diff->newer->members.items[i]);
        any_differs |= balance != 0;
    }
    return any_differs && !balance;
}

static void compare_parameters(const struct function_diff *diff)
{
    bool reordered = are_reordered(diff);
    for (size_t i = 0; i < diff->older->members.count; i++) {
        struct site site = parameter_site(diff, i);
        type_id older = diff->older->members.items[i].type,
                newer = diff->newer->members.items[i].type;
        if (reordered && has_another_type(diff, i))
            report_change(diff->differ, site, CHANGE_REPRESENTATION, RULE_PARAMETER_TYPE_CHANGED,
                          older, newer);
        else
            compare_value(diff, site, RULE_PARAMETER_TYPE_CHANGED, older, newer);
    }
}

void compare_functions(struct differ *differ, uint32_t pair, type_id old_id, type_id new_id)
{
    const struct type *older = type_at(differ->older.table, old_id),
                      *newer = type_at(differ->newer.table, new_id);
    struct function_diff diff = {differ, pair,   compare_conventions(differ, pair, older, newer),
                                 old_id, new_id, older,
                                 newer};
    compare_results(&diff);
    if ((older->flags ^ newer->flags) & FLAG_METHOD)
        report_at(differ, (struct site){.pair = pair}, RULE_STATIC_CHANGED, method_kind(older),
                  method_kind(newer));
    else if (lacks_prototype(older) != lacks_prototype(newer))
        compare_with_old_style(&diff);
    else if ((older->flags ^ newer->flags) & FLAG_VARIADIC)
        report_signatures(&diff, RULE_VARIADIC_CHANGED);
    else if (older->members.count != newer->members.count)
        report_count(&diff);
    else
        compare_parameters(&diff);
}
