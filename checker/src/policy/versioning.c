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
                                             RULE_RETURN_VALUE_ADDED, RULE_COUNT};
    if (rule_is_among(finding->rule, additions))
        return CHANGE_ADDITION;
    bool breaks = finding_verdict(finding) == VERDICT_BREAK && finding->rule != RULE_SONAME_CHANGED;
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

const char *versioning_advice(struct arena *arena, const char *old_file, const char *old_soname,
                              const char *new_soname, const struct comparison *comparison)
{
    enum change worst = CHANGE_NONE;
    FOR_EACH (finding, comparison->findings) {
        if (finding->rule == RULE_ARCHITECTURE_CHANGED)
            return NULL;
        if (change_of(finding) > worst)
            worst = change_of(finding);
    }
    const char *numbers = old_soname ? strstr(old_soname, ".so.") : NULL;
    if (!numbers || (worst != CHANGE_BREAK && comparison->unchecked.count))
        return NULL;
    numbers += strlen(".so");
    const char *stem = arena_substring(arena, old_soname, (size_t)(numbers - old_soname));
    bool renumbered = !same_text(old_soname, new_soname);

    struct version version = {0};
    if (!read_number(&numbers, &version.major) || *numbers)
        return worst == CHANGE_BREAK ? "These changes call for a new soname."
                                     : arena_printf(arena, "The soname can stay %s.", old_soname);
    const char *rest = starts_with(old_file, old_soname) ? old_file + strlen(old_soname) : "";
    if (read_number(&rest, &version.age))
        read_number(&rest, &version.revision);

    if (worst == CHANGE_BREAK && renumbered && new_soname)
        return arena_printf(arena, "These changes call for a new soname, and have one: %s.",
                            new_soname);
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
