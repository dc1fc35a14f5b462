// A little of everything that compilers describe in their own ways. It needs no C library, so it
// compiles for any target. With -DBREAK, two members deep inside swap places.
#pragma once

typedef unsigned long count;
typedef float quad __attribute__((vector_size(16)));
enum level { LOW = -1, MIDDLE, HIGH = 0x7fffffff };
enum mask { ALL_BITS = 0xffffffffffffffffULL };

struct leaf {
#ifdef BREAK
    short second, first;
#else
    short first, second;
#endif
};

typedef struct {
    const struct leaf leaves[2][3];
    unsigned a : 3, b : 9, : 0, whole : 32;
    long long wide : 40;
    _Bool flag : 1;
    union {
        struct {
            char low, high;
        };
        short both;
    };
    char marker[0];
    long double precise;
    double _Complex complex;
    quad vector;
    enum level level;
    enum mask mask;
    _Atomic int counter;
    int aligned __attribute__((aligned(32)));
} bundle;

struct __attribute__((packed)) wire {
    char kind;
    int length : 20;
    long payload[];
};

struct hidden;

struct node {
    struct node *volatile next;
    struct hidden *hidden;
    int (*visit)(struct node *restrict, const char *, ...);
    struct wire *wire;
};

int walk(const struct node *node, const count limit);
int walk_alias(const struct node *node, count limit);
int sum(const int *values);
int same_sum(const int *values);
int mostly_hot(int value, int (*rare)(int));
void nothing(void);
struct wire *wire_of(struct node *node);
extern const int table[];
extern struct node head;
extern __thread int last_error;
