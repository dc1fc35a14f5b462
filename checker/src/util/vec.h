// Growable arrays. A zeroed one is empty; pushing moves the items, so keep indexes across a push.
#pragma once

#include <stdlib.h>

#include "util/memory.h"

#define VEC(item_type)                                                                             \
    struct {                                                                                       \
        item_type *items;                                                                          \
        size_t count, capacity;                                                                    \
    }

// Frees the items of a local VEC at the end of its scope.
#define AUTO_VEC CLEANUP(free_pointee)

#define VEC_RESERVE(vec, extra)                                                                    \
    ((vec).count + (extra) <= (vec).capacity                                                       \
         ? (void)0                                                                                 \
         : (void)((vec).capacity = 2 * (vec).count + (extra) + 7,                                  \
                  (vec).items = reallocate((vec).items, (vec).capacity, sizeof *(vec).items)))

// Variadic so that the item can be a compound literal. It must not change `vec` itself.
#define VEC_PUSH(vec, ...)                                                                         \
    (VEC_RESERVE(vec, 1), (vec).items[(vec).count] = (__VA_ARGS__), (void)(vec).count++)

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_POP(vec) ((vec).items[--(vec).count])

#define VEC_SORT(vec, compare)                                                                     \
    ((vec).count > 1 ? qsort((vec).items, (vec).count, sizeof *(vec).items, compare) : (void)0)

// `item` points at each element of anything that has `items` and `count`.
#define FOR_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec).items) *(item) = (vec).items;                                           \
         (item) && (item) < (vec).items + (vec).count; (item)++)

// -1, 0 or 1, for sort functions.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
