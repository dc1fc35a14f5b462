#include "compare/functions.h"

#include <elf.h>

#include "compare/match.h"
#include "compare/passing.h"
#include "model/spelling.h"

static void compare_value(struct differ *differ, struct site site, enum rule_id rule, type_id older,
                          type_id newer)
{
    enum change change = match_types(differ, site, older, newer, USE_BY_VALUE);
    report_change(differ, site, change, rule, older, newer);
    if (change != CHANGE_REPRESENTATION)
        compare_passing(differ, site, older, newer);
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

static const char *convention_name(struct arena *arena, uint32_t convention)
{
    enum { LLVM_WIN64 = 0xc1 };
    if (convention == LLVM_WIN64)
        return "ms_abi";
    return convention ? arena_printf(arena, "DW_CC 0x%x", convention) : "normal";
}

static bool lacks_prototype(const struct type *function)
{
    return function->flags & FLAG_VARIADIC && !function->members.count;
}

static void report_signatures(struct differ *differ, uint32_t pair, enum rule_id rule,
                              type_id older, type_id newer)
{
    report_at(differ, (struct site){.pair = pair}, rule,
              spell_type(differ->arena, differ->older.table, older),
              spell_type(differ->arena, differ->newer.table, newer));
}

static const char *method_kind(const struct type *function)
{
    return function->flags & FLAG_METHOD ? "not static" : "static";
}

// Parameters are numbered as in the source, which does not list `this`.
static struct site parameter_site(uint32_t pair, const struct type *function, size_t index)
{
    if (!(function->flags & FLAG_METHOD))
        return (struct site){.pair = pair, .parameter = index + 1};
    return (struct site){.pair = pair, .parameter = index, .member = index ? NULL : "this"};
}

void compare_functions(struct differ *differ, uint32_t pair, type_id old_id, type_id new_id)
{
    const struct type *older = type_at(differ->older.table, old_id),
                      *newer = type_at(differ->newer.table, new_id);
    struct site whole = {.pair = pair}, result = {.pair = pair, .is_result = true};
    if (older->convention != newer->convention &&
        !((differ->older.part->unknown | differ->newer.part->unknown) & UNKNOWN_CONVENTION))
        report_at(differ, whole, RULE_CALLING_CONVENTION_CHANGED,
                  convention_name(differ->arena, older->convention),
                  convention_name(differ->arena, newer->convention));

    if (type_at(differ->older.table, older->target)->resolved == VOID_TYPE &&
        caller_can_ignore(differ, pair, type_resolved(differ->newer.table, newer->target)))
        report_at(differ, result, RULE_RETURN_VALUE_ADDED, "void",
                  spell_type(differ->arena, differ->newer.table, newer->target));
    else
        compare_value(differ, result, RULE_RETURN_TYPE_CHANGED, older->target, newer->target);

    if ((older->flags ^ newer->flags) & FLAG_METHOD) {
        report_at(differ, whole, RULE_STATIC_CHANGED, method_kind(older), method_kind(newer));
    } else if (lacks_prototype(older) != lacks_prototype(newer)) {
        bool says_more = older->members.count || newer->members.count;
        report_signatures(differ, pair, says_more ? RULE_POINTER_TYPE_CHANGED : RULE_TYPE_RESPELLED,
                          old_id, new_id);
    } else if ((older->flags ^ newer->flags) & FLAG_VARIADIC) {
        report_signatures(differ, pair, RULE_VARIADIC_CHANGED, old_id, new_id);
    } else if (older->members.count != newer->members.count) {
        report_signatures(differ, pair, RULE_PARAMETER_COUNT_CHANGED, old_id, new_id);
    } else {
        for (size_t i = 0; i < older->members.count; i++)
            compare_value(differ, parameter_site(pair, older, i), RULE_PARAMETER_TYPE_CHANGED,
                          older->members.items[i].type, newer->members.items[i].type);
    }
}
