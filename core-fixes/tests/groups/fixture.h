// Groups of any size in one process. Their members are names that no real process has.
#pragma once

#include "ompi_config.h"

#include "ompi/group/group.h"

enum { FIRST_JOB = 0x12340001, SECOND_JOB = 0x12340002 };

typedef struct {
    MPI_Group first, second;
    int shared; // how many members both have
} GroupPair;

// The same sequence on every run.
int random_below(int limit);
int *ascending_ranks(int count);
void shuffle(int *values, int count);

// The caller fills grp_proc_pointers.
MPI_Group allocate_group(int size);

// Two groups of `size` sentinels. The shape is "shuffled", "disjoint" or "two-job"; or "bitmap" or
// "sporadic" for subsets of a larger group, which a build with sparse groups stores in that format.
GroupPair make_pair(const char *shape, int size);

// The test that MPI_Intercomm_create applies.
bool groups_overlap(MPI_Group first, MPI_Group second);
