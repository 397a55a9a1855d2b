/* ACPI meters, AMD's and Intel's GPUs, modules and batteries. */
#include "machine.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define HWMON "sys/class/hwmon/hwmon"
#define NODES "sys/class/kfd/kfd/topology/nodes/"
#define SUPPLY "sys/class/power_supply/"

static void acpi_meter(const char *power_uw) {
    machine_fill(HWMON "7/device", "name", "power_meter", "power1_average", power_uw);
}

static void an_acpi_error_value_is_no_power(void **state) {
    (void)state;
    machine_package(40);
    acpi_meter("4294967295000");
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 400);
    assert_false(reading->partial);
    assert_true(isnan(share_named(reading, "power-meter-0")->energy_j));
    assert_contains(warnings_of(reading), "unavailable");
}

static void an_acpi_meter_is_listed_outside_the_total(void **state) {
    (void)state;
    machine_package(40);
    machine_zone("intel-rapl:1", "psys", 0, USUAL_RANGE_UJ, 90);
    acpi_meter("250000000");
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 400);
    assert_joules(share_named(reading, "power-meter-0")->energy_j, 2500);
    assert_string_equal(warnings_of(reading), "");

    acpi_meter("10000000");
    assert_contains(warnings_of(machine_measure(10)),
                    "power-meter-0 is implausible: it measured 100 J, less than the 400 J");
}

static void with_no_cpu_sensor_the_widest_meter_alone_is_the_total(void **state) {
    (void)state;
    machine_zone("intel-rapl:1", "psys", 0, USUAL_RANGE_UJ, 90);
    machine_gpu(50);
    acpi_meter("250000000");
    machine_fill(HWMON "8", "name", "power_meter", "power1_average", "200000000");
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 2500);
    assert_joules(wt_reading_kind_j(reading, WT_KIND_GPU), 500);
}

static void an_amd_gpu_counts_once_whichever_file_it_has(void **state) {
    (void)state;
    machine_fill(HWMON "2", "name", "amdgpu", "power1_input", "120000000", "freq1_input",
                 "1700000000", "temp1_input", "61000", "power1_cap", "300000000");
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 1200);
    assert_string_equal(warnings_of(reading), "");
    assert_near(wt_sum_mean(reading->shares[0].tally.freq), 1700, 1e-9);
    assert_near(wt_sum_mean(reading->shares[0].tally.temperature), 61, 1e-9);
    assert_near(reading->shares[0].domain.power_cap_w, 300, 1e-9);

    machine_write(HWMON "2/power1_average", "120000000");
    assert_joules(machine_measure(10)->energy_j, 1200);
    machine_write(HWMON "2/power1_average", "");
    assert_joules(machine_measure(10)->energy_j, 1200);

    machine_write(HWMON "2/device/power/runtime_status", "suspended");
    assert_true(wt_share_slept(share_named(machine_measure(1), "amdgpu-0")));
}

static void an_apu_is_its_package_again(void **state) {
    (void)state;
    fake_counter *package = machine_package(25);
    machine_fill(HWMON "2", "name", "amdgpu", "power1_input", "24000000", "in1_label", "vddnb");
    assert_joules(machine_measure(10)->energy_j, 250);
    assert_true(isnan(wt_reading_kind_j(machine_read(), WT_KIND_GPU)));
    machine_hold(package, "");
    assert_joules(machine_measure(10)->energy_j, 240);
}

static double amd_j(wt_machine *machine, const char *rocr, const char *hip, const char *slurm) {
    machine->rocr_gpus = rocr;
    machine->hip_gpus = hip;
    machine->slurm_gpus = slurm;
    return machine_measure(1)->energy_j;
}

/* Of 10, 20, 40 and 80 W. Their addresses run against their chips' numbers. */
static void four_amd_gpus(void) {
    for (int i = 0; i < 4; i++) {
        char folder[64];
        char power_uw[16];
        char device[64];
        snprintf(folder, sizeof folder, HWMON "%d", 9 - i);
        snprintf(power_uw, sizeof power_uw, "%d000000", 10 << i);
        machine_fill(folder, "name", "amdgpu", "power1_average", power_uw);
        snprintf(device, sizeof device, "../../../devices/0000:0%d:00.0", i);
        snprintf(folder, sizeof folder, HWMON "%d/device", 9 - i);
        assert_int_equal(symlink(device, machine_path(folder)), 0);
    }
}

static void amd_gpus_are_chosen_as_rocm_would(void **state) {
    wt_machine *machine = *state;
    four_amd_gpus();
    machine_write("sys/devices/0000:02:00.0/unique_id", "deadbeef");
    assert_joules(amd_j(machine, NULL, NULL, NULL), 150);
    assert_joules(amd_j(machine, "0,GPU-DEADBEEF", NULL, NULL), 50);
    assert_joules(amd_j(machine, NULL, "3", NULL), 80);
    assert_joules(amd_j(machine, "3,1", "1", NULL), 20);
    assert_true(isnan(amd_j(machine, "", NULL, NULL)));
    assert_joules(amd_j(machine, "0,1", "0,1", "2,3"), 120); /* confined, and renumbered */
    assert_joules(amd_j(machine, "2,3", "2,3", "2,3"), 120);
    assert_joules(amd_j(machine, NULL, NULL, "1"), 20);
    machine->visible_gpus = "2";
    assert_joules(amd_j(machine, NULL, NULL, NULL), 40);
    machine->picked_gpus = "amdgpu-0,3";
    assert_joules(amd_j(machine, "1", NULL, NULL), 90);
}

static void rocm_node(int node, int bus, int partition) {
    char folder[64];
    char properties[96];
    snprintf(folder, sizeof folder, NODES "%d", node);
    snprintf(properties, sizeof properties, "simd_count 304\nlocation_id %d\ndomain 0\n",
             bus << 8 | partition);
    machine_fill(folder, "gpu_id", "4242", "properties", properties);
}

static void rocm_numbers_gpus_as_its_driver_lists_them(void **state) {
    wt_machine *machine = *state;
    four_amd_gpus();
    machine_write(NODES "0/gpu_id", "0");
    rocm_node(2, 3, 0);
    rocm_node(9, 1, 0);
    rocm_node(10, 1, 1);
    rocm_node(11, 2, 0);
    assert_joules(amd_j(machine, NULL, NULL, NULL), 150);
    assert_joules(amd_j(machine, "0", NULL, NULL), 80);
    assert_joules(amd_j(machine, NULL, "1,2", NULL), 20);
    assert_joules(amd_j(machine, "3", NULL, NULL), 40);

    machine_write(NODES "2/gpu_id", ""); /* as unreadable as one that is not the job's */
    assert_joules(amd_j(machine, NULL, NULL, NULL), 60);
    assert_joules(amd_j(machine, "2", "2", "5,6,7"), 40);
}

static void the_first_die_of_an_mi250_speaks_for_both(void **state) {
    wt_machine *machine = *state;
    machine_fill(HWMON "1", "name", "amdgpu", "device/device", "0x7408", "power1_average",
                 "500000000");
    machine_fill(HWMON "2", "name", "amdgpu", "device/device", "0x7408", "power1_average", "0");
    machine_fill(HWMON "3", "name", "amdgpu", "device/device", "0x7408", "power1_average",
                 "90000000");
    machine_fill(HWMON "4", "name", "amdgpu", "device/device", "0x7408");
    assert_joules(amd_j(machine, NULL, NULL, NULL), 590);
    assert_false(machine_read()->partial);
    assert_string_equal(warnings_of(machine_read()), "");
    assert_joules(amd_j(machine, "3", NULL, NULL), 90);
    assert_contains(warnings_of(machine_read()), "amdgpu-2 covers both dies");
}

static void an_mi300a_holds_its_cpu(void **state) {
    (void)state;
    machine_package(100);
    machine_fill(HWMON "1", "name", "amdgpu", "device/device", "0x74a0", "power1_input",
                 "500000000", "temp2_input", "70000");
    assert_joules(machine_measure(10)->energy_j, 5000);
    assert_near(wt_sum_mean(share_named(machine_read(), "amdgpu-0")->tally.temperature), 70, 1e-9);
}

static void an_intel_card_is_preferred_to_its_package(void **state) {
    (void)state;
    machine_write(HWMON "3/name", "xe");
    fake_counter *card = machine_counter(HWMON "3/energy1_input", 40);
    machine_counter(HWMON "3/energy2_input", 30);
    assert_joules(machine_measure(10)->energy_j, 400);
    assert_string_equal(warnings_of(machine_read()), "");

    machine_hold(card, "0");
    assert_joules(machine_measure(10)->energy_j, 300);
    assert_false(machine_read()->partial);
    assert_contains(warnings_of(machine_read()), "covers the GPU package only");
}

static void the_tiles_of_an_intel_gpu_are_not_added_to_it(void **state) {
    (void)state;
    machine_write(HWMON "3/name", "i915");
    machine_write(HWMON "4/name", "i915_gt0");
    machine_counter(HWMON "3/energy1_input", 40);
    machine_counter(HWMON "4/energy1_input", 30);
    assert_joules(machine_measure(10)->energy_j, 400);
}

static void level_zero_numbers_tiles_unless_told_otherwise(void **state) {
    wt_machine *machine = *state;
    machine_write(HWMON "3/name", "i915");
    machine_write(HWMON "4/name", "i915_gt1");
    machine_write(HWMON "5/name", "i915");
    machine_counter(HWMON "3/energy1_input", 40);
    machine_counter(HWMON "5/energy1_input", 30);
    machine->intel_gpus = "1";
    assert_joules(machine_measure(1)->energy_j, 40);
    machine->intel_hierarchy = "COMPOSITE";
    assert_joules(machine_measure(1)->energy_j, 30);
    machine->intel_gpus = "0.1";
    assert_joules(machine_measure(1)->energy_j, 40);
}

static void a_jetsons_input_is_its_total(void **state) {
    (void)state;
    machine_fill(HWMON "1", "name", "ina3221", "in1_label", "VDD_IN", "in1_input", "5000",
                 "curr1_input", "2000", "in2_label", "VDD_CPU_GPU_CV", "in2_input", "5000",
                 "curr2_input", "800", "in3_label", "VDD_SOC", "in3_input", "5000", "curr3_input",
                 "400", "in7_label", "sum of shunt voltages", "in7_input", "16000", "curr4_input",
                 "3200");
    assert_joules(machine_measure(10)->energy_j, 100);
    assert_int_equal(machine_read()->share_count, 3);
    assert_string_equal(wattle_reading_domain_kind(machine_read(), 0), "module");
    assert_string_equal(warnings_of(machine_read()), "");
    machine_write(HWMON "1/in1_label", "POM_5V_IN");
    assert_joules(machine_measure(10)->energy_j, 100);
}

static void an_agx_adds_its_rails_unless_it_has_an_input(void **state) {
    (void)state;
    machine_fill(HWMON "1", "name", "ina3221", "in1_label", "VDD_GPU_SOC", "in1_input", "20000",
                 "curr1_input", "1000", "in2_label", "VDD_CPU_CV", "in2_input", "20000",
                 "curr2_input", "250", "in3_label", "VIN_SYS_5V0", "in3_input", "5000",
                 "curr3_input", "1400");
    machine_fill(HWMON "2", "name", "ina3221", "in2_label", "VDDQ_VDD2_1V8AO", "in2_input", "5000",
                 "curr2_input", "400");
    assert_joules(machine_measure(10)->energy_j, 320);
    machine_fill(HWMON "5", "name", "ina238", "label", "VIN", "power1_input", "41000000");
    assert_joules(machine_measure(10)->energy_j, 410);
}

static void grace_hopper(void) {
    machine_gpu(600);
    machine_fill("nvml/0", "name", "NVIDIA GH200 480GB", "gpu_mw", "450000");
}

static void socket_meter(const char *folder, const char *label, const char *power_uw) {
    machine_fill(folder, "device/name", "power_meter", "device/power1_oem_info", label,
                 "device/power1_average", power_uw);
}

static void a_job_shown_one_gpu_counts_each_module_once(void **state) {
    (void)state;
    socket_meter(HWMON "1", "Module Power Socket 0", "150000000");
    socket_meter(HWMON "2", "Module Power Socket 1", "600000000");
    grace_hopper(); /* the second, but the job's first */
    assert_joules(machine_measure(10)->energy_j, 7500);
    assert_joules(wt_reading_kind_j(machine_read(), WT_KIND_GPU), 4500);
}

static void a_sockets_meter_never_passes_for_the_machines(void **state) {
    (void)state;
    socket_meter(HWMON "1", "Total CPU Energy In uJ socket 0", "9000000000");
    socket_meter(HWMON "2", "DRAM Power in uW socket 0", "8000000");
    assert_true(isnan(machine_measure(10)->energy_j));
    socket_meter(HWMON "3", "Total Power in uW socket 0", "150000000");
    socket_meter(HWMON "4", "Total Power in uW socket 1", "160000000");
    socket_meter(HWMON "5", "CPU Rail Power in uW socket 1", "70000000");
    assert_joules(machine_measure(10)->energy_j, 3100);
}

static void a_grace_hopper_module_counts_once(void **state) {
    (void)state;
    socket_meter(HWMON "1", "Module Power Socket 0", "600000000");
    socket_meter(HWMON "2", "Grace Power Socket 0", "100000000");
    socket_meter(HWMON "3", "CPU Power Socket 0", "70000000");
    socket_meter(HWMON "4", "SysIO Power Socket 0", "5000000");
    assert_joules(machine_measure(10)->energy_j, 6000);
    grace_hopper();
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 6000);
    assert_joules(wt_reading_kind_j(reading, WT_KIND_GPU), 4500);
    assert_joules(wt_reading_kind_j(reading, WT_KIND_PACKAGE), 1000);
    assert_string_equal(warnings_of(reading), "");
}

static void nvmls_counter_of_a_module_is_not_called_the_gpus(void **state) {
    (void)state;
    grace_hopper();
    machine_write("nvml/0/gpu_mw", "error 3");
    const wattle_reading *reading = machine_measure(10);
    assert_joules(reading->energy_j, 6000);
    assert_true(share_named(reading, "module-0")->in_total);
    assert_true(isnan(wt_reading_kind_j(reading, WT_KIND_GPU)));

    /* Under another name it is known by its scopes, unless the driver ignores them. */
    machine_fill("nvml/0", "name", "Fake", "gpu_mw", "450000", "module_mw", "600000");
    assert_joules(wt_reading_kind_j(machine_measure(10), WT_KIND_GPU), 4500);
    machine_write("nvml/0/gpu_mw", "600000");
    assert_int_equal(machine_measure(1)->share_count, 1);
}

static void laptop_battery(void) {
    machine_fill(SUPPLY "BAT0", "type", "Battery", "status", "Discharging", "current_now",
                 "-1500000", "voltage_now", "12000000");
}

static void a_battery_is_the_total_while_it_discharges(void **state) {
    (void)state;
    laptop_battery();
    machine_fill(SUPPLY "hidpp_battery_0", "type", "Battery", "scope", "Device", "status",
                 "Discharging", "power_now", "1000000");
    machine_fill(SUPPLY "AC", "type", "Mains", "current_now", "3000000", "voltage_now", "20000000");
    assert_joules(machine_measure(10)->energy_j, 180);
    assert_int_equal(machine_read()->share_count, 1);
    assert_contains(warnings_of(machine_measure(2)), "too short for BAT0");

    machine_fill(SUPPLY "BAT1", "type", "Battery", "status", "Not charging", "power_now", "0");
    assert_joules(machine_measure(10)->energy_j, 180);
    assert_false(machine_read()->partial);
    assert_string_equal(warnings_of(machine_read()), "");

    machine_write(SUPPLY "BAT0/status", "Charging");
    assert_true(isnan(machine_measure(10)->energy_j));
    assert_contains(warnings_of(machine_read()), "BAT0 could not be read (it is not discharging)");
    machine_package(10);
    assert_string_equal(warnings_of(machine_measure(10)), "");
}

static void plugging_in_makes_the_energy_partial(void **state) {
    (void)state;
    laptop_battery();
    machine_start();
    machine_run(5);
    machine_write(SUPPLY "BAT0/status", "Charging");
    machine_run(5);
    const wattle_reading *reading = machine_read();
    assert_joules(reading->energy_j, 90);
    assert_true(reading->partial);
    assert_contains(warnings_of(reading), "after 5.00 s (it is not discharging)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        machine_test(an_acpi_error_value_is_no_power),
        machine_test(an_acpi_meter_is_listed_outside_the_total),
        machine_test(with_no_cpu_sensor_the_widest_meter_alone_is_the_total),
        machine_test(an_amd_gpu_counts_once_whichever_file_it_has),
        machine_test(an_apu_is_its_package_again),
        machine_test(amd_gpus_are_chosen_as_rocm_would),
        machine_test(an_intel_card_is_preferred_to_its_package),
        machine_test(the_tiles_of_an_intel_gpu_are_not_added_to_it),
        machine_test(a_jetsons_input_is_its_total),
        machine_test(an_agx_adds_its_rails_unless_it_has_an_input),
        machine_test(a_grace_hopper_module_counts_once),
        machine_test(nvmls_counter_of_a_module_is_not_called_the_gpus),
        machine_test(rocm_numbers_gpus_as_its_driver_lists_them),
        machine_test(the_first_die_of_an_mi250_speaks_for_both),
        machine_test(an_mi300a_holds_its_cpu),
        machine_test(level_zero_numbers_tiles_unless_told_otherwise),
        machine_test(a_job_shown_one_gpu_counts_each_module_once),
        machine_test(a_sockets_meter_never_passes_for_the_machines),
        machine_test(a_battery_is_the_total_while_it_discharges),
        machine_test(plugging_in_makes_the_energy_partial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
