/* Lists that choose GPUs: the user's, a scheduler's, and those of AMD's and Intel's runtimes. */
#ifndef WT_METER_GPU_LIST_H
#define WT_METER_GPU_LIST_H

#include "meter/meter.h"

typedef struct {
    char text[128];
} wt_list_entry;

/* Takes the next entry off a list with commas; false at its end. */
bool wt_list_next(const char **rest, wt_list_entry *entry);
/* WT_NO_DOMAIN unless it is a whole number. */
size_t wt_list_index(const wt_list_entry *entry);
size_t wt_list_length(const char *list);
/* The place in the list of the first entry that is this index, or starts this UUID, which may be
 * ""; WT_NO_DOMAIN if none is, before a negative entry ends the list. */
size_t wt_list_place(const char *list, size_t index, const char *uuid);

/* By the machine's `picked_gpus`; the meter notes which entries have found a GPU. */
bool wt_gpu_is_picked(wattle_meter *meter, const wt_machine *machine, const wt_domain *domain,
                      size_t index);
/* After discovery: fails if an entry found none. */
bool wt_gpu_check_picks(const wattle_meter *meter, const wt_machine *machine, wattle_error *error);

/* Sysfs shows every GPU, even to a job that Slurm confines to some and whose runtime numbers those
 * from 0. This turns the machine's index into the one that the runtime's `list` would use, given
 * Slurm's own list, which keeps the machine's. Either list may be NULL. */
size_t wt_gpu_index_in_job(const char *allocated, const char *list, size_t index);

#endif
