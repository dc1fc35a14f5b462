// One checked call of each collective that coll/tuned implements.
#pragma once

#include <mpi.h>
#include <stdbool.h>

enum { MAX_RANKS = 16, MAX_INTS = 30000 };

// How ints lie in a buffer: so many to an element of the type, and so far from one to the next.
typedef struct {
    MPI_Datatype type;
    int ints, stride;
} Layout;

typedef struct {
    MPI_Comm comm;
    MPI_Comm plain_comm; // the same ranks, with no algorithm forced
    int rank, size, root;
    int ints; // in a block: a multiple of every layout's
    Layout send, receive;
    bool in_place;
    int junk_count; // these two go wherever the standard ignores an argument
    MPI_Datatype junk_type;
} Call;

// Tells whether the call succeeded here, with the right data and nothing written around it.
typedef bool Collective(const Call *call);

// NULL if there is no such collective.
Collective *collective_named(const char *name);
