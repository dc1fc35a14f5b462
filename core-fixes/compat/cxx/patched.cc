// The throwing error handler, on a libmpi that has it: one with patch 0102.

#include "cxx_glue.h"

extern "C" void ompi_errhandler_set_cxx_callbacks(MPI_Comm_errhandler_function *,
                                                  MPI_File_errhandler_function *,
                                                  MPI_Win_errhandler_function *);

MPI_Errhandler ompi_cxx_throwing_errhandler()
{
    return reinterpret_cast<MPI_Errhandler>(&ompi_mpi_errors_throw_exceptions);
}

void ompi_cxx_errhandler_set_callbacks(MPI_Errhandler, MPI_Comm_errhandler_function *comm_fn,
                                       MPI_File_errhandler_function *file_fn,
                                       MPI_Win_errhandler_function *win_fn)
{
    ompi_errhandler_set_cxx_callbacks(comm_fn, file_fn, win_fn);
}
