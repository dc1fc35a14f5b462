// What the info and communicator tests share. A program is a table of named scenarios; its first
// argument picks one, or is --list. A rank that finds a fault prints "FAIL: ..." and exits 1.
#ifndef SCENARIO_H
#define SCENARIO_H

#include <mpi.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
// A list of keys and values, in turn.
#define PAIRS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

struct scenario {
    const char *name;
    void (*run)(void);
};

__attribute__((format(printf, 1, 2), noreturn)) static inline void fail(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    printf("FAIL: %s\n", message);
    fflush(stdout);
    _exit(1);
}

static inline int rank_in(MPI_Comm comm)
{
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline MPI_Info info_of(const char *const *pairs)
{
    MPI_Info info;
    MPI_Info_create(&info);
    for (; *pairs; pairs += 2)
        MPI_Info_set(info, pairs[0], pairs[1]);
    return info;
}

// Frees info. The value "absent" stands for a key that must not be there.
static inline void expect_hints(MPI_Info info, const char *const *pairs)
{
    for (; *pairs; pairs += 2) {
        char value[MPI_MAX_INFO_VAL + 1] = "absent";
        int found;
        MPI_Info_get(info, pairs[0], MPI_MAX_INFO_VAL, value, &found);
        REQUIRE(strcmp(value, pairs[1]) == 0, "%s is %s, not %s", pairs[0], value, pairs[1]);
    }
    MPI_Info_free(&info);
}

static inline void set_comm(MPI_Comm comm, const char *const *pairs)
{
    MPI_Info info = info_of(pairs);
    MPI_Comm_set_info(comm, info);
    MPI_Info_free(&info);
}

static inline void expect_comm(MPI_Comm comm, const char *const *pairs)
{
    MPI_Info info;
    MPI_Comm_get_info(comm, &info);
    expect_hints(info, pairs);
}

static inline MPI_Comm dup_world_with(const char *const *pairs)
{
    MPI_Comm comm;
    MPI_Info info = info_of(pairs);
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
    MPI_Info_free(&info);
    return comm;
}

static inline void report_hang(int signal_number)
{
    static const char message[] = "FAIL: hung\n";
    (void)signal_number;
    _exit(write(STDOUT_FILENO, message, sizeof message - 1) < 0 ? 2 : 1);
}

// A scenario counts as hung after $HUNG_AFTER seconds, if that is set.
static inline void run_scenario(const char *name, const struct scenario *table, size_t count)
{
    const char *hung_after = getenv("HUNG_AFTER");
    while (count > 0 && (!name || strcmp(table[count - 1].name, name) != 0))
        count--;
    REQUIRE(count > 0, "no such scenario");
    signal(SIGALRM, report_hang);
    alarm(hung_after ? (unsigned)strtoul(hung_after, NULL, 10) : 0);
    table[count - 1].run();
    alarm(0);
}

static inline int scenario_main(char **argv, int threads, const struct scenario *table,
                                size_t count)
{
    int provided;
    if (argv[1] && strcmp(argv[1], "--list") == 0) {
        for (size_t i = 0; i < count; i++)
            puts(table[i].name);
        return 0;
    }
    MPI_Init_thread(NULL, NULL, threads, &provided);
    REQUIRE(provided >= threads, "thread level %d is not available", threads);
    run_scenario(argv[1], table, count);
    MPI_Finalize();
    puts("passed");
    return 0;
}

#endif
