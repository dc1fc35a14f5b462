#include "compare/conventions.h"

#include <elf.h>

#include "psabi/call.h"

void note_limit_once(struct differ *differ, const char *limit)
{
    FOR_EACH (noted, differ->out->limits)
        if (same_text(*noted, limit))
            return;
    VEC_PUSH(differ->out->limits, limit);
}

static bool has_gaps(const struct differ *differ)
{
    return (differ->older.part->unknown | differ->newer.part->unknown) & UNKNOWN_CONVENTION;
}

static bool is_vague(uint32_t convention)
{
    return convention_code(convention) > CONVENTION_SOME_REGISTERS;
}

static bool callee_pops(uint32_t convention)
{
    uint32_t code = convention_code(convention);
    return code == CONVENTION_STDCALL || code == CONVENTION_FASTCALL ||
           code == CONVENTION_THISCALL || convention & OPTION_CALLEE_POPS;
}

static bool is_modelled(uint32_t convention)
{
    uint32_t code = convention_code(convention);
    return !code || code == CONVENTION_STDCALL || code == CONVENTION_WIN64 ||
           argument_registers(code);
}

struct likeness {
    bool same_places, uses_stack;
};

static struct likeness compare_places(const struct differ *differ, const struct type *function,
                                      uint32_t older, uint32_t newer)
{
    struct abi abi = {differ->architecture, differ->older.table, .convention = older};
    struct call before, after;
    place_parameters(&abi, function, (struct supposition){0}, &before);
    abi.convention = newer;
    place_parameters(&abi, function, (struct supposition){0}, &after);
    bool is_whole = before.count == function->members.count && after.count == before.count;
    struct likeness likeness = {is_whole, !is_whole};
    for (size_t i = 0; is_whole && i <= before.count; i++) {
        const struct place *a = i ? &before.parameters[i - 1] : &before.result_pointer,
                           *b = i ? &after.parameters[i - 1] : &after.result_pointer;
        bool on_stack = a->route.way != WAY_UNKNOWN && !a->route.count;
        likeness.uses_stack |= on_stack;
        likeness.same_places &= a->route.way == b->route.way && a->route.count == b->route.count &&
                                (!on_stack || a->stack_offset == b->stack_offset) &&
                                (is_vague(older) || is_vague(newer) ||
                                 !memcmp(a->registers, b->registers, sizeof a->registers));
    }
    return likeness;
}

static bool is_stated(uint32_t convention)
{
    return convention_code(convention) && !(convention & CONVENTION_DEDUCED);
}

static uint32_t declared_code(const struct side *side, const char *name)
{
    const struct symbol *symbol =
        side->headers && side->headers != side->part ? part_find_symbol(side->headers, name) : NULL;
    return symbol ? convention_code(type_at(&side->headers->table, symbol->type)->convention) : 0;
}

// An attribute overrides every switch, and how much of it the locations show varies with the code.
static bool keeps_its_attribute(const struct differ *differ, const struct pair *pair)
{
    uint32_t code = pair->is_symbol ? declared_code(&differ->older, pair->source_name) : 0;
    return code && code == declared_code(&differ->newer, pair->source_name);
}

// Where one side states its convention and the other's compiler would not, only what locations
// show can be compared, and a callback or a declaration has none.
static bool code_has_changed(const struct differ *differ, uint32_t pair,
                             const struct type *function, uint32_t older, uint32_t newer)
{
    bool is_blind = has_gaps(differ) && (is_stated(older) || is_stated(newer));
    bool has_locations = pair_at(differ, pair)->is_symbol && both_measured_passing(differ) &&
                         differ->older.part != differ->older.headers;
    if (convention_code(older) == convention_code(newer) || (is_blind && !has_locations) ||
        keeps_its_attribute(differ, pair_at(differ, pair)))
        return false;
    // It only keeps more registers across the call.
    if (convention_code(newer) == CONVENTION_VECTOR_PCS && pair_at(differ, pair)->is_symbol)
        return false;
    if (!is_modelled(older) || !is_modelled(newer))
        return !is_blind;
    struct likeness likeness = compare_places(differ, function, older, newer);
    if (!likeness.same_places || is_blind)
        return !likeness.same_places;
    // ms_abi keeps other registers across a call.
    if (differ->architecture->machine != EM_386)
        return true;
    return likeness.uses_stack && callee_pops(older) != callee_pops(newer) && !is_vague(older) &&
           !is_vague(newer);
}

static void report_code(struct differ *differ, uint32_t pair, uint32_t older, uint32_t newer)
{
    struct finding *finding = report_at(
        differ, (struct site){.pair = pair}, RULE_CALLING_CONVENTION_CHANGED,
        spell_convention_code(differ->arena, older), spell_convention_code(differ->arena, newer));
    const char *before = convention_attribute(older), *after = convention_attribute(newer);
    if (before || after)
        finding->detail =
            arena_printf(differ->arena, "It was %s, and is %s.",
                         before ? before : finding->old_value, after ? after : finding->new_value);
}

static void report_options(struct differ *differ, uint32_t pair, uint32_t older, uint32_t newer)
{
    uint16_t machine = differ->architecture->machine;
    report_at(differ, (struct site){.pair = pair}, RULE_CALLING_CONVENTION_CHANGED,
              spell_options(differ->arena, machine, older),
              spell_options(differ->arena, machine, newer))
        ->detail = "That switch, or an attribute or -march that implies it, changes where this "
                   "function's values are passed, or how they are aligned.";
}

static bool options_have_changed(const struct differ *differ, const struct type *function,
                                 uint32_t older, uint32_t newer)
{
    struct abi abi = {differ->architecture, differ->older.table, .convention = older};
    if (!((older ^ newer) & ALL_OPTIONS))
        return false;
    if (!travels_alike(&abi, function, (older & ~ALL_OPTIONS) | (newer & ALL_OPTIONS)))
        return true;
    return callee_pops(older) != callee_pops(newer) &&
           compare_places(differ, function, older, newer).uses_stack;
}

static uint32_t only_stated(uint32_t convention)
{
    return is_stated(convention) ? convention_code(convention) : 0;
}

uint32_t compare_conventions(struct differ *differ, uint32_t pair, const struct type *old_function,
                             const struct type *new_function)
{
    uint32_t older = old_function->convention, newer = new_function->convention;
    uint32_t unseen = (older | newer) & UNSEEN_UNNAMED_BITS;
    if (!both_measured_passing(differ)) {
        if (older != only_stated(older) || newer != only_stated(newer))
            note_limit_once(differ,
                            "switches and attributes that change how values are passed "
                            "were not compared: the baseline is older, and accept adds them");
        older = only_stated(older);
        newer = only_stated(newer);
    }
    if ((older | newer) & UNSEEN_VECTOR_OPTIONS) {
        note_limit_once(differ, "whether wide vectors are passed in registers was not compared: "
                                "the compiler's switches are not recorded; build with "
                                "-grecord-gcc-switches");
        // Either side may have had them, and then the members matter most.
        older |= VECTOR_OPTIONS;
        newer |= VECTOR_OPTIONS;
    }
    if (code_has_changed(differ, pair, old_function, older, newer))
        report_code(differ, pair, older, newer);
    else if (options_have_changed(differ, old_function, older, newer))
        report_options(differ, pair, older, newer);
    return older | (newer & ALL_OPTIONS) | unseen;
}
