#include "stats/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MOST_THREADS = 16 };

typedef struct {
    size_t count;
    wt_job *job;
    void *context;
    wattle_error *error;
    atomic_size_t next;
    atomic_bool failed;
} queue;

static void *work(void *argument) {
    queue *q = argument;
    for (size_t index = q->next++; index < q->count && !q->failed; index = q->next++) {
        wattle_error error;
        if (!q->job(index, q->context, &error) && !atomic_exchange(&q->failed, true) && q->error) {
            *q->error = error;
        }
    }
    return NULL;
}

bool wt_parallel(size_t count, wt_job *job, void *context, wattle_error *error) {
    queue q = {.count = count, .job = job, .context = context, .error = error};
    cpu_set_t allowed;
    size_t processors =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    /* This thread works too, so a thread that cannot be started only makes it slower. */
    while (started + 1 < processors && started + 1 < count && started < MOST_THREADS &&
           pthread_create(&threads[started], NULL, work, &q) == 0) {
        started++;
    }
    work(&q);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    return !q.failed;
}
