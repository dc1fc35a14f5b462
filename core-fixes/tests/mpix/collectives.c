/* Runs the 22 persistent collectives under their Open MPI 4 names, on 4 ranks. Each request is
 * started twice, with different data, and rank 0 prints "ok NAME" if every rank got the right
 * result both times. */
#include <mpi.h>

#include <mpi-ext.h>
#include <stdbool.h>
#include <stdio.h>

enum { RANKS = 4, ROOT = 2, UNTOUCHED = -1, ROUNDS = 2, ROUND_STEP = 1000 };

static int rank;
static int sent[RANKS];
static int received[RANKS];
static MPI_Request request;
static bool all_passed = true;

static const int ones[RANKS] = {1, 1, 1, 1};
static const int in_order[RANKS] = {0, 1, 2, 3};
static const int reversed[RANKS] = {3, 2, 1, 0};

/* One slot of the result: the sum, over the ranks first..last, of what each sent in one slot. */
struct origin {
    int first, last, slot;
};

static const struct origin nothing = {.first = 0, .last = -1};

static struct origin from(int sender, int slot)
{
    return (struct origin){sender, sender, slot};
}

static struct origin sum_to(int last, int slot)
{
    return (struct origin){0, last, slot};
}

static int value(int round, int sender, int slot)
{
    return (round + 1) * ROUND_STEP + sender * 10 + slot;
}

static int expected(int round, struct origin origin)
{
    int sum = 0;
    for (int sender = origin.first; sender <= origin.last; sender++)
        sum += value(round, sender, origin.slot);
    return origin.last < origin.first ? UNTOUCHED : sum;
}

static void report(const char *name, int passed)
{
    MPI_Request_free(&request);
    MPI_Allreduce(MPI_IN_PLACE, &passed, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s %s\n", passed ? "ok" : "WRONG", name);
    all_passed &= passed;
}

/* Checks the first `count` slots of `result`. */
static void run_into(const char *name, const int *result, int count, const struct origin *origins)
{
    bool passed = true;
    for (int round = 0; round < ROUNDS; round++) {
        for (int slot = 0; slot < RANKS; slot++) {
            sent[slot] = value(round, rank, slot);
            received[slot] = UNTOUCHED;
        }
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int slot = 0; slot < count; slot++)
            passed &= result[slot] == expected(round, origins[slot]);
    }
    report(name, passed);
}

static void run_one(const char *name, struct origin origin)
{
    run_into(name, received, 2, (struct origin[]){origin, nothing});
}

/* The result has one value from each rank's `slot`, at the given places. */
static void run_from_all(const char *name, int count, const int *places, int slot)
{
    struct origin origins[RANKS];
    for (int sender = 0; sender < RANKS; sender++)
        origins[places[sender]] = from(sender, slot);
    run_into(name, received, count, origins);
}

/* Rank 0 holds back until the others have seen that the barrier is still closed. */
static void barrier(MPI_Comm comm)
{
    bool passed = true;
    MPIX_Barrier_init(comm, MPI_INFO_NULL, &request);
    for (int round = 0; round < ROUNDS; round++) {
        int open = 0;
        if (rank != 0) {
            MPI_Start(&request);
            MPI_Test(&request, &open, MPI_STATUS_IGNORE);
        }
        MPI_Barrier(comm);
        if (rank == 0)
            MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        passed &= !open;
    }
    report("Barrier", passed);
}

static void rooted(MPI_Comm comm, MPI_Info info)
{
    const int at_root = rank == ROOT ? RANKS : 0;

    MPIX_Bcast_init(sent, 2, MPI_INT, ROOT, comm, info, &request);
    run_into("Bcast", sent, 3, (struct origin[]){from(ROOT, 0), from(ROOT, 1), from(rank, 2)});
    MPIX_Gather_init(sent, 1, MPI_INT, received, 1, MPI_INT, ROOT, comm, info, &request);
    run_from_all("Gather", at_root, in_order, 0);
    MPIX_Gatherv_init(sent, 1, MPI_INT, received, ones, reversed, MPI_INT, ROOT, comm, info,
                      &request);
    run_from_all("Gatherv", at_root, reversed, 0);
    MPIX_Scatter_init(sent, 1, MPI_INT, received, 1, MPI_INT, ROOT, comm, info, &request);
    run_one("Scatter", from(ROOT, rank));
    MPIX_Scatterv_init(sent, ones, reversed, MPI_INT, received, 1, MPI_INT, ROOT, comm, info,
                       &request);
    run_one("Scatterv", from(ROOT, reversed[rank]));
    MPIX_Reduce_init(sent, received, 1, MPI_INT, MPI_SUM, ROOT, comm, info, &request);
    run_one("Reduce", at_root ? sum_to(RANKS - 1, 0) : nothing);
}

static void exchanges(MPI_Comm comm, MPI_Info info)
{
    const MPI_Datatype types[RANKS] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    int bytes_in_order[RANKS];
    int bytes_reversed[RANKS];
    for (int i = 0; i < RANKS; i++) {
        bytes_in_order[i] = in_order[i] * (int)sizeof(int);
        bytes_reversed[i] = reversed[i] * (int)sizeof(int);
    }

    MPIX_Allgather_init(sent, 1, MPI_INT, received, 1, MPI_INT, comm, info, &request);
    run_from_all("Allgather", RANKS, in_order, 0);
    MPIX_Allgatherv_init(sent, 1, MPI_INT, received, ones, reversed, MPI_INT, comm, info, &request);
    run_from_all("Allgatherv", RANKS, reversed, 0);
    MPIX_Alltoall_init(sent, 1, MPI_INT, received, 1, MPI_INT, comm, info, &request);
    run_from_all("Alltoall", RANKS, in_order, rank);
    MPIX_Alltoallv_init(sent, ones, in_order, MPI_INT, received, ones, reversed, MPI_INT, comm,
                        info, &request);
    run_from_all("Alltoallv", RANKS, reversed, rank);
    MPIX_Alltoallw_init(sent, ones, bytes_reversed, types, received, ones, bytes_in_order, types,
                        comm, info, &request);
    run_from_all("Alltoallw", RANKS, in_order, reversed[rank]);
}

static void reductions(MPI_Comm comm, MPI_Info info)
{
    MPIX_Allreduce_init(sent, received, 1, MPI_INT, MPI_SUM, comm, info, &request);
    run_one("Allreduce", sum_to(RANKS - 1, 0));
    MPIX_Reduce_scatter_init(sent, received, ones, MPI_INT, MPI_SUM, comm, info, &request);
    run_one("Reduce_scatter", sum_to(RANKS - 1, rank));
    MPIX_Reduce_scatter_block_init(sent, received, 1, MPI_INT, MPI_SUM, comm, info, &request);
    run_one("Reduce_scatter_block", sum_to(RANKS - 1, rank));
    MPIX_Scan_init(sent, received, 1, MPI_INT, MPI_SUM, comm, info, &request);
    run_one("Scan", sum_to(rank, 0));
    MPIX_Exscan_init(sent, received, 1, MPI_INT, MPI_SUM, comm, info, &request);
    run_into("Exscan", received, rank > 0, (struct origin[]){sum_to(rank - 1, 0)});
}

/* On a ring, each rank's neighbours are the one before it and the one after it, in that order. */
static void neighbourhoods(MPI_Comm comm, MPI_Info info)
{
    const int before = (rank + RANKS - 1) % RANKS;
    const int after = (rank + 1) % RANKS;
    const int swapped[] = {1, 0};
    const MPI_Aint bytes_in_order[] = {0, sizeof(int)};
    const MPI_Aint bytes_swapped[] = {sizeof(int), 0};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
    MPI_Comm ring;
    MPI_Cart_create(comm, 1, (int[]){RANKS}, (int[]){true}, false, &ring);

    MPIX_Neighbor_allgather_init(sent, 1, MPI_INT, received, 1, MPI_INT, ring, info, &request);
    run_into("Neighbor_allgather", received, 2, (struct origin[]){from(before, 0), from(after, 0)});
    MPIX_Neighbor_allgatherv_init(sent, 1, MPI_INT, received, ones, swapped, MPI_INT, ring, info,
                                  &request);
    run_into("Neighbor_allgatherv", received, 2,
             (struct origin[]){from(after, 0), from(before, 0)});
    MPIX_Neighbor_alltoall_init(sent, 1, MPI_INT, received, 1, MPI_INT, ring, info, &request);
    run_into("Neighbor_alltoall", received, 2, (struct origin[]){from(before, 1), from(after, 0)});
    MPIX_Neighbor_alltoallv_init(sent, ones, in_order, MPI_INT, received, ones, swapped, MPI_INT,
                                 ring, info, &request);
    run_into("Neighbor_alltoallv", received, 2, (struct origin[]){from(after, 0), from(before, 1)});
    MPIX_Neighbor_alltoallw_init(sent, ones, bytes_swapped, types, received, ones, bytes_in_order,
                                 types, ring, info, &request);
    run_into("Neighbor_alltoallw", received, 2, (struct origin[]){from(before, 0), from(after, 1)});
    MPI_Comm_free(&ring);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    barrier(MPI_COMM_WORLD);
    rooted(MPI_COMM_WORLD, MPI_INFO_NULL);
    exchanges(MPI_COMM_WORLD, MPI_INFO_NULL);
    reductions(MPI_COMM_WORLD, MPI_INFO_NULL);
    neighbourhoods(MPI_COMM_WORLD, MPI_INFO_NULL);
    MPI_Finalize();
    return !all_passed;
}
