#include "compare/match.h"

#include <inttypes.h>
#include <sys/param.h>

#include "compare/realignment.h"
#include "compare/representation.h"
#include "compare/tags.h"
#include "model/classes.h"
#include "model/spelling.h"

struct walk {
    struct differ *differ;
    struct site site;
    type_id older, newer;
    enum usage usage;
    bool behind_pointer, through_typedef;
    bool in_pointed_array;
    unsigned old_qualifiers, new_qualifiers; // an array's are its elements'
    enum change change;
};

static void note(struct walk *walk, enum change change)
{
    walk->change = MAX(walk->change, change);
}

static void queue(struct walk *walk, type_id older, type_id newer, bool shared)
{
    if (walk->usage != USE_TRIAL)
        add_pair(walk->differ, walk->site, older, newer, shared);
}

static void compare_qualifiers(struct walk *walk)
{
    const struct differ *differ = walk->differ;
    unsigned changed = walk->old_qualifiers ^ walk->new_qualifiers;
    // gcc drops the qualifier of `const row *`, where row is a typedef of an array.
    if (changed & (FLAG_CONST | FLAG_VOLATILE) && !walk->in_pointed_array)
        note(walk, CHANGE_SPELLING);
    walk->in_pointed_array = false;
    if (changed & FLAG_ATOMIC &&
        !((differ->older.part->unknown | differ->newer.part->unknown) & UNKNOWN_ATOMIC)) {
        // An atomic type of such a size is aligned to its size.
        const struct type *type = type_at(differ->older.table, walk->older);
        bool realigned =
            type->size <= 16 && !(type->size & (type->size - 1)) && type->alignment < type->size;
        note(walk, realigned ? CHANGE_REPRESENTATION : CHANGE_ATOMICITY);
    }
    walk->old_qualifiers = walk->new_qualifiers = 0;
}

static bool is_integer(const struct type *type, enum usage usage)
{
    return type->kind == TYPE_ENUM || type->encoding == ENCODING_SIGNED ||
           type->encoding == ENCODING_UNSIGNED ||
           (type->encoding == ENCODING_BOOLEAN && usage == USE_BIT_FIELD);
}

// Whoever reads a _Bool relies on its being 0 or 1. Only in a call is it known who that is.
static enum change compare_with_boolean(const struct walk *walk, bool became_boolean)
{
    struct site site = walk->site;
    if (pair_at(walk->differ, site.pair)->is_symbol && (site.parameter || site.is_result) &&
        !walk->behind_pointer)
        return became_boolean == site.is_result ? CHANGE_SPELLING : CHANGE_REPRESENTATION;
    return became_boolean ? CHANGE_REPRESENTATION : CHANGE_BOOLEAN;
}

static enum change compare_scalars(const struct walk *walk, const struct type *older,
                                   const struct type *newer)
{
    if (older->size != newer->size && walk->usage != USE_BIT_FIELD)
        return CHANGE_REPRESENTATION;
    if (is_integer(older, walk->usage) && is_integer(newer, walk->usage)) {
        if (older->kind == newer->kind &&
            (older->encoding == ENCODING_SIGNED) != (newer->encoding == ENCODING_SIGNED))
            return CHANGE_SIGNEDNESS;
        return older->kind == newer->kind && same_text(older->name, newer->name) ? CHANGE_NONE
                                                                                 : CHANGE_SPELLING;
    }
    if ((older->encoding == ENCODING_BOOLEAN && is_integer(newer, walk->usage)) ||
        (newer->encoding == ENCODING_BOOLEAN && is_integer(older, walk->usage)))
        return compare_with_boolean(walk, newer->encoding == ENCODING_BOOLEAN);
    if (older->kind != newer->kind || older->encoding != newer->encoding)
        return CHANGE_REPRESENTATION;
    if (same_text(older->name, newer->name))
        return CHANGE_NONE;
    bool differs = older->encoding == ENCODING_OTHER || formats_differ(walk->differ, older, newer);
    return differs ? CHANGE_REPRESENTATION : CHANGE_NONE;
}

static bool is_held_by_value(const struct walk *walk)
{
    return !walk->behind_pointer && walk->usage != USE_BY_NAME;
}

// The base of that name that the class starts with, as a covariant result does; or NO_TYPE.
static type_id leading_base(const struct type_table *table, const struct type *record,
                            const char *name)
{
    while (is_complete_record(record) && record->members.count &&
           record->members.items[0].role == ROLE_BASE && !record->members.items[0].bit_offset) {
        record = type_resolved(table, record->members.items[0].type);
        if (same_text(record->name, name))
            return record->resolved;
    }
    return NO_TYPE;
}

static void match_tags(struct walk *walk, type_id old_id, type_id new_id)
{
    struct differ *differ = walk->differ;
    const struct type *older = type_at(differ->older.table, old_id),
                      *newer = type_at(differ->newer.table, new_id);
    // A destructor that only calls its base's can be an alias of it, and then has its entry.
    if (same_text(walk->site.member, "this") && !may_be_same_name(older->name, newer->name))
        return;
    bool is_returned =
        walk->site.is_result && walk->behind_pointer && pair_at(differ, walk->site.pair)->is_symbol;
    type_id base = is_returned ? leading_base(differ->newer.table, newer, older->name) : NO_TYPE;
    if (base) {
        note(walk, CHANGE_SPELLING);
        newer = type_at(differ->newer.table, new_id = base);
    }
    if (are_distinct_tags(differ, walk->site.pair, older, newer))
        note(walk, CHANGE_REPRESENTATION);
    else if (is_held_by_value(walk) || !is_opaque(differ, walk->site.pair, older))
        queue(walk, old_id, new_id, true);
}

// A typedef that both sides use answers for itself, once.
static bool stops_at_typedef(struct walk *walk)
{
    struct differ *differ = walk->differ;
    const struct type *older = type_at(differ->older.table, walk->older),
                      *newer = type_at(differ->newer.table, walk->newer);
    type_id old_id = older->kind == TYPE_QUALIFIED ? older->target : walk->older;
    type_id new_id = newer->kind == TYPE_QUALIFIED ? newer->target : walk->newer;
    const struct type *old_name = type_at(differ->older.table, old_id),
                      *new_name = type_at(differ->newer.table, new_id);
    walk->through_typedef |= old_name->kind == TYPE_TYPEDEF || new_name->kind == TYPE_TYPEDEF;
    if (old_name->kind != TYPE_TYPEDEF || new_name->kind != TYPE_TYPEDEF ||
        !same_text(old_name->name, new_name->name))
        return false;
    // Whether a typedef of void may change depends on the use: a handle may, a result may not.
    if (!walk->behind_pointer && walk->usage != USE_BY_NAME &&
        (older->resolved == VOID_TYPE) != (newer->resolved == VOID_TYPE))
        return false;
    // Nor may a _Bool become a byte where a function returns it.
    if (walk->site.is_result && !walk->behind_pointer &&
        pair_at(differ, walk->site.pair)->is_symbol &&
        type_at(differ->older.table, older->resolved)->encoding == ENCODING_BOOLEAN &&
        type_at(differ->newer.table, newer->resolved)->encoding != ENCODING_BOOLEAN &&
        older->size == newer->size)
        return false;
    unsigned inner = old_name->total_qualifiers | new_name->total_qualifiers;
    walk->old_qualifiers |= older->total_qualifiers | inner;
    walk->new_qualifiers |= newer->total_qualifiers | inner;
    compare_qualifiers(walk);
    queue(walk, old_id, new_id, true);

    // The typedef's own comparison takes it that the struct may be opaque.
    old_id = element_of(differ->older.table, old_id);
    new_id = element_of(differ->newer.table, new_id);
    older = type_at(differ->older.table, old_id);
    newer = type_at(differ->newer.table, new_id);
    if (is_held_by_value(walk) && is_tagged(older) && is_tagged(newer) &&
        is_record(older) == is_record(newer) && is_opaque(differ, walk->site.pair, older))
        queue(walk, old_id, new_id, true);
    return true;
}

static type_id innermost_array(const struct type_table *table, type_id id)
{
    while (is_plain_array(type_resolved(table, type_at(table, id)->target)))
        id = type_at(table, type_at(table, id)->target)->resolved;
    return id;
}

// Rows that are laid end to end, or one row that is cut into several, keep every element in place.
static bool match_flattened(struct walk *walk, const struct type *older, const struct type *newer)
{
    type_id old_row = innermost_array(walk->differ->older.table, walk->older);
    type_id new_row = innermost_array(walk->differ->newer.table, walk->newer);
    if ((old_row == walk->older) == (new_row == walk->newer) || older->size != newer->size ||
        !older->size)
        return false;
    walk->older = old_row;
    walk->newer = new_row;
    return true;
}

// Fortran's rules. True if one side takes a plain sequence, which an array of any shape is.
static bool match_sequences(struct walk *walk, const struct type *older, const struct type *newer)
{
    const struct differ *differ = walk->differ;
    // A procedure numbers its own argument's elements.
    if (older->index_shift != newer->index_shift && !walk->site.parameter)
        note(walk, CHANGE_REPRESENTATION);
    // It now reads or fills the string whatever its length.
    if (older->flags & ~newer->flags & FLAG_UNBOUNDED &&
        same_text(type_at(differ->older.table, older->target)->name, "character"))
        note(walk, CHANGE_REPRESENTATION);
    type_id old_row = innermost_array(differ->older.table, walk->older),
            new_row = innermost_array(differ->newer.table, walk->newer);
    if (!((older->flags | newer->flags) & FLAG_UNBOUNDED) || older->flags & FLAG_DESCRIPTOR ||
        (old_row == walk->older) == (new_row == walk->newer))
        return false;
    note(walk, CHANGE_SPELLING);
    walk->older = old_row;
    walk->newer = new_row;
    return true;
}

static bool match_arrays(struct walk *walk, const struct type *older, const struct type *newer)
{
    const unsigned form = FLAG_VECTOR | FLAG_DESCRIPTOR | FLAG_ALLOCATABLE | FLAG_ARRAY_POINTER;
    if ((older->flags ^ newer->flags) & form ||
        (older->flags & FLAG_DESCRIPTOR && older->length != newer->length)) {
        note(walk, CHANGE_REPRESENTATION);
        return false;
    }
    if (walk->differ->older.part->measured & MEASURED_FORTRAN &&
        match_sequences(walk, older, newer))
        return true;
    walk->behind_pointer |= (older->flags & FLAG_DESCRIPTOR) != 0;
    walk->in_pointed_array = walk->behind_pointer && is_plain_array(older);
    // Any change in size is then the finding of the struct or object that holds the array.
    bool flexible =
        !older->length || newer->flags & FLAG_UNBOUNDED || (older->length == 1 && !newer->length);
    if (match_flattened(walk, older, newer))
        note(walk, CHANGE_SPELLING);
    else if (older->length != newer->length)
        note(walk, flexible ? CHANGE_SPELLING : CHANGE_REPRESENTATION);
    return true;
}

// The library may rely on the alignment that another typedef promises of what it is pointed at.
static void compare_pointee_alignments(struct walk *walk)
{
    const struct differ *differ = walk->differ;
    const struct type *older = type_at(differ->older.table, walk->older),
                      *newer = type_at(differ->newer.table, walk->newer);
    bool by_typedef =
        older->alignment != type_resolved(differ->older.table, walk->older)->alignment ||
        newer->alignment != type_resolved(differ->newer.table, walk->newer)->alignment;
    if (!by_typedef || older->alignment == newer->alignment || !older->size || !newer->size ||
        !knows_typedef_alignments(differ->older.part) ||
        !knows_typedef_alignments(differ->newer.part))
        return;
    bool harmless = (newer->alignment > older->alignment) == walk->site.is_result;
    note(walk, harmless ? CHANGE_SPELLING : CHANGE_REPRESENTATION);
}

static bool points_at_void(const struct type_table *table, const struct type *type)
{
    return type->kind == TYPE_POINTER && type_at(table, type->target)->resolved == VOID_TYPE;
}

// void * stands for any pointer, but against void ** it is a level that was added or dropped.
static enum change compare_with_void(const struct walk *walk, const struct type *older,
                                     const struct type *newer)
{
    if (older->kind == newer->kind)
        return CHANGE_NONE;
    return !walk->behind_pointer || points_at_void(walk->differ->older.table, older) ||
                   points_at_void(walk->differ->newer.table, newer)
               ? CHANGE_REPRESENTATION
               : CHANGE_POINTEE;
}

static bool is_array_of_one(const struct type *type)
{
    return is_plain_array(type) && type->length == 1;
}

// An array of one has the bytes of its element. True if one side stepped into its array.
static bool unwrap_array_of_one(struct walk *walk)
{
    const struct type *older = type_resolved(walk->differ->older.table, walk->older),
                      *newer = type_resolved(walk->differ->newer.table, walk->newer);
    // A trial takes any two structs for the same, and the other may be one that holds the array.
    if (walk->usage == USE_TRIAL && (is_record(older) || is_record(newer)))
        return false;
    if (is_array_of_one(older) && !is_plain_array(newer) && newer->size)
        walk->older = older->target;
    else if (is_array_of_one(newer) && !is_plain_array(older) && older->size)
        walk->newer = newer->target;
    else
        return false;
    note(walk, CHANGE_SPELLING);
    return true;
}

// C that stands in for Fortran takes a sequence as a pointer to its first element, and may take a
// derived type of one component as that. True if the old side stepped into it.
static bool unwrap_fortran(struct walk *walk)
{
    const struct differ *differ = walk->differ;
    const struct type *older = type_resolved(differ->older.table, walk->older),
                      *newer = type_resolved(differ->newer.table, walk->newer);
    if (!pair_at(differ, walk->site.pair)->leaves_fortran || is_held_by_value(walk))
        return false;
    if (is_plain_array(older) && older->flags & FLAG_UNBOUNDED && newer->kind != TYPE_ARRAY)
        walk->older = older->target;
    else if (older->kind == TYPE_STRUCT && older->members.count == 1 && !is_record(newer) &&
             older->size == newer->size)
        walk->older = older->members.items[0].type;
    else
        return false;
    note(walk, CHANGE_SPELLING);
    return true;
}

// The standard class that holds a member of this type and nothing else, or NULL.
static const char *wrapper_name(struct arena *arena, const struct type_table *table,
                                const struct type *type, const char *wrapper)
{
    if (type->kind == TYPE_POINTER && !type->flags && starts_with(wrapper, "unique_ptr<"))
        return arena_printf(arena, "unique_ptr<%s>",
                            without_keyword(spell_type(arena, table, type->target)));
    if (is_plain_array(type) && type_resolved(table, type->target)->kind == TYPE_BASE)
        return arena_printf(arena, "array<%s, %" PRIu64 ">",
                            type_resolved(table, type->target)->name, type->length);
    return type->kind == TYPE_BASE ? arena_printf(arena, "atomic<%s>", type->name) : NULL;
}

// A member that goes into a std::unique_ptr, std::array or std::atomic keeps its bytes. What that
// does to the passing of its class is a finding of its own.
static bool match_wrapped(struct walk *walk, const struct type *older, const struct type *newer)
{
    struct differ *differ = walk->differ;
    if (!(newer->flags & FLAG_STANDARD) || walk->behind_pointer || walk->site.parameter ||
        !walk->site.member || older->size != newer->size || older->alignment != newer->alignment)
        return false;
    const char *wrapper = name_split(newer->name).last;
    const char *fitting = wrapper_name(differ->arena, differ->older.table, older, wrapper);
    if (!fitting || !same_text(canonical_name(differ->arena, fitting), wrapper))
        return false;
    note(walk, CHANGE_SPELLING);
    const struct type *pointee = type_resolved(differ->older.table, older->target);
    if (older->kind != TYPE_POINTER || !is_record(pointee))
        return true;
    walk->behind_pointer = true;
    FOR_EACH (argument, features_of(newer))
        if (!differ->stop_at_pointers &&
            same_text(type_resolved(differ->newer.table, argument->type)->name, pointee->name))
            match_tags(walk, pointee->resolved,
                       type_at(differ->newer.table, argument->type)->resolved);
    return true;
}

// A pointer to a member is an offset in its class.
static void match_owners(struct walk *walk, type_id older, type_id newer)
{
    const struct differ *differ = walk->differ;
    walk->behind_pointer = true;
    if (!differ->stop_at_pointers && is_record(type_resolved(differ->older.table, older)) &&
        is_record(type_resolved(differ->newer.table, newer)))
        match_tags(walk, type_at(differ->older.table, older)->resolved,
                   type_at(differ->newer.table, newer)->resolved);
}

// Compares one level. True if the walk goes on to the targets.
static bool match_level(struct walk *walk)
{
    struct differ *differ = walk->differ;
    if (walk->behind_pointer)
        compare_pointee_alignments(walk);
    walk->old_qualifiers |= type_at(differ->older.table, walk->older)->total_qualifiers;
    walk->new_qualifiers |= type_at(differ->newer.table, walk->newer)->total_qualifiers;
    walk->older = type_at(differ->older.table, walk->older)->resolved;
    walk->newer = type_at(differ->newer.table, walk->newer)->resolved;
    const struct type *older = type_at(differ->older.table, walk->older),
                      *newer = type_at(differ->newer.table, walk->newer);
    if (older->kind == TYPE_ARRAY && newer->kind == TYPE_ARRAY)
        return match_arrays(walk, older, newer);
    if (older->kind != TYPE_FUNCTION)
        compare_qualifiers(walk);

    if (lacks_cxx(differ) && older->encoding == ENCODING_OTHER && !older->size)
        return false; // format 1's pointer to a member, or nullptr
    if (older->kind == newer->kind &&
        (older->kind == TYPE_POINTER || older->kind == TYPE_MEMBER_POINTER)) {
        if (older->kind == TYPE_MEMBER_POINTER)
            match_owners(walk, older->members.items[0].type, newer->members.items[0].type);
        if (older->size != newer->size)
            note(walk, CHANGE_REPRESENTATION);
        else if (older->flags != newer->flags && !lacks_cxx(differ))
            note(walk, CHANGE_SPELLING);
        walk->behind_pointer = true;
        return !differ->stop_at_pointers;
    }
    if (older->kind == TYPE_VOID || newer->kind == TYPE_VOID) {
        note(walk, compare_with_void(walk, older, newer));
    } else if (is_tagged(older) && is_tagged(newer) && is_record(older) == is_record(newer)) {
        match_tags(walk, walk->older, walk->newer);
    } else if (older->kind == TYPE_FUNCTION && newer->kind == TYPE_FUNCTION) {
        queue(walk, walk->older, walk->newer, walk->through_typedef);
    } else if ((older->kind == TYPE_BASE || older->kind == TYPE_ENUM) &&
               (newer->kind == TYPE_BASE || newer->kind == TYPE_ENUM)) {
        note(walk, compare_scalars(walk, older, newer));
    } else if (!match_wrapped(walk, older, newer)) {
        note(walk, CHANGE_REPRESENTATION);
    }
    return false;
}

enum change match_types(struct differ *differ, struct site site, type_id older, type_id newer,
                        enum usage usage)
{
    struct walk walk = {
        .differ = differ, .site = site, .older = older, .newer = newer, .usage = usage};
    while (!stops_at_typedef(&walk)) {
        if (unwrap_array_of_one(&walk) || unwrap_fortran(&walk))
            continue;
        if (!match_level(&walk))
            break;
        walk.older = type_at(differ->older.table, walk.older)->target;
        walk.newer = type_at(differ->newer.table, walk.newer)->target;
    }
    return walk.change;
}

// A typedef's name alone would let a waiver outlive a later change to what it stands for.
static const char *spell_with_meaning(struct arena *arena, const struct type_table *table,
                                      type_id id)
{
    const char *spelled = spell_type(arena, table, id);
    const struct type *type = type_at(table, id);
    if (type->kind == TYPE_QUALIFIED)
        type = type_at(table, type->target);
    if (type->kind != TYPE_TYPEDEF)
        return spelled;
    return arena_printf(arena, "%s (%s)", spelled, spell_type(arena, table, type->resolved));
}

void report_change(struct differ *differ, struct site site, enum change change,
                   enum rule_id breaking_rule, type_id older, type_id newer)
{
    const enum rule_id by_change[] = {
        [CHANGE_SPELLING] = RULE_TYPE_RESPELLED,      [CHANGE_SIGNEDNESS] = RULE_SIGNEDNESS_CHANGED,
        [CHANGE_POINTEE] = RULE_POINTER_TYPE_CHANGED, [CHANGE_ATOMICITY] = RULE_ATOMICITY_CHANGED,
        [CHANGE_BOOLEAN] = RULE_BOOLEAN_WIDENED,      [CHANGE_REPRESENTATION] = breaking_rule,
    };
    if (change == CHANGE_NONE)
        return;
    const char *old_value = spell_with_meaning(differ->arena, differ->older.table, older);
    const char *new_value = spell_with_meaning(differ->arena, differ->newer.table, newer);
    struct finding *finding = report_at(differ, site, by_change[change], old_value, new_value);
    uint64_t old_size = type_at(differ->older.table, older)->size,
             new_size = type_at(differ->newer.table, newer)->size;
    if (change == CHANGE_REPRESENTATION && old_size != new_size && old_size && new_size)
        finding->detail = arena_printf(
            differ->arena, "It takes %" PRIu64 " bytes, not %" PRIu64 ".", new_size, old_size);
}

void compare_typedefs(struct differ *differ, uint32_t number)
{
    const struct type *older = type_at(differ->older.table, pair_at(differ, number)->old_type);
    const struct type *newer = type_at(differ->newer.table, pair_at(differ, number)->new_type);
    const struct type *old_target = type_at(differ->older.table, older->target);
    const struct type *new_target = type_at(differ->newer.table, newer->target);
    struct site site = {.pair = number};
    enum change change = match_types(differ, site, older->target, newer->target, USE_BY_NAME);
    // A handle that gained or lost its type.
    if ((old_target->resolved == VOID_TYPE) != (new_target->resolved == VOID_TYPE))
        change = CHANGE_POINTEE;
    report_change(differ, site, change, RULE_TYPEDEF_CHANGED, older->target, newer->target);
    if (change != CHANGE_REPRESENTATION)
        report_realignment(differ, number);
}
