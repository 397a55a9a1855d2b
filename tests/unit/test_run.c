/* What a run's record and trace make of a reading. */
#include "machine.h"

#include "run/command.h"
#include "run/power_trace.h"
#include "run/record.h"

#include <math.h>

static double cell(const wattle_table *table, size_t row, const char *name) {
    double value = 0;
    assert_true(wattle_table_number(table, row, name, &value, NULL));
    return value;
}

static void net_energy_takes_off_the_idle_power_of_the_total(void **state) {
    (void)state;
    fake_counter *package = machine_zone("intel-rapl:0", "package-0", 0, USUAL_RANGE_UJ, 10);
    machine_zone("intel-rapl:0:0", "core", 0, USUAL_RANGE_UJ, 3);
    wattle_window *window = wattle_window_open(machine_start(), NULL);
    wt_idle idle = {0};
    for (size_t part = 0; part < WT_IDLE_PARTS; part++) {
        package->power_w = part == 2 ? 13 : 9;
        machine_run(0.5);
        idle.so_far[part] = wattle_window_read(window, NULL);
    }
    wattle_window_free(window);

    package->power_w = 45;
    wt_record record = {.idle = &idle, .reading = machine_measure(10)};
    assert_joules(wt_record_idle_w(&record), 10);
    assert_joules(wt_record_net_j(&record), 350);
    assert_joules(wt_idle_power_range(&idle, record.reading).least_w, 9);
    assert_joules(wt_idle_power_range(&idle, record.reading).most_w, 13);
    assert_true(isnan(wt_record_estimate(&record).energy_j));

    package->detached = true;
    machine_write(package->path, "");
    machine_run(1);
    record.reading = machine_read();
    assert_true(isnan(wt_record_net_j(&record)));
    wt_idle_free(&idle);
}

static void a_short_rest_is_doubted_and_has_no_range(void **state) {
    (void)state;
    machine_gpu(50);
    wattle_window *window = wattle_window_open(machine_start(), NULL);
    wt_idle idle = {0};
    for (size_t part = 0; part < WT_IDLE_PARTS; part++) {
        machine_run(0.05);
        idle.so_far[part] = wattle_window_read(window, NULL);
    }
    machine_run(5);
    wattle_reading *run = wattle_window_read(window, NULL);
    wt_idle_warn(&idle, run);
    assert_contains(warnings_of(run), "200 ms at idle is too short for gpu-0");
    assert_true(isnan(wt_idle_power_range(&idle, run).most_w));
    wattle_reading_free(run);
    wattle_window_free(window);
    wt_idle_free(&idle);
}

static void the_clock_is_that_of_busy_gpus(void **state) {
    (void)state;
    machine_gpu(50);
    machine_gpu(250);
    machine_write("nvml/0/freq_mhz", "210");
    machine_write("nvml/0/reasons", "0x1");
    machine_write("nvml/0/cap_mw", "250000");
    machine_write("nvml/1/freq_mhz", "1400");
    machine_write("nvml/1/reasons", "0x0");
    machine_write("nvml/1/cap_mw", "250000");
    wt_gpu_state gpus = wt_record_gpus(&(wt_record){.reading = machine_measure(3)});
    assert_false(wt_gpu_state_is_throttled(&gpus));

    machine_write("nvml/1/freq_mhz", "1000");
    machine_write("nvml/1/reasons", "0x4");
    machine_run(1);
    gpus = wt_record_gpus(&(wt_record){.reading = machine_read()});
    assert_string_equal(gpus.model, "Fake A100");
    assert_near(gpus.freq_mhz, 1300, 1e-9);
    assert_near(gpus.power_cap_w, 250, 1e-9);
    assert_near(gpus.throttled, 0.25, 1e-9);

    machine_write("nvml/0/name", "Fake T4");
    machine_write("nvml/0/cap_mw", "70000");
    gpus = wt_record_gpus(&(wt_record){.reading = machine_measure(1)});
    assert_string_equal(gpus.model, "Fake T4 + Fake A100");
    assert_true(isnan(gpus.power_cap_w));
}

static void an_outage_is_a_gap_in_the_trace_not_a_spike(void **state) {
    (void)state;
    fake_counter *counter = machine_zone("intel-rapl:0", "package-0", 53e9, USUAL_RANGE_UJ, 50);
    wattle_window *window = wattle_window_open(machine_start(), NULL);
    wt_power_trace trace = {0};
    assert_true(wt_power_trace_open(&trace, machine_path("trace.csv"), 0.1, NULL));
    for (size_t row = 0; row < 100; row++) {
        counter->detached = row >= 40 && row < 50;
        if (counter->detached) {
            machine_write(counter->path, "");
        }
        machine_skip(0.1);
        wt_power_trace_advance(&trace, wattle_window_read(window, NULL));
    }
    machine_write(counter->path, "53500500000"); /* a tick just before the end */
    counter->detached = true;
    machine_skip(0.0001);
    wt_power_trace_close(&trace, machine_read());
    wattle_window_free(window);

    wattle_table *table = wattle_table_read(machine_path("trace.csv"), WATTLE_DECIMAL_POINT, NULL);
    assert_int_equal(wattle_table_rows(table), 101);
    for (size_t row = 0; row < 100; row++) {
        double power_w = cell(table, row, "power_w");
        assert_true(row >= 40 && row < 50 ? isnan(power_w) : fabs(power_w - 50) < 1e-3);
    }
    assert_joules(cell(table, 99, "energy_j"), 500);
    assert_near(cell(table, 100, "package-0_w"), 55, 0.01);
    wattle_table_free(table);
}

static void a_gpus_coarse_counter_makes_no_surges(void **state) {
    (void)state;
    fake_counter *counter = machine_gpu(300);
    wattle_window *window = wattle_window_open(machine_start(), NULL);
    wattle_reading *from = NULL;
    for (int row = 0; row < 20; row++) {
        counter->detached = row % 4 == 3; /* its update comes just after this row */
        machine_skip(0.1);
        wattle_reading *to = wattle_window_read(window, NULL);
        assert_near(wt_total_between_w(from, to), 300, 1e-6);
        wattle_reading_free(from);
        from = to;
    }
    wattle_reading_free(from);
    wattle_window_free(window);
}

static void a_record_needs_neither_meter_nor_command(void **state) {
    (void)state;
    wattle_reading *reading = wt_reading_new(10);
    wt_domain gpu = wt_domain_of(WT_KIND_GPU, "log");
    wt_domain wall = wt_domain_of(WT_KIND_WALL, "log");
    assert_non_null(wt_reading_add(reading, &gpu, WT_BY_POWER, (wt_sum){1500, 10}));
    assert_non_null(wt_reading_add(reading, &wall, WT_BY_COUNTER, (wt_sum){4000, 10}));
    wt_reading_total(reading);
    wattle_report *report = wt_report_new(NULL);
    wt_record record = {.reading = reading, .source = "a log"};
    wt_record_add_row(&record, report);
    wt_record_add_row(&record, report);
    wt_record_describe(&record, report);
    assert_joules(cell(report->rows, 1, "energy_j"), 4000);
    assert_joules(cell(report->rows, 1, "gpu_j"), 1500);
    assert_true(isnan(cell(report->rows, 1, "cpu_time_s")));
    assert_contains(report->blocks[0].text.data, "4.00 kJ in the 10.0 s that a log recorded");
    wattle_report_free(report);
    wattle_reading_free(reading);
}

static void a_command_has_its_own_surroundings(void **state) {
    (void)state;
    char *argv[] = {"sh", "-c", "printf %s $WORD; echo unseen >&2", NULL};
    wt_launch launch = {
        .quiet = true, .output = tmpfile(), .environment = (char *[]){"WORD=ab", NULL}};
    wt_ending ending;
    assert_true(wt_command_run(argv, &launch, &ending, NULL));
    assert_int_equal(ending.exit_status, 0);
    char output[16] = "";
    assert_int_equal(fseek(launch.output, 0, SEEK_SET), 0);
    assert_non_null(fgets(output, sizeof output, launch.output));
    assert_string_equal(output, "ab");
    fclose(launch.output);

    assert_false(wt_command_run((char *[]){"/no/such/program", NULL}, NULL, &ending, NULL));
    assert_int_equal(ending.exit_status, WT_NOT_FOUND);
}

static void others_that_keep_cpus_busy_are_warned_of(void **state) {
    (void)state;
    machine_package(100);
    wattle_reading *reading = (wattle_reading *)machine_measure(10);
    wt_gpu_use no_gpu = {0};
    wt_own_tracker tracker = {.busy_s = 10.2, .gpus = &no_gpu};
    wt_own own = wt_own_estimate(&tracker, reading, 10);
    wt_own_warn(&own, reading);
    assert_string_equal(warnings_of(reading), "");

    tracker.busy_s = 40;
    own = wt_own_estimate(&tracker, reading, 10);
    wt_own_warn(&own, reading);
    assert_joules(own.energy_j, 250);
    assert_contains(warnings_of(reading), "other processes kept 3 CPUs busy");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        machine_test(net_energy_takes_off_the_idle_power_of_the_total),
        machine_test(a_short_rest_is_doubted_and_has_no_range),
        machine_test(the_clock_is_that_of_busy_gpus),
        machine_test(a_record_needs_neither_meter_nor_command),
        machine_test(a_command_has_its_own_surroundings),
        machine_test(others_that_keep_cpus_busy_are_warned_of),
        machine_test(a_gpus_coarse_counter_makes_no_surges),
        machine_test(an_outage_is_a_gap_in_the_trace_not_a_spike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
