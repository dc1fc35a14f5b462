// libraries: -lcares
// Has the library fill and free options that other bytes follow.
#include <ares.h>
#include <string.h>

int main(void)
{
    struct {
        struct ares_options options;
        char after[64];
    } own = {0}, untouched;
    memset(own.after, 1, sizeof own.after);
    untouched = own;
    ares_channel channel;
    int mask;
    if (ares_init(&channel) != ARES_SUCCESS ||
        ares_save_options(channel, &own.options, &mask) != ARES_SUCCESS)
        return 1;
    ares_destroy_options(&own.options);
    return memcmp(own.after, untouched.after, sizeof own.after) != 0;
}
