// The words that the baseline's writer and parser share.
#pragma once

#include "model/model.h"

struct flag_word {
    unsigned flag;
    const char *word;
};

static const struct flag_word qualifier_words[] = {
    {FLAG_CONST, "const"}, {FLAG_VOLATILE, "volatile"}, {FLAG_ATOMIC, "_Atomic"}};

static const struct flag_word unknown_words[] = {{UNKNOWN_ATOMIC, "atomic"},
                                                 {UNKNOWN_ALIGNMENT, "alignment"},
                                                 {UNKNOWN_CONVENTION, "calling-convention"},
                                                 {UNKNOWN_ABSTRACT, "abstract-classes"}};

// Format 2 has these three.
static const struct flag_word record_words[] = {{FLAG_CLASS, "class"},
                                                {FLAG_BY_REFERENCE, "by-reference"},
                                                {FLAG_REUSES_TAIL, "reuses-tail"},
                                                {FLAG_SEALED, "sealed"},
                                                {FLAG_FINAL, "final"},
                                                {FLAG_ABSTRACT, "abstract"},
                                                {FLAG_IN_SOURCE, "in-source"},
                                                {FLAG_SYSTEM, "system"},
                                                {FLAG_STANDARD, "standard"},
                                                {FLAG_DYNAMIC, "dynamic"},
                                                {FLAG_PARTLY_KNOWN, "partly-known"},
                                                {FLAG_UNNAMED_BITS_LOW, "unnamed-bits-low"},
                                                {FLAG_UNNAMED_BITS_HIGH, "unnamed-bits-high"}};

static const struct flag_word descriptor_words[] = {{FLAG_ALLOCATABLE, "allocatable"},
                                                    {FLAG_ARRAY_POINTER, "pointer"}};

static const char *const language_words[] = {
    [LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_FORTRAN] = "fortran"};

static const struct flag_word capability_words[] = {{MEASURED_CXX, "c++"},
                                                    {MEASURED_FORTRAN, "fortran"},
                                                    {MEASURED_MACROS, "macros"},
                                                    {MEASURED_BINDING, "binding"},
                                                    {MEASURED_PASSING, "passing"}};

// Starts the line of capabilities. To the first release it is a comment, so a baseline that has
// nothing else of format 2 stays in format 1.
#define MEASURED_MARK "#measured"

static const char *const encoding_words[] = {
    [ENCODING_NONE] = "none",       [ENCODING_SIGNED] = "signed", [ENCODING_UNSIGNED] = "unsigned",
    [ENCODING_BOOLEAN] = "boolean", [ENCODING_FLOAT] = "float",   [ENCODING_COMPLEX] = "complex",
    [ENCODING_DECIMAL] = "decimal", [ENCODING_OTHER] = "other",
};

// In a name, these are written as %XX, and so is all that is not printable ASCII.
#define PUNCTUATION "%,()*[]<>#~@="
