/* What a command leaves running when we are killed. The kernel sends the command TERM, but a shell
 * dies of that without passing it on. */
#ifndef WT_RUN_ORPHANS_H
#define WT_RUN_ORPHANS_H

#include <sys/types.h>

/* For a process of ours that has outlived us, and that started before the command. Closes its
 * descriptors, waits for the command to end, and sends TERM to the orphans that have since started
 * in its process group, and to their descendants. Nothing else tells whose an orphan was, so the
 * group must be one that we led. */
void wt_orphans_end(pid_t command);

#endif
