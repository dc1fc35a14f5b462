#include "dwarf/file_scope.h"

#include <dwarf.h>

void file_scope_init(struct file_scope *scope, const struct unit *unit, bool enters_namespaces,
                     struct fault *fault)
{
    // These types matter only to what refers to them.
    const uint64_t unnamed = 1ULL << DW_TAG_pointer_type | 1ULL << DW_TAG_const_type |
                             1ULL << DW_TAG_volatile_type | 1ULL << DW_TAG_restrict_type |
                             1ULL << DW_TAG_reference_type | 1ULL << DW_TAG_base_type;
    *scope = (struct file_scope){.die.fault = fault,
                                 .next = {unit, unit->root},
                                 .enters_namespaces = enters_namespaces,
                                 .unwanted_tags = unnamed};
}

void file_scope_deinit(struct file_scope *scope)
{
    free(scope->pending.items);
    map_deinit(&scope->imported);
}

static void import_unit(struct file_scope *scope)
{
    struct die_ref imported = die_reference(&scope->die, ATTR_IMPORT);
    if (imported.at && imported.unit->role == UNIT_PARTIAL &&
        !(*map_slot(&scope->imported, imported.unit->index))++)
        VEC_PUSH(scope->pending, imported.unit);
}

// Entering a namespace needs no stack: the null entry at its end is simply passed over.
bool file_scope_next(struct file_scope *scope)
{
    struct die *die = &scope->die;
    for (;;) {
        if (scope->next.at >= scope->next.unit->end) {
            if (!scope->pending.count)
                return false;
            const struct unit *unit = VEC_POP(scope->pending);
            scope->next = (struct die_ref){unit, unit->root};
        }
        scope->next.at = die_skip_leaves(scope->next, scope->unwanted_tags, &scope->attributes);
        bool is_entry = die_read(die, scope->next, die->fault);
        scope->attributes |= die->attributes;
        bool enters = scope->next.at == scope->next.unit->root ||
                      (scope->enters_namespaces &&
                       (die->tag == DW_TAG_namespace || die->tag == DW_TAG_module));
        scope->next.at = enters || !die->has_children ? die->after : die_end(die);
        if (die->tag == DW_TAG_imported_unit)
            import_unit(scope);
        else if (is_entry && !enters)
            return true;
    }
}
