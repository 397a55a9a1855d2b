/* Which of AMD's GPUs a program sees through ROCm. */
#ifndef WT_METER_ROCM_H
#define WT_METER_ROCM_H

#include "meter/meter.h"
#include "meter/pci.h"

/* ROCm numbers GPUs as the kernel's compute driver lists them, which need not be by address. Start
 * from {0}, which stands for an order that is unknown. */
typedef struct {
    wt_pci_address cards[128]; /* of each number; a card that is partitioned has several */
    size_t count;
    bool confined; /* a container or a scheduler hides others, which get no number */
} wt_rocm_order;

void wt_rocm_read_order(const char *sysfs, wt_rocm_order *order);
/* `index` is among AMD's GPUs by address, and serves where the order is unknown. */
bool wt_rocm_sees(const wt_machine *machine, const wt_rocm_order *order, const char *address,
                  const char *uuid, size_t index);

#endif
