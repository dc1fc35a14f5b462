// Whether one program loads and runs on its libraries, by the rules of glibc's dynamic loader.
#pragma once

#include "compare/compare.h"
#include "model/linkage.h"

// An import, and where the loader would find it.
struct binding {
    const struct linkage *importer;
    const struct dynamic_symbol *import;
    const struct linkage *provider; // NULL if nothing defines it
    const struct dynamic_symbol *definition;
    bool importer_is_given; // so it is new, and was not built against the old libraries
};

typedef VEC(struct binding) binding_list;
typedef VEC(const struct model *) model_list;

void bind_imports(const struct process_image *image, binding_list *bindings);

// Adds what the loader would refuse or get wrong. The old libraries, if any, tell where a missing
// symbol came from. The image and the models must outlive the comparison.
void check_loading(const struct process_image *image, const binding_list *bindings,
                   const model_list *older, struct comparison *comparison);

// Whether the program uses a symbol of `older` that `provider` now defines.
bool provider_replaces(const binding_list *bindings, const struct model *older,
                       const struct linkage *provider);

// Adds the changes to such symbols and to their types. Follows check_loading, and leaves to it
// what it has judged. `newer` is the model of `provider`.
void compare_used_symbols(const binding_list *bindings, const struct model *older,
                          const struct linkage *provider, const struct model *newer,
                          const struct compare_options *options, struct comparison *comparison);

// Adds the constants and enumerators that changed between the two models' headers. Any program may
// hold their values.
void compare_compiled_in_values(const struct model *older, const struct model *newer,
                                const struct compare_options *options,
                                struct comparison *comparison);
