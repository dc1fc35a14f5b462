// usage: algorithms RANKS,... INTS,... STYLE,... COLLECTIVE:NUMBER:NAME...
// Forces each algorithm in turn, and checks its data for each communicator size, block size and
// style of arguments. Prints "COLLECTIVE:NUMBER:NAME STYLE" for each pair that went wrong, and then
// how many algorithms it checked.
#include "ompi_config.h"

#include "collectives.h"
#include "opal/constants.h"
#include "opal/mca/base/mca_base_var.h"
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum Style { PLAIN, IN_PLACE, IN_PLACE_JUNK, UNLIKE, UNLIKE_IN_PLACE, STYLES };
static const char *const style_names[STYLES] = {"plain", "in-place", "in-place-junk", "unlike",
                                                "unlike-in-place"};

enum { LAYOUTS = 3, MAX_ITEMS = 16, MAX_ALGORITHMS = 256 };
static Layout layouts[LAYOUTS];

typedef struct {
    int items[MAX_ITEMS], count;
} List;

static void make_layouts(void)
{
    MPI_Datatype triple, gapped;
    MPI_Type_contiguous(3, MPI_INT, &triple);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &gapped);
    MPI_Type_commit(&triple);
    MPI_Type_commit(&gapped);
    layouts[0] = (Layout){MPI_INT, 1, 1};
    layouts[1] = (Layout){gapped, 1, 2};
    layouts[2] = (Layout){triple, 3, 1};
}

// Reads numbers, or the names of styles, none of which may be over the limit.
static List read_list(char *text, int limit)
{
    List list = {0};
    for (char *word; (word = strsep(&text, ","));) {
        int style = 0;
        while (style < STYLES && strcmp(word, style_names[style]) != 0)
            style++;
        char *rest = "";
        long item = style < STYLES ? style : strtol(word, &rest, 10);
        if (*rest || item < 0 || item > limit || list.count == MAX_ITEMS)
            errx(2, "cannot use %s", word);
        list.items[list.count++] = (int)item;
    }
    return list;
}

// coll/tuned reads the variable whenever a communicator is made. MPI_T will not write allgatherv's.
static void force(const char *collective, int algorithm)
{
    char name[128];
    int index, *storage = NULL;
    snprintf(name, sizeof name, "coll_tuned_%s_algorithm", collective);
    if (mca_base_var_find_by_name(name, &index) != OPAL_SUCCESS ||
        mca_base_var_get_value(index, &storage, NULL, NULL) != OPAL_SUCCESS || !storage)
        errx(2, "there is no variable %s", name);
    *storage = algorithm;
}

// Three bcast algorithms, in stock too, split the count, and so need elements of one size.
static int usable_layouts(const char *algorithm)
{
    bool splits = strstr(algorithm, ":split_binary") || strstr(algorithm, ":scatter_allgather");
    return splits ? LAYOUTS - 1 : LAYOUTS;
}

// With unlike types, each rank has another pair of layouts than its neighbours.
static void set_style(Call *call, enum Style style, int kinds)
{
    bool unlike = style == UNLIKE || style == UNLIKE_IN_PLACE;
    bool null = style == PLAIN || style == IN_PLACE;
    call->send = layouts[unlike ? call->rank % kinds : 0];
    call->receive = layouts[unlike ? (call->rank + 1) % kinds : 0];
    call->in_place = style != PLAIN && style != UNLIKE;
    call->junk_count = null ? 0 : 1 + call->rank * 1000;
    call->junk_type = null ? MPI_DATATYPE_NULL : MPI_DOUBLE;
}

// Returns a bit for each style that went wrong on this rank.
static int check_algorithm(const char *algorithm, MPI_Comm comm, List blocks, List styles)
{
    char name[64];
    int length = (int)strcspn(algorithm, ":"), wrong = 0;
    snprintf(name, sizeof name, "%.*s", length, algorithm);
    Collective *collective = collective_named(name);
    if (collective == NULL || algorithm[length] != ':')
        errx(2, "no check for %s", algorithm);

    Call call = {.plain_comm = comm};
    MPI_Comm_rank(comm, &call.rank);
    MPI_Comm_size(comm, &call.size);
    if (strstr(algorithm, "two_proc") && call.size != 2)
        return 0;
    force(name, (int)strtol(algorithm + length + 1, NULL, 10));
    MPI_Comm_dup(comm, &call.comm);
    force(name, 0);

    for (int i = 0; i < blocks.count; i++)
        for (int j = 0; j < styles.count; j++) {
            call.ints = blocks.items[i];
            call.root = (i + j) % call.size;
            set_style(&call, styles.items[j], usable_layouts(algorithm));
            wrong |= !collective(&call) << styles.items[j];
        }
    MPI_Comm_free(&call.comm);
    return wrong;
}

int main(int argc, char **argv)
{
    int rank, size, wrong[MAX_ALGORITHMS] = {0}, count = argc - 4;
    char **algorithms = argv + 4;
    if (count < 1 || count > MAX_ALGORITHMS)
        errx(2, "usage: algorithms RANKS,... INTS,... STYLE,... COLLECTIVE:NUMBER:NAME...");
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    List sizes = read_list(argv[1], size < MAX_RANKS ? size : MAX_RANKS);
    List blocks = read_list(argv[2], MAX_INTS), styles = read_list(argv[3], STYLES - 1);
    make_layouts();

    for (int i = 0; i < sizes.count; i++) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank < sizes.items[i] ? 0 : MPI_UNDEFINED, 0, &comm);
        if (comm == MPI_COMM_NULL)
            continue;
        for (int j = 0; j < count; j++)
            wrong[j] |= check_algorithm(algorithms[j], comm, blocks, styles);
        MPI_Comm_free(&comm);
    }

    MPI_Allreduce(MPI_IN_PLACE, wrong, count, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < count; i++)
        for (int style = 0; style < STYLES; style++)
            if (wrong[i] & 1 << style)
                printf("%s %s\n", algorithms[i], style_names[style]);
    if (rank == 0)
        printf("%d checked\n", count);
    MPI_Finalize();
    return 0;
}
