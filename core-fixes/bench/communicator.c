// Prints the time in nanoseconds of a one-way 8-byte message, and of three ways to make a
// communicator, with MPI_Comm_free. Each is the best of several batches, which leaves out
// interruptions. Needs 2 ranks.
#include <mpi.h>
#include <stdio.h>

enum { BATCHES = 40, ROUND_TRIPS = 5000, CREATIONS = 200 };

static int rank;
static MPI_Group everyone;

static void round_trip(void)
{
    double message = 0;
    if (rank == 0)
        MPI_Send(&message, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&message, 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Send(&message, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static void dup_and_free(void)
{
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_free(&comm);
}

static void create_group_and_free(void)
{
    MPI_Comm comm;
    MPI_Comm_create_group(MPI_COMM_WORLD, everyone, 0, &comm);
    MPI_Comm_free(&comm);
}

static void intercomm_and_free(void)
{
    MPI_Comm comm;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &comm);
    MPI_Comm_free(&comm);
}

static double best_nanoseconds(void (*step)(void), int steps)
{
    double best = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int i = 0; i < steps; i++)
            step();
        double seconds = MPI_Wtime() - start;
        if (batch == 0 || seconds < best)
            best = seconds;
    }
    return best / steps * 1e9;
}

int main(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    double latency = best_nanoseconds(round_trip, ROUND_TRIPS) / 2;
    double dup = best_nanoseconds(dup_and_free, CREATIONS);
    double group = best_nanoseconds(create_group_and_free, CREATIONS);
    double inter = best_nanoseconds(intercomm_and_free, CREATIONS);
    if (rank == 0)
        printf("ping-pong %.1f\ndup+free %.1f\ngroup+free %.1f\ninter+free %.1f\n", latency, dup,
               group, inter);
    MPI_Group_free(&everyone);
    MPI_Finalize();
    return 0;
}
