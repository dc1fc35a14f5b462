#include <stdio.h>

#define SHELF_SLOTS 4
#define SHELF_KEY "shelf.slots"
#define SHELF_RATIO 0.5
#define SHELF_DEFAULT (&shelf_default)
#define shelf_is_empty(s) ((s)->count == 0)

enum shelf_side { SHELF_LEFT, SHELF_RIGHT };

struct shelf {
#ifdef REORDERED
    int e, d, c, b, a;
#else
    int a, b, c, d, e;
#endif
    unsigned count : 7;
    long double weight;
    void (*on_full)(struct shelf *);
};

extern struct shelf shelf_default;
int shelf_print(struct shelf *shelf, enum shelf_side side, FILE *to);
