// libraries: -lbpf
// Passes options that other bytes follow. With good options, it is the file that is refused.
#include <bpf/libbpf.h>
#include <errno.h>
#include <string.h>

int main(void)
{
    struct {
        struct bpf_object_open_opts options;
        char after[64];
    } own = {.options.sz = sizeof own.options};
    memset(own.after, 1, sizeof own.after);
    return bpf_object__open_file("no-such-file", &own.options) || errno != ENOENT;
}
