#include "report/wording.h"

#include <inttypes.h>

enum { SMALLEST_FAMILY = 3 };

const char *counted(struct arena *arena, uint64_t count, const char *noun)
{
    return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *spell_bits(struct arena *arena, uint64_t bits)
{
    if (bits % 8 == 0)
        return counted(arena, bits / 8, "byte");
    const char *rest = counted(arena, bits % 8, "bit");
    return bits < 8 ? rest : arena_printf(arena, "%s %s", counted(arena, bits / 8, "byte"), rest);
}

struct family {
    const char *label;
    size_t count;
};

typedef VEC(struct family) family_list;

static const char *join_families(struct arena *arena, const family_list *families, size_t width)
{
    AUTO_VEC text_buffer text = {0};
    size_t others = 0;
    FOR_EACH (family, *families) {
        if (others || (text.count && text.count + strlen(family->label) > width))
            others += family->count;
        else
            text_printf(&text, "%s%s", text.count ? ", " : "", family->label);
    }
    if (others)
        text_printf(&text, " and %zu more", others);
    return text_take(&text, arena);
}

const char *list_names(struct arena *arena, const string_list *names, size_t width)
{
    AUTO_VEC family_list singles = {0};
    FOR_EACH (name, *names)
        VEC_PUSH(singles, (struct family){*name, 1});
    return join_families(arena, &singles, width);
}

static bool ends_word(char character)
{
    return character == '_' || character == ':' || character == '.';
}

// Parameters, template arguments and a version say nothing of the family that a name is in.
static size_t plain_length(const char *name)
{
    return strcspn(name, "@(<[");
}

// The length of the name's first word with its separator, or 0 if it has only one.
static size_t stem_length(const char *name)
{
    size_t length = strspn(name, "_"), most = plain_length(name);
    while (length < most && !ends_word(name[length]))
        length++;
    return length < most ? length + 1 : 0;
}

// The whole words that all of the sorted names start and end with, around a star.
static const char *family_pattern(struct arena *arena, const char *const *names, size_t count)
{
    const char *first = names[0], *end = first + plain_length(first);
    size_t prefix = 0;
    for (size_t i = 0; first + i < end && first[i] == names[count - 1][i]; i++)
        if (ends_word(first[i]))
            prefix = i + 1;
    const char *suffix = first + prefix, *version = strchr(first, '@');
    for (size_t i = 0; i < count; i++) {
        const char *rest = names[i] + prefix;
        size_t length = plain_length(rest), shared = 0;
        bool ends_there = !rest[length] || rest[length] == '@';
        while (ends_there && shared < length && end - shared > suffix &&
               *(end - shared - 1) == rest[length - shared - 1])
            shared++;
        suffix = end - shared;
        version = same_text(version, strchr(rest, '@')) ? version : NULL;
    }
    while (suffix < end && !ends_word(*suffix))
        suffix++;
    return arena_printf(arena, "%.*s*%.*s%s (%zu)", (int)prefix, first, (int)(end - suffix), suffix,
                        version ? version : "", count);
}

static int largest_first(const void *left, const void *right)
{
    const struct family *a = left, *b = right;
    return a->count != b->count ? ORDER(b->count, a->count) : strcmp(a->label, b->label);
}

// "Box<*>.size" for "Box<int>.size".
static const char *any_instance(struct arena *arena, const char *name)
{
    AUTO_VEC text_buffer text = {0};
    size_t depth = 0;
    for (const char *at = name; *at; at++) {
        depth -= depth && *at == '>';
        if (!depth)
            text_printf(&text, "%c%s", *at, *at == '<' ? "*" : "");
        depth += *at == '<';
    }
    // What is left open was an operator.
    return depth ? name : text_take(&text, arena);
}

// One change to a template shows in each of its instances. Adds nothing unless that is most of it.
static void find_templates(struct arena *arena, const string_list *names, family_list *families)
{
    CLEANUP(name_map_deinit) struct name_map counts = {0};
    FOR_EACH (name, *names)
        name_map_entry(&counts, strchr(*name, '<') ? any_instance(arena, *name) : *name)->value++;
    if (2 * counts.entries.count > names->count)
        return;
    FOR_EACH (entry, counts.entries) {
        const char *label = arena_printf(arena, "%s (%u)", entry->name, entry->value);
        VEC_PUSH(*families, (struct family){entry->value > 1 ? label : entry->name, entry->value});
    }
}

const char *list_families(struct arena *arena, const string_list *names, size_t width)
{
    AUTO_VEC string_list sorted = {0};
    size_t total = 0;
    FOR_EACH (name, *names) {
        VEC_PUSH(sorted, *name);
        total += strlen(*name) + 2;
    }
    if (total <= width + 4)
        return list_names(arena, names, SIZE_MAX);
    VEC_SORT(sorted, compare_text_pointers);

    AUTO_VEC family_list families = {0};
    find_templates(arena, &sorted, &families);
    for (size_t start = families.count ? sorted.count : 0, count; start < sorted.count;
         start += count) {
        const char **run = sorted.items + start;
        size_t stem = stem_length(run[0]);
        for (count = 1; stem && start + count < sorted.count; count++)
            if (strncmp(run[0], run[count], stem) != 0)
                break;
        if (count < SMALLEST_FAMILY)
            count = 1;
        const char *label = count > 1 ? family_pattern(arena, run, count) : run[0];
        VEC_PUSH(families, (struct family){label, count});
    }
    VEC_SORT(families, largest_first);
    return join_families(arena, &families, width);
}

const char *finding_title(struct arena *arena, const struct finding *finding)
{
    const char *first = readable_name(arena, finding->subjects.items[0]);
    size_t others = finding->subjects.count - 1;
    if (others && finding->shared_type)
        return arena_printf(arena, "%s (and %zu more of %s)", first, others, finding->shared_type);
    return others ? arena_printf(arena, "%s (and %zu more)", first, others) : first;
}

const char *finding_change(struct arena *arena, const struct finding *finding)
{
    return arena_printf(arena, "%s -> %s%s%s", finding->old_value, finding->new_value,
                        finding->unit ? " " : "", finding->unit ? finding->unit : "");
}

const char *finding_consequence(const struct finding *finding)
{
    return finding->detail ? finding->detail : rules[finding->rule].why;
}

const char *finding_reach(struct arena *arena, const struct finding *finding)
{
    const char *path = finding->path ? readable_name(arena, finding->path) : NULL;
    if (!finding->affected || (!path && finding->affected <= finding->subjects.count))
        return path;
    const char *affected =
        arena_printf(arena, "affects %s%s", finding->affected_is_lower_bound ? "at least " : "",
                     counted(arena, finding->affected, "public symbol"));
    return path ? arena_printf(arena, "%s (%s)", path, affected) : affected;
}

const char *finding_source(struct arena *arena, const struct finding *finding)
{
    if (!finding->source_file || !finding->source_line)
        return finding->source_file;
    return arena_printf(arena, "%s:%u", finding->source_file, finding->source_line);
}

const char *finding_label(const struct finding *finding)
{
    return finding->waiver_name ? "waived" : verdict_name(finding_verdict(finding));
}

uint64_t finding_hash(const struct finding *finding)
{
    uint64_t hash = hash_string(rules[finding->rule].id);
    hash = hash_mix(hash, hash_string(finding->subjects.items[0]));
    hash = hash_mix(hash, hash_string(finding->old_value));
    return hash_mix(hash, hash_string(finding->new_value));
}

bool is_about_a_whole_library(const struct finding *finding)
{
    return finding->rule == RULE_LIBRARY_REMOVED || finding->rule == RULE_LIBRARY_ADDED ||
           finding->rule == RULE_PLUGIN_REMOVED;
}

const char *language_title(enum language language)
{
    static const char *const titles[] = {[LANGUAGE_C] = "C",
                                         [LANGUAGE_CXX] = "C++",
                                         [LANGUAGE_FORTRAN] = "Fortran",
                                         [LANGUAGE_OTHER] = "other"};
    return titles[language];
}

const char *list_languages(struct arena *arena, const size_t *counts)
{
    AUTO_VEC text_buffer text = {0};
    for (enum language language = 0; language <= LANGUAGE_OTHER; language++)
        if (counts[language])
            text_printf(&text, "%s%zu %s", text.count ? ", " : "", counts[language],
                        language_title(language));
    return text.count ? text_take(&text, arena) : NULL;
}

const char *section_kind_name(enum section_kind kind)
{
    static const char *const names[] = {
        [SECTION_DIFF] = "diff",     [SECTION_PROGRAM] = "program", [SECTION_PADS] = "pads",
        [SECTION_DRIFT] = "drift",   [SECTION_PROMISE] = "promise", [SECTION_WAIVERS] = "waivers",
        [SECTION_CONFIG] = "config",
    };
    return names[kind];
}

const char *section_standard(struct arena *arena, const struct section *section)
{
    if (section->kind == SECTION_PADS)
        return "against the pad budgets";
    if (section->kind == SECTION_DRIFT)
        return "against the accepted baseline";
    if (section->kind == SECTION_PROMISE && section->old_name)
        return arena_printf(arena, "against %s", section->old_name);
    return NULL;
}

const char *section_title(struct arena *arena, const struct section *section)
{
    const char *standard = section_standard(arena, section);
    if (standard && section->target)
        return arena_printf(arena, "%s %s", section->target, standard);
    if (section->target)
        return section->target;
    if (section->old_name && section->new_name)
        return arena_printf(arena, "%s %s %s", section->old_name,
                            section->kind == SECTION_PROGRAM ? "on" : "->", section->new_name);
    return section_kind_name(section->kind);
}

const char *status_name(enum status status)
{
    static const char *const names[] = {"pass", "fail", "unchecked"};
    return names[status];
}
