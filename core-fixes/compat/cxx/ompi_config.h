/* Stands in for the header that 4.1.4's configure writes, with only what the bindings ask of it. */
#pragma once

#define OMPI_IDENT_STRING "4.1.4"

/* Programs may name the Fortran datatypes, which libmpi has in every configuration. */
#define OMPI_BUILD_FORTRAN_BINDINGS 1
