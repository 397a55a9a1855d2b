#include "base/keys.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* FNV-1a, with the high bits folded in since only the low ones pick a slot. */
static size_t hash(const void *key, size_t length) {
    const unsigned char *bytes = key;
    uint64_t value = 14695981039346656037U;
    for (size_t i = 0; i < length; i++) {
        value = (value ^ bytes[i]) * 1099511628211U;
    }
    return (size_t)(value ^ value >> 32);
}

static size_t key_length(const wt_keys *keys, size_t number) {
    return keys->starts[number + 1] - keys->starts[number] - 1;
}

/* The slot that holds the key, or the empty one where it belongs. */
static size_t slot_of(const wt_keys *keys, const void *key, size_t length) {
    size_t mask = keys->slot_count - 1;
    size_t slot = hash(key, length) & mask;
    for (; keys->slots[slot]; slot = (slot + 1) & mask) {
        size_t number = keys->slots[slot] - 1;
        if (key_length(keys, number) == length &&
            memcmp(wt_keys_get(keys, number), key, length) == 0) {
            break;
        }
    }
    return slot;
}

static bool grow_slots(wt_keys *keys) {
    size_t count = keys->slot_count ? 2 * keys->slot_count : 64;
    size_t *slots = calloc(count, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(keys->slots);
    keys->slots = slots;
    keys->slot_count = count;
    for (size_t i = 0; i < keys->count; i++) {
        slots[slot_of(keys, wt_keys_get(keys, i), key_length(keys, i))] = i + 1;
    }
    return true;
}

size_t wt_keys_find(const wt_keys *keys, const void *key, size_t length) {
    size_t held = keys->slots ? keys->slots[slot_of(keys, key, length)] : 0;
    return held ? held - 1 : WT_NO_KEY;
}

size_t wt_keys_add(wt_keys *keys, const void *key, size_t length) {
    if (2 * keys->count >= keys->slot_count && !grow_slots(keys)) {
        return WT_NO_KEY;
    }
    size_t slot = slot_of(keys, key, length);
    if (keys->slots[slot]) {
        return keys->slots[slot] - 1;
    }
    wt_text_append(&keys->bytes, key, length);
    wt_text_append(&keys->bytes, "", 1);
    if (keys->bytes.failed || !WT_RESERVE(keys->starts, keys->start_capacity, keys->count + 2)) {
        return WT_NO_KEY;
    }
    keys->slots[slot] = ++keys->count;
    keys->starts[keys->count] = keys->bytes.length;
    return keys->count - 1;
}

const char *wt_keys_get(const wt_keys *keys, size_t number) {
    return keys->bytes.data + keys->starts[number];
}

void wt_keys_free(wt_keys *keys) {
    wt_text_free(&keys->bytes);
    free(keys->starts);
    free(keys->slots);
    *keys = (wt_keys){0};
}
