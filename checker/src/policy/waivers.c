#include "policy/waivers.h"

#include <ctype.h>
#include <time.h>

#include "compare/exports.h"
#include "model/spelling.h"
#include "policy/ini_value.h"
#include "policy/subjects.h"

enum { NAME_SUBJECT_LENGTH = 32, NAME_HASH_MASK = 0xffffff, ANY_CHANGE = 0, NEAR_MISSES_NOTED = 5 };

bool waiver_expired(const struct waiver *waiver)
{
    if (!waiver->expires)
        return false;
    time_t now = time(NULL);
    struct tm day;
    char today[32] = "";
    (void)strftime(today, sizeof today, "%F", gmtime_r(&now, &day));
    return strcmp(waiver->expires, today) < 0;
}

static uint64_t hash_change(enum rule_id rule, const char *old_value, const char *new_value)
{
    return hash_mix(hash_mix(hash_string(rules[rule].id), hash_string(old_value)),
                    hash_string(new_value));
}

static bool has_change(const struct waiver *waiver, const struct finding *finding)
{
    return waiver->rule == finding->rule && same_text(waiver->old_value, finding->old_value) &&
           same_text(waiver->new_value, finding->new_value);
}

static void index_waivers(struct config *config)
{
    for (uint32_t number = 0; number < config->waivers.count; number++) {
        struct waiver *waiver = &config->waivers.items[number];
        waiver->subject_used = arena_allocate(&config->arena, waiver->subjects.count, sizeof(bool));
        uint64_t change = hash_change(waiver->rule, waiver->old_value, waiver->new_value);
        for (uint32_t i = 0; i < waiver->subjects.count; i++) {
            const char *typed = waiver->subjects.items[i];
            const char *globs[] = {typed, normal_subject(&config->arena, typed)};
            for (size_t j = same_text(globs[0], globs[1]); j < COUNT_OF(globs); j++) {
                glob_index_add(&config->waiver_index, change, globs[j], key_of_pair(number, i));
                glob_index_add(&config->waiver_index, ANY_CHANGE, globs[j], key_of_pair(number, i));
            }
        }
    }
}

static void add_matches(struct config *config, const struct finding *change, const char *subject,
                        waiver_matches *matches)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    AUTO_VEC string_list spellings = {0};
    subject_spellings(&arena, subject, &spellings);
    uint64_t group =
        change ? hash_change(change->rule, change->old_value, change->new_value) : ANY_CHANGE;
    AUTO_VEC glob_ids ids = {0};
    FOR_EACH (spelling, spellings)
        glob_index_find(&config->waiver_index, group, *spelling, &ids);
    FOR_EACH (id, ids) {
        struct waiver *waiver = &config->waivers.items[*id >> 32];
        if (!change || has_change(waiver, change))
            VEC_PUSH(*matches, (struct waiver_match){waiver, (uint32_t)*id});
    }
}

static void add_removal_matches(struct config *config, const char *subject, waiver_matches *matches)
{
    static const enum symbol_kind kinds[] = {SYMBOL_FUNCTION, SYMBOL_OBJECT, SYMBOL_TLS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct finding removal = {.rule = RULE_SYMBOL_REMOVED,
                                        .old_value = symbol_kind_name(kinds[i]),
                                        .new_value = ABSENT};
        add_matches(config, &removal, subject, matches);
    }
}

void waivers_find(struct config *config, const struct finding *change, const char *subject,
                  waiver_matches *matches)
{
    matches->count = 0;
    if (!config->waivers.count)
        return;
    if (!config->waiver_index.globs.count)
        index_waivers(config);
    add_matches(config, change, subject, matches);
    // The first release knew a move only as a removal.
    if (change && change->rule == RULE_SYMBOL_MOVED)
        add_removal_matches(config, subject, matches);
}

void waivers_use_for_copies(struct config *config, const struct model *older,
                            const struct model *newer)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    AUTO_VEC waiver_matches matches = {0};
    if (!config->waivers.count || !newer->exports.present)
        return;
    if (!config->waiver_index.globs.count)
        index_waivers(config);
    FOR_EACH (symbol, older->exports.symbols)
        if (symbol_language(symbol->name) != LANGUAGE_C && !find_successor(&newer->exports, symbol))
            add_removal_matches(config, spell_symbol(&arena, symbol), &matches);
    FOR_EACH (match, matches)
        if (!waiver_expired(match->waiver))
            waiver_use(match);
}

void waiver_use(const struct waiver_match *match)
{
    match->waiver->used = match->waiver->subject_used[match->subject] = true;
    match->waiver->near_miss = NULL;
}

// The first current waiver that covers the subject. All that cover it count as used.
static const struct waiver *use_waivers(struct config *config, const struct finding *finding,
                                        const char *subject)
{
    AUTO_VEC waiver_matches matches = {0};
    waivers_find(config, finding, subject, &matches);
    const struct waiver *first = NULL;
    FOR_EACH (match, matches) {
        if (waiver_expired(match->waiver))
            continue;
        waiver_use(match);
        first = first && first < match->waiver ? first : match->waiver;
    }
    return first;
}

void waivers_apply(struct config *config, struct comparison *comparison)
{
    FOR_EACH (finding, comparison->findings) {
        const struct waiver *first = NULL;
        bool covered = true;
        FOR_EACH (subject, finding->subjects) {
            const struct waiver *waiver = use_waivers(config, finding, *subject);
            first = first ? first : waiver;
            covered = covered && waiver;
        }
        if (first && covered) {
            finding->waiver_name = arena_string(&comparison->arena, first->heading.name);
            finding->waiver_reason = arena_string(&comparison->arena, first->reason);
        }
    }
}

static bool was_meant_as_glob(const char *value, const char *actual)
{
    const string_list glob = {&value, 1, 1};
    return !same_text(value, actual) && matches_any(&glob, actual);
}

static const char *describe_miss(struct arena *arena, const struct waiver *waiver,
                                 const struct finding *finding)
{
    if (has_change(waiver, finding))
        return arena_printf(arena, "it expired on %s", waiver->expires);
    bool has_glob = was_meant_as_glob(waiver->old_value, finding->old_value) ||
                    was_meant_as_glob(waiver->new_value, finding->new_value);
    return arena_printf(arena, "it is for %s, %s -> %s, but the change is %s, %s -> %s%s",
                        rules[waiver->rule].id, waiver->old_value, waiver->new_value,
                        rules[finding->rule].id, finding->old_value, finding->new_value,
                        has_glob ? "; old and new are literal values, not globs" : "");
}

void waivers_find_near_misses(struct config *config, const struct result *result)
{
    AUTO_VEC waiver_matches matches = {0};
    FOR_EACH (section, result->sections) {
        FOR_EACH (finding, (*section)->comparison.findings) {
            if (!finding_needs_waiver(*section, finding))
                continue;
            FOR_EACH (subject, finding->subjects) {
                waivers_find(config, NULL, *subject, &matches);
                FOR_EACH (match, matches)
                    if (!match->waiver->used && !match->waiver->near_miss)
                        match->waiver->near_miss =
                            describe_miss(&config->arena, match->waiver, finding);
            }
        }
    }
}

void waivers_note_near_misses(const struct config *config, struct section *section)
{
    struct arena *arena = &section->comparison.arena;
    size_t count = 0;
    FOR_EACH (waiver, config->waivers)
        if (waiver->near_miss && count++ < NEAR_MISSES_NOTED)
            VEC_PUSH(section->notes,
                     arena_printf(arena, "%s: [waiver %s] does not apply: %s",
                                  waiver->heading.place, waiver->heading.name, waiver->near_miss));
    if (count > NEAR_MISSES_NOTED)
        VEC_PUSH(section->notes,
                 arena_printf(arena, "%zu more waivers miss their subjects' changes",
                              count - NEAR_MISSES_NOTED));
}

// The hash tells apart the waivers of several changes to one subject.
static void append_name(const struct finding *finding, const char *subject, text_buffer *out)
{
    for (size_t at = 0; subject[at] && at < NAME_SUBJECT_LENGTH; at++) {
        bool plain = isalnum((unsigned char)subject[at]) || subject[at] == '_';
        text_append_bytes(out, plain ? subject + at : "-", plain || VEC_LAST(*out) != '-');
    }
    uint64_t hash = hash_change(finding->rule, finding->old_value, finding->new_value);
    FOR_EACH (each, finding->subjects)
        hash = hash_mix(hash, hash_string(*each));
    text_printf(out, "%s%06x", VEC_LAST(*out) == '-' ? "" : "-", (unsigned)(hash & NAME_HASH_MASK));
}

static void append_template(const struct finding *finding, const char *const *subjects,
                            size_t count, text_buffer *out)
{
    text_append(out, "[waiver ");
    append_name(finding, count ? subjects[0] : "", out);
    text_printf(out, "]\nrule = %s\n", rules[finding->rule].id);
    ini_write(out, "subject", subjects, count, INI_PHRASES);
    ini_write(out, "old", &finding->old_value, 1, INI_SINGLE);
    ini_write(out, "new", &finding->new_value, 1, INI_SINGLE);
    text_append(out, "reason =\n");
}

void waiver_template_mangled(const struct finding *finding, text_buffer *out)
{
    append_template(finding, finding->subjects.items, finding->subjects.count, out);
}

// The variants of a constructor or destructor have one source name.
void waiver_template(const struct finding *finding, text_buffer *out)
{
    CLEANUP(arena_deinit) struct arena arena = {0};
    CLEANUP(name_map_deinit) struct name_map seen = {0};
    AUTO_VEC string_list names = {0};
    FOR_EACH (subject, finding->subjects) {
        const char *name = readable_name(&arena, *subject);
        if (!name_map_entry(&seen, name)->value++)
            VEC_PUSH(names, name);
    }
    append_template(finding, names.items, names.count, out);
}

const char *waiver_subjects(struct arena *arena, const struct waiver *waiver)
{
    AUTO_VEC text_buffer text = {0};
    FOR_EACH (subject, waiver->subjects)
        text_printf(&text, "%s%s", text.count ? ", " : "", name_of_glob(arena, *subject));
    return text_take(&text, arena);
}
