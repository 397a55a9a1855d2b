#include "cli/values.h"
#include "listen.h"
#include "meter/clock.h"
#include "meter/meter.h"
#include "options.h"
#include "server.h"

#include <signal.h>
#include <wattle/version.h>

/* In a shorter interval a GPU's counter may not move, and its power readings would stand in for
 * joules that the counter then gives to the next. */
static const double SHORTEST_INTERVAL_S = 1, LONGEST_INTERVAL_S = 3600;

static void print_warnings(const wt_warnings *warnings, size_t first) {
    for (size_t i = first; i < warnings->count; i++) {
        cli_print_warning(wt_text_string(&warnings->items[i].message),
                          wt_text_string(&warnings->items[i].remedy));
    }
}

static bool check_sensors(wattle_meter *meter, bool required, wattle_error *error) {
    bool found = wt_meter_has_sensor(meter);
    wt_warnings warnings = {0};
    wt_warnings_copy(&warnings, &meter->warnings, found ? WT_ALWAYS : WT_IF_NO_ENERGY);
    print_warnings(&warnings, 0);
    wt_warnings_free(&warnings);
    if (!found && required) {
        wt_error_set(error, WATTLE_NO_SENSOR, "no energy sensor can be read");
    } else if (!found) {
        cli_print_warning("no energy sensor can be read, so no energy is served", "");
    }
    return found || !required;
}

/* Trouble is logged as it begins, and not again in every interval for as long as it lasts. */
static void log_doubts(const wattle_reading *ended, size_t *doubt_count) {
    wattle_reading doubted = *ended;
    doubted.warnings = (wt_warnings){0}; /* those from discovery were printed at the start */
    doubted.brief_on_purpose = true;
    wt_reading_raise_doubts(&doubted);
    if (doubted.warnings.count > *doubt_count) {
        print_warnings(&doubted.warnings, 0);
    }
    *doubt_count = doubted.warnings.count;
    wt_warnings_free(&doubted.warnings);
}

static bool keep_accounts(exporter_server *server, double interval_s, const sigset_t *stops,
                          wattle_error *error) {
    struct timespec interval = wt_timespec(interval_s);
    size_t doubt_count = 0;
    bool ok = true;
    while (ok && sigtimedwait(stops, NULL, &interval) < 0) {
        pthread_mutex_lock(&server->lock);
        ok = exporter_ledger_turn(&server->ledger, error);
        pthread_mutex_unlock(&server->lock);
        if (ok) {
            log_doubts(server->ledger.last, &doubt_count);
        }
    }
    return ok;
}

static bool serve(wattle_meter *meter, const exporter_listener *listener, double interval_s,
                  const sigset_t *stops, wattle_error *error) {
    exporter_server server = {.lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = exporter_ledger_open(&server.ledger, meter, error) &&
              exporter_server_start(&server, listener->socket, error);
    if (ok) {
        fprintf(stderr, "wattle: serving %s\n", listener->url);
        ok = keep_accounts(&server, interval_s, stops, error);
    }
    exporter_server_stop(&server);
    exporter_ledger_free(&server.ledger);
    return ok;
}

static bool run(const cli_args *args, wattle_error *error) {
    double interval_s = 5;
    if (!cli_time(args, "interval", &interval_s, error)) {
        return false;
    }
    if (interval_s < SHORTEST_INTERVAL_S || interval_s > LONGEST_INTERVAL_S) {
        return wt_bad_input(error, "--interval must be from 1s to 1h");
    }
    const char *address = cli_value(args, "listen");
    exporter_listener listener;
    if (!exporter_listen(address ? address : EXPORTER_PORT, &listener, error)) {
        return false;
    }
    /* Blocked before any thread starts, NVML's included, so that only sigtimedwait takes them. */
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    wattle_meter *meter = wattle_meter_new_for(cli_value(args, "gpus"), error);
    bool ok = meter && check_sensors(meter, cli_value(args, "require-sensor"), error) &&
              serve(meter, &listener, interval_s, &stops, error);
    wattle_meter_free(meter);
    return ok;
}

int main(int argc, char **argv) {
    wattle_error error = {.status = WATTLE_OK};
    cli_args args;
    bool parsed = cli_parse(&exporter_command, argc - 1, argv + 1, &args, &error);
    if (parsed && cli_value(&args, "help")) {
        cli_print_help(&exporter_command, stdout);
    } else if (parsed && cli_value(&args, "version")) {
        puts("wattle-exporter " WATTLE_VERSION);
    } else if (parsed) {
        run(&args, &error);
    }
    cli_args_free(&args);
    if (error.status != WATTLE_OK) {
        cli_print_error(&error);
    }
    return (int)error.status;
}
