/* The store under many writers, and under writers that are killed. */
#include "support.h"

#include "meter/clock.h"
#include "store/database.h"
#include "store/store.h"

#include <limits.h>
#include <linux/magic.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITERS = 20, RUNS_EACH = 15 };

static char path[PATH_MAX];

static bool on_nfs;

/* Takes the place of the C library's, for the store. */
int statfs(const char *file, struct statfs *buf) {
    (void)file;
    *buf = (struct statfs){.f_type = on_nfs ? NFS_SUPER_MAGIC : EXT4_SUPER_MAGIC};
    return 0;
}

static void use_store(const char *name) {
    snprintf(path, sizeof path, "%s", scratch_file(name, ""));
    unlink(path);
}

/* Two rows, so that half a save would show. */
static bool save(size_t writer, size_t number) {
    wattle_report *report = wt_report_new(NULL);
    for (size_t row = 0; row < 2; row++) {
        wattle_table_set_number(report->rows, row, "serial", (double)(writer * 100000 + number));
    }
    wattle_error error = {0};
    bool ok = wattle_store_add(path, report, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    wattle_report_free(report);
    return ok;
}

static long long ask(const char *sql) {
    wt_db db = {0};
    long long number = -1;
    assert_true(wt_db_open(&db, path, WT_DB_EXISTING, NULL));
    assert_true(wt_db_ask(&db, sql, NULL, &number, NULL));
    wt_db_close(&db);
    return number;
}

static void assert_sound(void) {
    assert_int_equal(ask("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    assert_int_equal(ask("SELECT 1 FROM runs GROUP BY cells HAVING count(*) != 2"), 0);
}

static void *save_all(void *writer) {
    bool ok = true;
    for (size_t i = 0; i < RUNS_EACH; i++) {
        ok &= save(*(size_t *)writer, i);
    }
    return ok ? writer : NULL;
}

static void twenty_processes_create_it_at_once_and_lose_nothing(void **state) {
    (void)state;
    use_store("processes.db");
    for (size_t writer = 0; writer < WRITERS; writer++) {
        if (fork() == 0) {
            _exit(save_all(&writer) ? 0 : 1);
        }
    }
    for (int status = 0; wait(&status) > 0;) {
        assert_int_equal(status, 0);
    }
    assert_int_equal(ask("SELECT count(*) FROM runs"), 2 * WRITERS * RUNS_EACH);
    assert_sound();
}

static void so_do_twenty_threads(void **state) {
    (void)state;
    use_store("threads.db");
    pthread_t threads[WRITERS];
    size_t numbers[WRITERS];
    for (size_t i = 0; i < WRITERS; i++) {
        numbers[i] = i;
        assert_int_equal(pthread_create(&threads[i], NULL, save_all, &numbers[i]), 0);
    }
    for (size_t i = 0; i < WRITERS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    assert_int_equal(ask("SELECT count(*) FROM runs"), 2 * WRITERS * RUNS_EACH);
}

/* Returns how many saves the writer had finished. */
static long long kill_a_writer(size_t writer, double after_s) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t pid = fork();
    if (pid == 0) {
        for (size_t i = 0; save(writer, i) && write(ends[1], "", 1) == 1; i++) {
        }
        _exit(1);
    }
    close(ends[1]);
    wt_sleep(after_s);
    kill(pid, SIGKILL);
    int status = 0;
    waitpid(pid, &status, 0);
    assert_true(WIFSIGNALED(status));
    long long finished = 0;
    for (char byte = 0; read(ends[0], &byte, 1) == 1;) {
        finished++;
    }
    close(ends[0]);
    return finished;
}

static void a_killed_writer_loses_nothing_that_it_finished(void **state) {
    (void)state;
    uint64_t seed = 9;
    for (size_t writer = 0; writer < 60; writer++) {
        if (writer % 6 == 0) {
            char name[32];
            snprintf(name, sizeof name, "killed-%zu.db", writer);
            use_store(name); /* so that some die while creating it */
        }
        long long finished =
            kill_a_writer(writer, 0.004 * (double)(1 + writer % 6) * next_random(&seed));
        char sql[160];
        snprintf(
            sql, sizeof sql,
            "SELECT count(*) / 2 FROM runs WHERE CAST(substr(cells, 11) AS INT) / 100000 = %zu",
            writer);
        assert_in_range(ask(sql), finished, finished + 1);
        assert_sound();
    }
}

static void the_log_stays_short_though_nobody_lists_the_runs(void **state) {
    (void)state;
    use_store("log.db");
    char log[PATH_MAX + 8];
    snprintf(log, sizeof log, "%s-wal", path);
    for (size_t i = 0; i < 300; i++) {
        struct stat info;
        assert_true(save(0, i));
        assert_true(stat(log, &info) != 0 || info.st_size < 600000);
    }
}

static void a_store_that_moves_to_a_network_gives_up_its_log(void **state) {
    (void)state;
    enum { NORMAL = 1, FULL };
    static const char has_log[] = "SELECT journal_mode = 'wal' FROM pragma_journal_mode";
    use_store("moved.db");
    for (size_t i = 0; i < 4; i++) {
        on_nfs = i == 1 || i == 2;
        assert_true(save(0, i));
        assert_int_equal(ask(has_log), !on_nfs);
        assert_int_equal(ask("PRAGMA synchronous"), on_nfs ? FULL : NORMAL);
    }
    assert_int_equal(ask("SELECT count(*) FROM runs"), 8);
    assert_sound();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_processes_create_it_at_once_and_lose_nothing),
        cmocka_unit_test(so_do_twenty_threads),
        cmocka_unit_test(a_killed_writer_loses_nothing_that_it_finished),
        cmocka_unit_test(the_log_stays_short_though_nobody_lists_the_runs),
        cmocka_unit_test(a_store_that_moves_to_a_network_gives_up_its_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
