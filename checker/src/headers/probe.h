// Asks the compiler about names. Each question is one variable on a line of its own, after the
// headers, and the answer is that variable's type in the debug information.
#pragma once

#include "dwarf/reader.h"
#include "headers/source.h"

enum question { ASK_SYMBOL, ASK_ROOT, ASK_TYPE, ASK_ALIGNMENT, ASK_CONSTANT, ASK_CONVENTION };

struct probe_item {
    enum question question;
    const struct name *name;
    const char *variable_type; // as C
    bool required;             // if not, the compiler may reject it
    bool rejected;
    type_id answer;
};

struct probe {
    struct arena arena;
    VEC(struct probe_item) items;
};

void probe_deinit(struct probe *probe);

// Both return the item's index.
size_t probe_add_type(struct probe *probe, enum question question, const struct name *name,
                      const char *type);
size_t probe_add_value(struct probe *probe, enum question question, const struct name *name,
                       const char *expression);

// Compiles the unit's text and the probe. Starts `part` with the types, and with no symbols.
bool probe_run(struct probe *probe, struct header_source *source,
               const struct dwarf_request *request, struct part *part,
               struct architecture *architecture, struct error *error);

type_id probe_type(const struct part *part, const struct probe_item *item);
// False if the expression is no integer constant. Leaves the name alone.
bool probe_value(const struct part *part, const struct probe_item *item, struct constant *value);
