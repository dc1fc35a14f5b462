#include "tally.h"

#include <stdio.h>

#include "util/map.h"

struct row {
    unsigned pairs, misbehaving;
    unsigned false_passes[JUDGE_COUNT], false_alarms[JUDGE_COUNT];
};

struct table {
    struct name_map numbers;
    VEC(struct row) rows;
};

static void count_in(struct table *table, const char *name, const struct outcome *outcome)
{
    struct name_entry *entry = name_map_entry(&table->numbers, name);
    if (!entry->value) {
        VEC_PUSH(table->rows, (struct row){0});
        entry->value = (uint32_t)table->rows.count;
    }
    struct row *row = &table->rows.items[entry->value - 1];
    row->pairs++;
    row->misbehaving += outcome->misbehaves;
    for (enum judge judge = 0; judge < JUDGE_COUNT; judge++) {
        row->false_passes[judge] += outcome->misbehaves && !outcome->alarms[judge];
        row->false_alarms[judge] += !outcome->misbehaves && outcome->alarms[judge];
    }
}

static void print_table(struct table *table, enum judge judges)
{
    printf("\n");
    FOR_EACH (entry, table->numbers.entries) {
        const struct row *row = &table->rows.items[entry->value - 1];
        printf("%-28s %6u %9u", entry->name, row->pairs, row->misbehaving);
        for (enum judge judge = 0; judge < judges; judge++)
            printf(" %9u %6u", row->false_passes[judge], row->false_alarms[judge]);
        printf("\n");
    }
    name_map_deinit(&table->numbers);
    free(table->rows.items);
}

static const char *verdict_of(const struct outcome *outcome, enum judge judge)
{
    if (outcome->alarms[judge])
        return outcome->misbehaves ? "break" : "false-alarm";
    return outcome->misbehaves ? "false-pass" : "pass";
}

static void print_pair(const struct batch *batch, unsigned index, bool has_abidiff)
{
    const struct outcome *outcome = &batch->outcomes[index];
    printf("%u:%u %s %s, %s: ", batch->number, batch->first + index, batch->target->name,
           batch->by_clang ? "clang" : "gcc",
           batch->new_switch ? batch->new_switch : outcome->mutation);
    if (!outcome->is_sound)
        printf("fails with its own library\n");
    else
        printf("%s with headers, %s without%s%s\n", verdict_of(outcome, WITH_HEADERS),
               verdict_of(outcome, WITHOUT_HEADERS), has_abidiff ? "; abidiff " : "",
               has_abidiff ? verdict_of(outcome, ABIDIFF) : "");
}

unsigned print_tally(const struct batch *batches, size_t count, bool has_abidiff, bool verbose)
{
    struct table by_mutation = {0}, by_target = {0}, all = {0};
    unsigned false_passes = 0;
    for (const struct batch *batch = batches; batch < batches + count; batch++) {
        for (unsigned i = 0; i < batch->count; i++) {
            const struct outcome *outcome = &batch->outcomes[i];
            if (verbose || !outcome->is_sound ||
                (outcome->misbehaves &&
                 !(outcome->alarms[WITH_HEADERS] && outcome->alarms[WITHOUT_HEADERS])))
                print_pair(batch, i, has_abidiff);
            if (!outcome->is_sound)
                continue;
            false_passes += outcome->misbehaves && !outcome->alarms[WITH_HEADERS];
            count_in(&by_mutation, outcome->mutation, outcome);
            count_in(&by_target, batch->target->name, outcome);
            count_in(&all, "all", outcome);
        }
    }
    enum judge judges = has_abidiff ? JUDGE_COUNT : ABIDIFF;
    printf("\n%-45s %16s %16s %16s\n%-28s %6s %9s", "false passes and false alarms", "with headers",
           "without", has_abidiff ? "abidiff" : "", "", "pairs", "misbehave");
    for (enum judge judge = 0; judge < judges; judge++)
        printf(" %9s %6s", "passes", "alarms");
    print_table(&by_mutation, judges);
    print_table(&by_target, judges);
    print_table(&all, judges);
    return false_passes;
}
