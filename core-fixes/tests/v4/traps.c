// Traps floating-point exceptions from before MPI_Init, as gfortran's -ffpe-trap does.
#define _GNU_SOURCE
#include <fenv.h>
#include <mpi.h>
#include <stdio.h>

int main(void)
{
    const int traps = FE_DIVBYZERO | FE_INVALID;
    feenableexcept(traps);
    MPI_Init(NULL, NULL);
    printf("raised %d, still trapped %d\n", fetestexcept(traps), fegetexcept() == traps);
    return MPI_Finalize();
}
