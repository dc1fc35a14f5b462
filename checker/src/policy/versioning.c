#include "policy/versioning.h"

#include <ctype.h>

enum change { CHANGE_NONE, CHANGE_ADDITION, CHANGE_BREAK };

// libtool's version-info CURRENT:REVISION:AGE installs libx.so.MAJOR.AGE.REVISION, with the soname
// libx.so.MAJOR, where MAJOR is CURRENT - AGE.
struct version {
    unsigned long major, age, revision;
};

static enum change change_of(const struct finding *finding)
{
    static const enum rule_id additions[] = {RULE_SYMBOL_ADDED,       RULE_VERSION_ADDED,
                                             RULE_ENUMERATOR_ADDED,   RULE_DECLARATION_ADDED,
                                             RULE_UNION_MEMBER_ADDED, RULE_SPARE_SPACE_USED,
                                             RULE_RETURN_VALUE_ADDED, RULE_TYPE_EXTENDED,
                                             RULE_SEALED_VTABLE_GREW, RULE_COUNT};
    if (rule_is_among(finding->rule, additions))
        return CHANGE_ADDITION;
    bool breaks = finding_verdict(finding) == VERDICT_BREAK &&
                  finding->rule != RULE_SONAME_CHANGED && finding->rule != RULE_CHECK_REMOVED;
    return breaks ? CHANGE_BREAK : CHANGE_NONE;
}

// Reads ".NUMBER", if that is next.
static bool read_number(const char **text, unsigned long *number)
{
    if (**text != '.' || !isdigit((unsigned char)(*text)[1]))
        return false;
    char *end;
    *number = strtoul(*text + 1, &end, 10);
    *text = end;
    return true;
}

static const char *spell_version(struct arena *arena, struct version version)
{
    return arena_printf(arena, "libtool -version-info %lu:%lu:%lu", version.major + version.age,
                        version.revision, version.age);
}

static const char *advise_on_break(struct arena *arena, const char *stem, struct version older)
{
    struct version next = {.major = older.major + older.age + 1};
    const char *by_libtool =
        older.age ? arena_printf(arena, ", which gives %s.%lu", stem, next.major) : "";
    return arena_printf(arena, "These changes call for a new soname, such as %s.%lu (%s%s).", stem,
                        older.major + 1, spell_version(arena, next), by_libtool);
}

static enum change worst_change(const struct comparison *comparison)
{
    enum change worst = CHANGE_NONE;
    FOR_EACH (finding, comparison->findings)
        if (change_of(finding) > worst)
            worst = change_of(finding);
    return worst;
}

static const struct finding *find_rule(const struct comparison *comparison, enum rule_id rule)
{
    FOR_EACH (finding, comparison->findings)
        if (finding->rule == rule)
            return finding;
    return NULL;
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    static const char numbers[] = "0123456789.";
    for (;; a++, b++) {
        a += strspn(a, numbers);
        b += strspn(b, numbers);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// An earlier number, or none, is a soname that some program may ask for already.
static bool is_fresh_soname(const char *older, const char *newer)
{
    return newer && strpbrk(newer, "0123456789") &&
           (!differ_only_in_numbers(older, newer) || strverscmp(newer, older) > 0);
}

void judge_soname(struct section *section, bool excuses)
{
    struct comparison *comparison = &section->comparison;
    const struct finding *change = find_rule(comparison, RULE_SONAME_CHANGED);
    bool breaks = worst_change(comparison) == CHANGE_BREAK;
    if (change && !breaks && !comparison->unchecked.count)
        section->bump = BUMP_NEEDLESS;
    else if (change && breaks && is_fresh_soname(change->old_value, change->new_value))
        section->bump = BUMP_CORRECT;
    else if (breaks && section->old_model && section->old_model->exports.soname &&
             !find_rule(comparison, RULE_ARCHITECTURE_CHANGED))
        section->bump = BUMP_MISSING;
    FOR_EACH (finding, comparison->findings)
        finding->fails &= !excuses || !bump_covers(section, finding);
}

const char *versioning_advice(struct arena *arena, const char *old_file, const char *old_soname,
                              const char *new_soname, const struct comparison *comparison)
{
    enum change worst = worst_change(comparison);
    if (!old_soname || find_rule(comparison, RULE_ARCHITECTURE_CHANGED) ||
        (worst != CHANGE_BREAK && comparison->unchecked.count))
        return NULL;
    if (worst == CHANGE_BREAK && is_fresh_soname(old_soname, new_soname))
        return arena_printf(arena, "These changes call for a new soname, and have one: %s.",
                            new_soname);
    const char *so = strstr(old_soname, ".so."), *numbers = so ? so + strlen(".so") : "";
    struct version version = {0};
    bool is_numbered = read_number(&numbers, &version.major) && !*numbers;
    bool renumbered = !same_text(old_soname, new_soname);
    if (!so && !renumbered && !(worst == CHANGE_BREAK && strpbrk(old_soname, "0123456789")))
        return NULL;
    if (worst == CHANGE_BREAK && !is_numbered)
        return "These changes call for a new soname.";
    if (worst != CHANGE_BREAK && (!is_numbered || !old_file))
        return arena_printf(arena,
                            renumbered ? "Nothing else breaks, so the soname could have stayed %s."
                                       : "The soname can stay %s.",
                            old_soname);

    const char *stem =
        arena_substring(arena, old_soname, (size_t)(so - old_soname) + strlen(".so"));
    if (!old_file)
        return arena_printf(arena, "These changes call for a new soname, such as %s.%lu.", stem,
                            version.major + 1);
    const char *rest = starts_with(old_file, old_soname) ? old_file + strlen(old_soname) : "";
    if (read_number(&rest, &version.age))
        read_number(&rest, &version.revision);
    if (worst == CHANGE_BREAK)
        return advise_on_break(arena, stem, version);
    version = worst == CHANGE_ADDITION
                  ? (struct version){version.major, version.age + 1, 0}
                  : (struct version){version.major, version.age, version.revision + 1};
    return arena_printf(
        arena, "%s, so the soname %s %s (%s).",
        worst == CHANGE_ADDITION ? "The interface only grew" : "The interface is the same",
        renumbered ? "could have stayed" : "stays", old_soname, spell_version(arena, version));
}
