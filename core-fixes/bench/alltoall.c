// usage: alltoall BYTES...
// Prints, on one line, the microseconds of an MPI_Alltoall with BYTES a peer: the best of 5
// batches.
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 5, CALLS = 20 };

static double seconds_a_call(int bytes, int ranks)
{
    size_t total = (size_t)bytes * ranks;
    char *sent = memset(malloc(total), 1, total), *received = memset(malloc(total), 2, total);
    double best = INFINITY;
    for (int batch = 0; batch < BATCHES; batch++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int call = 0; call < CALLS; call++)
            MPI_Alltoall(sent, bytes, MPI_BYTE, received, bytes, MPI_BYTE, MPI_COMM_WORLD);
        double spent = MPI_Wtime() - start;
        MPI_Allreduce(MPI_IN_PLACE, &spent, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        best = fmin(best, spent / CALLS);
    }
    free(sent);
    free(received);
    return best;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 1; i < argc; i++) {
        double seconds = seconds_a_call(atoi(argv[i]), ranks);
        if (rank == 0)
            printf(" %9.1f%s", seconds * 1e6, i == argc - 1 ? "\n" : "");
    }
    MPI_Finalize();
    return 0;
}
