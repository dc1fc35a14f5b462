// usage: ignored {null,misleading} COLLECTIVE...
// Calls each collective twice for each message size: with the true count and type in every
// argument, then with others where the standard ignores them. The two calls must give the same data
// through the same messages. Prints "COLLECTIVE same" or "COLLECTIVE differs".
#include "spy.h"

#include <err.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_RANKS = 32, MAX_COUNT = 16384, ROOT = 1 };

typedef struct {
    int count;
    MPI_Datatype type;
} Amount;

static int rank, size;
static int own[MAX_COUNT], all[MAX_RANKS * MAX_COUNT];

static void allgatherv(const void *from, Amount sent, int count)
{
    int counts[MAX_RANKS], offsets[MAX_RANKS];
    for (int i = 0; i < size; i++) {
        counts[i] = count;
        offsets[i] = i * count;
    }
    MPI_Allgatherv(from, sent.count, sent.type, all, counts, offsets, MPI_INT, MPI_COMM_WORLD);
}

// "allgatherv-types" ignores nothing: it describes the same data with another send type.
static void call(const char *name, int count, Amount ignored, Amount equivalent)
{
    const Amount real = {count, MPI_INT};
    const Amount of_root = rank == ROOT ? real : ignored, of_others = rank == ROOT ? ignored : real;
    void *own_or_in_place = rank == ROOT ? MPI_IN_PLACE : own;
    if (strcmp(name, "alltoall") == 0)
        MPI_Alltoall(MPI_IN_PLACE, ignored.count, ignored.type, all, count, MPI_INT,
                     MPI_COMM_WORLD);
    else if (strcmp(name, "allgather") == 0)
        MPI_Allgather(MPI_IN_PLACE, ignored.count, ignored.type, all, count, MPI_INT,
                      MPI_COMM_WORLD);
    else if (strcmp(name, "allgatherv") == 0)
        allgatherv(MPI_IN_PLACE, ignored, count);
    else if (strcmp(name, "allgatherv-types") == 0)
        allgatherv(own, equivalent, count);
    else if (strcmp(name, "gather") == 0)
        MPI_Gather(own_or_in_place, of_others.count, of_others.type, all, of_root.count,
                   of_root.type, ROOT, MPI_COMM_WORLD);
    else if (strcmp(name, "scatter") == 0)
        MPI_Scatter(all, of_root.count, of_root.type, own_or_in_place, of_others.count,
                    of_others.type, ROOT, MPI_COMM_WORLD);
    else
        errx(2, "unknown collective %s", name);
}

// A hash of the messages and of the data that they leave behind.
static uint64_t outcome(const char *name, int count, Amount ignored, Amount equivalent)
{
    for (int i = 0; i < count; i++)
        own[i] = -(i * size + rank);
    for (int i = 0; i < size * count; i++)
        all[i] = i * size + rank;
    start_spying();
    call(name, count, ignored, equivalent);
    uint64_t hash = stop_spying().pattern;
    for (int i = 0; i < size * count; i++)
        hash = (hash * 31 + all[i]) * 31 + own[i % count];
    return hash;
}

static bool same_outcomes(const char *name, bool null)
{
    int same = true;
    for (int count = 1; count <= MAX_COUNT; count *= 4) {
        const Amount real = {count, MPI_INT};
        Amount ignored = null ? (Amount){0, NULL} : (Amount){1, MPI_BYTE}, block = {.count = 1};
        MPI_Type_contiguous(count, MPI_INT, &block.type);
        MPI_Type_commit(&block.type);
        uint64_t expected = outcome(name, count, real, real);
        same &= outcome(name, count, ignored, block) == expected;
        MPI_Type_free(&block.type);
    }
    MPI_Allreduce(MPI_IN_PLACE, &same, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    return same;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc < 3 || size <= ROOT || size > MAX_RANKS)
        errx(2, "usage: ignored {null,misleading} COLLECTIVE..., on 2 to %d ranks", MAX_RANKS);
    for (int i = 2; i < argc; i++) {
        bool same = same_outcomes(argv[i], strcmp(argv[1], "null") == 0);
        if (rank == 0)
            printf("%s %s\n", argv[i], same ? "same" : "differs");
    }
    MPI_Finalize();
    return 0;
}
