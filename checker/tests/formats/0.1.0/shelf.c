#include "shelf.h"

struct shelf shelf_default;

int shelf_print(struct shelf *shelf, enum shelf_side side, FILE *to)
{
    return fprintf(to, "%d %d", shelf->a, side);
}
