#ifndef TICKS
#define TICKS float // int in state-1.abi
#endif

struct state {
    TICKS internal_donotuse;
};

int is_idle(struct state *state)
{
    return !state->internal_donotuse;
}
