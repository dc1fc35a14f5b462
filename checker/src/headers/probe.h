// Asks the compiler about names. Each question is one variable on a line of its own, after the
// headers. The answer is that variable's type in the debug information, or its bytes.
#pragma once

#include "dwarf/reader.h"
#include "headers/source.h"
#include "headers/values.h"

enum question {
    ASK_SYMBOL,
    ASK_ROOT,
    ASK_TYPE,
    ASK_ALIGNMENT,
    ASK_CONSTANT,
    ASK_BOUND,
    ASK_CONVENTION,
    ASK_CLASS, // followed by an ASK_TRAITS and an ASK_TAIL
    ASK_TRAITS,
    ASK_TAIL,
    ASK_INSTANCE, // of a template, which the headers declare extern
};

struct probe_item {
    enum question question;
    const struct name *name;
    const char *variable_type; // as source
    const char *preamble;      // C++ declarations that it needs, or NULL
    const char *value;         // the initialiser, if the bytes are wanted
    size_t parameter;          // of an ASK_BOUND, from 1
    bool required;             // if not, the compiler may reject it
    bool rejected;
    type_id answer;
    struct initializer data; // without a name if the value is not known until a program runs
};

struct probe {
    struct arena arena;
    VEC(struct probe_item) items;
    struct architecture architecture; // once it has run
};

void probe_deinit(struct probe *probe);

// Each returns the item's index.
size_t probe_add_type(struct probe *probe, enum question question, const struct name *name,
                      const char *type);
// For an integer constant expression of C.
size_t probe_add_value(struct probe *probe, enum question question, const struct name *name,
                       const char *expression);
size_t probe_add_data(struct probe *probe, enum question question, const char *type,
                      const char *initialiser);

// Compiles the unit's text and the probe. Starts `part` with the types, and with no symbols.
bool probe_run(struct probe *probe, struct header_source *source,
               const struct dwarf_request *request, struct part *part,
               struct architecture *architecture, struct error *error);

type_id probe_type(const struct part *part, const struct probe_item *item);
// False if the expression is no integer constant. Sets all but the name.
bool probe_value(const struct part *part, const struct probe_item *item, struct constant *value);
// Likewise for probe_add_data, and for any kind of value.
bool probe_data(struct probe *probe, const struct part *part, const struct probe_item *item,
                struct constant *value);

// Gives the record that `id` names the compiler's own answer.
void set_alignment(struct type_table *table, type_id id, uint32_t alignment);
