/* What a command leaves running when we are killed. The kernel sends the command TERM, but a shell
 * dies of that without passing it on. */
#ifndef WT_RUN_ORPHANS_H
#define WT_RUN_ORPHANS_H

#include <sys/types.h>

typedef struct {
    pid_t self, parent; /* the process that measures, and what started it */
} wt_lineage;

/* For a child of ours that has outlived us, and that started before the command. Closes its
 * descriptors, waits for the command to end, and sends TERM to the orphans that have since started
 * in its process group, and to their descendants. Nothing else tells whose an orphan was, so it
 * does nothing unless we led that group. Nor does it where our parent adopts orphans, as a
 * container's shell does: the rest of our pipeline would pass for them. */
void wt_orphans_end(wt_lineage lineage, pid_t command);

#endif
