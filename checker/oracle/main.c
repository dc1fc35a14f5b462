// Holds abigate's verdicts to what old programs do with new libraries. See docs/oracle.md.
#include <getopt.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/param.h>

#include "tally.h"
#include "util/file.h"
#include "util/parallel.h"
#include "util/scratch.h"

static const char usage[] =
    "usage: oracle ABIGATE [--abidiff PROGRAM] [--seed N] [--pairs N] [--batch-size N] [--jobs N]\n"
    "                      [--only BATCH[:PAIR]] [--keep FOLDER] [--verbose]\n";

enum { NOT_CHOSEN = UINT32_MAX, PAIR_LIMIT = 10 * 1000 * 1000 };

struct run {
    struct tools tools;
    unsigned seed, pairs, batch_size, jobs, only_batch, only_pair;
    const char *keep;
    bool verbose;
    VEC(struct batch) batches;
    struct arena arena;
};

// Returns what follows the number, or NULL if there is none.
static const char *read_number(const char *text, unsigned *number)
{
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    *number = (unsigned)value;
    return end > text && value <= PAIR_LIMIT ? end : NULL;
}

static bool take_option(struct run *run, int option, const char *value)
{
    const char *rest = "";
    if (option == 'a')
        run->tools.abidiff = value;
    else if (option == 'k')
        run->keep = value;
    else if (option == 'v')
        run->verbose = true;
    else if (option != '?')
        rest = read_number(value, option == 's'   ? &run->seed
                                  : option == 'p' ? &run->pairs
                                  : option == 'b' ? &run->batch_size
                                  : option == 'j' ? &run->jobs
                                                  : &run->only_batch);
    if (option == 'o' && rest && *rest == ':')
        rest = read_number(rest + 1, &run->only_pair);
    return option != '?' && rest && !*rest;
}

static bool read_options(struct run *run, int count, char **words)
{
    static const struct option options[] = {{"abidiff", required_argument, NULL, 'a'},
                                            {"seed", required_argument, NULL, 's'},
                                            {"pairs", required_argument, NULL, 'p'},
                                            {"batch-size", required_argument, NULL, 'b'},
                                            {"jobs", required_argument, NULL, 'j'},
                                            {"only", required_argument, NULL, 'o'},
                                            {"keep", required_argument, NULL, 'k'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {0}};
    for (int option; (option = getopt_long(count, words, "", options, NULL)) != -1;)
        if (!take_option(run, option, optarg))
            return false;
    // The build puts runner.h beside this program.
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    run->tools.runner_folder = arena_string(&run->arena, dirname(self));
    AUTO_FREE char *abigate = optind + 1 == count ? realpath(words[optind], NULL) : NULL;
    run->tools.abigate = arena_string(&run->arena, abigate);
    return abigate && run->batch_size && run->jobs && run->jobs <= MAX_JOBS;
}

// A round is one batch for each target. Of four rounds, the second is clang's, and the third tries
// a switch on fewer pairs, since a switch leaves most of them alone.
static struct batch plan_batch(const struct run *run, unsigned number)
{
    unsigned round = number / TARGET_COUNT, switches = 0;
    struct batch batch = {run->seed, number, .count = run->batch_size,
                          .target = &targets[number % TARGET_COUNT], .by_clang = round % 4 == 1};
    while (batch.target->switches[switches])
        switches++;
    if (round % 4 == 2 && switches) {
        batch.new_switch = batch.target->switches[round / 4 % switches];
        batch.count = (batch.count + 1) / 2;
    }
    return batch;
}

static void plan(struct run *run)
{
    if (run->only_batch != NOT_CHOSEN) {
        struct batch batch = plan_batch(run, run->only_batch);
        if (run->only_pair != NOT_CHOSEN) {
            batch.first = run->only_pair;
            batch.count = 1;
        }
        VEC_PUSH(run->batches, batch);
    }
    for (unsigned left = run->batches.count ? 0 : run->pairs; left;
         left -= VEC_LAST(run->batches).count) {
        struct batch batch = plan_batch(run, (unsigned)run->batches.count);
        batch.count = MIN(batch.count, left);
        VEC_PUSH(run->batches, batch);
    }
    FOR_EACH (batch, run->batches)
        batch->outcomes = arena_allocate(&run->arena, batch->count, sizeof *batch->outcomes);
}

static bool run_one(void *context, size_t item, unsigned worker, struct error *error)
{
    (void)worker;
    const struct run *run = context;
    struct batch *batch = &run->batches.items[item];
    CLEANUP(arena_deinit) struct arena arena = {0};
    const char *folder = run->keep ? arena_printf(&arena, "%s/%u", run->keep, batch->number)
                                   : scratch_folder(&arena, error);
    bool done =
        folder && make_folders(folder, error) && run_batch(batch, &run->tools, folder, error);
    if (folder && !run->keep)
        scratch_remove(folder);
    return done;
}

int main(int count, char **words)
{
    struct run run = {.seed = 1,
                      .pairs = 20000,
                      .batch_size = 100,
                      .jobs = available_cores(),
                      .only_batch = NOT_CHOSEN,
                      .only_pair = NOT_CHOSEN};
    struct error error;
    enum status status = STATUS_UNCHECKED;
    if (!read_options(&run, count, words)) {
        fputs(usage, stderr);
    } else {
        plan(&run);
        if (!parallel_for(run.batches.count, run.jobs, run_one, &run, &error))
            fprintf(stderr, "oracle: %s\n", error.message);
        else
            status =
                print_tally(run.batches.items, run.batches.count, run.tools.abidiff, run.verbose)
                    ? STATUS_FAIL
                    : STATUS_PASS;
    }
    free(run.batches.items);
    arena_deinit(&run.arena);
    return status;
}
