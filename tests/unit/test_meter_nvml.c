/* NVIDIA's GPUs on machines where meters have gone wrong. */
#include "machine.h"

#include <math.h>

static void millijoules_and_microjoules_are_not_mixed(void **state) {
    (void)state;
    machine_gpu(150);
    machine_package(40);
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 1900);
    assert_int_equal(share_named(reading, "gpu-0")->method, WT_BY_COUNTER);
    assert_string_equal(warnings_of(reading), "");
}

static void check_integrated(void) {
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 1500);
    assert_false(reading->partial);
    assert_contains(warnings_of(reading), "has no energy counter, so its energy is integrated");
}

static void power_is_integrated_where_there_is_no_counter(void **state) {
    wt_machine *machine = *state;
    fake_counter *counter = machine_gpu(150);
    machine_hold(counter, "error 3");
    check_integrated();
    machine_hold(counter, "error 27");
    check_integrated();
    machine->nvml = machine_library("fake-nvml-minimal");
    check_integrated();
}

static void power_is_integrated_over_the_real_times(void **state) {
    (void)state;
    machine_hold(machine_gpu(100), "error 3");
    machine_start();
    machine_run(1);
    machine_write("nvml/0/power_mw", "300000");
    machine_skip(0.5);
    assert_joules(machine_read()->energy_j, 200);
    machine_skip(60);
    assert_joules(machine_read()->energy_j, 200);
    assert_true(machine_read()->partial);
}

static void a_gpu_with_neither_is_missing(void **state) {
    (void)state;
    machine_hold(machine_gpu(150), "error 3");
    machine_write("nvml/0/power_mw", "error 3");
    assert_false(wt_meter_has_sensor(machine_start()));
    const wattle_reading *reading = machine_measure(10);
    assert_true(isnan(reading->energy_j) && isnan(share_named(reading, "gpu-0")->energy_j));
    assert_contains(warnings_of(reading), "gpu-0 could not be read (not supported");
}

static void disagreement_gives_both_figures(void **state) {
    (void)state;
    machine_gpu(65)->power_w = 37;
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 370);
    assert_contains(warnings_of(reading),
                    "counter gives 370 J and its integrated power 650 J; the counter is used");
}

static void a_frozen_counter_gives_way_to_power(void **state) {
    (void)state;
    machine_gpu(65)->power_w = 0;
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 650);
    assert_contains(warnings_of(reading), "frozen");
}

static void power_far_above_the_limit_is_discarded(void **state) {
    (void)state;
    machine_hold(machine_gpu(593), "error 3");
    machine_write("nvml/0/most_mw", "115000");
    const wattle_reading *reading = machine_measure(10);
    assert_true(isnan(reading->energy_j));
    assert_contains(warnings_of(reading), "593 W against a limit of 115 W, which is implausible");
}

static void a_run_shorter_than_the_sensor_is_warned_of(void **state) {
    (void)state;
    fake_counter *counter = machine_gpu(300);
    machine_hold(counter, "1000000");
    assert_joules(machine_measure(0.02)->energy_j, 6);
    assert_contains(warnings_of(machine_read()), "20.0 ms is too short");
    machine_hold(counter, "1030000");
    assert_joules(machine_read()->energy_j, 30);
    assert_contains(warnings_of(machine_read()), "20.0 ms is too short");
}

static void add_four_gpus(void) {
    for (int i = 1; i <= 4; i++) {
        machine_gpu(100 * i);
    }
}

static double visible_j(wt_machine *machine, const char *visible) {
    machine->visible_gpus = visible;
    machine_start();
    machine_skip(10);
    return machine_read()->energy_j;
}

static void only_visible_gpus_are_measured(void **state) {
    add_four_gpus();
    assert_joules(visible_j(*state, NULL), 10000);
    assert_joules(visible_j(*state, "2"), 3000);
    assert_joules(visible_j(*state, "GPU-c3"), 3000);
    assert_joules(visible_j(*state, "3, GPU-a,3"), 5000);
    assert_joules(visible_j(*state, "0,2,-1,1"), 4000);
    assert_string_equal(warnings_of(machine_read()), "");
    assert_joules(visible_j(*state, "1,7,2"), 2000);
    assert_contains(warnings_of(machine_read()), "\"7\" in CUDA_VISIBLE_DEVICES is no GPU");
    assert_true(isnan(visible_j(*state, "GPU-")));
}

static void with_none_visible_the_driver_is_left_alone(void **state) {
    add_four_gpus();
    assert_true(isnan(visible_j(*state, "")));
    assert_int_equal(machine_read()->share_count, 0);
    assert_false(machine_has("nvml/started"));
}

static void a_scheduler_numbers_the_jobs_gpus_from_zero(void **state) {
    add_four_gpus();
    machine_write("nvml/0/handle", "error 4");
    machine_write("nvml/1/handle", "error 17");
    machine_write("nvml/3/handle", "error 4");
    assert_joules(visible_j(*state, "0"), 3000);
    assert_string_equal(warnings_of(machine_read()), "");
}

static void slurms_list_serves_where_cudas_is_not_set(void **state) {
    wt_machine *machine = *state;
    add_four_gpus();
    machine->slurm_gpus = "1,2";
    assert_joules(visible_j(machine, NULL), 5000);
    machine_write("nvml/count", "1"); /* confined, so that NVML shows only the job's own */
    machine->slurm_gpus = "2";
    assert_joules(visible_j(machine, NULL), 1000);
    assert_joules(visible_j(machine, "0"), 1000);
}

static void gpus_picked_by_hand_overrule_the_environment(void **state) {
    wt_machine *machine = *state;
    add_four_gpus();
    machine->picked_gpus = "gpu-0, 1,GPU-d4";
    assert_joules(visible_j(machine, ""), 7000);
    machine->picked_gpus = "all";
    assert_joules(visible_j(machine, "2"), 10000);
    machine->picked_gpus = "none";
    assert_true(isnan(visible_j(machine, NULL)));
    machine->picked_gpus = "1,4";
    wattle_error error;
    assert_null(wt_meter_open(machine, &error));
    assert_contains(error.message, "there is no GPU \"4\"");
}

static void an_index_among_unlike_cards_is_ambiguous(void **state) {
    wt_machine *machine = *state;
    add_four_gpus();
    machine_write("nvml/1/name", "Fake T4");
    assert_joules(visible_j(machine, "0"), 1000);
    assert_contains(warnings_of(machine_read()), "ambiguous");
    assert_joules(visible_j(machine, "GPU-a1"), 1000);
    assert_string_equal(warnings_of(machine_read()), "");
    machine->gpu_order = "PCI_BUS_ID";
    assert_joules(visible_j(machine, "0"), 1000);
    assert_string_equal(warnings_of(machine_read()), "");
}

static void a_slice_is_measured_as_its_whole_card_once(void **state) {
    machine_gpu(100);
    machine_gpu(250);
    machine_write("nvml/MIG-one", "1");
    machine_write("nvml/MIG-two", "1");
    assert_joules(visible_j(*state, "MIG-one"), 2500);
    assert_contains(warnings_of(machine_read()), "gpu-1 is the whole card, other tenants included");
    assert_joules(visible_j(*state, "MIG-one,MIG-two"), 2500);
    assert_int_equal(machine_read()->warnings.count, 1);
    assert_joules(visible_j(*state, "MIG-GPU-b2-0000/1/0"), 2500);
}

static void a_failure_to_start_names_its_cause(void **state) {
    (void)state;
    static const char *const causes[][2] = {{"error 18", "version mismatch"},
                                            {"error 9", "driver is not loaded"},
                                            {"error 4", "no permission"}};
    machine_package(40);
    machine_gpu(150);
    for (size_t i = 0; i < 3; i++) {
        machine_write("nvml/init", causes[i][0]);
        assert_joules(machine_measure(10)->energy_j, 400);
        assert_contains(warnings_of(machine_read()), causes[i][1]);
    }
}

static void a_missing_library_matters_only_beside_its_driver(void **state) {
    wt_machine *machine = *state;
    machine->nvml = machine_library("absent");
    machine_package(40);
    assert_string_equal(warnings_of(machine_measure(1)), "");
    machine_path("sys/module/nvidia/");
    assert_contains(warnings_of(machine_measure(1)), "cannot be loaded");
}

static void a_lost_gpu_keeps_what_it_had_used(void **state) {
    (void)state;
    machine_gpu(200);
    machine_gpu(200);
    machine_start();
    machine_run(4);
    machine_write("nvml/1/error", "error 15");
    machine_run(6);
    const wattle_reading *reading = machine_read();
    assert_joules(reading->energy_j, 2800);
    assert_true(reading->partial && share_named(reading, "gpu-1")->partial);
    assert_false(share_named(reading, "gpu-0")->partial);
    assert_contains(warnings_of(reading), "gpu-1 stopped answering after 4.00 s (the GPU is lost");
}

static void a_handle_that_failed_is_never_used(void **state) {
    (void)state;
    static const char *const errors[] = {"error 4", "error 15", "error 999"};
    machine_gpu(200);
    machine_gpu(200);
    for (size_t i = 0; i < 3; i++) {
        machine_write("nvml/1/handle", errors[i]);
        assert_joules(machine_measure(10)->energy_j, 2000);
        assert_contains(warnings_of(machine_read()), "gpu-1 cannot be opened");
        assert_false(machine_has("nvml/1/asked"));
    }
}

static const char status_file[] = "sys/bus/pci/devices/0000:01:00.0/power/runtime_status";

static void a_sleeping_gpu_is_left_until_it_wakes(void **state) {
    (void)state;
    machine_package(10);
    machine_gpu(6);
    machine_write("sys/bus/pci/devices/0000:01:00.0/vendor", "0x10de\n");
    machine_write("sys/bus/pci/devices/0000:01:00.0/class", "0x030200\n");
    machine_write(status_file, "suspended\n");
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 100);
    assert_true(wt_share_slept(share_named(reading, "gpu-0")));
    assert_false(reading->partial || machine_has("nvml/started"));
    assert_string_equal(warnings_of(reading), "");

    machine_write(status_file, "active\n");
    machine_run(5.1);
    reading = machine_read();
    assert_joules(share_named(reading, "gpu-0")->energy_j, 30);
    assert_string_equal(share_named(reading, "gpu-0")->domain.device, "Fake A100");
    assert_false(reading->partial);
}

static void a_sleeping_gpu_beside_a_busy_one_is_not_asked(void **state) {
    (void)state;
    machine_gpu(6);
    machine_gpu(200);
    machine_write(status_file, "suspended\n");
    assert_joules(machine_measure(10)->energy_j, 2000);
    assert_false(machine_has("nvml/0/asked"));
}

static void one_failure_does_not_give_up_the_instant_power(void **state) {
    (void)state;
    machine_hold(machine_gpu(100), "error 3");
    machine_write("nvml/0/gpu_mw", "300000");
    machine_start();
    machine_write("nvml/0/gpu_mw", "error 999");
    machine_run(0.1);
    machine_write("nvml/0/gpu_mw", "300000");
    machine_run(9.9);
    assert_joules(machine_read()->energy_j, 2980);
}

static void a_slurm_job_without_gpus_is_not_warned(void **state) {
    wt_machine *machine = *state;
    machine->visible_gpus = "NoDevFiles";
    machine_package(40);
    machine_gpu(100);
    assert_joules(machine_measure(10)->energy_j, 400);
    assert_string_equal(warnings_of(machine_read()), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        machine_test(one_failure_does_not_give_up_the_instant_power),
        machine_test(a_slurm_job_without_gpus_is_not_warned),
        machine_test(millijoules_and_microjoules_are_not_mixed),
        machine_test(power_is_integrated_where_there_is_no_counter),
        machine_test(power_is_integrated_over_the_real_times),
        machine_test(a_gpu_with_neither_is_missing),
        machine_test(disagreement_gives_both_figures),
        machine_test(a_frozen_counter_gives_way_to_power),
        machine_test(power_far_above_the_limit_is_discarded),
        machine_test(a_run_shorter_than_the_sensor_is_warned_of),
        machine_test(only_visible_gpus_are_measured),
        machine_test(with_none_visible_the_driver_is_left_alone),
        machine_test(a_scheduler_numbers_the_jobs_gpus_from_zero),
        machine_test(slurms_list_serves_where_cudas_is_not_set),
        machine_test(gpus_picked_by_hand_overrule_the_environment),
        machine_test(an_index_among_unlike_cards_is_ambiguous),
        machine_test(a_slice_is_measured_as_its_whole_card_once),
        machine_test(a_failure_to_start_names_its_cause),
        machine_test(a_missing_library_matters_only_beside_its_driver),
        machine_test(a_lost_gpu_keeps_what_it_had_used),
        machine_test(a_handle_that_failed_is_never_used),
        machine_test(a_sleeping_gpu_is_left_until_it_wakes),
        machine_test(a_sleeping_gpu_beside_a_busy_one_is_not_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
