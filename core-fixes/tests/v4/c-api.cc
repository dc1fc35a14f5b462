// C++ that calls only the C API. Including 4.x's mpi.h ties it to libmpi_cxx all the same.
#include <cstdio>
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank = 0, sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sum of ranks: %d\n", sum);
    return MPI_Finalize();
}
