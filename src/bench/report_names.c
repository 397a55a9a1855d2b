/* Short names for the commands: "zstd" for "zstd -c {problem}". */
#include "bench/report.h"

#include "base/shell.h"

#include <string.h>

static bool has_word(const char *text, const char *word) {
    for (size_t length; *(text += strspn(text, " \t")); text += length) {
        length = strcspn(text, " \t");
        if (length == strlen(word) && strncmp(text, word, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether the first word says what the command is, and could be taken for no other. */
static bool stands_for(const char *word, const wt_plan *plan, size_t index) {
    static const char launchers[] = "env exec sudo nice nohup time timeout taskset numactl srun "
                                    "mpirun mpiexec sh bash";
    const wattle_bench_command *commands = plan->given->commands;
    bool ok = wt_shell_is_plain(word) && !strchr(word, '=') && !has_word(launchers, word) &&
              !strpbrk(commands[index].command, ";|&\n");
    for (size_t i = 0; ok && i < plan->tools.count; i++) {
        ok = i == index || !has_word(wt_keys_get(&plan->tools, i), word);
    }
    return ok;
}

bool wt_bench_shorten(const wt_plan *plan, wt_keys *names) {
    bool ok = plan->tools.count > 1;
    for (size_t i = 0; ok && i < plan->tools.count; i++) {
        const char *tool = wt_keys_get(&plan->tools, i);
        bool named = plan->given->commands[i].name != NULL;
        wt_text name = {0};
        wt_text_append(&name, tool, named ? strlen(tool) : strcspn(tool, " \t"));
        ok = name.length > 0 && !name.failed && (named || stands_for(name.data, plan, i)) &&
             wt_keys_add(names, name.data, name.length) == i;
        wt_text_free(&name);
    }
    return ok;
}
