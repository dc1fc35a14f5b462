/* Stands in for 4.1.4's internal error codes. The glue reports MPI's own. */
#pragma once

#define OMPI_SUCCESS MPI_SUCCESS
#define OMPI_ERR_OUT_OF_RESOURCE MPI_ERR_NO_MEM
