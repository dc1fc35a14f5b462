// usage: arguments CASE..., on 4 ranks. Prints what each call with unusual ranks gives.
#include "../soiled_malloc.h"

#include <err.h>
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { RANKS = 4 };

static MPI_Group world;

static void print_outcome(const char *name, int error, const MPI_Group *made)
{
    int size;
    if (error == MPI_SUCCESS && MPI_Group_size(*made, &size) == MPI_SUCCESS)
        printf("%s: %d members\n", name, size);
    else
        printf("%s: %s\n", name, error == MPI_ERR_RANK ? "MPI_ERR_RANK" : "another error");
}

static void try_range(const char *name, int first, int last, int stride)
{
    MPI_Group made;
    int range[][3] = {{first, last, stride}};
    soil_new_memory = true; // stock reads a slot that it has not set, and takes -1 for free
    int error = strstr(name, "incl") ? MPI_Group_range_incl(world, 1, range, &made)
                                     : MPI_Group_range_excl(world, 1, range, &made);
    soil_new_memory = false;
    print_outcome(name, error, &made);
}

static void run_case(const char *name)
{
    MPI_Group made;
    if (strcmp(name, "null-to-empty") == 0) {
        int rank;
        MPI_Group_translate_ranks(world, 1, (int[]){MPI_PROC_NULL}, MPI_GROUP_EMPTY, &rank);
        printf("%s: %s\n", name, rank == MPI_PROC_NULL ? "MPI_PROC_NULL" : "another rank");
    } else if (strcmp(name, "excl-repeat") == 0) {
        print_outcome(name, MPI_Group_excl(world, 2, (int[]){1, 1}, &made), &made);
    } else if (strcmp(name, "excl-all-repeat") == 0) {
        print_outcome(name, MPI_Group_excl(world, RANKS, (int[]){1, 1, 1, 1}, &made), &made);
    } else if (strstr(name, "-at-size")) {
        try_range(name, RANKS, RANKS, 1);
    } else if (strstr(name, "-over-size")) {
        try_range(name, 0, RANKS, RANKS - 1);
    } else if (strstr(name, "-long-stride")) {
        try_range(name, 1, 2, INT_MAX);
    } else {
        errx(2, "unknown case %s", name);
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < argc && rank == 0; i++)
        run_case(argv[i]);
    MPI_Finalize();
    return 0;
}
