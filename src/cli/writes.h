/* A closed pipe, or a file beyond `ulimit -f`, would kill a program in the middle of its work. */
#ifndef WT_CLI_WRITES_H
#define WT_CLI_WRITES_H

#include <wattle/error.h>

/* From here on such a write fails as any other does. Children are not affected. */
void cli_survive_failed_writes(void);
/* If a closed pipe is all that went wrong, dies of it now, silently, as `... | head` expects. */
void cli_die_of_closed_pipe(const wattle_error *error);

#endif
