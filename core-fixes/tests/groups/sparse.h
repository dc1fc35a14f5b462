// Included first, this compiles Open MPI's group sources as --enable-sparse-groups would.
#include "ompi_config.h"

#undef OMPI_GROUP_SPARSE
#define OMPI_GROUP_SPARSE 1
