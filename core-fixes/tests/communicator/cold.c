// The communicator's members that are allocated on first use (5.0.7).
#include "ompi_config.h"

#include "../info/scenario.h"
#include "ompi/communicator/communicator.h"

#include <pthread.h>

enum { SIZE_LIMIT = 320, PAD = 512, THREADS = 4, ROUNDS = 200 };

static void size(void)
{
    printf("debug=%d ulfm=%d size=%zu\n", OPAL_ENABLE_DEBUG, OPAL_ENABLE_FT_MPI,
           sizeof(ompi_communicator_t));
    REQUIRE(sizeof(ompi_communicator_t) <= SIZE_LIMIT, "a communicator is over %d bytes",
            SIZE_LIMIT);
    REQUIRE(sizeof ompi_mpi_comm_world == PAD, "the pad has changed");
}

static void use_lock_and_table(MPI_Comm comm)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Errhandler handler;
    MPI_Comm_set_name(comm, "named");
    MPI_Comm_get_name(comm, name, &length);
    REQUIRE(strcmp(name, "named") == 0, "the name is %s", name);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_get_errhandler(comm, &handler);
    REQUIRE(handler == MPI_ERRORS_RETURN, "the error handler is another");
    MPI_Errhandler_free(&handler);
    expect_comm(comm, PAIRS("mpi_assert_no_any_source", "false"));
}

static void predefined(void)
{
    use_lock_and_table(MPI_COMM_WORLD);
    use_lock_and_table(MPI_COMM_SELF);
}

static const char *accept_value(__attribute__((unused)) opal_infosubscriber_t *object,
                                __attribute__((unused)) const char *key, const char *value)
{
    return value;
}

static const char *const THREAD_KEYS[THREADS] = {"first", "second", "third", "fourth"};
static MPI_Comm fresh[ROUNDS];
static pthread_barrier_t together;

// Half of the threads reach for the table first, and half for the lock.
static void *race(void *own_key)
{
    const char *const *key = own_key;
    bool table_first = (key - THREAD_KEYS) % 2 == 0;
    for (int i = 0; i < ROUNDS; i++) {
        pthread_barrier_wait(&together);
        if (!table_first)
            use_lock_and_table(fresh[i]);
        opal_infosubscribe_subscribe(&fresh[i]->super, *key, "default", accept_value);
        use_lock_and_table(fresh[i]);
    }
    return NULL;
}

static void threads(void)
{
    pthread_t racers[THREADS];
    pthread_barrier_init(&together, NULL, THREADS);
    for (int i = 0; i < ROUNDS; i++)
        MPI_Comm_dup(MPI_COMM_SELF, &fresh[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&racers[i], NULL, race, (void *)&THREAD_KEYS[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(racers[i], NULL);
    for (int i = 0; i < ROUNDS; i++) {
        // Only a subscription that survived can change its key.
        for (int j = 0; j < THREADS; j++) {
            set_comm(fresh[i], PAIRS(THREAD_KEYS[j], "changed"));
            expect_comm(fresh[i], PAIRS(THREAD_KEYS[j], "changed"));
        }
        MPI_Comm_free(&fresh[i]);
    }
}

static void sessions(void)
{
    for (int i = 0; i < 3; i++) {
        MPI_Info info = info_of(PAIRS("thread_level", "MPI_THREAD_MULTIPLE"));
        MPI_Session session;
        MPI_Group group;
        MPI_Comm comm;
        MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &session);
        MPI_Info_free(&info);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
        use_lock_and_table(comm);
        // MPI_COMM_NULL is built anew for each session, in the same memory.
        REQUIRE(opal_infosubscribe_subscribe(&MPI_COMM_NULL->super, "key", "", accept_value) == 0,
                "could not subscribe");
        MPI_Comm_free(&comm);
        MPI_Group_free(&group);
        MPI_Session_finalize(&session);
    }
}

int main(int argc, char **argv)
{
    static const struct scenario table[] = {
        {"size", size},
        {"predefined", predefined},
        {"threads", threads},
    };
    if (argc > 1 && strcmp(argv[1], "sessions") == 0) {
        sessions();
        puts("passed");
        return 0;
    }
    return scenario_main(argv, MPI_THREAD_MULTIPLE, table, COUNT(table));
}
