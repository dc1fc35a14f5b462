// What patch 0102 adds to libmpi, for a libmpi that lacks it. It uses two of libmpi's internal
// functions but no offset into its structs, which differ from one configuration to the next.

#include "cxx_glue.h"

#include <algorithm>
#include <cstdio>
#include <iterator>

extern "C" {
MPI_Errhandler ompi_errhandler_create(int object_type,
                                      void (*function)(MPI_Fint *, const MPI_Fint *), int language);
void ompi_op_set_java_callback(MPI_Op op, void *environment, void *object, int base_type);
void ompi_mpi_cxx_op_intercept(void *in, void *inout, int *count, MPI_Datatype *type,
                               MPI_User_function *function);
void ompi_mpi_cxx_throw_exception(int *code);
void ompi_op_set_cxx_callback(MPI_Op op, MPI_User_function *function);
}

namespace
{

constexpr int ERRHANDLER_TYPE_PREDEFINED = 0;
constexpr int ERRHANDLER_LANG_FORTRAN = 1;
constexpr size_t PREDEFINED_OP_PAD = 2048;

MPI_Errhandler throwing_handler;

void throw_code(MPI_Fint *, const MPI_Fint *code)
{
    int c_code = *code;
    ompi_mpi_cxx_throw_exception(&c_code);
}

void call_intercept(void *in, void *inout, int *count, MPI_Datatype *type, int, void *,
                    void *function)
{
    ompi_mpi_cxx_op_intercept(in, inout, count, type,
                              reinterpret_cast<MPI_User_function *>(function));
}

} // namespace

// Fatal until MPI::Init, as in 4.x.
MPI_Errhandler ompi_cxx_throwing_errhandler()
{
    return throwing_handler ? throwing_handler : MPI_ERRORS_ARE_FATAL;
}

// Only a predefined handler can be set on every kind of object, and libmpi gives a new one nothing
// but a Fortran function.
void ompi_cxx_errhandler_set_callbacks(MPI_Errhandler, MPI_Comm_errhandler_function *,
                                       MPI_File_errhandler_function *,
                                       MPI_Win_errhandler_function *)
{
    throwing_handler =
        ompi_errhandler_create(ERRHANDLER_TYPE_PREDEFINED, throw_code, ERRHANDLER_LANG_FORTRAN);
}

// The Java callback carries the user's function, but the intercept that the program has put into
// the op does not take Java's arguments. libmpi stores the three side by side: find them, and put
// an adapter in the intercept's place.
void ompi_op_set_cxx_callback(MPI_Op op, MPI_User_function *function)
{
    void *const stored[] = {reinterpret_cast<void *>(ompi_mpi_cxx_op_intercept), op,
                            reinterpret_cast<void *>(function)};
    ompi_op_set_java_callback(op, stored[1], stored[2], 0);

    void **words = reinterpret_cast<void **>(op), **end = words + PREDEFINED_OP_PAD / sizeof *words;
    void **found = std::search(words, end, std::begin(stored), std::end(stored));
    if (found == end) {
        fprintf(stderr,
                "libmpi_cxx: MPI::Op::Init needs Open MPI 5.0, and this libmpi is another\n");
        PMPI_Abort(MPI_COMM_WORLD, MPI_ERR_INTERN);
    }
    *found = reinterpret_cast<void *>(call_intercept);
}
