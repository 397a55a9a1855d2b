#include "study/files.h"

#include "base/array.h"
#include "base/one_line.h"
#include "table/json_fields.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPERATORS "|&;()`\n"

static wt_path path_from(const char *folder, const char *name) {
    wt_path path = wt_path_in(folder, name);
    if (name[0] == '/') {
        snprintf(path.text, sizeof path.text, "%s", name);
    }
    return path;
}

wt_path wt_study_directory(const wt_study *study) {
    return path_from(study->folder.text, study->protocol.directory);
}

static bool is_file(const wt_path *path) {
    struct stat info;
    return stat(path->text, &info) == 0 && S_ISREG(info.st_mode);
}

static wt_path beside_us(const char *name) {
    wt_path self = {""};
    char *slash = readlink("/proc/self/exe", self.text, sizeof self.text - 1) > 0
                      ? strrchr(self.text, '/')
                      : NULL;
    *(slash ? slash : self.text) = '\0';
    return wt_path_in(self.text, name);
}

static wt_path on_path(const char *name) {
    const char *folders = getenv("PATH");
    for (const char *rest = folders ? folders : "/usr/bin:/bin"; *rest && !strchr(name, '/');) {
        wt_path folder;
        size_t length = strcspn(rest, ":");
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)length, rest);
        wt_path path = wt_path_in(folder.text, name);
        if (is_file(&path) && access(path.text, X_OK) == 0) {
            return path;
        }
        rest += length + (rest[length] != '\0');
    }
    return (wt_path){""};
}

wt_path wt_study_locate(const wt_study *study, const char *name) {
    const char *program = study->protocol.program;
    bool is_ours = program && strcmp(name, program) == 0 && !strchr(name, '/');
    wt_path path = is_ours ? beside_us(name) : path_from(wt_study_directory(study).text, name);
    return is_file(&path) ? path : on_path(name);
}

/* Takes the next word off a command, without its quotes. It is a guess at what the shell does,
 * good enough to find files by; `word` is empty at an operator. */
static const char *next_word(const char *command, wt_path *word) {
    size_t length = 0;
    char quote = '\0';
    command += strspn(command, " \t<>");
    const char *start = command;
    for (; *command && (quote || !strchr(" \t<>" OPERATORS, *command)); command++) {
        if (*command == quote || (!quote && (*command == '"' || *command == '\''))) {
            quote = (char)(quote ? '\0' : *command);
        } else if (length + 1 < sizeof word->text) {
            word->text[length++] = *command;
        }
    }
    word->text[length] = '\0';
    return command + (command == start && *command);
}

bool wt_command_is_simple(const wt_study *study, const char *command) {
    wt_path word;
    next_word(command, &word);
    return !strpbrk(command, OPERATORS) && *wt_study_locate(study, word.text).text;
}

/* Any other file that a command names may be one that it writes. */
static bool is_script(const char *word) {
    static const char *const endings[] = {".py", ".sh", ".R",   ".jl",  ".js",
                                          ".pl", ".rb", ".lua", ".jar", ".so"};
    const char *ending = strrchr(word, '.');
    for (size_t i = 0; ending && i < WT_COUNT(endings); i++) {
        if (strcmp(ending, endings[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_names(const wt_study *study, const char *command, json_t *files) {
    bool ok = true;
    for (bool starts = true; ok && command && *command;) {
        wt_path word;
        command = next_word(command, &word);
        wt_path found = wt_study_locate(study, word.text);
        if (*found.text && (starts || is_script(word.text))) {
            /* The shell runs the one on the PATH, even if the directory has a file of that name. */
            wt_path program = on_path(word.text);
            if (starts && *program.text && strcmp(program.text, found.text) != 0) {
                word = program;
            }
            ok = json_object_set_new(files, word.text, json_null()) == 0;
        }
        starts = !*word.text || (starts && strchr(word.text, '='));
    }
    return ok;
}

static bool hash_file(const wt_study *study, const char *name, wt_digest *digest,
                      wattle_error *error) {
    wt_path path = wt_study_locate(study, name);
    if (*path.text) {
        return wt_digest_file(path.text, digest, error);
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "cannot find %s, which the protocol needs", name);
    return strncmp(name, "wattle-load", strlen("wattle-load")) == 0
               ? wt_remedy(error, "it belongs beside wattle, or on the PATH; wattle-load-cuda is "
                                  "built only where there is a CUDA toolkit")
               : wt_remedy(error, "it was sought from %s, and on the PATH",
                           wt_one_line(wt_study_directory(study).text).text);
}

bool wt_study_hash_files(wt_study *study, wattle_error *error) {
    wt_protocol *p = &study->protocol;
    if (!p->files && json_object_set_new(p->document.root, "files", json_object()) == 0) {
        p->files = json_object_get(p->document.root, "files");
    }
    bool ok = p->files && add_names(study, p->reference.command, p->files) &&
              (!p->program || json_object_set_new(p->files, p->program, json_null()) == 0);
    for (size_t i = 0; ok && i < p->workload_count; i++) {
        ok = add_names(study, p->workloads[i].command, p->files);
    }
    ok = ok || wt_no_memory(error);
    for (void *file = json_object_iter(p->files); ok && file;
         file = json_object_iter_next(p->files, file)) {
        wt_digest digest;
        ok = hash_file(study, json_object_iter_key(file), &digest, error) &&
             (json_object_iter_set_new(p->files, file, json_string(digest.text)) == 0 ||
              wt_no_memory(error));
    }
    return ok;
}

/* Always false. To a shell, a script with other line endings is another script. */
static bool refuse_change(const wt_study *study, const char *name, wattle_error *error) {
    wt_path path = wt_study_locate(study, name);
    const char *frozen = wt_text_at(study->protocol.files, name);
    wt_digest digest;
    bool only_endings =
        wt_digest_text_file(path.text, frozen, &digest, NULL) && strcmp(digest.text, frozen) == 0;
    wt_error_set(error, WATTLE_BAD_INPUT, "%s has changed since the protocol was frozen%s",
                 path.text, only_endings ? " (its lines now end in CR LF)" : "");
    return wt_remedy(error,
                     "put back the one that was frozen, or study this one afresh with:\n"
                     "wattle study init NEW --replicate %s",
                     study->word);
}

bool wt_study_check_files(const wt_study *study, wattle_error *error) {
    const char *name = NULL;
    json_t *frozen = NULL;
    json_object_foreach(study->protocol.files, name, frozen) {
        wt_digest digest;
        if (!hash_file(study, name, &digest, error)) {
            return false;
        }
        if (!wt_text_is(study->protocol.files, name, digest.text)) {
            return refuse_change(study, name, error);
        }
    }
    return true;
}
