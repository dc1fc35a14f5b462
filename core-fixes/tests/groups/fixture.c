#include "fixture.h"

#include "ompi/communicator/communicator.h"
#include <err.h>

int random_below(int limit)
{
    static unsigned short state[3] = {1, 2, 3};
    return (int)(nrand48(state) % limit);
}

int *ascending_ranks(int count)
{
    int *ranks = calloc(count + 1, sizeof *ranks);
    for (int i = 0; i < count; i++)
        ranks[i] = i;
    return ranks;
}

void shuffle(int *values, int count)
{
    for (int i = count - 1; i > 0; i--) {
        int other = random_below(i + 1), value = values[i];
        values[i] = values[other];
        values[other] = value;
    }
}

MPI_Group allocate_group(int size)
{
#if OMPI_MAJOR_VERSION >= 5
    return ompi_group_allocate(ompi_mpi_comm_world.comm.c_local_group, size);
#else
    return ompi_group_allocate(size);
#endif
}

// Member i of a job has vpid offset + i. With two jobs, both have the same vpids.
static MPI_Group sentinel_group(int size, int jobs, int offset, bool shuffled)
{
    MPI_Group group = allocate_group(size);
    int *order = ascending_ranks(size);
    if (shuffled)
        shuffle(order, size);
    for (int i = 0; i < size; i++) {
        opal_process_name_t name = {FIRST_JOB + order[i] % jobs, offset + order[i] / jobs};
        group->grp_proc_pointers[i] = (ompi_proc_t *)ompi_proc_name_to_sentinel(name);
    }
    free(order);
    return group;
}

// Siblings with the same members: neither is the parent of the other.
static GroupPair subset_pair(bool bitmap, int size)
{
    enum { RUN = 4 };
    GroupPair pair = {.shared = size};
    MPI_Group parent = sentinel_group(2 * size + RUN, 1, 0, true);
    int *ranks = ascending_ranks(size);
    for (int i = 0; i < size; i++)
        ranks[i] = bitmap ? 2 * i + random_below(2) : (size - 1 - i) / RUN * 2 * RUN + i % RUN;
    MPI_Group_incl(parent, size, ranks, &pair.first);
    MPI_Group_incl(parent, size, ranks, &pair.second);
    if (!(bitmap ? OMPI_GROUP_IS_BITMAP(pair.first) : OMPI_GROUP_IS_SPORADIC(pair.first)))
        errx(2, "the group is not in the sparse format that was asked for");
    MPI_Group_free(&parent);
    free(ranks);
    return pair;
}

GroupPair make_pair(const char *shape, int size)
{
    if (strcmp(shape, "bitmap") == 0 || strcmp(shape, "sporadic") == 0)
        return subset_pair(shape[0] == 'b', size);

    bool disjoint = strcmp(shape, "disjoint") == 0;
    int jobs = strcmp(shape, "two-job") == 0 ? 2 : 1;
    if (!disjoint && jobs == 1 && strcmp(shape, "shuffled") != 0)
        errx(2, "unknown shape %s", shape);
    return (GroupPair){sentinel_group(size, jobs, 0, false),
                       sentinel_group(size, jobs, disjoint ? size : 0, true), disjoint ? 0 : size};
}

#if OMPI_MAJOR_VERSION >= 5
bool groups_overlap(MPI_Group first, MPI_Group second)
{
    return ompi_group_overlap(first, second);
}
#else
// This release tests lists of processes, which its caller has to make for a sparse group.
static ompi_proc_t **process_list(MPI_Group group)
{
    if (OMPI_GROUP_IS_DENSE(group))
        return group->grp_proc_pointers;
    // Not malloc, which a test may have set to fail.
    size_t bytes = group->grp_proc_count * sizeof(ompi_proc_t *);
    ompi_proc_t **list = aligned_alloc(sizeof(ompi_proc_t *), bytes);
    for (int i = 0; i < group->grp_proc_count; i++)
        list[i] = ompi_group_get_proc_ptr_raw(group, i);
    return list;
}

bool groups_overlap(MPI_Group first, MPI_Group second)
{
    ompi_proc_t **left = process_list(first), **right = process_list(second);
    int result =
        ompi_comm_overlapping_groups(first->grp_proc_count, left, second->grp_proc_count, right);
    if (left != first->grp_proc_pointers)
        free(left);
    if (right != second->grp_proc_pointers)
        free(right);
    return result != OMPI_SUCCESS;
}
#endif
