/* Prints what MPI_Comm_get_attr makes of the keys that 4.1.4 calls IMPI_CLIENT_SIZE (12),
 * IMPI_CLIENT_COLOR, IMPI_HOST_SIZE and IMPI_HOST_COLOR (15). */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int key = 12; key <= 15; key++) {
        void *value = NULL;
        int found = 0;
        printf("%d:%d\n", key, MPI_Comm_get_attr(MPI_COMM_WORLD, key, &value, &found));
    }
    MPI_Finalize();
    return 0;
}
