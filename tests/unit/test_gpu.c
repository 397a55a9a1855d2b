/* The time and power model: its limits in closed form, and seeded properties. */
#include "support.h"

#include "predict/answer.h"
#include "table/embedded.h"

#include <string.h>

enum { TRIALS = 400 };

static wt_gpu builtin(const char *name) {
    wt_gpu gpu;
    assert_true(wt_gpu_builtin(name, &gpu, NULL));
    return gpu;
}

static wt_setting defaults(const wt_gpu *gpu) {
    return (wt_setting){gpu->max_freq_mhz, gpu->power_cap_w};
}

static double kernel_s(const wt_gpu *gpu, wt_kernel kernel, double freq_mhz) {
    wt_cost cost = wt_kernel_cost(gpu, &kernel);
    return wt_kernel_time_s(gpu, &cost, freq_mhz);
}

static void a_large_gemm_follows_the_clock_below_the_datasheet_rate(void **state) {
    (void)state;
    wt_gpu gpu = builtin("a100-40gb-pcie");
    wt_kernel gemm = wt_gemm_kernel(WT_BF16, 1, 8192, 8192, 8192);
    double tflops = 2e-12 * pow(8192, 3) / kernel_s(&gpu, gemm, 1410);
    assert_in_range((int)tflops, 240, 311);
    assert_near(kernel_s(&gpu, gemm, 705), 2 * kernel_s(&gpu, gemm, 1410), 0.01);
    gemm.precision = WT_FP32;
    assert_near(2e-12 * pow(8192, 3) / kernel_s(&gpu, gemm, 1410), 18, 0.08);
}

static void a_large_sum_follows_dram_and_not_the_clock(void **state) {
    (void)state;
    wt_gpu gpu = builtin("a10");
    wt_kernel sum = wt_stream_kernel(WT_ARITHMETIC, WT_FP32, 1, 1e9, 2);
    assert_in_range((int)(12 / kernel_s(&gpu, sum, 1695)), 450, 599);
    assert_near(kernel_s(&gpu, sum, 1000), kernel_s(&gpu, sum, 1695), 0.01);
}

typedef struct {
    wt_gpu gpu;
    wt_model model;
    wt_pass pass;
    wt_setting setting;
} trial;

static const char *any_of(const wt_embedded *files, uint64_t *seed) {
    double count = 0;
    while (files[(size_t)count].name) {
        count++;
    }
    return files[(size_t)(next_random(seed) * count)].name;
}

static trial random_trial(uint64_t *seed) {
    trial t = {.gpu = builtin(any_of(wt_embedded_gpus, seed))};
    assert_true(wt_model_builtin(any_of(wt_embedded_models, seed), &t.model, NULL));
    t.pass.precision = (wt_precision)(next_random(seed) * WT_PRECISION_COUNT);
    t.pass.batch = floor(exp2(7 * next_random(seed)));
    t.pass.tokens = 8 * floor(exp2(10 * next_random(seed)));
    t.pass.head = next_random(seed) < 0.5;
    t.pass.fused_attention = next_random(seed) < 0.5;
    double least_w = 1.02 * wt_least_cap_w(&t.gpu);
    t.setting.freq_mhz =
        t.gpu.min_freq_mhz + next_random(seed) * (t.gpu.max_freq_mhz - t.gpu.min_freq_mhz);
    t.setting.power_cap_w = least_w + next_random(seed) * (t.gpu.power_cap_w - least_w);
    return t;
}

static wt_answer predict(const trial *t) {
    wt_workload workload = {0};
    wt_model_prefill(&t->model, &t->pass, &workload);
    wt_answer answer;
    assert_true(wt_answer_question(&t->gpu, &workload, t->setting, &answer, NULL));
    wt_workload_free(&workload);
    return answer;
}

static void power_stays_between_idle_and_the_cap(void **state) {
    (void)state;
    uint64_t seed = 1;
    int capped = 0;
    for (int i = 0; i < TRIALS; i++) {
        trial t = random_trial(&seed);
        wt_outcome out = predict(&t).outcome;
        assert_true(out.power_w > out.idle_w && out.power_w <= t.setting.power_cap_w);
        assert_true(out.freq_mhz >= t.gpu.min_freq_mhz && out.freq_mhz <= t.setting.freq_mhz);
        assert_near(out.energy_j, out.power_w * out.time_s, 1e-12);
        if (out.cap_binds) {
            assert_near(out.power_w, t.gpu.k.cap_fill * t.setting.power_cap_w, 1e-8);
            capped++;
        }
    }
    assert_in_range(capped, TRIALS / 10, TRIALS * 9 / 10);
}

static void breakdowns_sum_to_the_whole(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        trial t = random_trial(&seed);
        wt_answer a = predict(&t);
        double time_s = a.breakdown.waiting_s;
        double class_j = a.breakdown.waiting_j;
        double unit_j = 0;
        for (size_t c = 0; c < WT_CLASS_COUNT; c++) {
            time_s += a.breakdown.classes[c].time_s;
            class_j += a.breakdown.classes[c].energy_j;
        }
        for (size_t u = 0; u < WT_UNIT_COUNT; u++) {
            unit_j += a.breakdown.unit_j[u];
        }
        assert_true(a.breakdown.waiting_s >= 0 && a.confidence.factor > 1);
        assert_near(time_s, a.outcome.time_s, 1e-9);
        assert_near(class_j, a.outcome.energy_j, 1e-9);
        assert_near(unit_j, a.outcome.energy_j, 1e-9);
    }
}

static void more_work_never_takes_less_time_or_energy(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        trial t = random_trial(&seed);
        t.setting.power_cap_w = t.gpu.power_cap_w;
        wt_outcome less = predict(&t).outcome;
        *(i % 2 ? &t.pass.batch : &t.pass.tokens) += i % 2 ? 1 : 8;
        wt_outcome more = predict(&t).outcome;
        assert_true(more.time_s >= 0.999 * less.time_s);
        assert_true(more.energy_j >= 0.999 * less.energy_j);
    }
}

static void a_lower_clock_or_cap_is_never_faster(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < TRIALS; i++) {
        trial t = random_trial(&seed);
        wt_outcome limited = predict(&t).outcome;
        t.setting = defaults(&t.gpu);
        wt_outcome unlimited = predict(&t).outcome;
        assert_true(limited.time_s >= unlimited.time_s * (1 - 1e-8));
        assert_true(limited.power_w <= unlimited.power_w * (1 + 1e-8));
    }
}

static void intervals_widen_away_from_the_measurements(void **state) {
    (void)state;
    trial t = {builtin("a10"), .pass = {WT_BF16, 8, 512, false, false}, .setting = {900, 150}};
    assert_true(wt_model_builtin("bert-large", &t.model, NULL));
    wt_confidence near = predict(&t).confidence;
    assert_int_equal(near.basis, WT_CALIBRATED);
    t.setting.freq_mhz = 500;
    wt_confidence far = predict(&t).confidence;
    assert_true(far.basis == WT_EXTRAPOLATED && far.unseen_clock && far.factor > near.factor);
    t.pass.precision = WT_FP32;
    wt_confidence farther = predict(&t).confidence;
    assert_true(farther.unseen_precisions[WT_FP32] && farther.factor > far.factor);
    wt_gpu_reset(&t.gpu);
    assert_int_equal(predict(&t).confidence.basis, WT_FORECAST);
}

static void a_curve_is_cleaned_of_stray_readings(void **state) {
    (void)state;
    wt_curve curve = {7, {100, 200, 300, 400, 500, 600, 700}, {120, 50, 50, 5, 50, 60, 70}};
    wt_curve_clean(&curve);
    assert_int_equal(curve.count, 3);
    assert_near(wt_curve_at(&curve, 10), 50, 0);
    assert_near(wt_curve_at(&curve, 400), 50, 0);
    assert_near(wt_curve_at(&curve, 650), 65, 1e-12);
    assert_near(wt_curve_at(&curve, 9000), 70, 0);
}

static void a_saved_profile_predicts_the_same(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 10; i++) {
        trial t = random_trial(&seed);
        wt_answer before = predict(&t);
        const char *path = scratch_file("profile.json", "");
        assert_true(wt_gpu_save(&t.gpu, path, NULL));
        memset(&t.gpu, 0, sizeof t.gpu);
        assert_true(wt_gpu_read(path, &t.gpu, NULL));
        wt_answer after = predict(&t);
        assert_near(after.outcome.energy_j, before.outcome.energy_j, 0);
        assert_near(after.confidence.factor, before.confidence.factor, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_gemm_follows_the_clock_below_the_datasheet_rate),
        cmocka_unit_test(a_large_sum_follows_dram_and_not_the_clock),
        cmocka_unit_test(power_stays_between_idle_and_the_cap),
        cmocka_unit_test(breakdowns_sum_to_the_whole),
        cmocka_unit_test(more_work_never_takes_less_time_or_energy),
        cmocka_unit_test(a_lower_clock_or_cap_is_never_faster),
        cmocka_unit_test(intervals_widen_away_from_the_measurements),
        cmocka_unit_test(a_curve_is_cleaned_of_stray_readings),
        cmocka_unit_test(a_saved_profile_predicts_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
