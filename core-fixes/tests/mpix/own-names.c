/* A library that has its own function of a name that 4.x had, as MPI Advance does. With -DPROGRAM,
 * a program that calls it. */
#include <mpi.h>

#include <mpi-ext.h>
#include <stdio.h>

const char *MPIX_Neighbor_alltoallv_init(double unlike_any_of_open_mpi);

#ifdef PROGRAM
int main(void)
{
    MPI_Init(NULL, NULL);
    puts(MPIX_Neighbor_alltoallv_init(1));
    return MPI_Finalize();
}
#else
const char *MPIX_Neighbor_alltoallv_init(double unlike_any_of_open_mpi)
{
    return unlike_any_of_open_mpi == 1 ? "the library's own" : "wrong argument";
}
#endif
