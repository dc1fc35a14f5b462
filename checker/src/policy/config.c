#include "policy/config.h"

#include <ctype.h>
#include <strings.h>

#include "policy/config_values.h"
#include "policy/files.h"
#include "policy/ini_file.h"
#include "policy/ini_value.h"

enum section_id { ABIGATE, PUBLIC, TRACK, TARGET, PAD, PROMISE, WAIVER, SECTION_ID_COUNT };
enum { FIRST_NAMED_SECTION = TARGET };

static const char *const section_words[SECTION_ID_COUNT] = {"abigate", "public",  "track", "target",
                                                            "pad",     "promise", "waiver"};

enum value_kind {
    // Given once.
    VALUE_TEXT,
    VALUE_PATH,
    VALUE_TYPE,
    VALUE_NAME,
    VALUE_LIMIT,
    VALUE_SIZE,
    VALUE_RULE,
    VALUE_DATE,
    VALUE_SWITCH,
    VALUE_LANGUAGE,
    // May be repeated.
    VALUE_PROSE,
    // Lists.
    VALUE_GLOBS,
    VALUE_TYPES,
    VALUE_SUBJECTS,
    VALUE_PATHS,
    VALUE_HEADERS,
    VALUE_DEFINES,
};

struct key {
    enum section_id section;
    enum value_kind kind;
    const char *name;
    size_t offset; // in the section's struct
    bool required;
};

#define CONFIG(field) offsetof(struct config, field)
static const struct key keys[] = {
    {ABIGATE, VALUE_PATH, "baselines", CONFIG(baselines), false},
    {ABIGATE, VALUE_PATH, "layouts", CONFIG(layouts), false},
    {ABIGATE, VALUE_PATH, "measured", CONFIG(measured), false},
    {ABIGATE, VALUE_PATH, "waivers", CONFIG(waivers_file), false},
    {ABIGATE, VALUE_TEXT, "accept-command", CONFIG(accept_command), false},
#define PUBLIC_KEY(name, field, topic, excuses)                                                    \
    {PUBLIC,                                                                                       \
     TOPIC_##topic == TOPIC_TYPE || TOPIC_##topic == TOPIC_MEMBER ? VALUE_TYPES : VALUE_GLOBS,     \
     name, CONFIG(patterns.field), false},
#include "policy/public_keys.def"
#undef PUBLIC_KEY
    {TRACK, VALUE_TYPES, "types", CONFIG(tracked_globs), false},
    {TARGET, VALUE_PATH, "library", offsetof(struct target_config, library), false},
    {TARGET, VALUE_HEADERS, "header", offsetof(struct target_config, headers), false},
    {TARGET, VALUE_HEADERS, "layout-header", offsetof(struct target_config, layout_headers), false},
    {TARGET, VALUE_PATHS, "include", offsetof(struct target_config, include_dirs), false},
    {TARGET, VALUE_DEFINES, "define", offsetof(struct target_config, defines), false},
    {TARGET, VALUE_PATHS, "debug-dir", offsetof(struct target_config, debug_dirs), false},
    {TARGET, VALUE_SWITCH, "symbols-only", offsetof(struct target_config, symbols_only), false},
    {TARGET, VALUE_LANGUAGE, "language", offsetof(struct target_config, language), false},
    {PAD, VALUE_TYPE, "type", offsetof(struct pad, type), true},
    {PAD, VALUE_LIMIT, "limit", offsetof(struct pad, limit), true},
    {PAD, VALUE_TYPE, "padded", offsetof(struct pad, padded), false},
    {PAD, VALUE_SIZE, "size", offsetof(struct pad, size), false},
    {PAD, VALUE_GLOBS, "targets", offsetof(struct pad, targets), false},
    {PROMISE, VALUE_NAME, "baseline", offsetof(struct promise, baseline), true},
    {PROMISE, VALUE_GLOBS, "targets", offsetof(struct promise, targets), false},
    {PROMISE, VALUE_GLOBS, "except", offsetof(struct promise, except), false},
    {WAIVER, VALUE_RULE, "rule", offsetof(struct waiver, rule), true},
    {WAIVER, VALUE_SUBJECTS, "subject", offsetof(struct waiver, subjects), true},
    {WAIVER, VALUE_TEXT, "old", offsetof(struct waiver, old_value), true},
    {WAIVER, VALUE_TEXT, "new", offsetof(struct waiver, new_value), true},
    {WAIVER, VALUE_PROSE, "reason", offsetof(struct waiver, reason), true},
    {WAIVER, VALUE_DATE, "expires", offsetof(struct waiver, expires), false},
};

const struct public_key public_keys[] = {
#define PUBLIC_KEY(name, field, topic, excuses)                                                    \
    {name, offsetof(struct public_patterns, field), TOPIC_##topic, excuses},
#include "policy/public_keys.def"
#undef PUBLIC_KEY
};
const size_t public_key_count = COUNT_OF(public_keys);

struct reader {
    struct config *config;
    const char *folder, *file_name;
    bool waivers_only;
    struct name_map headings; // to their lines

    // The section being read. `fields` is NULL before the first.
    enum section_id section;
    const char *title;
    void *fields;
    unsigned key_lines[COUNT_OF(keys)];
};

static void free_lists(enum section_id section, void *fields)
{
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++)
        if (key->section == section && key->kind >= VALUE_GLOBS)
            free(((string_list *)((char *)fields + key->offset))->items);
}

#define FREE_SECTIONS(section, list)                                                               \
    do {                                                                                           \
        FOR_EACH (fields, list)                                                                    \
            free_lists(section, fields);                                                           \
        free((list).items);                                                                        \
    } while (0)

void config_deinit(struct config *config)
{
    free_lists(PUBLIC, config);
    free_lists(TRACK, config);
    FREE_SECTIONS(TARGET, config->targets);
    FREE_SECTIONS(PAD, config->pads);
    FREE_SECTIONS(PROMISE, config->promises);
    FREE_SECTIONS(WAIVER, config->waivers);
    free(config->tracked.types.items);
    free(config->tracked.budgeted.items);
    free(config->tracked.macros.items);
    glob_index_deinit(&config->waiver_index);
    arena_deinit(&config->arena);
    *config = (struct config){0};
}

bool is_section_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("._+-@", *at))
            return false;
    return *name && *name != '.';
}

static bool store_single(struct reader *reader, enum value_kind kind, const char *text, void *field,
                         struct error *error)
{
    switch (kind) {
    case VALUE_LIMIT:
        if (!is_identifier(text))
            return parse_size(text, field, error);
        ((struct pad *)reader->fields)->limit_macro = text;
        return true;
    case VALUE_SIZE:
        return parse_size(text, field, error);
    case VALUE_RULE:
        return parse_rule(text, field, error);
    case VALUE_SWITCH:
        return parse_switch(text, field, error);
    case VALUE_LANGUAGE:
        return parse_language(text, field, error);
    case VALUE_DATE:
        *(const char **)field = text;
        return check_date(text, error);
    case VALUE_PATH:
        *(const char **)field = path_join(&reader->config->arena, reader->folder, text);
        return *text || FAIL(error, "the path is empty");
    case VALUE_TYPE:
        return parse_type(&reader->config->arena, text, field, error);
    case VALUE_NAME:
        *(const char **)field = text;
        return (is_section_name(text) && !ends_with(text, ".abi")) ||
               FAIL(error, "give the name in the baselines folder, without a folder or .abi");
    case VALUE_TEXT:
    case VALUE_PROSE:
    case VALUE_GLOBS:
    case VALUE_TYPES:
    case VALUE_SUBJECTS:
    case VALUE_PATHS:
    case VALUE_HEADERS:
    case VALUE_DEFINES:
        break;
    }
    *(const char **)field = text;
    return true;
}

static enum ini_separator separator_for(enum value_kind kind)
{
    if (kind < VALUE_GLOBS)
        return INI_SINGLE;
    if (kind == VALUE_SUBJECTS)
        return INI_PHRASES;
    return kind < VALUE_SUBJECTS ? INI_NAMES : INI_ARGUMENTS;
}

// As globs, TOML's brackets and Markdown's bullets would make private what nobody listed.
static bool refuse_foreign_list(const struct key *key, const string_list *items,
                                struct error *error)
{
    if (!starts_with(key->name, "private-") && !starts_with(key->name, "extensible-") &&
        !starts_with(key->name, "untyped-"))
        return true;
    const char *first = items->items[0];
    if (*first == '[' && ends_with(VEC_LAST(*items), "]") &&
        (items->count > 1 ? !strchr(first, ']') : !strchr(first, ']')[1]))
        return FAIL(error, "a list has no brackets; write the names alone");
    FOR_EACH (item, *items)
        if (same_text(*item, "*") && items->count > 1)
            return FAIL(error, "* matches every name; if it is a bullet, leave it out");
    return true;
}

static bool store_value(struct reader *reader, const struct key *key, const char *text,
                        struct error *error)
{
    struct arena *arena = &reader->config->arena;
    void *field = (char *)reader->fields + key->offset;
    if (key->kind == VALUE_PROSE)
        return parse_prose(arena, text, field, error);
    AUTO_VEC string_list items = {0};
    if (!ini_decode(text, separator_for(key->kind), arena, &items, error))
        return false;
    if (!items.count)
        return FAIL(error, "no value; give one, or delete the line");
    if (key->kind < VALUE_GLOBS)
        return store_single(reader, key->kind, items.items[0], field, error);
    if (!refuse_foreign_list(key, &items, error))
        return false;
    if (key->kind == VALUE_TYPES) {
        add_types(arena, &items, field);
        return true;
    }
    bool is_quoted = strstr(text, "\\,") || *text == '"' || *text == '\'';
    FOR_EACH (item, items) {
        if (key->kind == VALUE_PATHS || key->kind == VALUE_HEADERS)
            add_paths(arena, reader->folder, *item, key->kind == VALUE_HEADERS, field);
        else if (field == &reader->config->patterns.private_symbols && strchr(*item, '<'))
            VEC_PUSH(*(string_list *)field, canonical_name(arena, *item));
        else if (key->kind != VALUE_DEFINES)
            VEC_PUSH(*(string_list *)field, *item);
        else if (!add_defines(arena, *item, is_quoted, field, error))
            return false;
    }
    return true;
}

static bool read_key(struct reader *reader, const struct ini_entry *entry, struct error *error)
{
    if (!reader->fields)
        return FAIL(error, "\"%s\" comes before any [section]", entry->key);
    AUTO_VEC string_list known = {0};
    const struct key *elsewhere = NULL;
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        bool named = same_text(key->name, entry->key);
        if (key->section != reader->section) {
            elsewhere = named ? key : elsewhere;
        } else if (!named) {
            VEC_PUSH(known, key->name);
        } else {
            unsigned *line = &reader->key_lines[key - keys];
            if (*line && key->kind < VALUE_PROSE)
                return FAIL(error, "%s is given twice, first on line %u", key->name, *line);
            *line = entry->line;
            return store_value(reader, key, entry->text, error) || FAIL_IN(error, "%s", key->name);
        }
    }
    const char *nearest = nearest_word(entry->key, known.items, known.count);
    if (elsewhere && (!nearest || edit_distance(nearest, entry->key) > 1))
        return FAIL(error, "\"%s\" belongs in a [%s] section, not in [%s]", entry->key,
                    section_words[elsewhere->section], reader->title);
    return fail_unknown("key", entry->key, &known, error);
}

static const char *missing_key(const struct reader *reader)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].section == reader->section && keys[i].required && !reader->key_lines[i])
            return keys[i].name;
    const struct target_config *target = reader->fields;
    if (reader->section == TARGET && !target->library && !target->headers.count &&
        !target->layout_headers.count)
        return "library or header";
    const struct pad *pad = reader->fields;
    return reader->section == PAD && pad->padded && !pad->size ? "size for its padded type" : NULL;
}

static bool end_section(const struct reader *reader, struct error *error)
{
    const struct heading *heading = reader->fields;
    const char *missing = heading ? missing_key(reader) : NULL;
    return !missing || FAIL(error, "%s: [%s] has no %s", heading->place, reader->title, missing);
}

static struct heading *add_named_section(struct config *config, enum section_id section)
{
    switch (section) {
    case TARGET:
        VEC_PUSH(config->targets, (struct target_config){0});
        return &VEC_LAST(config->targets).heading;
    case PAD:
        VEC_PUSH(config->pads, (struct pad){0});
        return &VEC_LAST(config->pads).heading;
    case PROMISE:
        VEC_PUSH(config->promises, (struct promise){0});
        return &VEC_LAST(config->promises).heading;
    case WAIVER:
        VEC_PUSH(config->waivers, (struct waiver){0});
        return &VEC_LAST(config->waivers).heading;
    case ABIGATE:
    case PUBLIC:
    case TRACK:
    case SECTION_ID_COUNT:
        break;
    }
    abort(); // these have no name
}

static bool start_named_section(struct reader *reader, const string_list *words, unsigned line,
                                struct error *error)
{
    struct arena *arena = &reader->config->arena;
    const char *kind = section_words[reader->section];
    if (words->count != 2 || !is_section_name(words->items[1]))
        return FAIL(error, "write [%s NAME], with one name of letters, digits and . _ + - @", kind);
    reader->title = arena_printf(arena, "%s %s", kind, words->items[1]);
    struct name_entry *first = name_map_entry(&reader->headings, reader->title);
    if (first->value)
        return FAIL(error, "[%s] is given twice, first on line %u", reader->title, first->value);
    first->value = line;

    struct heading *heading = add_named_section(reader->config, reader->section);
    heading->name = words->items[1];
    heading->place = arena_printf(arena, "%s:%u", reader->file_name, line);
    reader->fields = heading;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].section == reader->section)
            reader->key_lines[i] = 0;
    return true;
}

static bool start_section(struct reader *reader, const struct ini_entry *entry, struct error *error)
{
    AUTO_VEC string_list words = {0};
    if (!ini_decode(entry->text, INI_NAMES, &reader->config->arena, &words, error))
        return false;
    const char *kind = words.count ? words.items[0] : "";
    AUTO_VEC string_list known = {0};
    while (known.count < SECTION_ID_COUNT && strcasecmp(kind, section_words[known.count]) != 0)
        VEC_PUSH(known, section_words[known.count]);
    if (known.count == SECTION_ID_COUNT)
        return fail_unknown("section", kind, &known, error);

    reader->section = (enum section_id)known.count;
    if (reader->waivers_only && reader->section != WAIVER)
        return FAIL(error, "this file is for [waiver] sections alone");
    if (known.count >= FIRST_NAMED_SECTION)
        return start_named_section(reader, &words, entry->line, error);
    reader->title = section_words[reader->section];
    reader->fields = reader->config;
    return words.count == 1 || FAIL(error, "[%s] takes no name", reader->title);
}

static bool read_entries(struct reader *reader, const ini_entries *entries, struct error *error)
{
    FOR_EACH (entry, *entries) {
        if (!entry->key && !end_section(reader, error))
            return false;
        if (!(entry->key ? read_key : start_section)(reader, entry, error))
            return FAIL_IN(error, "%s:%u", reader->file_name, entry->line);
    }
    return end_section(reader, error);
}

static bool is_known_word(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (same_text(word, keys[i].name) || same_text(word, section_words[keys[i].section]))
            return true;
    return false;
}

// Reads the file, unless its `text` is given.
static bool read_file(const struct commit *commit, const char *path, const char *text,
                      bool waivers_only, struct config *config, struct error *error)
{
    struct reader reader = {
        .config = config,
        .folder = path_folder(&config->arena, path),
        .file_name = files_label(commit, &config->arena, path),
        .waivers_only = waivers_only,
    };
    AUTO_VEC text_buffer stored = {0};
    AUTO_VEC ini_entries entries = {0};
    bool was_read = (text || files_read(commit, path, INI_SIZE_LIMIT, &stored, error)) &&
                    ini_split(text ? text : stored.items, reader.file_name, is_known_word,
                              &config->arena, &entries, error) &&
                    read_entries(&reader, &entries, error);
    name_map_deinit(&reader.headings);
    return was_read;
}

static void collect_tracked(struct config *config)
{
    struct layout_request *tracked = &config->tracked;
    FOR_EACH (glob, config->tracked_globs)
        VEC_PUSH(tracked->types, *glob);
    FOR_EACH (pad, config->pads) {
        VEC_PUSH(tracked->types, pad->type);
        VEC_PUSH(tracked->budgeted, pad->type);
        if (pad->padded)
            VEC_PUSH(tracked->types, pad->padded);
        if (pad->limit_macro)
            VEC_PUSH(tracked->macros, pad->limit_macro);
    }
}

bool config_read_waivers(const struct commit *commit, const char *path, struct config *config,
                         struct error *error)
{
    return read_file(commit, path, NULL, true, config, error);
}

static bool read_config(const struct commit *commit, const char *path, const char *text,
                        struct config *config, struct error *error)
{
    struct arena *arena = &config->arena;
    config->path = arena_string(arena, path);
    config->baselines = path_join(arena, path_folder(arena, path), DEFAULT_BASELINES);
    if (!read_file(commit, path, text, false, config, error))
        return false;
    collect_tracked(config);
    return !config->waivers_file ||
           config_read_waivers(commit, config->waivers_file, config, error);
}

bool config_read_at(const struct commit *commit, const char *path, struct config *config,
                    struct error *error)
{
    return read_config(commit, path, NULL, config, error);
}

bool config_read_text(const char *text, const char *path, struct config *config,
                      struct error *error)
{
    return read_config(NULL, path, text, config, error);
}

bool config_read(const char *path, struct config *config, struct error *error)
{
    return config_read_at(NULL, path, config, error);
}

bool pad_applies(const struct pad *pad, const char *target)
{
    return !pad->targets.count || matches_any(&pad->targets, target);
}

bool promise_applies(const struct promise *promise, const char *target)
{
    return (!promise->targets.count || matches_any(&promise->targets, target)) &&
           !matches_any(&promise->except, target);
}
