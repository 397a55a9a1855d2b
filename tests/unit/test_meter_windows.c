/* Named windows. The last test is the one to run under ThreadSanitizer. */
#include "machine.h"

#include "meter/clock.h"
#include "meter/step.h"

#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wattle/step.h>

static void finish(wattle_window *window) {
    wattle_reading *reading = wattle_window_end(window, NULL);
    assert_non_null(reading);
    wattle_reading_free(reading);
}

static void windows_are_added_up_under_their_full_names(void **state) {
    (void)state;
    machine_package(50);
    wattle_meter *meter = machine_start();
    wattle_window *epoch = wattle_window_begin(meter, "epoch", NULL, NULL);
    for (int i = 0; i < 3; i++) {
        wattle_window *step = wattle_window_begin(meter, "step", epoch, NULL);
        assert_string_equal(wattle_window_name(step), "epoch/step");
        machine_run(1);
        finish(step);
        machine_run(0.5);
    }
    finish(epoch);
    finish(wattle_window_open(meter, NULL));

    wattle_window_sum sum;
    assert_true(wattle_meter_sum(meter, 0, &sum));
    assert_string_equal(sum.name, "epoch/step");
    assert_int_equal(sum.count, 3);
    assert_joules(sum.energy_j, 150);
    assert_true(wattle_meter_sum(meter, 1, &sum));
    assert_joules(sum.energy_j, 225);
    assert_near(sum.time_s, 4.5, 1e-9);
    assert_false(sum.partial || wattle_meter_sum(meter, 2, &sum));
}

static void a_window_with_no_reading_makes_its_sum_partial(void **state) {
    (void)state;
    fake_counter *counter = machine_package(0);
    wattle_meter *meter = machine_start();
    wattle_window_sum sum;
    for (int i = 0; i < 2; i++, counter->power_w = 50) {
        wattle_window *window = wattle_window_begin(meter, "work", NULL, NULL);
        machine_run(1);
        finish(window);
        assert_true(wattle_meter_sum(meter, 0, &sum));
        assert_true(i == 0 ? isnan(sum.energy_j) : sum.partial);
    }
    assert_joules(sum.energy_j, 50);
}

static void a_name_that_does_not_fit_is_refused(void **state) {
    (void)state;
    char name[WATTLE_WINDOW_NAME_SIZE] = "";
    wattle_error error;
    wattle_meter *meter = machine_start();
    assert_null(wattle_window_begin(meter, name, NULL, &error));
    memset(name, 'x', sizeof name - 1);
    wattle_window *outer = wattle_window_begin(meter, name, NULL, &error);
    assert_non_null(outer);
    assert_null(wattle_window_begin(meter, "y", outer, &error));
    assert_int_equal(error.status, WATTLE_BAD_INPUT);
    wattle_window_free(outer);
}

enum { THREADS = 8, WINDOWS = 60 };

typedef struct {
    wattle_meter *meter;
    const wattle_window *parent;
    atomic_int working;
    atomic_bool went_back;
} workplace;

static void ask_everything(wattle_meter *meter, int turn) {
    wattle_window_sum sum;
    wt_users users;
    wattle_meter_sum(meter, 0, &sum);
    wt_meter_has_sensor(meter);
    wt_meter_domain(meter, 1);
    wt_meter_users(meter, 1, &users);
    wt_meter_expect_reads(meter, turn % 2);
}

static void *open_many(void *subject) {
    workplace *place = subject;
    double last_j = 0;
    for (int i = 0; i < WINDOWS; i++) {
        char name[16];
        snprintf(name, sizeof name, "task-%d", i); /* so that the table of sums keeps growing */
        wattle_window *window = wattle_window_begin(place->meter, name, place->parent, NULL);
        wattle_step();
        ask_everything(place->meter, i);
        wt_sleep(i % 10 == 0 ? 0.02 : 0); /* the sampler reads only when nobody else does */
        wattle_reading *whole = wattle_window_read(place->parent, NULL);
        if (whole->energy_j < last_j) {
            place->went_back = true;
        }
        last_j = whole->energy_j;
        wattle_reading_free(whole);
        wattle_reading_free(wattle_window_end(window, NULL));
    }
    place->working--;
    return NULL;
}

static int listen_for_steps(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, 64, "wattle-test-%d", (int)getpid());
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(setenv(WT_STEP_VARIABLE, address.sun_path + 1, 1), 0);
    return listener;
}

/* With one more step, which comes late enough to be sent. */
static uint64_t count_steps(int listener) {
    wt_step_message message = {0};
    while (recv(listener, &message, sizeof message, 0) > 0) {
    }
    wt_sleep(0.01);
    wattle_step();
    assert_int_equal(recv(listener, &message, sizeof message, 0), sizeof message);
    close(listener);
    return message.count;
}

static void threads_share_a_meter_with_its_sampler(void **state) {
    wt_machine *machine = *state;
    machine->now_s = wt_now_s;
    machine_zone("intel-rapl:0", "package-0", 0, 1e8, 1); /* sampled every millisecond */
    machine_hold(machine_gpu(100), "error 3");
    machine_write("nvml/0/users", "1 50");
    int listener = listen_for_steps();
    wattle_meter *meter = machine_start();
    meter->window_log = open(machine_path("windows"), O_WRONLY | O_CREAT | O_APPEND, 0600);
    assert_true(wt_sampler_start(meter, NULL));
    wattle_window *all = wattle_window_begin(meter, "all", NULL, NULL);
    workplace place = {meter, all, THREADS, false};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, open_many, &place), 0);
    }
    while (place.working > 0) {
        machine_skip(0.01); /* which replaces the counter's file under its readers */
        wt_sleep(0.005);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    wattle_window_free(all);
    wattle_window_sum sum;
    for (size_t i = 0; i < WINDOWS; i++) {
        assert_true(wattle_meter_sum(meter, i, &sum));
        assert_int_equal(sum.count, THREADS);
        assert_true(sum.energy_j > 0);
    }
    assert_false(place.went_back);
    assert_int_equal(count_steps(listener), THREADS * WINDOWS + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        machine_test(windows_are_added_up_under_their_full_names),
        machine_test(a_window_with_no_reading_makes_its_sum_partial),
        machine_test(a_name_that_does_not_fit_is_refused),
        machine_test(threads_share_a_meter_with_its_sampler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
