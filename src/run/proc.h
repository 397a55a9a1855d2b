/* What /proc says of processes, and of the machine's CPUs. */
#ifndef WT_RUN_PROC_H
#define WT_RUN_PROC_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    char name[20];
    char state; /* 'R' while it runs, 'Z' once it has ended */
    pid_t pid, parent, group;
    double start_s;    /* since the boot */
    int cpu;           /* on which it last ran */
    double cpu_time_s; /* with that of the children that it has waited for */
} wt_proc;

/* False if there is no such process, or none that we may see. */
bool wt_proc_read(pid_t pid, wt_proc *proc);
bool wt_proc_is_running(pid_t pid);

/* Returns whether to go on. */
typedef bool wt_proc_visitor(const wt_proc *proc, void *subject);
/* Visits a process and its living descendants. */
void wt_proc_walk(pid_t root, wt_proc_visitor *visit, void *subject);
/* Of them all; NAN if the process has gone. */
double wt_proc_tree_cpu_time_s(pid_t root);

typedef enum { WT_DESCENDS, WT_UNRELATED, WT_UNSEEN } wt_kinship;
/* A process descends from itself. */
wt_kinship wt_proc_kinship(pid_t pid, pid_t root);

/* The time that all CPUs have worked since the boot, in steps of 10 ms; NAN if unknown. */
double wt_proc_busy_s(void);

#endif
