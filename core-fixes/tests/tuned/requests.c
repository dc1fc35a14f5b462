// usage: requests COLLECTIVE:RANKS:BYTES...
// Runs each case on the first RANKS ranks, with BYTES a peer, and checks its result. Prints the
// most requests that any rank had outstanding: SENDS/RECEIVES for alltoall, else SENDS.
#include "spy.h"

#include <err.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Traffic run_collective(const char *name, int count, MPI_Comm comm)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int *sent = calloc(size * count, sizeof(int)), *received = calloc(size * count, sizeof(int));
    for (int i = 0; i < size * count; i++)
        sent[i] = i * size + rank;

    int wrong = 0;
    start_spying();
    if (strcmp(name, "alltoall") == 0) {
        MPI_Alltoall(sent, count, MPI_INT, received, count, MPI_INT, comm);
        for (int i = 0; i < size * count; i++)
            wrong |= received[i] != (rank * count + i % count) * size + i / count;
    } else if (strcmp(name, "reduce") == 0) {
        MPI_Reduce(sent, received, count, MPI_INT, MPI_MAX, 0, comm);
        for (int i = 0; i < count && rank == 0; i++)
            wrong |= received[i] != i * size + size - 1;
    } else if (strcmp(name, "scatter") == 0) {
        MPI_Scatter(sent, count, MPI_INT, received, count, MPI_INT, 0, comm);
        for (int i = 0; i < count; i++)
            wrong |= received[i] != (rank * count + i) * size;
    } else {
        errx(2, "unknown collective %s", name);
    }
    Traffic traffic = stop_spying();
    if (wrong)
        errx(1, "%s gave a wrong result", name);
    free(sent);
    free(received);
    return traffic;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < argc; i++) {
        char name[16];
        int ranks, bytes, most[2];
        if (sscanf(argv[i], "%15[a-z]:%d:%d", name, &ranks, &bytes) != 3)
            errx(2, "%s is not COLLECTIVE:RANKS:BYTES", argv[i]);
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &comm);
        if (comm == MPI_COMM_NULL)
            continue;
        Traffic traffic = run_collective(name, bytes / (int)sizeof(int), comm);
        MPI_Allreduce((int[]){traffic.most_sends, traffic.most_receives}, most, 2, MPI_INT, MPI_MAX,
                      comm);
        if (rank == 0 && strcmp(name, "alltoall") == 0)
            printf("%d/%d\n", most[0], most[1]);
        else if (rank == 0)
            printf("%d\n", most[0]);
        MPI_Comm_free(&comm);
    }
    MPI_Finalize();
    return 0;
}
