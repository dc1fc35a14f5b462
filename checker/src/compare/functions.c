// Function types: parameters, the result, and how they are passed.
#include <elf.h>

#include "compare/match.h"
#include "compare/registers.h"
#include "compare/tags.h"
#include "model/spelling.h"

static void compare_passing(struct differ *differ, struct site site, type_id old, type_id new)
{
    old = type_at(differ->old.table, old)->resolved;
    new = type_at(differ->new.table, new)->resolved;
    const struct type *old_type = type_at(differ->old.table, old),
                      *new_type = type_at(differ->new.table, new);
    if (!is_complete_record(old_type) || !is_complete_record(new_type) ||
        old_type->size != new_type->size || has_unknown_members(old_type) ||
        has_unknown_members(new_type))
        return;
    uint32_t number = add_pair(differ, site, old, new, true);
    if (pair_at(differ, number)->passed_by_value)
        return;
    pair_at(differ, number)->passed_by_value = true;
    const char *old_classes =
        register_classes(differ->arena, differ->architecture, differ->old.table, old);
    const char *new_classes =
        register_classes(differ->arena, differ->architecture, differ->new.table, new);
    if (!same_text(old_classes, new_classes) && !member_changed_class(differ, old, new))
        report_at(differ, (struct site){.pair = number}, RULE_REGISTER_CLASS_CHANGED, old_classes,
                  new_classes);
}

static void compare_value(struct differ *differ, struct site site, enum rule_id rule, type_id old,
                          type_id new)
{
    enum change change = match_types(differ, site, old, new, USE_BY_VALUE);
    report_change(differ, site, change, rule, old, new);
    if (change != CHANGE_REPRESENTATION)
        compare_passing(differ, site, old, new);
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

static void report_signatures(struct differ *differ, uint32_t pair, enum rule_id rule, type_id old,
                              type_id new)
{
    report_at(differ, (struct site){.pair = pair}, rule,
              spell_type(differ->arena, differ->old.table, old),
              spell_type(differ->arena, differ->new.table, new));
}

void compare_functions(struct differ *differ, uint32_t pair, type_id old_id, type_id new_id)
{
    const struct type *old = type_at(differ->old.table, old_id),
                      *new = type_at(differ->new.table, new_id);
    struct site whole = {.pair = pair}, result = {.pair = pair, .is_result = true};
    if (old->convention != new->convention &&
        !((differ->old.part->unknown | differ->new.part->unknown) & UNKNOWN_CONVENTION))
        report_at(differ, whole, RULE_CALLING_CONVENTION_CHANGED,
                  convention_name(differ->arena, old->convention),
                  convention_name(differ->arena, new->convention));

    if (type_at(differ->old.table, old->target)->resolved == VOID_TYPE &&
        caller_can_ignore(differ, pair, type_resolved(differ->new.table, new->target)))
        report_at(differ, result, RULE_RETURN_VALUE_ADDED, "void",
                  spell_type(differ->arena, differ->new.table, new->target));
    else
        compare_value(differ, result, RULE_RETURN_TYPE_CHANGED, old->target, new->target);

    if (lacks_prototype(old) != lacks_prototype(new)) {
        bool says_more = old->members.count || new->members.count;
        report_signatures(differ, pair, says_more ? RULE_POINTER_TYPE_CHANGED : RULE_TYPE_RESPELLED,
                          old_id, new_id);
    } else if ((old->flags ^ new->flags) & FLAG_VARIADIC) {
        report_signatures(differ, pair, RULE_VARIADIC_CHANGED, old_id, new_id);
    } else if (old->members.count != new->members.count) {
        report_signatures(differ, pair, RULE_PARAMETER_COUNT_CHANGED, old_id, new_id);
    } else {
        for (size_t i = 0; i < old->members.count; i++)
            compare_value(differ, (struct site){.pair = pair, .parameter = i + 1},
                          RULE_PARAMETER_TYPE_CHANGED, old->members.items[i].type,
                          new->members.items[i].type);
    }
}
