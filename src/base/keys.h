/* Numbers distinct keys 0, 1, 2, ... in the order first seen, in constant time for each. The owner
 * keeps whatever belongs to a key in an array at that number. */
#ifndef WT_BASE_KEYS_H
#define WT_BASE_KEYS_H

#include "base/text.h"

#include <stdint.h>

#define WT_NO_KEY SIZE_MAX

/* Start from {0}. */
typedef struct {
    size_t count;
    wt_text bytes;  /* every key, each followed by a NUL */
    size_t *starts; /* of each key in `bytes`, then the end */
    size_t start_capacity;
    size_t *slots; /* open addressing: a key's number plus 1, or 0 */
    size_t slot_count;
} wt_keys;

/* The key's number, or WT_NO_KEY. */
size_t wt_keys_find(const wt_keys *keys, const void *key, size_t length);
/* The key's number, new if need be; WT_NO_KEY when out of memory. */
size_t wt_keys_add(wt_keys *keys, const void *key, size_t length);
/* The key with that number, valid until the next is added. */
const char *wt_keys_get(const wt_keys *keys, size_t number);
void wt_keys_free(wt_keys *keys);

#endif
