// The phrases that every format shares. None of them is escaped yet.
#pragma once

#include "policy/result.h"
#include "policy/subjects.h"

// "1 hole", "2 holes".
const char *counted(struct arena *arena, uint64_t count, const char *noun);
// "4 bytes", "3 bits" or "1 byte 3 bits".
const char *spell_bits(struct arena *arena, uint64_t bits);

// As many names as fit in about `width` characters, and the number of the others.
const char *list_names(struct arena *arena, const string_list *names, size_t width);
// The same, with families shown as "MPIX_*_init (22)" if the names do not all fit.
const char *list_families(struct arena *arena, const string_list *names, size_t width);

// "ompi_mpi_comm_world (and 2 more of ompi_predefined_communicator_t)".
const char *finding_title(struct arena *arena, const struct finding *finding);
// "512 -> 1024 bytes".
const char *finding_change(struct arena *arena, const struct finding *finding);
// What follows from the change: the finding's own sentence, or else its rule's.
const char *finding_consequence(const struct finding *finding);
// The path from a public symbol and the number of symbols affected, or NULL.
const char *finding_reach(struct arena *arena, const struct finding *finding);
// "include/x.h:12", or NULL.
const char *finding_source(struct arena *arena, const struct finding *finding);
// Its verdict, or "waived".
const char *finding_label(const struct finding *finding);
// The same in every run. Code scanning knows an alert by it, so it must never change.
uint64_t finding_hash(const struct finding *finding);
// One that came or went, which is then its subject.
bool is_about_a_whole_library(const struct finding *finding);

// "C", "C++", "Fortran" or "other".
const char *language_title(enum language language);
// "12 C, 3 C++" for counts by language, or NULL if all are 0.
const char *list_languages(struct arena *arena, const size_t *counts);

// "diff", "drift", "promise" and so on.
const char *section_kind_name(enum section_kind kind);
// "old.so -> new.so", or "5.0.7-plain against stock-4.1.4".
const char *section_title(struct arena *arena, const struct section *section);
// What a gate's section holds its target to, such as "against stock-4.1.4"; otherwise NULL.
const char *section_standard(struct arena *arena, const struct section *section);
// "pass", "fail" or "unchecked".
const char *status_name(enum status status);
