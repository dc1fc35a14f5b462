// usage: bindings SCENARIO...
// The MPI:: bindings on 4 ranks. Rank 0 prints "ok SCENARIO" for each; a wrong result aborts.
#include <cstdio>
#include <cstring>
#include <map>
#include <mpi.h>
#include <string>
#include <vector>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static int rank, size;
static const int BAD_RANK = 99;
// NOLINTNEXTLINE(cert-err58-cpp): a copy from before MPI::Init is the point
static const MPI::Errhandler early_copy = MPI::ERRORS_THROW_EXCEPTIONS;

static void require(bool holds, const char *text, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d: %s is false\n", line, text);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void messages()
{
    MPI::Datatype pair = MPI::INT.Create_contiguous(2);
    pair.Commit();
    int sent[] = {rank, -rank}, got[2] = {}, left = (rank + size - 1) % size;
    MPI::Status status;
    MPI::Request request = MPI::COMM_WORLD.Irecv(got, 1, pair, MPI::ANY_SOURCE, 7);
    MPI::COMM_WORLD.Send(sent, 1, pair, (rank + 1) % size, 7);
    request.Wait(status);
    REQUIRE(got[1] == -left && status.Get_source() == left && status.Get_count(MPI::INT) == 2);
    pair.Free();
    REQUIRE(pair == MPI::DATATYPE_NULL && request == MPI::REQUEST_NULL);

    int sum = rank;
    MPI::COMM_WORLD.Allreduce(MPI::IN_PLACE, &sum, 1, MPI::INT, MPI::SUM);
    REQUIRE(sum == 6);
}

// Not commutative: 1, 2, 3 and 4 give 1234.
static void join_digits(const void *in, void *inout, int count, const MPI::Datatype &type)
{
    REQUIRE(type == MPI::INT);
    for (int i = 0; i < count; i++) {
        int &right = static_cast<int *>(inout)[i];
        right = std::stoi(std::to_string(static_cast<const int *>(in)[i]) + std::to_string(right));
    }
}

static void multiply(const void *in, void *inout, int count, const MPI::Datatype &)
{
    for (int i = 0; i < count; i++)
        static_cast<int *>(inout)[i] *= static_cast<const int *>(in)[i];
}

static void operations()
{
    // More than once, so that new operations reuse the memory of freed ones.
    for (int round = 0; round < 3; round++) {
        MPI::Op join, product;
        join.Init(join_digits, false);
        product.Init(multiply, true);
        int mine[] = {rank + 1, 4 - rank}, result[2];
        MPI::COMM_WORLD.Allreduce(mine, result, 2, MPI::INT, join);
        REQUIRE(result[0] == 1234 && result[1] == 4321);

        MPI_Request request;
        MPI_Iallreduce(mine, result, 2, MPI_INT, product, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        product.Reduce_local(mine, result, 1, MPI::INT);
        REQUIRE(result[0] == 24 * mine[0] && result[1] == 24);
        product.Free();
        join.Free();
    }
}

static struct {
    int handler, error_class;
    void *object;
    std::string call;
} last_error;

template <typename Object, typename Handle, int id>
static void record(Object &object, int *code, ...) // NOLINT(cert-dcl50-cpp)
{
    va_list rest;
    va_start(rest, code);
    last_error = {id, MPI::Get_error_class(*code), Handle(object), va_arg(rest, const char *)};
    va_end(rest);
}

static bool recorded(int handler, int error_class, void *object)
{
    return last_error.handler == handler && last_error.error_class == error_class &&
           last_error.object == object;
}

static MPI::File open_file()
{
    return MPI::File::Open(MPI::COMM_WORLD, "data",
                           MPI::MODE_CREATE | MPI::MODE_RDWR | MPI::MODE_DELETE_ON_CLOSE,
                           MPI::INFO_NULL);
}

static MPI::Win open_window(int *memory)
{
    return MPI::Win::Create(memory, sizeof *memory, sizeof *memory, MPI::INFO_NULL,
                            MPI::COMM_WORLD);
}

template <typename Object> static void give_handler(Object &object, MPI::Errhandler handler)
{
    object.Set_errhandler(handler);
    handler.Free();
}

static void handlers()
{
    MPI::Intracomm first = MPI::COMM_WORLD.Dup(), second = MPI::COMM_WORLD.Dup();
    // Far more handlers than there may be functions.
    for (int i = 0; i < 1000; i++)
        give_handler(first, MPI::Comm::Create_errhandler(record<MPI::Comm, MPI_Comm, 1>));
    give_handler(second, MPI::Comm::Create_errhandler(record<MPI::Comm, MPI_Comm, 2>));
    MPI::Intracomm heir = first.Dup();
    first.Free();
    heir.Send(&rank, 1, MPI::INT, BAD_RANK, 0);
    REQUIRE(recorded(1, MPI::ERR_RANK, MPI_Comm(heir)) && last_error.call == "MPI_Send");
    second.Call_errhandler(MPI::ERR_TAG);
    REQUIRE(recorded(2, MPI::ERR_TAG, MPI_Comm(second)));
    heir.Free();
    second.Free();

    int memory = 0;
    MPI::Win window = open_window(&memory);
    give_handler(window, MPI::Win::Create_errhandler(record<MPI::Win, MPI_Win, 3>));
    window.Put(&rank, 1, MPI::INT, BAD_RANK, 0, 1, MPI::INT);
    REQUIRE(recorded(3, MPI::ERR_RANK, MPI_Win(window)));
    window.Free();

    MPI::File file = open_file();
    give_handler(file, MPI::File::Create_errhandler(record<MPI::File, MPI_File, 4>));
    file.Write(&rank, -1, MPI::INT);
    REQUIRE(recorded(4, MPI::ERR_COUNT, MPI_File(file)));
    file.Close();
}

template <typename Call> static int thrown_by(Call call)
{
    try {
        call();
    } catch (MPI::Exception &error) {
        REQUIRE(strstr(error.Get_error_string(), "MPI_ERR_"));
        return error.Get_error_class();
    }
    return MPI::SUCCESS;
}

static void send_wrongly()
{
    MPI::COMM_WORLD.Send(&rank, 1, MPI::INT, BAD_RANK, 0);
}

static void exceptions()
{
    MPI::COMM_WORLD.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    REQUIRE(thrown_by(send_wrongly) == MPI::ERR_RANK);
    REQUIRE(thrown_by([] { MPI::INT.Create_contiguous(-1); }) == MPI::ERR_COUNT);
    MPI::Errhandler current = MPI::COMM_WORLD.Get_errhandler();
    REQUIRE(current == MPI::ERRORS_THROW_EXCEPTIONS);
    current.Free();

    int memory = 0;
    MPI::Win window = open_window(&memory);
    window.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    REQUIRE(thrown_by([&] { window.Put(&rank, 1, MPI::INT, BAD_RANK, 0, 1, MPI::INT); }) ==
            MPI::ERR_RANK);
    window.Free();

    MPI::File file = open_file();
    file.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    REQUIRE(thrown_by([&] { file.Write(&rank, -1, MPI::INT); }) == MPI::ERR_COUNT);
    file.Close();
}

static void early_exceptions()
{
    MPI::COMM_WORLD.Set_errhandler(early_copy);
    REQUIRE(thrown_by(send_wrongly) == MPI::ERR_RANK);
}

// The functions are never called, so any distinct addresses will do.
static void too_many_handlers()
{
    static char addresses[257];
    MPI::COMM_WORLD.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    for (char &address : addresses) {
        auto *function = reinterpret_cast<MPI::Comm::Errhandler_function *>(&address);
        int error = thrown_by([&] { MPI::Comm::Create_errhandler(function).Free(); });
        REQUIRE(error == (&address < addresses + 256 ? MPI::SUCCESS : MPI::ERR_NO_MEM));
    }
}

static void no_exceptions()
{
    MPI::COMM_WORLD.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    REQUIRE(thrown_by(send_wrongly) == MPI::SUCCESS && MPI::mpi_errno == MPI::ERR_RANK);
}

template <typename Object>
static int copy_next(const Object &, int, void *, void *in, void *out, bool &keep)
{
    *static_cast<void **>(out) = static_cast<char *>(in) + 1;
    keep = true;
    return MPI::SUCCESS;
}

template <typename Object> static int count_deletion(Object &, int, void *, void *deletions)
{
    ++*static_cast<int *>(deletions);
    return MPI::SUCCESS;
}

static int note_class(MPI::Comm &comm, int, void *, void *is_cartesian)
{
    *static_cast<bool *>(is_cartesian) = dynamic_cast<MPI::Cartcomm *>(&comm) != nullptr;
    return MPI::SUCCESS;
}

static int copy_type_next(const MPI::Datatype &type, int key, void *state, const void *in,
                          void *out, bool &keep)
{
    return copy_next(type, key, state, const_cast<void *>(in), out, keep);
}

static void attributes()
{
    static char text[] = "ab";
    static int deletions;
    char *value = nullptr;

    int key = MPI::Comm::Create_keyval(copy_next<MPI::Comm>, count_deletion<MPI::Comm>, &deletions);
    // This attribute and its key are left for MPI::Finalize.
    MPI::COMM_SELF.Set_attr(key, text);
    MPI::Intracomm comm = MPI::COMM_SELF.Dup();
    REQUIRE(comm.Get_attr(key, &value) && *value == 'b');
    comm.Free();

    key = MPI::Datatype::Create_keyval(copy_type_next, count_deletion<MPI::Datatype>, &deletions);
    MPI::Datatype type = MPI::INT.Dup();
    type.Set_attr(key, text);
    MPI::Datatype twin = type.Dup();
    REQUIRE(twin.Get_attr(key, &value) && *value == 'b');
    type.Free();
    twin.Free();

    int memory = 0;
    key = MPI::Win::Create_keyval(MPI_WIN_NULL_COPY_FN, count_deletion<MPI::Win>, &deletions);
    MPI::Win window = open_window(&memory);
    window.Set_attr(key, text);
    window.Free();
    REQUIRE(deletions == 4);

    bool periodic = true, is_cartesian = false;
    key = MPI::Comm::Create_keyval(MPI_COMM_NULL_COPY_FN, note_class, &is_cartesian);
    MPI::Cartcomm ring = MPI::COMM_WORLD.Create_cart(1, &size, &periodic, false);
    ring.Set_attr(key, text);
    ring.Free();
    MPI::Comm::Free_keyval(key);
    REQUIRE(is_cartesian);
}

static void files()
{
    MPI::File file = open_file();
    file.Set_view(0, MPI::INT, MPI::INT, "native", MPI::INFO_NULL);
    int square = rank * rank;
    file.Write_at_all(rank, &square, 1, MPI::INT);
    file.Sync();
    MPI::COMM_WORLD.Barrier();
    std::vector<int> all(size);
    file.Read_at_all(0, all.data(), size, MPI::INT);
    REQUIRE(all == std::vector<int>({0, 1, 4, 9}));
    file.Close();
    REQUIRE(MPI_File(file) == MPI_FILE_NULL);
}

int main(int argc, char **argv)
{
    const std::map<std::string, void (*)()> scenarios = {{"messages", messages},
                                                         {"operations", operations},
                                                         {"handlers", handlers},
                                                         {"attributes", attributes},
                                                         {"files", files},
                                                         {"exceptions", exceptions},
                                                         {"early-exceptions", early_exceptions},
                                                         {"no-exceptions", no_exceptions},
                                                         {"too-many-handlers", too_many_handlers}};
    MPI::Init(argc, argv);
    rank = MPI::COMM_WORLD.Get_rank();
    size = MPI::COMM_WORLD.Get_size();
    for (int i = 1; i < argc; i++) {
        scenarios.at(argv[i])();
        MPI::COMM_WORLD.Barrier();
        if (rank == 0)
            printf("ok %s\n", argv[i]);
    }
    MPI::Finalize();
}
