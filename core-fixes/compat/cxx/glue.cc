// What 4.1.4's cxx_glue.h declares, through the public API of MPI and none of Open MPI's structs.
// It calls PMPI_, since a profiling tool never saw these steps.

#include "cxx_glue.h"

#include <cstdarg>
#include <mutex>
#include <utility>

namespace
{

// A C error handler has no argument for the C++ function that it stands for, so each function
// gets an entry point of its own. Handlers that share a function share its entry point.
constexpr size_t MAX_HANDLER_FUNCTIONS = 256;

template <typename Handle> using Invoker = void(Handle *, int *, const char *, void *);
template <typename Handle> using Handler = void(Handle *, int *, ...);

template <typename Handle, Invoker<Handle> *invoke,
          int (*create)(Handler<Handle> *, MPI_Errhandler *)>
class HandlerTable
{
  public:
    static MPI_Errhandler make(ompi_cxx_dummy_fn_t *function)
    {
        MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
        size_t slot = claim(reinterpret_cast<void *>(function));
        if (slot == MAX_HANDLER_FUNCTIONS)
            PMPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_NO_MEM);
        else
            create(entry_point(slot, std::make_index_sequence<MAX_HANDLER_FUNCTIONS>()), &handler);
        return handler;
    }

  private:
    static inline void *functions[MAX_HANDLER_FUNCTIONS];
    static inline std::mutex lock;

    static size_t claim(void *function)
    {
        std::lock_guard<std::mutex> guard(lock);
        size_t slot = 0;
        while (slot < MAX_HANDLER_FUNCTIONS && functions[slot] && functions[slot] != function)
            slot++;
        if (slot < MAX_HANDLER_FUNCTIONS && !functions[slot])
            functions[slot] = function;
        return slot;
    }

    // Open MPI passes the name of the failed call after the code.
    // NOLINTNEXTLINE(cert-dcl50-cpp): MPI gives error handlers this type
    template <size_t slot> static void enter(Handle *object, int *code, ...)
    {
        va_list rest;
        va_start(rest, code);
        const char *call = va_arg(rest, const char *);
        va_end(rest);
        invoke(object, code, call, functions[slot]);
    }

    template <size_t... slots>
    static Handler<Handle> *entry_point(size_t slot, std::index_sequence<slots...>)
    {
        static Handler<Handle> *const entries[] = {enter<slots>...};
        return entries[slot];
    }
};

} // namespace

MPI_Errhandler ompi_cxx_errhandler_create_comm(ompi_cxx_dummy_fn_t *fn)
{
    return HandlerTable<MPI_Comm, ompi_mpi_cxx_comm_errhandler_invoke,
                        PMPI_Comm_create_errhandler>::make(fn);
}

MPI_Errhandler ompi_cxx_errhandler_create_win(ompi_cxx_dummy_fn_t *fn)
{
    return HandlerTable<MPI_Win, ompi_mpi_cxx_win_errhandler_invoke,
                        PMPI_Win_create_errhandler>::make(fn);
}

MPI_Errhandler ompi_cxx_errhandler_create_file(ompi_cxx_dummy_fn_t *fn)
{
    return HandlerTable<MPI_File, ompi_mpi_cxx_file_errhandler_invoke,
                        PMPI_File_create_errhandler>::make(fn);
}

int ompi_cxx_errhandler_invoke_comm(MPI_Comm comm, int ret, const char *)
{
    PMPI_Comm_call_errhandler(comm, ret);
    return ret;
}

// The bindings call this only on MPI_FILE_NULL, which MPI_File_call_errhandler refuses.
int ompi_cxx_errhandler_invoke_file(MPI_File, int ret, const char *message)
{
    return ompi_cxx_errhandler_invoke_comm(MPI_COMM_WORLD, ret, message);
}

ompi_cxx_communicator_type_t ompi_cxx_comm_get_type(MPI_Comm comm)
{
    int inter = 0, topology = MPI_UNDEFINED;
    if (PMPI_Comm_test_inter(comm, &inter) != MPI_SUCCESS ||
        PMPI_Topo_test(comm, &topology) != MPI_SUCCESS)
        return OMPI_CXX_COMM_TYPE_UNKNOWN;
    if (topology == MPI_GRAPH)
        return OMPI_CXX_COMM_TYPE_GRAPH;
    if (topology == MPI_CART)
        return OMPI_CXX_COMM_TYPE_CART;
    return inter ? OMPI_CXX_COMM_TYPE_INTERCOMM : OMPI_CXX_COMM_TYPE_INTRACOMM;
}

// MPI does not say when a key's last attribute has gone, so the bindings' few words of state for
// each key are never freed.
int ompi_cxx_attr_create_keyval_comm(MPI_Comm_copy_attr_function *copy_fn,
                                     MPI_Comm_delete_attr_function *delete_fn, int *keyval,
                                     void *extra_state, int, void *)
{
    return PMPI_Comm_create_keyval(copy_fn, delete_fn, keyval, extra_state);
}

int ompi_cxx_attr_create_keyval_win(MPI_Win_copy_attr_function *copy_fn,
                                    MPI_Win_delete_attr_function *delete_fn, int *keyval,
                                    void *extra_state, int, void *)
{
    return PMPI_Win_create_keyval(copy_fn, delete_fn, keyval, extra_state);
}

int ompi_cxx_attr_create_keyval_type(MPI_Type_copy_attr_function *copy_fn,
                                     MPI_Type_delete_attr_function *delete_fn, int *keyval,
                                     void *extra_state, int, void *)
{
    return PMPI_Type_create_keyval(copy_fn, delete_fn, keyval, extra_state);
}

// A data representation stays registered until the program ends.
ompi_cxx_intercept_file_extra_state_t *ompi_cxx_new_intercept_state(void *read_fn_cxx,
                                                                    void *write_fn_cxx,
                                                                    void *extent_fn_cxx,
                                                                    void *extra_state_cxx)
{
    return new (std::nothrow) ompi_cxx_intercept_file_extra_state_t{read_fn_cxx, write_fn_cxx,
                                                                    extent_fn_cxx, extra_state_cxx};
}
