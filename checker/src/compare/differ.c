#include "compare/differ.h"

#include "model/spelling.h"

enum {
    PATH_STEPS_SHOWN = 5,
    // Names take more memory than counts, so those of the later findings are left out sooner.
    LISTED_SYMBOL_LIMIT = 2 * 1000 * 1000,
    // Counting for every finding could take quadratic time, so the later counts are lower bounds.
    COUNTING_STEP_LIMIT = 20 * 1000 * 1000,
};

void differ_init(struct differ *differ, const struct part *older, const struct part *newer,
                 const struct public_patterns *patterns, struct comparison *out)
{
    static const struct public_patterns defaults;
    *differ = (struct differ){
        .older = {.part = older, .table = &older->table},
        .newer = {.part = newer, .table = &newer->table},
        .patterns = patterns ? patterns : &defaults,
        .out = out,
        .arena = &out->arena,
        .old_is_paired = allocate(older->table.types.count, sizeof(bool)),
        .new_is_paired = allocate(newer->table.types.count, sizeof(bool)),
    };
}

void differ_use_models(struct differ *differ, const struct model *older, const struct model *newer,
                       struct name_map *resized_types)
{
    differ->architecture = &older->architecture;
    differ->older.headers = older->headers.present ? &older->headers : NULL;
    differ->newer.headers = newer->headers.present ? &newer->headers : NULL;
    differ->older.exports = older->exports.present ? &older->exports : NULL;
    differ->resized_types = resized_types;
}

bool tag_survives(const struct differ *differ, const struct type *older)
{
    return find_namesake(differ->newer.headers ? differ->newer.headers : differ->newer.part, older);
}

uint32_t add_start(struct differ *differ, const char *subject, const char *source_name,
                   bool is_symbol)
{
    uint32_t number = (uint32_t)differ->pairs.count + 1;
    VEC_PUSH(differ->pairs, (struct pair){.subject = subject,
                                          .source_name = source_name,
                                          .root = number,
                                          .is_start = true,
                                          .is_symbol = is_symbol});
    return number;
}

static struct subject subject_at(const struct differ *differ, struct site site)
{
    const struct pair *pair = pair_at(differ, site.pair);
    return (struct subject){pair->subject, type_at(differ->older.table, pair->old_type)->name,
                            site.member, site.parameter, site.is_result};
}

const char *site_subject(struct differ *differ, struct site site)
{
    struct subject subject = subject_at(differ, site);
    return spell_subject(differ->arena, &subject);
}

static const char *pair_subject(struct differ *differ, struct site site, type_id older,
                                type_id newer)
{
    const struct type *type = type_at(differ->older.table, older);
    // It is the place that has changed, not the type that used to be there.
    if (has_own_name(type) && !same_text(type->name, type_at(differ->newer.table, newer)->name) &&
        tag_survives(differ, type))
        return site_subject(differ, site);
    if (has_own_name(type))
        return spell_type(differ->arena, differ->older.table, older);
    // An untagged type that is passed by value has a typedef, which it is named after.
    return type->name && (site.parameter || site.is_result) ? type->name
                                                            : site_subject(differ, site);
}

static struct pair new_pair(struct differ *differ, struct site site, type_id older, type_id newer)
{
    const struct pair *parent = pair_at(differ, site.pair);
    const struct type *new_type = type_at(differ->newer.table, newer);
    const struct subject place = subject_at(differ, site);
    return (struct pair){
        .old_type = older,
        .new_type = newer,
        .subject = pair_subject(differ, site, older, newer),
        .source_name = has_own_name(new_type) ? new_type->name : parent->source_name,
        .step = spell_step(differ->arena, &place),
        .parent = site.pair,
        .root = parent->root,
        .depth = parent->depth + 1,
        .under_declaration = parent->under_declaration,
    };
}

uint32_t add_pair(struct differ *differ, struct site site, type_id older, type_id newer,
                  bool shared)
{
    uint32_t unshared = 0;
    uint32_t *number =
        shared ? map_slot(&differ->pair_by_types, key_of_pair(older, newer)) : &unshared;
    if (!*number) {
        struct pair pair = new_pair(differ, site, older, newer);
        VEC_PUSH(differ->pairs, pair);
        *number = (uint32_t)differ->pairs.count;
        differ->old_is_paired[older] = differ->new_is_paired[newer] = true;
    }
    struct pair *pair = pair_at(differ, *number);
    VEC_PUSH(differ->referrers, (struct referrer){site.pair, pair->first_referrer});
    pair->first_referrer = (uint32_t)differ->referrers.count;
    return *number;
}

struct finding *report_at(struct differ *differ, struct site site, enum rule_id rule,
                          const char *old_value, const char *new_value)
{
    VEC_PUSH(differ->placed, (struct placed_finding){differ->out->findings.count, site.pair});
    struct finding *finding =
        finding_add_about(differ->out, rule, subject_at(differ, site), old_value, new_value);
    finding->source_name = pair_at(differ, site.pair)->source_name;
    const struct pair *root = pair_at(differ, pair_at(differ, site.pair)->root);
    finding->origin = root->is_symbol ? root->source_name : NULL;
    return finding;
}

struct finding *report_named(struct differ *differ, uint32_t pair, enum rule_id rule,
                             const char *name, const char *old_value, const char *new_value)
{
    struct finding *finding =
        report_at(differ, (struct site){.pair = pair}, rule, old_value, new_value);
    finding->about.owner = finding->subjects.items[0] = name;
    return finding;
}

static const char *path_to(struct differ *differ, const struct pair *pair)
{
    const struct pair *root = pair_at(differ, pair->root), *shown[PATH_STEPS_SHOWN];
    if (pair == root || (!root->is_symbol && pair->depth == 1))
        return NULL;
    size_t count = 0;
    for (; pair != root && count < PATH_STEPS_SHOWN; pair = pair_at(differ, pair->parent))
        shown[count++] = pair;
    AUTO_VEC text_buffer path = {0};
    text_printf(&path, "%s%s", root->subject, pair == root ? "" : " -> ...");
    while (count--) {
        pair = shown[count];
        if (pair->step)
            text_printf(&path, " -> %s", pair->step);
        if (has_own_name(type_at(differ->older.table, pair->old_type)) &&
            !same_text(pair->subject, pair_at(differ, pair->parent)->subject))
            text_printf(&path, " -> %s",
                        spell_type(differ->arena, differ->older.table, pair->old_type));
    }
    return text_take(&path, differ->arena);
}

struct counter {
    uint32_t *visited_for;
    VEC(uint32_t) stack;
    string_list symbols;
    size_t steps, listed;
};

static void count_affected(const struct differ *differ, struct counter *counter, uint32_t start,
                           struct finding *finding)
{
    counter->stack.count = counter->symbols.count = 0;
    VEC_PUSH(counter->stack, start);
    counter->visited_for[start] = start;
    while (counter->stack.count && counter->steps < COUNTING_STEP_LIMIT) {
        const struct pair *pair = pair_at(differ, VEC_POP(counter->stack));
        finding->affected += pair->is_symbol;
        if (pair->is_symbol && counter->listed++ < LISTED_SYMBOL_LIMIT)
            VEC_PUSH(counter->symbols, pair->subject);
        for (uint32_t link = pair->first_referrer; link; counter->steps++) {
            const struct referrer *referrer = &differ->referrers.items[link - 1];
            link = referrer->next;
            if (counter->visited_for[referrer->pair] != start) {
                counter->visited_for[referrer->pair] = start;
                VEC_PUSH(counter->stack, referrer->pair);
            }
        }
    }
    finding->reached_by.count = counter->symbols.count;
    finding->reached_by.items =
        arena_copy(differ->arena, counter->symbols.items, counter->symbols.count, sizeof(char *));
    const struct pair *pair = pair_at(differ, start);
    finding->affected_is_lower_bound = counter->stack.count && !pair->is_start;
    if (!finding->affected)
        finding->affected = pair_at(differ, pair->root)->is_symbol;
}

static void place_findings(struct differ *differ)
{
    AUTO_FREE uint32_t *visited_for = allocate(differ->pairs.count + 1, sizeof *visited_for);
    AUTO_FREE size_t *first_finding = allocate(differ->pairs.count + 1, sizeof *first_finding);
    struct counter counter = {.visited_for = visited_for};
    FOR_EACH (placed, differ->placed) {
        struct finding *finding = &differ->out->findings.items[placed->finding];
        if (first_finding[placed->pair]) {
            const struct finding *first =
                &differ->out->findings.items[first_finding[placed->pair] - 1];
            finding->path = first->path;
            finding->affected = first->affected;
            finding->reached_by = first->reached_by;
            finding->affected_is_lower_bound = first->affected_is_lower_bound;
            continue;
        }
        first_finding[placed->pair] = placed->finding + 1;
        finding->path = path_to(differ, pair_at(differ, placed->pair));
        count_affected(differ, &counter, placed->pair, finding);
    }
    free(counter.stack.items);
    free(counter.symbols.items);
}

static void side_deinit(struct side *side)
{
    name_map_deinit(&side->values.by_name);
    free(side->values.values.items);
}

void differ_finish(struct differ *differ)
{
    place_findings(differ);
    side_deinit(&differ->older);
    side_deinit(&differ->newer);
    free(differ->pairs.items);
    map_deinit(&differ->pair_by_types);
    free(differ->referrers.items);
    free(differ->placed.items);
    map_deinit(&differ->passing_compared);
    map_deinit(&differ->held_by_value);
    map_deinit(&differ->only_holders);
    name_map_deinit(&differ->class_facts);
    free(differ->undefined_classes.items);
    free(differ->old_is_paired);
    free(differ->new_is_paired);
}
