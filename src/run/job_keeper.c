/* The process that measures a node for all of its ranks. */
#include "run/job.h"

#include "base/array.h"
#include "base/units.h"
#include "meter/clock.h"
#include "meter/meter.h"
#include "run/job_detach.h"
#include "run/job_link.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* For ranks that the launcher promised, once all the others have ended. */
static const double LINGER_S = 30;

enum { LISTENER, SIGNALS, FIRST_RANK };

typedef struct {
    bool running;
    bool measures; /* some domains itself */
} rank_state;

typedef struct {
    const wt_job *job;
    struct pollfd *links;
    rank_state *ranks; /* at the same indices */
    size_t link_count, link_capacity, rank_capacity;
    wattle_meter *meter;
    bool *claimed; /* for each channel, whether some rank would have measured it */
    wattle_window *window;
    wt_node_account account;
    double start_s, save_s, leave_s;
} keeper;

static bool add_link(keeper *k, int link) {
    if (link < 0 || !WT_RESERVE(k->links, k->link_capacity, k->link_count + 1) ||
        !WT_RESERVE(k->ranks, k->rank_capacity, k->link_count + 1)) {
        return false;
    }
    k->ranks[k->link_count] = (rank_state){0};
    k->links[k->link_count++] = (struct pollfd){.fd = link, .events = POLLIN};
    return true;
}

static bool save(keeper *k, wattle_error *error) {
    /* A node that dies loses about a tenth of its time, and a long job spares the file server. */
    double now_s = wt_now_s();
    k->save_s =
        k->account.running ? now_s + fmin(fmax((now_s - k->start_s) / 10, 10), 300) : INFINITY;
    wattle_reading *reading = wattle_window_read(k->window, error);
    if (!reading) {
        return false;
    }
    wt_job_narrow(reading, k->claimed);
    wt_reading_total(reading);
    wt_reading_raise_doubts(reading);
    bool ok = wt_node_save(k->job, &k->account, reading, error);
    if (!ok && !isnan(reading->energy_j)) { /* a rank's warning is then the only record */
        bool is_whole = !reading->partial && json_array_size(k->account.domains) == 0;
        wt_error_set_place(error, "%s%s in %s could not be saved", is_whole ? "" : "at least ",
                           wt_quantity(reading->energy_j, WT_JOULES).text,
                           wt_quantity(reading->time_s, WT_SECONDS).text);
    }
    wattle_reading_free(reading);
    return ok;
}

static bool begin(keeper *k) {
    struct timespec date = {0};
    clock_gettime(CLOCK_REALTIME, &date);
    char moment[96];
    snprintf(moment, sizeof moment, "%ld %lld %ld", (long)getpid(), (long long)date.tv_sec,
             date.tv_nsec);
    k->account.id =
        wt_job_digest((const char *[]){k->job->place.node, k->job->place.boot, moment, NULL});
    k->account.started = (double)date.tv_sec + (double)date.tv_nsec / 1e9;
    k->start_s = wt_now_s();
    k->window = wattle_window_open(k->meter, NULL);
    return k->window != NULL;
}

static bool welcome(keeper *k, size_t index, const json_t *message) {
    if (!k->window && !begin(k)) {
        return false;
    }
    const json_t *domains = json_object_get(message, "domains");
    json_t *covered = json_array();
    for (size_t i = 0; i < json_array_size(domains); i++) {
        size_t channel = wt_job_find_domain(k->meter, json_array_get(domains, i));
        if (channel == WT_NO_DOMAIN) {
            k->ranks[index].measures = true;
        } else {
            k->claimed[channel] = true;
        }
        json_array_append_new(covered, json_boolean(channel != WT_NO_DOMAIN));
    }
    json_array_append(k->account.ranks, json_object_get(message, "rank"));
    wt_job_add_warnings(k->account.warnings, json_object_get(message, "warnings"));
    k->ranks[index].running = true;
    if (k->account.running++ == 0) {
        k->save_s = 0; /* so that a node that dies early is known to have started */
    }
    return wt_link_send(k->links[index].fd, json_pack("{s:o}", "covered", covered));
}

/* `message` is NULL if the rank was killed. */
static void see_off(keeper *k, size_t index, const json_t *message) {
    wt_node_account *account = &k->account;
    account->running--;
    account->lost += !message;
    account->partial |=
        message ? json_is_true(json_object_get(message, "partial")) : k->ranks[index].measures;
    account->cpu_time_s += json_number_value(json_object_get(message, "cpu_time_s"));
    if (account->exit_status == 0) {
        account->exit_status =
            message ? (int)json_integer_value(json_object_get(message, "exit_status"))
                    : 128 + SIGKILL;
    }
    json_array_extend(account->domains, json_object_get(message, "domains"));
    wt_job_add_warnings(account->warnings, json_object_get(message, "warnings"));
    /* Slurm kills what is left of a step once its last task has exited, so that one must wait. */
    wattle_error error = {0};
    bool saved = account->running > 0 || save(k, &error);
    wt_link_send(k->links[index].fd,
                 saved ? json_object() : json_pack("{s:o}", "error", wt_json_text(error.message)));
    bool all_came = json_array_size(account->ranks) >= k->job->place.node_ranks;
    k->leave_s = all_came ? 0 : wt_now_s() + LINGER_S;
}

static void hear(keeper *k, size_t index) {
    json_t *message = wt_link_receive(k->links[index].fd);
    bool stays = !k->ranks[index].running && message && welcome(k, index, message);
    if (!stays && k->ranks[index].running) {
        see_off(k, index, json_object_get(message, "exit_status") ? message : NULL);
    }
    if (!stays) {
        close(k->links[index].fd);
        k->link_count--;
        k->links[index] = k->links[k->link_count];
        k->ranks[index] = k->ranks[k->link_count];
    }
    json_decref(message);
}

/* A signal is often the last warning before SIGKILL. */
static void heed_signal(keeper *k) {
    struct signalfd_siginfo signal;
    if (read(k->links[SIGNALS].fd, &signal, sizeof signal) > 0) {
        k->save_s = k->account.running ? 0 : INFINITY;
        k->leave_s = 0;
    }
}

/* False when there is nothing more to wait for. */
static bool serve(keeper *k) {
    bool alone = k->link_count == FIRST_RANK;
    double wait_s = fmax((alone ? k->leave_s : k->save_s) - wt_now_s(), 0);
    struct timespec timeout = wt_timespec(fmin(wait_s, 3600));
    int ready = ppoll(k->links, k->link_count, &timeout, NULL);
    for (size_t i = k->link_count; ready > 0 && i-- > FIRST_RANK;) {
        if (k->links[i].revents) {
            hear(k, i);
        }
    }
    if (ready > 0 && k->links[SIGNALS].revents) {
        heed_signal(k);
    }
    if (ready > 0 && k->links[LISTENER].revents) {
        add_link(k, wt_link_accept(k->links[LISTENER].fd));
    }
    if (wt_now_s() >= k->save_s) {
        save(k, NULL); /* the last rank is told if the last one fails */
    }
    return ready != 0 || !alone || wt_now_s() < k->leave_s;
}

/* Each rank may have GPUs of its own, so all are read, and those that no rank claims are dropped.
 */
static bool set_up(keeper *k, int listener) {
    sigset_t warnings;
    sigemptyset(&warnings);
    sigaddset(&warnings, SIGTERM);
    sigaddset(&warnings, SIGINT);
    sigaddset(&warnings, SIGHUP);
    const char *gpus = k->job->settings->gpus;
    k->meter = wattle_meter_new_for(gpus && strcmp(gpus, "none") == 0 ? "none" : "all", NULL);
    k->claimed = k->meter ? calloc(k->meter->channel_count + 1, sizeof *k->claimed) : NULL;
    k->account =
        (wt_node_account){.ranks = json_array(), .domains = json_array(), .warnings = json_array()};
    return k->claimed && add_link(k, listener) &&
           add_link(k, signalfd(-1, &warnings, SFD_CLOEXEC | SFD_NONBLOCK));
}

/* The process ends with this, which frees everything. */
static void keep(int listener, const void *job) {
    keeper k = {.job = job, .save_s = INFINITY};
    for (bool busy = set_up(&k, listener); busy;) {
        busy = serve(&k);
    }
    _exit(0);
}

bool wt_keeper_start(const wt_job *job, int listener, wattle_error *error) {
    return wt_detach("wattle-keeper", keep, listener, job, error);
}
