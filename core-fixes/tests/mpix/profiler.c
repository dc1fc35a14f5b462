/* A profiling tool as written for Open MPI 4, which also watches for the standard name. */
#include <mpi.h>

#include <mpi-ext.h>
#include <stdio.h>

int MPIX_Bcast_init(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                    MPI_Info info, MPI_Request *request)
{
    puts("intercepted MPIX_Bcast_init");
    return PMPIX_Bcast_init(buffer, count, datatype, root, comm, info, request);
}

int MPI_Bcast_init(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                   MPI_Info info, MPI_Request *request)
{
    puts("intercepted MPI_Bcast_init");
    return PMPIX_Bcast_init(buffer, count, datatype, root, comm, info, request);
}
