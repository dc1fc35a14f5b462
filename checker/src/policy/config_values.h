// Reads the config's values, each whole or not at all.
#pragma once

#include "compare/rules.h"
#include "model/names.h"

// Names the nearest of `known`, or else all of them. Always false.
bool fail_unknown(const char *what, const char *word, const string_list *known,
                  struct error *error);

bool is_identifier(const char *text);
bool check_date(const char *text, struct error *error);
bool parse_size(const char *text, uint64_t *size, struct error *error);
bool parse_switch(const char *text, bool *value, struct error *error);
bool parse_language(const char *text, enum language *language, struct error *error);
bool parse_rule(const char *text, enum rule_id *rule, struct error *error);
bool parse_type(struct arena *arena, const char *text, const char **type, struct error *error);
// Adds to what `prose` has.
bool parse_prose(struct arena *arena, const char *text, const char **prose, struct error *error);

// Without their keywords, and with C++ names in the spelling that models have.
void add_types(struct arena *arena, const string_list *items, string_list *types);
// Commas in the item separate paths, unless a file has that very name.
void add_paths(struct arena *arena, const char *folder, const char *item, bool are_headers,
               string_list *paths);
// Commas in the item separate macros up to the first with a value. Unless it `is_quoted`, a value
// that may hide further macros is refused.
bool add_defines(struct arena *arena, const char *item, bool is_quoted, string_list *defines,
                 struct error *error);
