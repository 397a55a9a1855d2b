#include "predict/catalog.h"

#include "base/array.h"
#include "base/output.h"
#include "gpu/names.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fills a zeroed item from the built-in called `text`, or from the file at `path`. */
typedef bool loader(const char *text, const char *path, void *item, wattle_error *error);

static bool is_surely_a_path(const char *text) {
    return text[0] == '/' || text[0] == '.' || strcasestr(text, ".json") || strcmp(text, "-") == 0;
}

/* A built-in wins over a file of the same name, which "./name" still reaches; and a file wins over
 * a part of a built-in's name. */
static bool load_gpu(const char *text, const char *path, void *item, wattle_error *error) {
    struct stat info;
    bool is_file = !wt_find_gpu_file(text) && stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
    if (is_file || is_surely_a_path(text) || strchr(text, '/')) {
        return wt_gpu_read(path, item, error);
    }
    const char *meant = wt_gpu_meant(text);
    return wt_gpu_builtin(meant ? meant : text, item, error);
}

/* "org/name" is a folder if there is one, and otherwise a built-in under its name on the Hub. */
static bool load_model(const char *text, const char *path, void *item, wattle_error *error) {
    bool exists = access(path, F_OK) == 0;
    if (is_surely_a_path(text) || (exists && strchr(text, '/'))) {
        return wt_model_read(path, item, error);
    }
    return wt_model_builtin(text, item, exists ? NULL : error) ||
           (exists && wt_model_read(path, item, error));
}

static bool load_recording(const char *text, const char *path, void *item, wattle_error *error) {
    (void)text;
    if (wt_recording_read(path, item, error)) {
        return true;
    }
    wt_recording_free(item);
    return false;
}

static void *load(wt_shelf *shelf, const char *text, const wt_text *path, loader *fill, size_t size,
                  wattle_error *error) {
    size_t number = wt_keys_add(&shelf->keys, path->data, path->length);
    if (number == WT_NO_KEY || !WT_RESERVE(shelf->items, shelf->capacity, number + 1)) {
        (void)wt_no_memory(error);
        return NULL;
    }
    if (!shelf->items[number]) {
        void *item = calloc(1, size);
        if ((item || wt_no_memory(error)) && fill(text, path->data, item, error)) {
            shelf->items[number] = item;
        } else {
            free(item);
        }
    }
    return shelf->items[number];
}

static void *find(wt_shelf *shelf, const char *text, const char *beside, loader *fill, size_t size,
                  wattle_error *error) {
    /* A pipe, as in --table <(...), is in no folder. */
    bool relative = beside && text[0] != '/' && !wt_path_is_descriptor(beside);
    const char *slash = relative ? strrchr(beside, '/') : NULL;
    wt_text path = {0};
    wt_text_append(&path, beside, slash ? (size_t)(slash - beside) + 1 : 0);
    wt_text_append(&path, text, strlen(text));
    void *item =
        !path.failed || wt_no_memory(error) ? load(shelf, text, &path, fill, size, error) : NULL;
    wt_text_free(&path);
    return item;
}

const wt_gpu *wt_catalog_gpu(wt_catalog *catalog, const char *text, const char *beside,
                             wattle_error *error) {
    const wt_gpu *gpu = find(&catalog->gpus, text, beside, load_gpu, sizeof(wt_gpu), error);
    /* Rows are pooled by this pointer, so every way of naming a built-in must lead to the same. */
    return gpu && gpu->is_builtin
               ? find(&catalog->gpus, gpu->name, NULL, load_gpu, sizeof(wt_gpu), error)
               : gpu;
}

const wt_model *wt_catalog_model(wt_catalog *catalog, const char *text, const char *beside,
                                 wattle_error *error) {
    return find(&catalog->models, text, beside, load_model, sizeof(wt_model), error);
}

const wt_recording *wt_catalog_recording(wt_catalog *catalog, const char *text, const char *beside,
                                         wattle_error *error) {
    return find(&catalog->recordings, text, beside, load_recording, sizeof(wt_recording), error);
}

static void free_shelf(wt_shelf *shelf) {
    for (size_t i = 0; i < shelf->capacity; i++) {
        free(shelf->items[i]);
    }
    free(shelf->items);
    wt_keys_free(&shelf->keys);
}

void wt_catalog_free(wt_catalog *catalog) {
    for (size_t i = 0; i < catalog->recordings.capacity; i++) {
        if (catalog->recordings.items[i]) {
            wt_recording_free(catalog->recordings.items[i]);
        }
    }
    free_shelf(&catalog->gpus);
    free_shelf(&catalog->models);
    free_shelf(&catalog->recordings);
}
