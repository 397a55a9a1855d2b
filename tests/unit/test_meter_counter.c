/* Telling a counter's wraps from its resets. */
#include "support.h"

#include "meter/counter.h"

#include <math.h>

static const double RANGE_J = 262143.32885;

static wt_step step_between(double range_j, double first_j, double second_j, double time_s) {
    wt_counter counter = {0};
    assert_true(wt_counter_step(&counter, range_j, first_j, 100).time_s == 0);
    return wt_counter_step(&counter, range_j, second_j, 100 + time_s);
}

static void a_wrap_adds_the_range_however_soon_it_comes(void **state) {
    (void)state;
    wt_step step = step_between(RANGE_J, 262100, 56.67115, 0.0001);
    assert_near(step.energy_j, 100, 1e-9);
    assert_false(step.reset || step.jump);
    assert_near(step_between(1000, 950, 850, 0.001).energy_j, 900, 1e-9);
}

static void a_fall_to_zero_from_far_below_the_top_is_a_reset(void **state) {
    (void)state;
    for (int from_kj = 10; from_kj <= 250; from_kj += 40) {
        wt_step step = step_between(RANGE_J, from_kj * 1e3, 1, 0.1);
        assert_true(step.reset);
        assert_true(step.energy_j == 0 && step.time_s == 0);
    }
}

static void a_step_is_never_negative(void **state) {
    (void)state;
    assert_true(step_between(NAN, 262100, 56, 0.1).reset);
    assert_true(step_between(100, 5000, 56, 0.1).reset);
    assert_true(step_between(RANGE_J, 90000, 89999.9, 0.1).reset);
}

static void a_long_gap_makes_a_large_wrap_believable(void **state) {
    (void)state;
    wt_step step = step_between(RANGE_J, 90000, 1, 600);
    assert_near(step.energy_j, RANGE_J - 89999, 1e-9);
    assert_false(step.jump);
}

static void leaps_are_kept_and_flagged_through_several_wraps(void **state) {
    (void)state;
    wt_counter counter = {0};
    double total_j = 0;
    for (int i = 0; i <= 12; i++) {
        wt_step step = wt_counter_step(&counter, RANGE_J, fmod(2e5 + i * 1e5, RANGE_J), i * 0.05);
        assert_int_equal(step.jump, i > 0);
        total_j += step.energy_j;
    }
    assert_near(total_j, 12e5, 1e-9);
    assert_true(wt_counter_period_s(&counter, RANGE_J) < 0.01);
}

static void a_false_zero_adds_no_energy(void **state) {
    (void)state;
    static const double values_j[] = {53000, 53005, 0, 0, 53020, 53025};
    wt_counter counter = {0};
    double total_j = 0;
    for (int i = 0; i < 6; i++) {
        total_j += wt_counter_step(&counter, RANGE_J, values_j[i], i * 0.1).energy_j;
    }
    assert_near(total_j, 25, 1e-9);
}

static void random_steps_of_up_to_a_lap_add_up(void **state) {
    (void)state;
    uint64_t seed = 1;
    wt_counter counter = {0};
    double truth_j = 0;
    double total_j = wt_counter_step(&counter, 100, 0, 0).energy_j;
    for (int i = 1; i <= 10000; i++) {
        truth_j += 99.9 * next_random(&seed);
        total_j += wt_counter_step(&counter, 100, fmod(truth_j, 100), i * 0.001).energy_j;
    }
    assert_near(total_j, truth_j, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrap_adds_the_range_however_soon_it_comes),
        cmocka_unit_test(a_fall_to_zero_from_far_below_the_top_is_a_reset),
        cmocka_unit_test(a_step_is_never_negative),
        cmocka_unit_test(a_long_gap_makes_a_large_wrap_believable),
        cmocka_unit_test(leaps_are_kept_and_flagged_through_several_wraps),
        cmocka_unit_test(a_false_zero_adds_no_energy),
        cmocka_unit_test(random_steps_of_up_to_a_lap_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
