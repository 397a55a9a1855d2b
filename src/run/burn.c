#include "run/burn.h"

#include "meter/clock.h"
#include "meter/cpus.h"

#include <stdlib.h>

/* Together the threads go through more than any cache holds, so that memory works too. */
enum { MEMORY_BYTES = 256 << 20, CHUNK = 1 << 14 };

typedef struct {
    double until_s;
    size_t chunks;
} thread_job;

static void *burn_cpu(void *subject) {
    const thread_job *job = subject;
    volatile double *values = calloc(job->chunks * CHUNK, sizeof *values);
    for (size_t n = 0; values && wt_now_s() < job->until_s; n++) {
        volatile double *chunk = values + n % job->chunks * CHUNK;
        for (size_t i = 0; i < CHUNK; i++) {
            chunk[i] = chunk[i] * 0.5 + (double)(i ^ n);
        }
    }
    free((void *)values);
    return NULL;
}

void wt_burner_prepare(wt_burner *burner, wattle_meter *meter) {
    burner->cuda = wt_cuda_burner_new(meter);
}

bool wt_burn(void *subject, double time_s, wattle_error *error) {
    wt_burner *burner = subject;
    size_t wanted = wt_usable_cpus().count;
    thread_job job = {wt_now_s() + time_s, MEMORY_BYTES / sizeof(double) / CHUNK / wanted};
    pthread_t threads[CPU_SETSIZE];
    size_t count = 0;
    while (count < wanted && pthread_create(&threads[count], NULL, burn_cpu, &job) == 0) {
        count++;
    }
    while (burner->cuda && wt_now_s() < job.until_s) {
        wt_cuda_burn(burner->cuda);
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    return count > 0 || wt_fail(error, "cannot start a thread to load the CPU");
}

bool wt_burner_reaches(const wt_burner *burner, const wt_domain *domain) {
    if (domain->kind == WT_KIND_GPU) {
        return burner->cuda && wt_cuda_burner_has(burner->cuda, domain->id);
    }
    return domain->kind != WT_KIND_UNCORE; /* which is mostly an integrated GPU */
}

void wt_burner_free(wt_burner *burner) {
    wt_cuda_burner_free(burner->cuda);
    burner->cuda = NULL;
}
