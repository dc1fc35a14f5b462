// What Open MPI's own layers see of hints. Needs 1 rank, and creates a file in the current folder.
#include "ompi_config.h"

#include "../soiled_malloc.h"
#include "ompi/communicator/communicator.h"
#include "ompi/file/file.h"
#include "ompi/mca/osc/base/base.h"
#include "ompi/win/win.h"
#include "opal/util/info_subscriber.h"
#include "scenario.h"

#if OMPI_MAJOR_VERSION >= 5
typedef const char *text;
#else
typedef char *text;
#endif

static char heard[MPI_MAX_INFO_VAL + 1];

// Knows nothing of MPI, as a transport in OPAL would not. It takes "low" and "high".
static text on_priority(__attribute__((unused)) opal_infosubscriber_t *object,
                        __attribute__((unused)) text key, text value)
{
    snprintf(heard, sizeof heard, "%s", value);
    return strcmp(value, "low") == 0 || strcmp(value, "high") == 0 ? value : NULL;
}

static void subscribe(opal_infosubscriber_t *object)
{
    REQUIRE(opal_infosubscribe_subscribe(object, "priority", "low", on_priority) == OPAL_SUCCESS,
            "could not subscribe");
}

static void expect_heard(const char *value)
{
    REQUIRE(strcmp(heard, value) == 0, "the subscriber heard %s, not %s", heard, value);
}

static void subscriber(void)
{
    MPI_Comm comm = dup_world_with(PAIRS("colour", "red"));
    subscribe(&comm->super);
    expect_comm(comm, PAIRS("priority", "low"));
    set_comm(comm, PAIRS("priority", "high"));
    expect_heard("high");
    set_comm(comm, PAIRS("priority", "banana"));
    expect_heard("banana");
    expect_comm(comm, PAIRS("priority", "high"));
    MPI_Comm_free(&comm);
}

static void late_subscriber(void)
{
    static const char *const outcomes[][2] = {{"high", "high"}, {"banana", "low"}};
    for (size_t i = 0; i < COUNT(outcomes); i++) {
        MPI_Comm comm = dup_world_with(PAIRS("colour", "red"));
        set_comm(comm, PAIRS("priority", outcomes[i][0]));
        expect_comm(comm, PAIRS("priority", "absent"));
        subscribe(&comm->super);
        expect_heard(outcomes[i][1]);
        expect_comm(comm, PAIRS("priority", outcomes[i][1]));
        MPI_Comm_free(&comm);
    }
}

static void window_and_file_subscribers(void)
{
    MPI_Info high = info_of(PAIRS("priority", "high"));
    MPI_Win win;
    MPI_File file;
    void *base;
    MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_SELF, &base, &win);
    subscribe(&win->super);
    MPI_Win_set_info(win, high);
    expect_heard("high");
    MPI_Win_free(&win);

    MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    subscribe(&file->super);
    MPI_File_set_info(file, high);
    expect_heard("high");
    MPI_File_close(&file);
    MPI_Info_free(&high);
}

static void ordering_is_read(void)
{
    MPI_Info info = info_of(PAIRS("accumulate_ordering", "none"));
    MPI_Win win;
    void *base;
    MPI_Win_allocate(8, 1, info, MPI_COMM_SELF, &base, &win);
    REQUIRE(win->w_acc_order == OMPI_WIN_ACC_ORDER_NONE, "w_acc_order is %d", win->w_acc_order);
    MPI_Win_free(&win);
    MPI_Info_free(&info);
}

static void rename_osc_component(const char *from, const char *to)
{
    mca_base_component_list_item_t *item;
    opal_list_t *components = &ompi_osc_base_framework.framework_components;
    OPAL_LIST_FOREACH(item, components, mca_base_component_list_item_t)
    {
        char *name = (char *)item->cli_component->mca_component_name;
        if (strcmp(name, from) == 0)
            snprintf(name, sizeof item->cli_component->mca_component_name, "%s", to);
    }
}

// Debian has no Portals 4 library, so another component runs under that one's name.
static void portals4_keeps_its_hints(void)
{
    MPI_Info none = info_of(PAIRS("accumulate_ordering", "none"));
    MPI_Info ordered = info_of(PAIRS("accumulate_ordering", "waw")), used;
    MPI_Win win;
    void *base;
    MPI_Win_allocate(8, 1, none, MPI_COMM_SELF, &base, &win); // loads the components
    MPI_Win_free(&win);
    rename_osc_component("sm", "portals4");
    MPI_Win_allocate_shared(8, 1, none, MPI_COMM_SELF, &base, &win);
    rename_osc_component("portals4", "sm");
    MPI_Win_set_info(win, ordered);
    MPI_Win_get_info(win, &used);
    expect_hints(used, PAIRS("accumulate_ordering", "none"));
    MPI_Win_free(&win);
    MPI_Info_free(&none);
    MPI_Info_free(&ordered);
}

static void assertions_start_clear(void)
{
    MPI_Comm comm;
    soil_new_memory = true;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    soil_new_memory = false;
    REQUIRE(!OMPI_COMM_CHECK_ASSERT_NO_ANY_TAG(comm) && !OMPI_COMM_CHECK_ASSERT_EXACT_LENGTH(comm),
            "c_assertions is %#x", comm->c_assertions);
    MPI_Comm_free(&comm);
}

int main(__attribute__((unused)) int argc, char **argv)
{
    static const struct scenario table[] = {
        {"subscriber", subscriber},
        {"late-subscriber", late_subscriber},
        {"window-and-file-subscribers", window_and_file_subscribers},
        {"ordering-is-read", ordering_is_read},
        {"portals4-keeps-its-hints", portals4_keeps_its_hints},
        {"assertions-start-clear", assertions_start_clear},
    };
    return scenario_main(argv, MPI_THREAD_SINGLE, table, COUNT(table));
}
