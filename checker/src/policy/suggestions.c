#include "policy/suggestions.h"

#include "policy/ini_value.h"
#include "policy/subjects.h"

struct remedy {
    const char *key;
    size_t offset; // in struct public_patterns
    const char *condition;
    const char *(*name_for)(struct arena *arena, const struct finding *finding); // may give NULL
};

static const char *changed_member(struct arena *arena, const struct finding *finding)
{
    const struct subject *about = &finding->about;
    if (!about->type_name || !about->member)
        return NULL;
    // Of a member of a member, the outer one is what the header sets aside.
    return arena_printf(arena, "%s.%.*s", about->type_name, (int)strcspn(about->member, ".["),
                        about->member);
}

static const char *changed_type(struct arena *arena, const struct finding *finding)
{
    (void)arena;
    return finding->about.parameter || finding->about.is_result ? NULL : finding->about.type_name;
}

// The key would settle any symbol's finding, so it is offered only where the name invites it.
static const char *internal_symbol(struct arena *arena, const struct finding *finding)
{
    static const char *const signs[] = {"priv", "internal", "_impl", "impl::", "detail::"};
    if (finding->about.type_name || !finding->about.owner || finding->subjects.count > 1)
        return NULL;
    const char *name = readable_name(arena, finding->about.owner);
    bool is_internal = *name == '_';
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        is_internal = is_internal || strcasestr(name, signs[i]);
    return is_internal ? canonical_name(arena, arena_substring(arena, name, strcspn(name, "@")))
                       : NULL;
}

// The one that gives up least comes first.
#define PATTERNS(field) offsetof(struct public_patterns, field)
static const struct remedy remedies[] = {
    {"extensible-types", PATTERNS(extensible_types), "only the library allocates it", changed_type},
    {"private-members", PATTERNS(private_members), "no program uses the member", changed_member},
    {"private-types", PATTERNS(private_types), "no program looks inside it", changed_type},
    {"private-symbols", PATTERNS(private_symbols), "no program uses it", internal_symbol},
};

static const char *candidate(const struct remedy *remedy, const struct section *section,
                             const struct finding *finding, struct arena *arena)
{
    bool is_open = !finding->suggestion && finding_verdict(finding) == VERDICT_BREAK &&
                   finding->about.owner && finding_needs_waiver(section, finding);
    return is_open ? remedy->name_for(arena, finding) : NULL;
}

static void suggest(const struct remedy *remedy, const char *name, struct finding *finding,
                    struct arena *arena)
{
    AUTO_VEC text_buffer line = {0};
    ini_write(&line, remedy->key, &name, 1, INI_NAMES);
    // A line that had to be continued does not fit a report.
    if (strchr(line.items, '\n') == &VEC_LAST(line))
        finding->suggestion = arena_printf(arena, "if %s, add to [public]: %.*s", remedy->condition,
                                           (int)line.count - 1, line.items);
}

// Each name is tried against each glob, so past this many the rest get no suggestion.
enum { MOST_CANDIDATES = 200 };

static void try_remedy(const struct remedy *remedy, struct section *section,
                       const struct compare_options *options)
{
    CLEANUP(comparison_deinit) struct comparison trial = {0};
    struct public_patterns patterns = *options->patterns;
    string_list *list = (string_list *)((char *)&patterns + remedy->offset);
    AUTO_VEC string_list globs = {0};
    FOR_EACH (glob, *list)
        VEC_PUSH(globs, *glob);
    CLEANUP(name_map_deinit) struct name_map tried = {0}, exports = {0};
    FOR_EACH (finding, section->comparison.findings) {
        const char *name = candidate(remedy, section, finding, &trial.arena);
        if (name && tried.entries.count < MOST_CANDIDATES && !name_map_entry(&tried, name)->value++)
            VEC_PUSH(globs, glob_of_name(&trial.arena, name));
        if (name && finding->origin)
            name_map_entry(&exports, finding->origin)->value = 1;
    }
    if (!tried.entries.count)
        return;
    *list = globs;
    struct compare_options trial_options = *options;
    trial_options.patterns = &patterns;
    trial_options.only_exports = &exports;
    compare_models(section->old_model, section->new_model, &trial_options, &trial);

    CLEANUP(name_map_deinit) struct name_map still_broken = {0};
    FOR_EACH (finding, trial.findings)
        if (finding_verdict(finding) == VERDICT_BREAK && finding->about.owner)
            name_map_entry(&still_broken, finding->about.owner)->value = 1;
    FOR_EACH (finding, section->comparison.findings) {
        const char *name = candidate(remedy, section, finding, &trial.arena);
        if (name && name_map_get(&tried, name) &&
            !name_map_get(&still_broken, finding->about.owner))
            suggest(remedy, name, finding, &section->comparison.arena);
    }
}

void suggest_keys(struct section *section, const struct compare_options *options)
{
    for (size_t i = 0; section->old_model && section->new_model && i < COUNT_OF(remedies); i++)
        try_remedy(&remedies[i], section, options);
}
