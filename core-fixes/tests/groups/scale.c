// usage: scale SECONDS BATCHES SHAPE SIZE...
// Prints "SHAPE SIZE OPERATION SECONDS-A-CALL" for each group operation: the least CPU time of
// BATCHES batches. Exits 1 on a wrong result, and 3 if an operation takes more than SECONDS in all.
#include "fixture.h"

#include "ompi/runtime/params.h"
#include <err.h>
#include <math.h>
#include <signal.h>
#include <sys/time.h>
#include <time.h>

static GroupPair pair;
static int size, *ranks, *translated;

static bool has_size(MPI_Group *group, int expected)
{
    bool right = (*group)->grp_proc_count == expected;
    MPI_Group_free(group);
    return right;
}

static bool translate(int count)
{
    MPI_Group_translate_ranks(pair.first, count, ranks, pair.second, translated);
    return (translated[count - 1] == MPI_UNDEFINED) == (pair.shared == 0);
}

static bool translate_one(void)
{
    return translate(1);
}

static bool translate_all(void)
{
    return translate(size);
}

static bool intersection(void)
{
    MPI_Group made;
    MPI_Group_intersection(pair.first, pair.second, &made);
    return has_size(&made, pair.shared);
}

static bool set_union(void)
{
    MPI_Group made;
    MPI_Group_union(pair.first, pair.second, &made);
    return has_size(&made, 2 * size - pair.shared);
}

static bool difference(void)
{
    MPI_Group made;
    MPI_Group_difference(pair.first, pair.second, &made);
    return has_size(&made, size - pair.shared);
}

static bool compare(void)
{
    int relation;
    MPI_Group_compare(pair.first, pair.second, &relation);
    return (relation == MPI_UNEQUAL) == (pair.shared == 0);
}

static bool excl(void)
{
    MPI_Group made;
    MPI_Group_excl(pair.first, size / 2, ranks, &made);
    return has_size(&made, size - size / 2);
}

static bool range_excl(void)
{
    MPI_Group made;
    MPI_Group_range_excl(pair.first, 1, (int[][3]){{0, size - 1, 2}}, &made);
    return has_size(&made, size / 2);
}

static bool overlap(void)
{
    return groups_overlap(pair.first, pair.second) == (pair.shared > 0);
}

static const struct {
    const char *name;
    bool (*run)(void);
} operations[] = {
    {"translate_one", translate_one},
    {"translate_ranks", translate_all},
    {"intersection", intersection},
    {"union", set_union},
    {"difference", difference},
    {"compare", compare},
    {"excl", excl},
    {"range_excl", range_excl},
    {"overlap", overlap},
};

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Batches grow until reading the clock is a small part of one.
static double seconds_a_call(bool (*run)(void), long batches)
{
    double least = INFINITY;
    for (long calls = 1; batches > 0;) {
        double start = cpu_seconds();
        for (long i = 0; i < calls; i++)
            if (!run())
                errx(1, "wrong result");
        double spent = cpu_seconds() - start;
        if (spent < 2e-4) {
            calls *= 2;
        } else {
            least = fmin(least, spent / (double)calls);
            batches--;
        }
    }
    return least;
}

static void give_up(int signal_number)
{
    (void)signal_number;
    _exit(3);
}

int main(int argc, char **argv)
{
    if (argc < 5)
        errx(2, "usage: scale SECONDS BATCHES SHAPE SIZE...");
    MPI_Init(&argc, &argv);
    ompi_use_sparse_group_storage = OMPI_GROUP_SPARSE;
    signal(SIGVTALRM, give_up);
    const struct itimerval limit = {.it_value.tv_sec = strtol(argv[1], NULL, 10)};

    for (int argument = 4; argument < argc; argument++) {
        setitimer(ITIMER_VIRTUAL, &limit, NULL);
        size = (int)strtol(argv[argument], NULL, 10);
        pair = make_pair(argv[3], size);
        ranks = ascending_ranks(size);
        translated = ascending_ranks(size);
        shuffle(ranks, size);
        for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
            setitimer(ITIMER_VIRTUAL, &limit, NULL);
            printf("%s %d %s %.4g\n", argv[3], size, operations[i].name,
                   seconds_a_call(operations[i].run, strtol(argv[2], NULL, 10)));
        }
        MPI_Group_free(&pair.first);
        MPI_Group_free(&pair.second);
        free(ranks);
        free(translated);
    }
    MPI_Finalize();
    return 0;
}
