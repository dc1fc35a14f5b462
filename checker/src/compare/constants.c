#include "compare/constants.h"

#include <ctype.h>

#include "compare/constants_at_end.h"
#include "compare/values.h"
#include "model/constant_names.h"
#include "model/spelling.h"

struct constant_diff {
    struct differ *differ;
    struct constant_names names;
    bool both_measured; // MEASURED_MACROS
    bool lost_any;
};

static const char *spell_constant(struct arena *arena, const struct constant *constant)
{
    return constant->kind == CONSTANT_INTEGER
               ? spell_integer(arena, constant->value, constant->negative)
               : constant->text;
}

// A macro that is called by the usual name is left out when the headers are read.
static bool is_version_variable(struct constant_diff *diff, const char *name)
{
    struct arena *arena = &diff->names.arena;
    if (!has_lower_case(name) && !strchr(name, ':'))
        return false;
    if (!diff->names.known.entries.count)
        FOR_EACH (constant, diff->differ->older.part->constants)
            constant_names_add(&diff->names, name_as_macro(arena, constant->name), true);
    return is_version_name(&diff->names, name_as_macro(arena, name));
}

static bool is_exempt(struct constant_diff *diff, const struct constant *constant)
{
    return is_ignored_constant(diff->differ->patterns, constant->name) ||
           (constant->kind == CONSTANT_INTEGER &&
            is_build_stamp(&diff->names, constant->name, constant->value)) ||
           (is_value(constant) && !diff->differ->stop_at_pointers &&
            is_version_variable(diff, constant->name));
}

// Which instances of a template there are is up to the compiler, and a C++ class has too many
// inline methods for each that comes or goes to be news.
static bool may_come_and_go(const struct part *part, const struct constant *constant)
{
    return strchr(constant->name, '<') ||
           (constant->kind == CONSTANT_INLINE && part->measured & MEASURED_CXX);
}

// A macro, an inline function and an exported one are all called alike, so one can become another.
static const struct constant *find_counterpart(struct differ *differ, struct side *side,
                                               const struct constant *constant)
{
    static const struct constant function = {.kind = CONSTANT_MACRO, .text = "a declaration"};
    const struct constant *found = part_find_constant(side->part, constant->name);
    if (found || is_value(constant))
        return found ? found : find_value(side, constant->name);
    const char *plain =
        arena_substring(differ->arena, constant->name, strcspn(constant->name, "("));
    found = find_value(side, plain);
    found = found ? found : part_find_constant(side->part, plain);
    found =
        found ? found : part_find_constant(side->part, arena_printf(differ->arena, "%s()", plain));
    return found || !part_find_symbol(side->part, plain) ? found : &function;
}

// Without MEASURED_MACROS, only the low 64 bits of a wider integer were recorded.
static bool same_low_bits(const struct constant *narrow, const struct constant *wide)
{
    return narrow->kind == CONSTANT_INTEGER && wide->kind == CONSTANT_NUMBER &&
           starts_with(wide->text, "0x") && strlen(wide->text) > 16 &&
           strtoull(wide->text + strlen(wide->text) - 16, NULL, 16) == narrow->value;
}

static bool is_unchanged(struct constant_diff *diff, const struct constant *older,
                         const struct constant *newer)
{
    if (older->kind == CONSTANT_INTEGER && newer->kind == CONSTANT_INTEGER)
        return older->value == newer->value && older->negative == newer->negative;
    struct arena *arena = diff->differ->arena;
    return same_text(spell_constant(arena, older), spell_constant(arena, newer)) ||
           (!diff->both_measured && (same_low_bits(older, newer) || same_low_bits(newer, older)));
}

// As `(-EBUSY)` or `_IOR('x', 1, int)` is, in a header that leaves the #include to its user. What
// has a brace, a string or any of the library's own code in it may be an initialiser or a call.
static bool is_unevaluated_value(struct differ *differ, struct side *side,
                                 const struct constant *macro)
{
    const char *text = macro->text;
    if (macro->kind != CONSTANT_MACRO || has_lower_case(macro->name) || strpbrk(text, "{;\"$=.[") ||
        starts_with(text, "()"))
        return false;
    bool computes = strpbrk(text, "-|");
    for (size_t length; *text; text += length ? length : 1) {
        length = strspn(text, WORD_CHARACTERS);
        computes |= isdigit((unsigned char)*text) != 0;
        const struct constant word = {arena_substring(differ->arena, text, length),
                                      .kind = CONSTANT_MACRO};
        const struct constant *own = length ? find_counterpart(differ, side, &word) : NULL;
        if (own && !is_value(own))
            return false;
    }
    return computes;
}

static bool differ_beyond_brackets(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "() ");
        b += strspn(b, "() ");
        if (*a != *b || !*a)
            return *a != *b;
    }
}

static enum rule_id rule_for(struct differ *differ, const struct constant *older,
                             const struct constant *newer)
{
    if (!newer)
        return is_value(older) ? RULE_CONSTANT_REMOVED : RULE_DECLARATION_REMOVED;
    if (older->kind == CONSTANT_INTEGER && newer->kind == CONSTANT_INTEGER &&
        is_moved_end_marker(differ, older, newer))
        return RULE_END_MARKER_MOVED;
    // An array that only gains elements; a struct that grows has a finding of its own.
    bool was_extended = older->kind == CONSTANT_OBJECT && newer->kind == CONSTANT_OBJECT &&
                        !strncmp(older->text, newer->text, strlen(older->text) - strlen("}"));
    if (is_value(older) && is_value(newer) && !was_extended)
        return RULE_CONSTANT_VALUE_CHANGED;
    if (is_unevaluated_value(differ, &differ->older, older) &&
        is_unevaluated_value(differ, &differ->newer, newer) &&
        differ_beyond_brackets(older->text, newer->text))
        return RULE_CONSTANT_VALUE_CHANGED;
    return older->kind == CONSTANT_INLINE ? RULE_INLINE_FUNCTION_CHANGED : RULE_MACRO_CHANGED;
}

// The symbols that a redirection names have findings of their own.
static bool is_compared(const struct constant_diff *diff, const struct constant *constant)
{
    return constant->kind != CONSTANT_LABEL && constant->kind != CONSTANT_BOUND &&
           !is_only_a_name(constant) && (diff->both_measured || !needs_measured_macros(constant));
}

static void compare_constant(struct constant_diff *diff, const struct constant *older)
{
    struct differ *differ = diff->differ;
    const struct constant *newer = find_counterpart(differ, &differ->newer, older);
    if ((newer && (newer->kind == CONSTANT_RELEASE || is_unchanged(diff, older, newer))) ||
        is_exempt(diff, older) || (!newer && may_come_and_go(differ->older.part, older)))
        return;
    if (newer && older->kind == CONSTANT_INTEGER && !is_value(newer))
        newer = NULL;
    diff->lost_any |= !newer;
    finding_add(differ->out, rule_for(differ, older, newer), older->name,
                spell_constant(differ->arena, older),
                newer ? spell_constant(differ->arena, newer) : NULL);
}

// Unless it follows from a constant that has its own finding.
static void compare_bound(struct differ *differ, const struct constant *older)
{
    const struct constant *newer = part_find_constant(differ->newer.part, older->name);
    if (!newer || strtoull(newer->text, NULL, 10) <= strtoull(older->text, NULL, 10))
        return;
    FOR_EACH (finding, differ->out->findings)
        if (finding_verdict(finding) == VERDICT_BREAK &&
            (same_text(finding->subjects.items[0], older->name) ||
             (finding->rule == RULE_CONSTANT_VALUE_CHANGED &&
              same_text(finding->old_value, older->text) &&
              same_text(finding->new_value, newer->text))))
            return;
    finding_add(differ->out, RULE_PARAMETER_TYPE_CHANGED, older->name,
                arena_printf(differ->arena, "[%s]", older->text),
                arena_printf(differ->arena, "[%s]", newer->text))
        ->detail = "Old programs pass an array of the old length.";
}

static bool lost_declarations(const struct differ *differ)
{
    FOR_EACH (symbol, differ->older.part->symbols)
        if (!part_find_symbol(differ->newer.part, symbol->name))
            return true;
    FOR_EACH (root, differ->older.part->roots) {
        const struct type *type = type_at(differ->older.table, *root);
        if (has_own_name(type) && !find_namesake(differ->newer.part, type))
            return true;
    }
    return false;
}

const char *newly_unread_header(const struct differ *differ)
{
    FOR_EACH (header, differ->newer.part->constants)
        if (header->kind == CONSTANT_UNREAD &&
            !part_find_constant(differ->older.part, header->name))
            return header->name;
    return NULL;
}

static void note_unread_headers(struct constant_diff *diff)
{
    struct differ *differ = diff->differ;
    AUTO_VEC string_list unread = {0};
    const char *fresh = newly_unread_header(differ);
    FOR_EACH (header, differ->older.part->constants)
        if (header->kind == CONSTANT_UNREAD)
            VEC_PUSH(unread, header->name);
    FOR_EACH (header, differ->newer.part->constants)
        if (header->kind == CONSTANT_UNREAD &&
            !part_find_constant(differ->older.part, header->name))
            VEC_PUSH(unread, header->name);
    if (fresh && (diff->lost_any || lost_declarations(differ)))
        VEC_PUSH(differ->out->unchecked,
                 arena_printf(differ->arena,
                              "%s does not compile in the new build, and what the old headers "
                              "declare is missing; name it with --header to see the error",
                              fresh));
    else if (unread.count)
        VEC_PUSH(differ->out->limits,
                 arena_printf(differ->arena,
                              "headers that do not compile with the rest of their folder were "
                              "left out: %s",
                              summarise_list(differ->arena, &unread)));
}

static void note_unmeasured(struct differ *differ)
{
    bool old_has = differ->older.part->measured & MEASURED_MACROS;
    FOR_EACH (constant, (old_has ? differ->older.part : differ->newer.part)->constants) {
        if (needs_measured_macros(constant) && !is_only_a_name(constant)) {
            VEC_PUSH(differ->out->limits,
                     arena_printf(differ->arena,
                                  "macros, inline functions and constants other than integers were "
                                  "not compared: the %s side was dumped without them; dump or "
                                  "accept adds them",
                                  old_has ? "new" : "old"));
            return;
        }
    }
}

void compare_constants(struct differ *differ)
{
    const struct part *older = differ->older.part, *newer = differ->newer.part;
    struct constant_diff diff = {
        .differ = differ, .both_measured = older->measured & newer->measured & MEASURED_MACROS};
    FOR_EACH (constant, older->constants)
        if (is_compared(&diff, constant))
            compare_constant(&diff, constant);
    FOR_EACH (constant, older->constants)
        if (constant->kind == CONSTANT_BOUND)
            compare_bound(differ, constant);
    FOR_EACH (constant, newer->constants)
        if (is_compared(&diff, constant) && !find_counterpart(differ, &differ->older, constant) &&
            !may_come_and_go(newer, constant) && !is_exempt(&diff, constant))
            finding_add(differ->out, RULE_DECLARATION_ADDED, constant->name, NULL,
                        spell_constant(differ->arena, constant));
    note_unread_headers(&diff);
    if (!diff.both_measured)
        note_unmeasured(differ);
    constant_names_deinit(&diff.names);
}

bool was_unseen(const struct model *older, const struct model *newer, const char *symbol)
{
    if (!older->headers.present || older->headers.measured & MEASURED_MACROS)
        return false;
    const struct symbol *exported = part_find_symbol(&newer->exports, symbol);
    if (exported && exported->forced_public && part_find_symbol(&older->exports, symbol) &&
        !part_find_symbol(&older->headers, symbol))
        return true;
    FOR_EACH (label, newer->headers.constants)
        if (label->kind == CONSTANT_LABEL && part_find_symbol(&older->headers, label->name) &&
            (same_text(label->name, symbol) || same_text(label->text, symbol)))
            return true;
    return false;
}
