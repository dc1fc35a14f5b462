#include "policy/pads.h"

#include <inttypes.h>
#include <sys/param.h>

// Deep enough for a base class of a base class, and a bound on the recursion.
enum { GROWTH_DEPTH = 4, MEMBERS_NAMED = 6 };

struct growth {
    const char *path;
    uint64_t old_size, new_size;
    bool is_new;
};

struct growth_search {
    const struct type_table *old_table, *new_table;
    struct arena *arena;
    VEC(struct growth) found;
};

static uint64_t member_size(const struct type_table *table, const struct member *member)
{
    return howmany(member_bits(table, member), 8);
}

static uint64_t member_end(const struct type_table *table, const struct member *member)
{
    return howmany(member->bit_offset + member_bits(table, member), 8);
}

static uint64_t bytes_used(const struct type_table *table, type_id id)
{
    const struct type *record = type_at(table, id);
    uint64_t used = record->size;
    FOR_EACH (member, record->members)
        used = MAX(used, member_end(table, member));
    return used;
}

// Where units disagree on a type, the largest one has to fit.
static type_id largest_record(const struct part *part, const char *name)
{
    AUTO_VEC type_list records = {0};
    part_find_records(part, name, &records);
    type_id largest = NO_TYPE;
    FOR_EACH (record, records)
        if (!largest || bytes_used(&part->table, *record) > bytes_used(&part->table, largest))
            largest = *record;
    return largest;
}

// 0 if the part lacks the macro, or its value is no size.
static uint64_t measured_limit(const struct pad *pad, const struct part *part)
{
    if (!pad->limit_macro)
        return pad->limit;
    const struct constant *macro = part_find_constant(part, pad->limit_macro);
    return macro && !macro->negative ? macro->value : 0;
}

uint64_t pad_limit_for(const struct config *config, const struct part *part, type_id record)
{
    FOR_EACH (pad, config->pads) {
        AUTO_VEC type_list records = {0};
        part_find_records(part, pad->type, &records);
        uint64_t limit = measured_limit(pad, part);
        FOR_EACH (candidate, records)
            if (*candidate == record)
                return limit ? limit : pad->size;
    }
    return 0;
}

// An anonymous member goes by its place among the anonymous ones.
static const char *member_key(struct arena *arena, const struct member *member, unsigned *anonymous)
{
    return member->name ? member->name : arena_printf(arena, "(anonymous %u)", ++*anonymous);
}

// `older` is NULL to list every member.
static void find_growth(struct growth_search *search, const struct type *older,
                        const struct type *newer, const char *prefix, unsigned depth)
{
    CLEANUP(name_map_deinit) struct name_map old_members = {0};
    unsigned anonymous = 0;
    for (uint32_t i = 0; older && i < older->members.count; i++) {
        const char *key = member_key(search->arena, &older->members.items[i], &anonymous);
        name_map_entry(&old_members, key)->value = i + 1;
    }
    anonymous = 0;
    FOR_EACH (member, newer->members) {
        const char *key = member_key(search->arena, member, &anonymous);
        uint32_t position = name_map_get(&old_members, key);
        const struct member *before =
            older && position ? &older->members.items[position - 1] : NULL;
        struct growth growth = {
            .path = arena_printf(search->arena, "%s%s", prefix, key),
            .old_size = before ? member_size(search->old_table, before) : 0,
            .new_size = member_size(search->new_table, member),
            .is_new = !before,
        };
        if (growth.new_size <= growth.old_size)
            continue;
        size_t found = search->found.count;
        const struct type *inner = type_resolved(search->new_table, member->type);
        const struct type *old_inner =
            before ? type_resolved(search->old_table, before->type) : NULL;
        if (old_inner && old_inner->kind == TYPE_STRUCT && inner->kind == TYPE_STRUCT &&
            newer->kind == TYPE_STRUCT && depth < GROWTH_DEPTH)
            find_growth(search, old_inner, inner, arena_printf(search->arena, "%s.", growth.path),
                        depth + 1);
        if (search->found.count == found)
            VEC_PUSH(search->found, growth);
    }
}

static int most_growth_first(const void *left, const void *right)
{
    const struct growth *a = left, *b = right;
    int order = ORDER(b->new_size - b->old_size, a->new_size - a->old_size);
    return order ? order : strcmp(a->path, b->path);
}

static void append_growth(text_buffer *text, const struct growth *growth, bool compared)
{
    text_printf(text, "%s (", growth->path);
    if (!growth->is_new)
        text_printf(text, "%" PRIu64 " -> ", growth->old_size);
    else if (compared)
        text_append(text, "new, ");
    text_printf(text, "%" PRIu64 " bytes)", growth->new_size);
}

static const char *overflow_cause(const struct pad_check *check, const struct pad *pad, type_id id,
                                  struct comparison *comparison)
{
    const struct type_table *table = &check->model->layouts.table;
    const struct part *earlier = check->earlier ? &check->earlier->layouts : NULL;
    type_id old_id = earlier && earlier->present ? largest_record(earlier, pad->type) : NO_TYPE;
    struct growth_search search = {.new_table = table, .arena = &comparison->arena};
    if (old_id) {
        search.old_table = &earlier->table;
        find_growth(&search, type_at(&earlier->table, old_id), type_at(table, id), "", 0);
        const char *name = arena_printf(&comparison->arena, "%s %s",
                                        kind_keyword(type_at(table, id)->kind), pad->type);
        if (search.found.count)
            VEC_PUSH(comparison->changed_records,
                     (struct changed_record){name, &earlier->table, table, old_id, id});
    }
    bool grew = search.found.count > 0;
    if (!grew)
        find_growth(&search, NULL, type_at(table, id), "", 0);
    VEC_SORT(search.found, most_growth_first);

    AUTO_VEC text_buffer text = {0};
    text_append(&text, grew     ? "grew since the baseline: "
                       : old_id ? "no member grew since the baseline; the largest are "
                                : "no baseline has the type; its largest members are ");
    for (size_t i = 0; i < MIN(search.found.count, MEMBERS_NAMED); i++) {
        text_append(&text, i ? ", " : "");
        append_growth(&text, &search.found.items[i], grew);
    }
    if (search.found.count > MEMBERS_NAMED && grew)
        text_printf(&text, " and %zu more", search.found.count - MEMBERS_NAMED);
    free(search.found.items);
    return text_take(&text, &comparison->arena);
}

static struct finding *add_size_finding(struct comparison *comparison, enum rule_id rule,
                                        const char *subject, uint64_t allowed, uint64_t actual)
{
    struct arena *arena = &comparison->arena;
    struct finding *finding =
        finding_add(comparison, rule, subject, arena_printf(arena, "%" PRIu64, allowed),
                    arena_printf(arena, "%" PRIu64, actual));
    finding->unit = "bytes";
    finding->source_name = subject;
    return finding;
}

static void report_overflow(const struct pad_check *check, const struct pad *pad,
                            const struct pad_usage *usage, struct comparison *comparison)
{
    struct finding *finding =
        add_size_finding(comparison, RULE_PAD_EXCEEDED, pad->type, usage->limit, usage->used);
    finding->cause = overflow_cause(check, pad, usage->type, comparison);

    uint64_t excess = usage->used - usage->limit;
    AUTO_VEC text_buffer detail = {0};
    text_printf(&detail, "It is %" PRIu64 " byte%s over %s", excess, excess == 1 ? "" : "s",
                pad->limit_macro ? pad->limit_macro : "its limit");
    FOR_EACH (member, type_at(usage->table, usage->type)->members) {
        if (member->name && member_end(usage->table, member) > usage->limit) {
            text_printf(&detail, "; the first member that does not fit is %s", member->name);
            break;
        }
    }
    text_append(&detail, ".");
    finding->detail = text_take(&detail, &comparison->arena);
}

// The exports' table is not the layouts', so the type is known by its name.
static bool has_type(const struct part *exports, const struct symbol *symbol, const char *name)
{
    return is_data(symbol) && symbol->type &&
           same_text(type_resolved(&exports->table, symbol->type)->name, name);
}

// Objects of the type's own size are part of the type's finding, so that it reads the same
// whether or not the library was measured.
static void check_objects(const struct pad_check *check, const struct pad *pad,
                          const struct type *padded, struct comparison *comparison)
{
    const struct part *exports = &check->model->exports;
    FOR_EACH (symbol, exports->symbols) {
        if (!has_type(exports, symbol, padded->name) || symbol->size == pad->size ||
            symbol->size == padded->size)
            continue;
        struct finding *finding = add_size_finding(comparison, RULE_PAD_SIZE_CHANGED, symbol->name,
                                                   pad->size, symbol->size);
        finding->cause =
            arena_printf(&comparison->arena,
                         "the exported object has another size than its type, %s", pad->padded);
    }
}

static bool fail_missing(const struct pad *pad, const char *what, const char *name,
                         struct comparison *comparison)
{
    VEC_PUSH(comparison->unchecked,
             arena_printf(&comparison->arena,
                          "[pad %s] at %s: found no %s %s. Correct the name, add the layout header "
                          "that defines it, or list the pad's `targets`",
                          pad->heading.name, pad->heading.place, what, name));
    return false;
}

static void check_promised_size(const struct pad_check *check, const struct pad *pad, bool fits,
                                struct comparison *comparison)
{
    const struct part *layouts = &check->model->layouts;
    uint64_t limit = measured_limit(pad, layouts);
    const char *limit_name = pad->limit_macro ? pad->limit_macro : "the limit";
    const char *cause = arena_printf(&comparison->arena, "%s is %" PRIu64, limit_name, limit);
    struct finding *finding = NULL;
    if (pad->padded) {
        // Around a struct that overflows it, the padded type has no valid definition.
        if (!fits)
            return;
        type_id id = largest_record(layouts, pad->padded);
        if (!id) {
            fail_missing(pad, "struct or union", pad->padded, comparison);
            return;
        }
        const struct type *padded = type_at(&layouts->table, id);
        check_objects(check, pad, padded, comparison);
        if (padded->size != pad->size)
            finding = add_size_finding(comparison, RULE_PAD_SIZE_CHANGED, pad->padded, pad->size,
                                       padded->size);
    } else if (limit != pad->size) {
        finding = add_size_finding(comparison, RULE_PAD_SIZE_CHANGED, pad->type, pad->size, limit);
    }
    if (finding) {
        finding->cause = cause;
        finding->detail = arena_printf(&comparison->arena, "[pad %s] promises %" PRIu64 " bytes.",
                                       pad->heading.name, pad->size);
    }
}

bool pad_check(const struct pad_check *check, const struct pad *pad, struct comparison *comparison,
               struct pad_usage *usage)
{
    const struct part *layouts = &check->model->layouts;
    type_id id = layouts->present ? largest_record(layouts, pad->type) : NO_TYPE;
    if (!id)
        return fail_missing(pad, "struct or union", pad->type, comparison);
    uint64_t limit = measured_limit(pad, layouts);
    if (!limit)
        return fail_missing(pad, "positive integer macro", pad->limit_macro, comparison);

    *usage = (struct pad_usage){
        .target = check->target,
        .pad = pad->heading.name,
        .type_name = pad->type,
        .used = bytes_used(&layouts->table, id),
        .limit = limit,
        .table = &layouts->table,
        .type = id,
    };
    if (pad->size)
        check_promised_size(check, pad, usage->used <= limit, comparison);

    struct pad_usage strictest = *usage;
    uint64_t budget = check->budgeted ? measured_limit(pad, &check->budgeted->layouts) : 0;
    strictest.limit = budget ? MIN(limit, budget) : limit;
    if (strictest.used > strictest.limit)
        report_overflow(check, pad, &strictest, comparison);
    return true;
}
