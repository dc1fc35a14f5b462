#include "api.h"

// The other unit only declares this.
struct hidden {
    bundle bundle;
};

struct state {
    double only_in_second;
};

struct state second_state;

struct wire *wire_of(struct node *node)
{
    return node->hidden->bundle.flag ? node->wire : 0;
}
