#include "run/power_trace.h"

#include "base/number.h"
#include "base/output.h"
#include "table/csv.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wt_power_trace_open(wt_power_trace *trace, const char *path, double interval_s,
                         wattle_error *error) {
    trace->interval_s = interval_s;
    if (!path) {
        return true;
    }
    bool standard = strcmp(path, "-") == 0;
    /* /dev/stderr may lead to a file that already holds output. */
    bool shared = standard || wt_path_is_descriptor(path);
    trace->descriptor =
        standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)
                 : open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (shared ? O_APPEND : O_TRUNC), 0666);
    trace->is_open = trace->descriptor >= 0;
    if (!trace->is_open) {
        return wt_fail(error, "cannot write %s: %s", path, strerror(errno));
    }
    struct stat info;
    trace->live = shared || fstat(trace->descriptor, &info) != 0 || !S_ISREG(info.st_mode);
    return true;
}

static void add_header(wt_text *text, const wattle_reading *reading) {
    wt_text_printf(text, "time_s,power_w,energy_j");
    for (size_t i = 0; i < reading->share_count; i++) {
        const char *name = reading->shares[i].domain.name;
        wt_text_printf(text, ",%s", wt_csv_needs_guard(name) ? "'" : "");
        while (*name) {
            size_t length = strchr(",;|\"", *name) ? 0 : wt_utf8_printable(name);
            wt_text_append(text, length ? name : "_", length ? length : 1);
            name += length ? length : 1;
        }
        wt_text_printf(text, "_w");
    }
    wt_text_printf(text, "\n");
}

static void add_cell(wt_text *text, const char *separator, double value, int digits) {
    wt_text_printf(text, "%s%s", separator,
                   isfinite(value) ? wt_number_text(value, digits).text : "");
}

/* Energy over the time that it accounts for, so the step that ends an outage is no spike. */
double wt_power_between_w(const wattle_reading *from, const wattle_reading *to, size_t index) {
    const wt_share *share = &to->shares[index];
    wt_tally since =
        from ? wt_tally_since(&share->tally, &from->shares[index].tally) : share->tally;
    /* A GPU's counter moves in steps about as long as a row, so that rows would hold none, one or
     * two of them, and show surges that never were. Its power readings have no such fault. */
    bool coarse = share->works && since.awake_s < 10 * share->domain.update_s &&
                  since.power.time_s > 0 && !wt_share_disagrees(share);
    return wt_sum_mean(coarse ? since.power : wt_share_sum(share, &since));
}

double wt_total_between_w(const wattle_reading *from, const wattle_reading *to) {
    double total_w = isnan(to->energy_j) ? NAN : 0;
    for (size_t i = 0; i < to->share_count; i++) {
        const wt_share *share = &to->shares[i];
        total_w += share->in_total && !share->track.asleep ? wt_power_between_w(from, to, i) : 0;
    }
    return total_w;
}

const wattle_reading *wt_power_trace_row_start(const wt_power_trace *trace,
                                               const wattle_reading *reading) {
    /* The last row may be a sliver, in which one tick of a counter would look like a surge. */
    bool sliver = trace->last && reading->time_s - trace->last->time_s < trace->interval_s / 2;
    return sliver ? trace->before_last : trace->last;
}

static void add_row(wt_power_trace *trace, const wattle_reading *to) {
    const wattle_reading *from = wt_power_trace_row_start(trace, to);
    wt_text *text = &trace->pending;
    if (trace->written == 0 && text->length == 0) {
        add_header(text, to);
    }
    add_cell(text, "", round(to->time_s * 1e6) / 1e6, 15);
    add_cell(text, ",", wt_total_between_w(from, to), 6);
    add_cell(text, ",", to->energy_j, 12);
    for (size_t i = 0; i < to->share_count; i++) {
        add_cell(text, ",", wt_power_between_w(from, to, i), 6);
    }
    wt_text_printf(text, "\n");
}

/* A disk may fill in the middle of a row, whose cut number would pass for a smaller one. */
static void drop_cut_row(const wt_power_trace *trace, size_t done) {
    const char *end = memrchr(trace->pending.data, '\n', done);
    off_t whole = trace->written + (end ? end + 1 - trace->pending.data : 0);
    int result = trace->live ? 0 : ftruncate(trace->descriptor, whole);
    (void)result; /* the first failure is the one to report */
}

static void flush(wt_power_trace *trace) {
    wt_text *text = &trace->pending;
    trace->failure = text->failed ? ENOMEM : 0;
    for (size_t done = 0; !trace->failure && done < text->length;) {
        ssize_t length =
            TEMP_FAILURE_RETRY(write(trace->descriptor, text->data + done, text->length - done));
        if (length <= 0) {
            trace->failure = length < 0 ? errno : EIO;
            drop_cut_row(trace, done);
        }
        done += (size_t)length;
    }
    trace->written += (off_t)text->length;
    text->length = 0;
}

/* Waiting in a write for a reader that has stopped, as a pager does, we would miss signals and the
 * command's end. A signal does end this wait. */
static bool takes_row(wt_power_trace *trace, int wait_ms) {
    if (!trace->is_open || trace->failure) {
        return false;
    }
    struct pollfd outlet = {.fd = trace->descriptor, .events = POLLOUT};
    bool ready = !trace->live || poll(&outlet, 1, wait_ms) > 0;
    trace->skipped += !ready;
    return ready;
}

/* Writing to a file costs more than reading the sensors, so a long run gathers a few rows: a kill
 * loses at most a twentieth of it, or a second. */
static bool is_due(const wt_power_trace *trace, double time_s) {
    return trace->live || time_s - trace->flushed_s >= fmin(time_s / 20, 1) - trace->interval_s;
}

void wt_power_trace_advance(wt_power_trace *trace, wattle_reading *reading) {
    if (takes_row(trace, 0)) {
        add_row(trace, reading);
        if (is_due(trace, reading->time_s)) {
            trace->flushed_s = reading->time_s;
            flush(trace);
        }
    }
    wattle_reading_free(trace->before_last);
    trace->before_last = trace->last;
    trace->last = reading;
}

void wt_power_trace_close(wt_power_trace *trace, const wattle_reading *reading) {
    if (reading && takes_row(trace, -1)) {
        add_row(trace, reading);
    }
    if (trace->pending.length > 0 || trace->pending.failed) {
        flush(trace);
    }
    if (trace->is_open && close(trace->descriptor) != 0 && !trace->failure) {
        trace->failure = errno;
    }
    wt_text_free(&trace->pending);
    wattle_reading_free(trace->last);
    wattle_reading_free(trace->before_last);
    *trace = (wt_power_trace){.skipped = trace->skipped, .failure = trace->failure};
}
