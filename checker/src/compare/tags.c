#include "compare/tags.h"

#include "compare/values.h"
#include "model/classes.h"
#include "model/mangling.h"
#include "model/spelling.h"

// Thousands of units can each have their own "struct state". Past this, they pair in order.
enum { SIMILARITY_CANDIDATE_LIMIT = 64 };

const struct type *declared_record(const struct side *side, const struct type *type)
{
    if (!side->headers || side->headers == side->part || !is_record(type) || !type->name)
        return NULL;
    const struct type *found = type_at(&side->headers->table, find_namesake(side->headers, type));
    return is_complete_record(found) ? found : NULL;
}

bool has_unknown_members(const struct type *record)
{
    return (record->kind == TYPE_UNION && record->size && !record->members.count) ||
           same_text(record->name, "max_align_t");
}

bool is_opaque(const struct differ *differ, uint32_t from_pair, const struct type *older)
{
    const struct part *headers = differ->older.headers;
    if (!headers || headers == differ->older.part)
        return older->flags & FLAG_IN_SOURCE && !headers;
    // Headers need not instantiate a template that they only point at.
    if (older->flags & FLAG_STANDARD || (has_own_name(older) && strchr(older->name, '<')))
        return older->flags & FLAG_IN_SOURCE;
    type_id declared = find_namesake(headers, older);
    if (declared)
        return type_at(&headers->table, declared)->flags & FLAG_INCOMPLETE;
    // The header has something else in its place, such as a pointer to void.
    return older->flags & FLAG_IN_SOURCE || pair_at(differ, from_pair)->under_declaration;
}

static void mark_class(struct differ *differ, const struct type *type, enum class_fact fact)
{
    if (type->name)
        name_map_entry(&differ->class_facts, type->name)->value |= fact;
}

static void gather_class_facts(struct differ *differ)
{
    const struct part *exports = differ->older.exports;
    name_map_entry(&differ->class_facts, "");
    FOR_EACH (id, differ->older.part->named)
        FOR_EACH (member, members_and_features(type_at(differ->older.table, *id)))
            if (is_base(member))
                mark_class(differ, type_resolved(differ->older.table, member->type),
                           CLASS_HAS_HEIR);
    for (size_t i = 0; exports && i < exports->symbols.count; i++) {
        const struct symbol *symbol = &exports->symbols.items[i];
        const struct type *type = type_at(&exports->table, symbol->type);
        if (is_class_data(symbol->name))
            mark_class(differ, type,
                       mangled_kind_of(symbol->name) == MANGLED_TYPEINFO ? CLASS_HAS_TYPEINFO
                                                                         : CLASS_HAS_VTABLE);
        else if (type->flags & FLAG_METHOD && type->members.count && !symbol->is_copy &&
                 is_complete_constructor(symbol->name))
            mark_class(differ,
                       type_at(&exports->table,
                               innermost_type(&exports->table, type->members.items[0].type)),
                       CLASS_HAS_CONSTRUCTOR);
    }
}

bool class_has(struct differ *differ, const struct type *older, enum class_fact fact)
{
    if (!differ->class_facts.entries.count)
        gather_class_facts(differ);
    return older->name && name_map_get(&differ->class_facts, older->name) & fact;
}

bool is_derivable(struct differ *differ, const struct type *older)
{
    const struct type *declared = declared_record(&differ->older, older);
    unsigned flags = older->flags | (declared ? declared->flags : 0);
    if (older->kind != TYPE_STRUCT || flags & (FLAG_FINAL | FLAG_IN_SOURCE))
        return false;
    if (!(flags & FLAG_SEALED))
        return true;
    // Friends may derive from it. And if its constructor is inline, programs hold its vtable as a
    // derived class would.
    return class_has(differ, older, CLASS_HAS_HEIR) ||
           (class_has(differ, older, CLASS_HAS_VTABLE) &&
            !class_has(differ, older, CLASS_HAS_CONSTRUCTOR));
}

static bool have_one_template(const char *a, const char *b)
{
    size_t scope = strcspn(a, "<");
    if (!a[scope] || strncmp(a, b, scope + 1) != 0)
        return false;
    struct qualified_name first = name_split(a), second = name_split(b);
    return first.stem_length == second.stem_length &&
           !strncmp(first.last, second.last, first.stem_length);
}

static bool is_variadic(const char *standard_name)
{
    const char *last = name_split(standard_name).last;
    return starts_with(last, "tuple<") || starts_with(last, "variant<");
}

bool may_be_same_name(const char *a, const char *b)
{
    if (same_text(a, b))
        return true;
    if (!a || !b || !have_one_template(a, b))
        return false;
    size_t at = 0;
    while (a[at] == b[at])
        at++;
    // gcc leaves out default arguments at times. Only names tell standard classes apart, and their
    // defaults are standard too.
    if ((a[at] == '>' && b[at] == ',') || (a[at] == ',' && b[at] == '>'))
        return !is_standard_name(a) ||
               (starts_with((a[at] == ',' ? a : b) + at, ", std::") && !is_variadic(a));
    // It gives an enumerator as a cast number, and each compiler has its own way with characters
    // and lambdas.
    if (a[at - 1] == '\\')
        return (a[at] == 'x') != (b[at] == 'x');
    return strchr("< '", a[at - 1]) &&
           ((a[at] && strchr("(<'\\", a[at])) || (b[at] && strchr("(<'\\", b[at])));
}

bool is_misspelled_by_format_1(const struct differ *differ, const struct type *older,
                               const struct type *newer)
{
    return lacks_cxx(differ) && has_own_name(older) && has_own_name(newer) &&
           (strpbrk(newer->name, ":<") || strchr(older->name, ' '));
}

static bool is_standard(const struct type *type)
{
    return type->flags & FLAG_STANDARD ||
           (type->flags & FLAG_INCOMPLETE && is_standard_name(type->name));
}

static bool tag_existed(const struct differ *differ, const struct type *newer)
{
    return find_namesake(differ->older.headers ? differ->older.headers : differ->older.part, newer);
}

static bool lacks_a_value(const struct type *type, const struct type *wanted)
{
    CLEANUP(map_deinit) struct map values = {0};
    FOR_EACH (enumerator, type->members)
        *map_slot(&values, enumerator->value) = 1;
    FOR_EACH (enumerator, wanted->members)
        if (!map_get(&values, enumerator->value))
            return true;
    return false;
}

// As A::ok and B::ok may, or A_OK and B_OK.
static bool renumbers_a_namesake(const struct type *older, const struct type *newer)
{
    size_t old_prefix = shared_prefix(older), new_prefix = shared_prefix(newer);
    CLEANUP(name_map_deinit) struct name_map numbers = {0};
    for (uint32_t i = 0; i < newer->members.count; i++) {
        const char *name = newer->members.items[i].name;
        name_map_entry(&numbers, name_split(name).last)->value = i + 1;
        name_map_entry(&numbers, name + new_prefix)->value = i + 1;
    }
    FOR_EACH (enumerator, older->members) {
        uint32_t number = name_map_get(&numbers, name_split(enumerator->name).last);
        number = number ? number : name_map_get(&numbers, enumerator->name + old_prefix);
        if (number && newer->members.items[number - 1].value != enumerator->value)
            return true;
    }
    return false;
}

bool same_member_names(struct member_range a, struct member_range b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a count has its items
        if (!same_text(a.items[i].name, b.items[i].name))
            return false;
    return a.count == b.count;
}

// A system may rename a tag or a member, but with both it is another type: timespec for timeval.
static bool are_distinct_system_types(const struct type *older, const struct type *newer)
{
    return older->flags & newer->flags & FLAG_SYSTEM &&
           !((older->flags | newer->flags) & FLAG_INCOMPLETE) &&
           !may_be_same_name(older->name, newer->name) &&
           !same_member_names(older->members, newer->members);
}

static bool was_renamed(const struct differ *differ, const char *older, const char *newer)
{
    const struct part *old_part = differ->older.part;
    const struct part *new_part =
        differ->newer.headers ? differ->newer.headers : differ->newer.part;
    return part_find_types(old_part, older).count && !part_find_types(new_part, older).count &&
           !part_find_types(old_part, newer).count;
}

// List<Old> and List<New> may have one layout, which hides all that their methods do differently.
// Two compilers may spell one value in ways that are not known here.
static bool are_distinct_instances(const struct differ *differ, const char *older,
                                   const char *newer)
{
    if (!have_one_template(older, newer) ||
        (differ->older.part->unknown ^ differ->newer.part->unknown) & UNKNOWN_CONVENTION)
        return false;
    AUTO_VEC string_list before = {0}, after = {0};
    list_argument_names(differ->arena, older, &before);
    list_argument_names(differ->arena, newer, &after);
    bool any_renamed = false;
    for (size_t i = 0; before.count == after.count && i < before.count; i++) {
        // The arguments of a nested instance follow it in the list.
        if (same_text(before.items[i], after.items[i]) ||
            have_one_template(before.items[i], after.items[i]))
            continue;
        if (!was_renamed(differ, before.items[i], after.items[i]))
            return true;
        any_renamed = true;
    }
    return !any_renamed;
}

static const char *without_const(struct arena *arena, const char *name)
{
    char *copy = arena_string(arena, name);
    for (char *at = copy; (at = strstr(at, "const "));)
        if (at > copy && !strchr("<( ", at[-1]))
            at++;
        else
            memmove(at, at + strlen("const "), strlen(at) - strlen("const ") + 1);
    return copy;
}

// Only its name tells a standard class from another, so that must be the same but for `const`, or
// for one class of the library's that was renamed.
static bool are_distinct_standard_classes(const struct differ *differ, const char *older,
                                          const char *newer)
{
    older = without_const(differ->arena, older);
    newer = without_const(differ->arena, newer);
    AUTO_VEC string_list before = {0}, after = {0};
    list_argument_names(differ->arena, older, &before);
    list_argument_names(differ->arena, newer, &after);
    size_t same = 0;
    while (older[same] && older[same] == newer[same])
        same++;
    for (size_t i = 0; before.count == after.count && i < before.count; i++) {
        if (strchr(before.items[i], '<') || same_text(before.items[i], after.items[i]))
            continue;
        size_t old_length = strlen(before.items[i]), new_length = strlen(after.items[i]);
        while (same && !strchr("<(, ", older[same - 1]))
            same--;
        return !was_renamed(differ, before.items[i], after.items[i]) ||
               !starts_with(older + same, before.items[i]) ||
               !starts_with(newer + same, after.items[i]) ||
               !same_text(older + same + old_length, newer + same + new_length);
    }
    return !same_text(older, newer);
}

static bool share_a_member_name(const struct type *older, const struct type *newer)
{
    CLEANUP(name_map_deinit) struct name_map names = {0};
    FOR_EACH (member, older->members)
        name_map_entry(&names, member->name ? member->name : "")->value = 1;
    FOR_EACH (member, newer->members)
        if (name_map_get(&names, member->name ? member->name : ""))
            return true;
    return !names.entries.count;
}

bool are_distinct_tags(const struct differ *differ, uint32_t from_pair, const struct type *older,
                       const struct type *newer)
{
    if (are_distinct_system_types(older, newer))
        return true;
    if (!has_own_name(older) || !has_own_name(newer) || may_be_same_name(older->name, newer->name))
        return false;
    if (is_misspelled_by_format_1(differ, older, newer))
        return false;
    if (is_standard(older) || is_standard(newer))
        return are_distinct_standard_classes(differ, older->name, newer->name);
    if (!is_opaque(differ, from_pair, older) &&
        are_distinct_instances(differ, older->name, newer->name))
        return true;
    bool coexist = tag_survives(differ, older) && tag_existed(differ, newer);
    if (older->kind == TYPE_ENUM)
        return !((older->flags | newer->flags) & FLAG_INCOMPLETE) && coexist &&
               (lacks_a_value(newer, older) || renumbers_a_namesake(older, newer));
    if (!tag_survives(differ, older) && !tag_existed(differ, newer))
        return false;
    // Behind the headers' back, the library may cast a handle to whatever it likes.
    if (is_opaque(differ, from_pair, older))
        return find_namesake(differ->older.headers, older) && !differ->newer.headers;
    return (older->flags | newer->flags) & FLAG_INCOMPLETE || older->size != newer->size ||
           (coexist && !share_a_member_name(older, newer)) ||
           (coexist && older->flags & FLAG_DYNAMIC &&
            !same_member_names(features_of(older), features_of(newer)));
}

type_id most_similar(const struct type *type, const struct type_table *table,
                     const type_id *candidates, size_t count)
{
    CLEANUP(name_map_deinit) struct name_map names = {0};
    FOR_EACH (member, type->members)
        if (member->name && count > 1)
            name_map_entry(&names, member->name)->value = 1;
    type_id best = NO_TYPE;
    size_t best_score = 0;
    for (size_t i = 0; i < count; i++) {
        const struct type *candidate = type_at(table, candidates[i]);
        size_t score =
            1 + (candidate->variant == type->variant) + 2 * (candidate->size == type->size);
        FOR_EACH (member, candidate->members)
            score += member->name ? 4 * name_map_get(&names, member->name) : 0;
        if (score > best_score) {
            best_score = score;
            best = candidates[i];
        }
    }
    return best;
}

static void list_definitions(const struct type_table *table, type_id id, type_list *definitions)
{
    const struct type *type = type_at(table, id);
    if (!(type->flags & FLAG_INCOMPLETE)) {
        VEC_PUSH(*definitions, id);
        return;
    }
    FOR_EACH (candidate, type->members) {
        const struct type *definition = type_at(table, candidate->type);
        if (definition->kind == type->kind && !(definition->flags & FLAG_INCOMPLETE))
            VEC_PUSH(*definitions, candidate->type);
    }
}

// Any of the old definitions may be the one that is meant, so each is held against its successor.
static void pair_candidates(struct differ *differ, struct site site, const type_list *older,
                            const type_list *newer)
{
    bool from_old = older->count <= newer->count;
    const type_list *fewer = from_old ? older : newer, *more = from_old ? newer : older;
    for (size_t i = 0; i < fewer->count; i++) {
        const struct type *type =
            type_at(from_old ? differ->older.table : differ->newer.table, fewer->items[i]);
        type_id other =
            more->count > SIMILARITY_CANDIDATE_LIMIT
                ? more->items[i]
                : most_similar(type, from_old ? differ->newer.table : differ->older.table,
                               more->items, more->count);
        add_pair(differ, site, from_old ? fewer->items[i] : other,
                 from_old ? other : fewer->items[i], true);
    }
}

// A standard class is not the library's, but its arguments may be.
static void note_undefined(struct differ *differ, const struct type *declared)
{
    if (!is_standard(declared)) {
        VEC_PUSH(differ->undefined_classes, declared->name);
        return;
    }
    AUTO_VEC string_list arguments = {0};
    list_argument_names(differ->arena, declared->name, &arguments);
    FOR_EACH (name, arguments)
        if (!is_standard_name(*name) && !differ->older.headers &&
            !part_find_types(differ->older.part, *name).count)
            VEC_PUSH(differ->undefined_classes, *name);
}

// That is why the new build defines it, so its virtuals have changed in a way that cannot be seen.
static bool gained_key_function(const struct differ *differ, type_id class)
{
    if ((type_at(differ->newer.table, class)->flags & (FLAG_DYNAMIC | FLAG_IN_SOURCE)) !=
            FLAG_DYNAMIC ||
        lacks_cxx(differ))
        return false;
    FOR_EACH (symbol, differ->newer.part->symbols)
        if (symbol->type == class && starts_with(symbol->name, "_ZTV") && !symbol->is_copy &&
            !symbol->is_internal && !part_find_symbol(differ->older.part, symbol->name))
            return true;
    return false;
}

void compare_incomplete(struct differ *differ, uint32_t number)
{
    const struct pair pair = *pair_at(differ, number);
    struct site site = {.pair = number};
    AUTO_VEC type_list older = {0};
    AUTO_VEC type_list newer = {0};
    list_definitions(differ->older.table, pair.old_type, &older);
    list_definitions(differ->newer.table, pair.new_type, &newer);
    bool in_headers = differ->older.headers == differ->older.part;
    const struct type *declared = type_at(differ->newer.table, pair.new_type);
    bool is_cxx = differ->newer.part->measured & MEASURED_CXX;
    if (is_cxx && !older.count && !(declared->flags & (FLAG_IN_SOURCE | FLAG_SYSTEM)) &&
        (!newer.count || (is_record(declared) && is_cxx_class(declared))) && !in_headers &&
        has_own_name(declared) &&
        (!differ->older.headers ||
         (strchr(declared->name, '<') && !declared_record(&differ->older, declared))))
        note_undefined(differ, declared);
    // Whether a unit defines these depends on the compiler, and on what the unit does with them.
    bool is_incidental =
        is_cxx && (type_at(differ->older.table, pair.old_type)->flags & FLAG_SYSTEM ||
                   declared->flags & FLAG_SYSTEM ||
                   (in_headers && has_own_name(declared) && strchr(declared->name, '<')));
    if (is_incidental && !(older.count && newer.count))
        return;
    if (older.count && newer.count)
        pair_candidates(differ, site, &older, &newer);
    else if (in_headers && older.count)
        report_at(differ, site, RULE_TYPE_BECAME_OPAQUE, "defined", "declared");
    else if (in_headers && newer.count)
        report_at(differ, site, RULE_DECLARATION_ADDED, "declared", "defined");
    else if ((older.count || gained_key_function(differ, pair.new_type)) &&
             !(differ->older.headers && differ->newer.headers))
        VEC_PUSH(differ->out->unchecked,
                 arena_printf(differ->arena,
                              "the %s build's debug information does not define %s, which %s "
                              "reaches; dump both builds with --header to say whether it is public",
                              older.count ? "new" : "old", pair.subject,
                              pair_at(differ, pair.root)->subject));
}
