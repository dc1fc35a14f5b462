// The start of each generated program. It prints one character for each pair: + if every value
// arrived, and - if one did not, or the process crashed or hung.
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Not 0, which a wild jump could also end with.
enum { PAIR_WORKS = 77 };

int oracle_good;
volatile unsigned long oracle_address;

// Dying of a signal is slow under qemu, and it says so.
static void give_up(int signal_number)
{
    _exit(signal_number);
}

// Each has a process of its own, so that what one overwrites cannot harm the next.
static int run_pairs(int (*const *pairs)(void), unsigned count)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static const struct rlimit no_core = {0, 0}, seconds = {10, 10};
    setrlimit(RLIMIT_CORE, &no_core);
    for (unsigned i = 0; i < count; i++) {
        int status = 1;
        pid_t child = fork();
        if (!child) {
            // With a damaged stack it may come back to this loop, and must not answer then.
            close(1);
            for (unsigned j = 0; j < sizeof signals / sizeof *signals; j++)
                signal(signals[j], give_up);
            setrlimit(RLIMIT_CPU, &seconds);
            _exit(pairs[i]() ? PAIR_WORKS : 1);
        }
        if (child < 0 || waitpid(child, &status, 0) < 0 ||
            write(1, WIFEXITED(status) && WEXITSTATUS(status) == PAIR_WORKS ? "+" : "-", 1) < 0)
            return 1;
    }
    return 0;
}
