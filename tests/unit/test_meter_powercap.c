/* RAPL on machines where meters have gone wrong. Lack of permission is tested end to end. */
#include "machine.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static fake_counter *zone(const char *id, const char *name, double power_w) {
    static double start_uj = 0; /* no two alike */
    start_uj += 1e9;
    return machine_zone(id, name, start_uj, USUAL_RANGE_UJ, power_w);
}

static fake_counter *package(double start_uj, double range_uj, double power_w) {
    return machine_zone("intel-rapl:0", "package-0", start_uj, range_uj, power_w);
}

static void a_wrap_is_counted_without_a_warning(void **state) {
    (void)state;
    package(262100000000, USUAL_RANGE_UJ, 10);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(wattle_reading_energy_j(reading), 100);
    assert_near(wattle_reading_time_s(reading), 10, 1e-9);
    assert_false(wattle_reading_partial(reading));
    assert_string_equal(warnings_of(reading), "");
}

static void a_tiny_range_is_read_often_enough(void **state) {
    (void)state;
    package(0, 1e8, 45);
    assert_joules(machine_measure(10)->energy_j, 450);
    assert_true(wt_meter_period_s(machine_start()) <= 0.01);
}

static void a_usual_range_is_read_ten_times_a_second(void **state) {
    (void)state;
    package(0, 65712999613, 45);
    const wattle_meter *meter = machine_start();
    assert_near(wt_meter_period_s(meter), 0.01, 1e-9); /* until its pace is known */
    machine_run(0.01);
    assert_near(wt_meter_period_s(meter), 0.1, 1e-9);
}

static void each_zone_wraps_at_its_own_range(void **state) {
    (void)state;
    package(1e9, USUAL_RANGE_UJ, 50);
    machine_zone("intel-rapl:0:0", "dram", 65700000000, 65712999613, 5);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 550);
    assert_joules(wt_reading_kind_j(reading, WT_KIND_DRAM), 50);
}

static void check_reset(double range_uj) {
    fake_counter *counter = package(90e9 - 250e6, range_uj, 50);
    machine_start();
    machine_run(5);
    counter->value = 1e6 - 5e6;
    machine_run(5);
    const wattle_reading *reading = machine_read();
    assert_joules(reading->energy_j, 495);
    assert_true(reading->partial);
    assert_contains(warnings_of(reading), "package-0 was reset after 5.10 s");
}

static void a_reset_is_not_a_wrap(void **state) {
    (void)state;
    check_reset(USUAL_RANGE_UJ);
}

static void a_fall_with_no_known_range_is_a_reset(void **state) {
    (void)state;
    check_reset(0);
}

static void failed_reads_are_bridged(void **state) {
    (void)state;
    static const char *const faults[] = {"", "oops\n", "-5\n", "99999999999999999999999\n"};
    fake_counter *counter = package(53e9, USUAL_RANGE_UJ, 50);
    machine_start();
    machine_run(4);
    for (size_t i = 0; i < 4; i++) {
        machine_hold(counter, faults[i]);
        machine_run(0.2);
    }
    assert_int_equal(unlink(machine_path(counter->path)), 0);
    machine_run(0.2);
    counter->detached = false;
    machine_run(5);
    const wattle_reading *reading = machine_read();
    assert_joules(reading->energy_j, 500);
    assert_false(reading->partial);
    assert_contains(warnings_of(reading), "could not be read between 4.00 s and 5.10 s");
}

static void a_counter_unreadable_at_first_is_partial(void **state) {
    (void)state;
    fake_counter *counter = package(53e9, USUAL_RANGE_UJ, 50);
    machine_hold(counter, "");
    machine_start();
    machine_run(4.9);
    counter->detached = false;
    machine_run(5.1);
    const wattle_reading *reading = machine_read();
    assert_joules(reading->energy_j, 250);
    assert_true(reading->partial);
    assert_contains(warnings_of(reading), "no reading for 5.00 s (its file was empty)");
}

static void a_window_takes_nothing_from_before_it_opened(void **state) {
    (void)state;
    fake_counter *counter = package(53e9, USUAL_RANGE_UJ, 50);
    wattle_meter *meter = machine_start();
    machine_hold(counter, "");
    machine_run(5);
    wattle_window *window = wattle_window_open(meter, NULL);
    counter->detached = false;
    machine_run(1.1);
    wattle_reading *reading = wattle_window_read(window, NULL);
    assert_joules(reading->energy_j, 50);
    assert_true(reading->partial);
    wattle_reading_free(reading);
    wattle_window_free(window);
}

static void windows_nest(void **state) {
    (void)state;
    package(53e9, USUAL_RANGE_UJ, 50);
    wattle_meter *meter = machine_start();
    machine_run(1);
    wattle_window *inner = wattle_window_open(meter, NULL);
    machine_run(2);
    wattle_reading *reading = wattle_window_read(inner, NULL);
    wattle_window_free(inner);
    machine_run(1);
    assert_joules(machine_read()->energy_j, 200);
    assert_int_equal(wattle_reading_domain_count(reading), 1);
    assert_string_equal(wattle_reading_domain_name(reading, 0), "package-0");
    assert_joules(wattle_reading_domain_energy_j(reading, 0), 100);
    assert_true(wattle_reading_domain_in_total(reading, 0));
    assert_null(wattle_reading_domain_name(reading, 1));
    assert_true(isnan(wattle_reading_domain_energy_j(reading, 1)));
    wattle_reading_free(reading);
}

static void a_gap_longer_than_a_lap_is_partial(void **state) {
    (void)state;
    package(0, USUAL_RANGE_UJ, 300);
    machine_start();
    machine_run(1);
    machine_skip(600);
    assert_joules(machine_read()->energy_j, 601 * 300);
    assert_false(machine_read()->partial);
    machine_skip(1000);
    assert_true(machine_read()->partial);
    assert_contains(warnings_of(machine_read()), "wrap unseen");
}

static fake_counter *laptop(void) {
    zone("intel-rapl:0", "package-0", 3.8);
    zone("intel-rapl:0/intel-rapl:0:0", "core", 0.8);
    zone("intel-rapl:0/intel-rapl:0:1", "uncore", 0.2);
    zone("intel-rapl:0/intel-rapl:0:2", "dram", 0.5);
    return zone("intel-rapl:1", "psys", 9.6);
}

static void nested_domains_count_once(void **state) {
    (void)state;
    static const char *const kinds[] = {"package", "core", "uncore", "dram", "platform"};
    laptop();
    assert_int_equal(
        symlink("intel-rapl:0/intel-rapl:0:2", machine_path("sys/class/powercap/intel-rapl:0:2")),
        0);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 43);
    assert_int_equal(reading->share_count, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_string_equal(wattle_reading_domain_kind(reading, i), kinds[i]);
        assert_int_equal(reading->shares[i].in_total, i == 0 || i == 3);
    }
    assert_joules(share_named(reading, "psys")->energy_j, 96);
    assert_string_equal(warnings_of(reading), "");
}

static void a_platform_below_its_package_is_implausible(void **state) {
    (void)state;
    fake_counter *psys = laptop();
    for (int joules = 0; joules <= 3; joules += 3) {
        psys->power_w = joules / 10.0;
        const wattle_reading *reading = machine_measure(10);
        assert_joules(reading->energy_j, 43);
        assert_contains(warnings_of(reading), "psys is implausible");
    }
}

static void the_platform_is_the_total_where_no_package_works(void **state) {
    (void)state;
    zone("intel-rapl:0", "package-0", 0);
    zone("intel-rapl:0:0", "dram", 0.5);
    zone("intel-rapl:1", "psys", 9.6);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 96);
    assert_false(share_named(reading, "dram")->in_total);
}

static void a_package_with_two_drivers_counts_once(void **state) {
    (void)state;
    fake_counter *mmio = zone("intel-rapl-mmio:0", "package-0", 3.8);
    fake_counter *msr = zone("intel-rapl:0", "package-0", 3.9);
    assert_joules(machine_measure(10)->energy_j, 39);

    machine_hold(mmio, "");
    assert_joules(machine_measure(10)->energy_j, 39);
    assert_string_equal(warnings_of(machine_read()), "");

    mmio->detached = false;
    machine_skip(0);
    machine_hold(msr, "");
    assert_joules(machine_measure(10)->energy_j, 38);
    assert_false(machine_read()->partial);
}

static void one_counter_shown_for_each_die_counts_once(void **state) {
    (void)state;
    machine_zone("intel-rapl:0", "package-0-die-0", 7e9, USUAL_RANGE_UJ, 68);
    machine_zone("intel-rapl:1", "package-0-die-1", 7e9 + 9e5, USUAL_RANGE_UJ, 68);
    zone("intel-rapl:0:0", "core", 6);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 680);
    assert_true(isnan(wt_reading_kind_j(reading, WT_KIND_DRAM)));
    assert_string_equal(share_named(reading, "core-0-die-0")->domain.note, "one core only");
}

static void amds_dies_count_once_however_far_apart_they_are_read(void **state) {
    (void)state;
    machine_write("sys/devices/system/cpu/modalias", "cpu:type:x86,ven0002fam0019");
    machine_zone("intel-rapl:0", "package-0-die-0", 7e9, USUAL_RANGE_UJ, 400);
    machine_zone("intel-rapl:1", "package-0-die-1", 7e9 + 2e7, USUAL_RANGE_UJ, 430);
    assert_joules(machine_measure(1)->energy_j, 400);
}

static void dies_with_their_own_counters_are_added(void **state) {
    (void)state;
    fake_counter *first = zone("intel-rapl:0", "package-0-die-0", 68);
    fake_counter *second = zone("intel-rapl:1", "package-0-die-1", 64);
    assert_joules(machine_measure(10)->energy_j, 1320);

    second->value = first->value; /* alike by chance, until they move */
    machine_skip(0);
    assert_joules(machine_measure(10)->energy_j, 1320);

    second->power_w = 68;
    assert_joules(machine_measure(10)->energy_j, 1360);
}

static void sockets_that_read_alike_are_still_added(void **state) {
    (void)state;
    machine_zone("intel-rapl:0", "package-1-die-0", 0, USUAL_RANGE_UJ, 68);
    machine_zone("intel-rapl:1", "package-10-die-0", 0, USUAL_RANGE_UJ, 68);
    assert_joules(machine_measure(10)->energy_j, 1360);
}

static void the_folders_number_is_not_the_socket(void **state) {
    (void)state;
    zone("intel-rapl:0", "package-1", 90);
    zone("intel-rapl:1", "psys", 250);
    zone("intel-rapl:2", "package-0", 100);
    zone("intel-rapl:0:0", "dram", 8);
    zone("intel-rapl:2:0", "dram", 9);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 2070);
    assert_joules(share_named(reading, "dram-0")->energy_j, 90);
    assert_joules(share_named(reading, "dram-1")->energy_j, 80);
}

static void a_link_to_nowhere_asks_for_a_mount(void **state) {
    (void)state;
    assert_int_equal(symlink("../../devices/virtual/powercap/intel-rapl/intel-rapl:0",
                             machine_path("sys/class/powercap/intel-rapl:0")),
                     0);
    const wattle_reading *reading = machine_measure(1);
    assert_true(isnan(reading->energy_j));
    assert_contains(warnings_of(reading), "-v /sys/devices/virtual/powercap:");
    assert_null(strstr(warnings_of(reading), "chmod"));
}

static void the_tree_that_the_mount_gives_is_read(void **state) {
    (void)state;
    zone("intel-rapl/intel-rapl:0", "package-0", 40);
    zone("intel-rapl/intel-rapl:0/intel-rapl:0:0", "dram", 4);
    assert_joules(machine_measure(10)->energy_j, 440);
}

static void no_counters_is_missing_not_zero(void **state) {
    (void)state;
    assert_false(wt_meter_has_sensor(machine_start()));
    assert_true(isnan(machine_measure(1)->energy_j));
    assert_contains(warnings_of(machine_read()), "modprobe intel_rapl_msr");

    machine_path("sys/class/powercap/");
    machine_write("sys/devices/system/cpu/modalias",
                  "cpu:type:x86,ven0000fam0006mod0055:feature:,0000,009F,00C0\n");
    assert_true(isnan(machine_measure(1)->energy_j));
    assert_contains(warnings_of(machine_read()), "this is a virtual machine");
}

static void a_stuck_counter_is_missing_not_zero(void **state) {
    (void)state;
    package(12345, USUAL_RANGE_UJ, 0);
    assert_true(isnan(machine_measure(10)->energy_j));
    assert_contains(warnings_of(machine_read()), "package-0 is stuck");

    zone("intel-rapl:1", "package-1", 40);
    assert_joules(machine_measure(10)->energy_j, 400);
    assert_true(machine_read()->partial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        machine_test(a_wrap_is_counted_without_a_warning),
        machine_test(a_tiny_range_is_read_often_enough),
        machine_test(a_usual_range_is_read_ten_times_a_second),
        machine_test(each_zone_wraps_at_its_own_range),
        machine_test(a_reset_is_not_a_wrap),
        machine_test(a_fall_with_no_known_range_is_a_reset),
        machine_test(failed_reads_are_bridged),
        machine_test(a_counter_unreadable_at_first_is_partial),
        machine_test(a_window_takes_nothing_from_before_it_opened),
        machine_test(windows_nest),
        machine_test(a_gap_longer_than_a_lap_is_partial),
        machine_test(nested_domains_count_once),
        machine_test(a_platform_below_its_package_is_implausible),
        machine_test(the_platform_is_the_total_where_no_package_works),
        machine_test(a_package_with_two_drivers_counts_once),
        machine_test(one_counter_shown_for_each_die_counts_once),
        machine_test(amds_dies_count_once_however_far_apart_they_are_read),
        machine_test(dies_with_their_own_counters_are_added),
        machine_test(sockets_that_read_alike_are_still_added),
        machine_test(the_folders_number_is_not_the_socket),
        machine_test(a_link_to_nowhere_asks_for_a_mount),
        machine_test(the_tree_that_the_mount_gives_is_read),
        machine_test(no_counters_is_missing_not_zero),
        machine_test(a_stuck_counter_is_missing_not_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
