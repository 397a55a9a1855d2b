/* The perf back end, on the real system call: the kernel's CPU clock stands in for each counter. */
#include "machine.h"

#include "meter/clock.h"

#include <math.h>
#include <string.h>

static void offer_events(wt_machine *machine, const char *cpus) {
    /* Type 1 is the software events, and event 0 counts nanoseconds: so 50 W, and 5 W. */
    machine_fill("sys/bus/event_source/devices/power", "type", "1", "cpumask", cpus,
                 "events/energy-pkg", "event=0x00", "events/energy-pkg.scale",
                 "5.0000000000000000000000e-8", "events/energy-ram", "event=0x00",
                 "events/energy-ram.scale", "5e-9");
    machine->perf = true;
    machine->now_s = wt_now_s;
}

static const wattle_reading *watch_briefly(void) {
    if (machine_start()->channel_count == 0) {
        skip(); /* this user may not open events for a whole CPU */
    }
    wt_sleep(0.05);
    return machine_read();
}

static void events_stand_in_for_powercap(void **state) {
    offer_events(*state, "0");
    double before_s = wt_now_s();
    const wattle_reading *reading = watch_briefly();
    double package_j = share_named(reading, "package-0")->energy_j;
    assert_true(package_j >= 50 * 0.045 && package_j <= 51 * (wt_now_s() - before_s));
    assert_joules(reading->energy_j, package_j + share_named(reading, "dram")->energy_j);
    assert_string_equal(reading->shares[0].domain.sensor, "perf");
    assert_near(reading->shares[0].domain.range_j, 0x1p64 * 5e-8, 1e-9);
    assert_string_equal(warnings_of(reading), "");
}

static void events_add_nothing_to_powercap(void **state) {
    wt_machine *machine = *state;
    double (*fake_now_s)(void) = machine->now_s;
    offer_events(machine, "0");
    machine->now_s = fake_now_s;
    machine_package(3.9);
    assert_joules(machine_measure(10)->energy_j, 39);
    assert_int_equal(machine_read()->share_count, 1);
}

static void only_intels_dies_have_counters_of_their_own(void **state) {
    offer_events(*state, "0,0");
    machine_write("sys/devices/system/cpu/cpu0/topology/physical_package_id", "0");
    assert_true(share_named(watch_briefly(), "package-0-die-1")->in_total);
    machine_write("sys/devices/system/cpu/modalias", "cpu:type:x86,ven0002fam0019");
    assert_int_equal(watch_briefly()->share_count, 2);
}

static void a_refusal_leaves_the_advice_on_powercap(void **state) {
    offer_events(*state, "0");
    machine_write("sys/bus/event_source/devices/power/type", "999999");
    machine_start();
    assert_true(isnan(machine_read()->energy_j));
    assert_contains(warnings_of(machine_read()), "modprobe");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        machine_test(events_stand_in_for_powercap),
        machine_test(events_add_nothing_to_powercap),
        machine_test(only_intels_dies_have_counters_of_their_own),
        machine_test(a_refusal_leaves_the_advice_on_powercap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
