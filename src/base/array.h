/* Growable arrays: a pointer, a count and a capacity that the owner keeps side by side. */
#ifndef WT_BASE_ARRAY_H
#define WT_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define WT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* `items` is the address of the array's pointer. New room is zeroed; on failure nothing changes. */
bool wt_array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* Makes room for `wanted` items in all, doubling so that appending takes constant time. */
#define WT_RESERVE(items, capacity, wanted)                                                        \
    wt_array_reserve(&(items), &(capacity), (wanted), sizeof(__typeof__(*(items))))

#endif
