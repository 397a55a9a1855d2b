/* The kernel's powercap tree of RAPL counters. */
#ifndef WT_METER_POWERCAP_H
#define WT_METER_POWERCAP_H

#include "meter/domain.h"
#include "meter/sysfs.h"
#include "meter/warnings.h"

typedef struct {
    char *folder;
    wt_sysfs_file energy;
    char id[64];    /* the folder's name, "intel-rapl:0:1", whose numbers are not the socket's */
    char name[32];  /* "package-0", "dram" */
    char place[32]; /* the package that it is or is in: "0", "0-die-1"; may be empty */
    wt_kind kind;
    bool mmio;      /* from the second driver, which shows the same hardware again */
    int result;     /* of the latest read: 0 or an errno */
    double first_j; /* at discovery; NAN if that read failed */
} wt_zone;

/* Start from {0}. */
typedef struct {
    wt_zone *items;
    size_t count, capacity;
    bool masked; /* some link led nowhere, as in a container */
    bool amd;    /* the kernel says that the processor is AMD's */
} wt_zones;

/* powercap_zones.c. Finds each zone once, package by package. False when out of memory. */
bool wt_zones_find(wt_zones *zones, const char *sysfs);
void wt_zones_free(wt_zones *zones);

/* powercap.c. By the kernel's description of it, where there is one. */
bool wt_processor_is_amd(const char *sysfs);

/* powercap_advice.c */
void wt_powercap_warn_denied(wt_warnings *warnings, const char *names);
void wt_powercap_warn_masked(wt_warnings *warnings);
void wt_powercap_warn_absent(wt_warnings *warnings, const char *sysfs);

#endif
