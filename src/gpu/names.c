#include "gpu/names.h"

#include "base/nearest.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_NAME = 96, MOST_WORDS = 12, LONGEST_WORD = 16 };

typedef struct {
    char text[LONGEST_NAME];
} driver_name;

/* Searched for in the text, since parsing every profile would take longer than a prediction. */
static driver_name driver_name_of(const wt_embedded *file) {
    static const char key[] = "\"driver_name\": \"";
    const char *value = strstr(file->text, key);
    value = value ? value + strlen(key) : "";
    driver_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(value, "\""), value);
    return name;
}

const wt_embedded *wt_find_gpu_file(const char *name) {
    for (const wt_embedded *file = wt_embedded_gpus; file->name; file++) {
        if (wt_same_name(name, file->name) || wt_same_name(name, driver_name_of(file).text)) {
            return file;
        }
    }
    return NULL;
}

typedef struct {
    size_t count;
    char at[MOST_WORDS][LONGEST_WORD];
} words;

/* False if there are too many. "SXM4" is "SXM": a chip has only one generation of the socket. */
static bool add_words(words *into, const char *text) {
    static const char marks[] = " -_";
    for (text += strspn(text, marks); *text; text += strspn(text, marks)) {
        size_t length = strcspn(text, marks);
        if (into->count == MOST_WORDS) {
            return false;
        }
        bool is_socket = length == 4 && strncasecmp(text, "sxm", 3) == 0;
        snprintf(into->at[into->count++], LONGEST_WORD, "%.*s", is_socket ? 3 : (int)length, text);
        text += length;
    }
    return true;
}

static bool has_word(const words *all, const char *word) {
    for (size_t i = 0; i < all->count; i++) {
        if (wt_same_name(all->at[i], word)) {
            return true;
        }
    }
    return false;
}

/* The chip is the first word of a built-in's name that has a digit: "a100", "4090". */
static bool names_chip(const words *typed, const wt_embedded *file) {
    words own = {0};
    add_words(&own, file->name);
    for (size_t i = 0; i < own.count; i++) {
        if (strpbrk(own.at[i], "0123456789")) {
            return has_word(typed, own.at[i]);
        }
    }
    return false;
}

static bool describes(const words *typed, const wt_embedded *file) {
    words known = {0};
    bool all = names_chip(typed, file) && add_words(&known, "nvidia") &&
               add_words(&known, file->name) && add_words(&known, driver_name_of(file).text);
    for (size_t i = 0; all && i < typed->count; i++) {
        all = has_word(&known, typed->at[i]);
    }
    return all;
}

/* Of several cards with one chip, the usual one has the shortest name. */
const char *wt_gpu_meant(const char *typed) {
    const wt_embedded *best = wt_find_gpu_file(typed);
    words said = {0};
    bool by_words = !best && add_words(&said, typed);
    for (const wt_embedded *file = wt_embedded_gpus; by_words && file->name; file++) {
        if (describes(&said, file) && (!best || strlen(file->name) < strlen(best->name))) {
            best = file;
        }
    }
    return best ? best->name : NULL;
}

bool wt_refuse_gpu_name(const char *typed, wattle_error *error) {
    wt_embedded_choose("GPU", typed, wt_embedded_gpus, error);
    words said = {0};
    add_words(&said, typed);
    wt_text cards = {0};
    for (const wt_embedded *file = wt_embedded_gpus; file->name; file++) {
        if (names_chip(&said, file)) {
            wt_text_printf(&cards, "%s%s", cards.length ? ", " : "", file->name);
        }
    }
    if (cards.length > 0) {
        wt_error_set_remedy(error,
                            "with that chip, wattle knows %s; for another card, give the path of "
                            "a datasheet that is \"like\" one of those",
                            cards.data);
    }
    wt_text_free(&cards);
    return false;
}
