// usage: dump FILE...
// Reads each rules file with coll/tuned's own reader, and prints a line for it: its rules, as
// COLLECTIVE/RANKS/BYTES=ALGORITHM,FANINOUT,SEGSIZE[,MAX_REQUESTS], and its first warning, or else
// "rejected" and the message.
#include "ompi_config.h"

#include "ompi/mca/coll/base/coll_base_functions.h"
#include "ompi/mca/coll/tuned/coll_tuned_dynamic_rules.h"
#include "opal/util/show_help.h"
#include <dlfcn.h>
#include <err.h>

static char *message;

// The usual function would print only the first message of a kind.
static int keep_message(const char *file, const char *topic, int header, ...)
{
    va_list arguments;
    va_start(arguments, header);
    message = opal_show_help_vstring(file, topic, false, arguments);
    va_end(arguments);
    return OPAL_SUCCESS;
}

static void print_rules(const ompi_coll_com_rule_t *rules)
{
    for (int i = 0; i < rules->n_msg_sizes; i++) {
        const ompi_coll_msg_rule_t *rule = &rules->msg_rules[i];
        printf(" %d/%d/%zu=%d,%d,%ld", rules->alg_rule_id, rules->mpi_comsize, rule->msg_size,
               rule->result_alg, rule->result_topo_faninout, rule->result_segsize);
        if (rule->result_max_requests > 0)
            printf(",%d", rule->result_max_requests);
    }
}

// Prints the first line of the message that names the file, and forgets the message.
static void print_message(const char *label, const char *file)
{
    char start[PATH_MAX];
    snprintf(start, sizeof start, " %s:", file);
    const char *cause = message ? strstr(message, start) : " silently";
    printf("%s%.*s", label, (int)strcspn(cause, "\n"), cause);
    free(message);
    message = NULL;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    // In some releases, the component is a plug-in.
    int (*read_rules)(char *, ompi_coll_alg_rule_t **, int) =
        dlsym(RTLD_DEFAULT, "ompi_coll_tuned_read_rules_config_file");
    int (*free_rules)(ompi_coll_alg_rule_t *, int) =
        dlsym(RTLD_DEFAULT, "ompi_coll_tuned_free_all_rules");
    if (read_rules == NULL || free_rules == NULL)
        errx(2, "coll/tuned is not loaded");
    opal_show_help = keep_message;

    for (int i = 1; i < argc; i++) {
        ompi_coll_alg_rule_t *table;
        if (read_rules(argv[i], &table, COLLCOUNT) < 0) {
            print_message("rejected", argv[i]);
            printf("\n");
            continue;
        }
        printf("loaded");
        for (int collective = 0; collective < COLLCOUNT; collective++)
            for (int j = 0; j < table[collective].n_com_sizes; j++)
                print_rules(&table[collective].com_rules[j]);
        if (message)
            print_message(" warned", argv[i]);
        printf("\n");
        free_rules(table, COLLCOUNT);
    }
    MPI_Finalize();
    return 0;
}
