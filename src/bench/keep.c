/* A benchmark in the store. Each run is kept as it ends, so the store is also the journal. */
#include "bench/session.h"

#include "bench/summary.h"
#include "meter/clock.h"

/* A locked store costs 20 s a try, and trying may take only a tenth of the time. */
enum { REST_AFTER_FAILURE = 10 };

/* The store holds UTF-8, which a file's name need not be, so the problems come from the plan. */
static bool adopt_runs(wt_session *session, wattle_error *error) {
    wattle_table *rows = session->report->rows;
    for (size_t row = 0; row < wattle_table_rows(rows); row++) {
        double block = wt_table_number_at(rows, row, "block");
        const char *tool = wt_table_text_at(rows, row, "tool");
        if (!(block >= 1 && block <= WT_MOST_BENCH_RUNS) ||
            wt_plan_command(&session->plan, tool) == WT_NO_KEY) {
            wt_error_set(
                error, WATTLE_BAD_INPUT,
                "benchmark %lld cannot be resumed: its run of \"%.200s\" fits none of these",
                session->stored.id, tool);
            return wt_remedy(error, "start afresh, with a --name for a command that is not UTF-8");
        }
        wattle_table_set_text(rows, row, "problem",
                              wt_plan_block(&session->plan, (size_t)block - 1).problem);
    }
    session->kept = wattle_table_rows(rows);
    session->coverage =
        wt_coverage_of_details(json_array_get(session->report->row_extras, session->kept - 1));
    return true;
}

bool wt_session_recall(wt_session *session, wattle_error *error) {
    const wt_plan *plan = &session->plan;
    session->stored.plan = plan->identity.data;
    if (plan->given->no_store) {
        return true;
    }
    if (!wt_store_locate(plan->given->store, &session->store, error)) {
        wt_text_free(&session->store); /* each save then fails too, and the last one says why */
        return !plan->given->resume;
    }
    /* A job array would have many hosts rely on the locks of a network file system at once. */
    if (plan->shard.count && wt_store_is_remote(session->store.data)) {
        wt_text_printf(&session->store, ".%zu-of-%zu", plan->shard.index, plan->shard.count);
    }
    if (!plan->given->resume) {
        return true;
    }
    if (!wt_store_recall(session->store.data, &session->stored, session->report, error)) {
        return false;
    }
    if (!session->stored.id) {
        wt_report_advise(session->report, "there was nothing to resume, so this started afresh",
                         "Only the number of runs, precision and budget may differ from before.");
    }
    return !session->stored.id || adopt_runs(session, error);
}

void wt_session_keep(wt_session *session, bool last) {
    size_t count = wattle_table_rows(session->report->rows);
    double start_s = wt_now_s();
    if (session->plan.given->no_store || session->kept == count ||
        (start_s < session->retry_s && !last)) {
        return;
    }
    wattle_error cause = {0};
    if (wt_store_add(session->store.data, session->report, session->kept, &session->stored,
                     &cause)) {
        session->kept = count;
    } else if (last) {
        wt_store_warn(session->report, &cause);
    } else {
        session->retry_s = start_s + REST_AFTER_FAILURE * (wt_now_s() - start_s);
    }
}
