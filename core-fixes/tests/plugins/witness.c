// Two components as a vendor would build them outside the tree. Each prints what it sees, and then
// declines to run.
#include "ompi_config.h"

#include "ompi/communicator/communicator.h"
#include "ompi/mca/coll/coll.h"
#include "opal/mca/btl/btl.h"

static int coll_init(__attribute__((unused)) bool progress_threads,
                     __attribute__((unused)) bool mpi_threads)
{
    return OMPI_SUCCESS;
}

static mca_coll_base_module_t *coll_query(MPI_Comm comm, __attribute__((unused)) int *priority)
{
    if (comm == MPI_COMM_WORLD)
        printf("coll sees rank %d of %d\n", ompi_comm_rank(comm), ompi_comm_size(comm));
    return NULL;
}

static mca_btl_base_module_t **btl_init(int *count, __attribute__((unused)) bool progress_threads,
                                        __attribute__((unused)) bool mpi_threads)
{
    puts("btl is loaded");
    *count = 0;
    return NULL;
}

#if OMPI_MAJOR_VERSION >= 5
#define COLL_VERSION MCA_COLL_BASE_VERSION_2_4_0
#else
#define COLL_VERSION MCA_COLL_BASE_VERSION_2_0_0
#endif

const mca_coll_base_component_t mca_coll_witness_component = {
    .collm_version = {COLL_VERSION, .mca_component_name = "witness"},
    .collm_init_query = coll_init,
    .collm_comm_query = coll_query,
};

const mca_btl_base_component_t mca_btl_witness_component = {
    .btl_version = {MCA_BTL_DEFAULT_VERSION("witness")},
    .btl_init = btl_init,
};
