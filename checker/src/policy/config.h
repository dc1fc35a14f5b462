// abigate.ini. docs/config.md describes it.
#pragma once

#include "compare/compare.h"
#include "headers/headers.h"
#include "policy/glob_index.h"

#define DEFAULT_CONFIG "abigate.ini"
#define DEFAULT_BASELINES "abi-baselines"

enum topic { TOPIC_EXPORT, TOPIC_TYPE, TOPIC_MEMBER, TOPIC_ENUMERATOR, TOPIC_MACRO, TOPIC_COUNT };

// A list of globs in [public].
struct public_key {
    const char *name;
    size_t offset; // in struct public_patterns
    enum topic topic;
    bool excuses; // one more glob checks less
};

extern const struct public_key public_keys[];
extern const size_t public_key_count;

static inline const string_list *public_globs(const struct public_patterns *patterns,
                                              const struct public_key *key)
{
    return (const string_list *)((const char *)patterns + key->offset);
}

// The start of every [KIND NAME] section.
struct heading {
    const char *name;
    const char *place; // "FILE:LINE"
};

struct target_config {
    struct heading heading;
    const char *library; // may be NULL
    string_list headers, layout_headers, include_dirs, defines, debug_dirs;
    bool symbols_only;
    enum language language; // of the headers; with LANGUAGE_C their suffixes decide
};

struct pad {
    struct heading heading;
    const char *type;
    const char *limit_macro; // NULL if the limit is a number
    uint64_t limit;
    const char *padded;  // may be NULL
    uint64_t size;       // 0 if none is promised
    string_list targets; // globs; empty for all
};

struct promise {
    struct heading heading;
    const char *baseline;
    string_list targets, except; // globs; no targets stands for all
};

struct waiver {
    struct heading heading;
    enum rule_id rule;
    string_list subjects; // globs
    const char *old_value, *new_value, *reason;
    const char *expires; // YYYY-MM-DD, or NULL

    // Set as findings are judged.
    bool used, *subject_used;
    const char *near_miss; // why it does not apply to a change of its subject, or NULL
};

// Paths are ready to open: those in the file are relative to its folder.
struct config {
    struct arena arena;
    const char *path;
    const char *baselines;
    const char *layouts, *measured, *waivers_file, *accept_command; // may be NULL
    struct public_patterns patterns;
    string_list tracked_globs;     // from [track] alone
    struct layout_request tracked; // from [track] and every [pad]
    VEC(struct target_config) targets;
    VEC(struct pad) pads;
    VEC(struct promise) promises;
    VEC(struct waiver) waivers;
    struct glob_index waiver_index; // filled on first use
};

// `config` must be zeroed, and needs config_deinit on failure too.
bool config_read(const char *path, struct config *config, struct error *error);
void config_deinit(struct config *config);

// As config_read, from a commit if `commit` is not NULL.
struct commit;
bool config_read_at(const struct commit *commit, const char *path, struct config *config,
                    struct error *error);
// As config_read, for a file that is yet to be written.
bool config_read_text(const char *text, const char *path, struct config *config,
                      struct error *error);
// Adds the waivers of a file that has nothing else.
bool config_read_waivers(const struct commit *commit, const char *path, struct config *config,
                         struct error *error);

// Whether the text can name a section, and so a file.
bool is_section_name(const char *name);
bool pad_applies(const struct pad *pad, const char *target);
bool promise_applies(const struct promise *promise, const char *target);
