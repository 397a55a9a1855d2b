#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool wt_array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (wanted <= *capacity) {
        return true;
    }
    if (wanted > SIZE_MAX / 2 / item_size) {
        return false;
    }
    size_t room = 2 * *capacity > wanted ? 2 * *capacity : wanted;
    room = room < 8 ? 8 : room;

    char *old = NULL;
    memcpy(&old, items, sizeof old);
    char *grown = realloc(old, room * item_size);
    if (!grown) {
        return false;
    }
    memset(grown + *capacity * item_size, 0, (room - *capacity) * item_size);
    memcpy(items, &grown, sizeof grown);
    *capacity = room;
    return true;
}
