#include "api.h"

struct state {
    int only_in_first;
};

const int table[] = {1, 2, 3};
struct node head;
__thread int last_error;
struct state first_state;

int walk(const struct node *node, const count limit)
{
    return node->visit(node->next, "%lu", limit);
}

int walk_alias(const struct node *node, count limit) __attribute__((weak, alias("walk")));

int sum(const int *values)
{
    return values[0] * values[1] + values[2];
}

// The same code as sum, which optimisers and linkers fold into it.
int same_sum(const int *values)
{
    return values[0] * values[1] + values[2];
}

__attribute__((cold, noinline)) static int give_up(int (*rare)(int))
{
    return rare(rare(1));
}

int mostly_hot(int value, int (*rare)(int))
{
    if (value < 0)
        return give_up(rare) + rare(value) * rare(2);
    return sum(table) + value;
}

void nothing(void)
{
}
