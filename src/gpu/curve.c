#include "gpu/curve.h"

#include <math.h>
#include <stdbool.h>

static double between(const wt_curve *curve, size_t low, size_t high, double freq_mhz) {
    double share =
        (freq_mhz - curve->freq_mhz[low]) / (curve->freq_mhz[high] - curve->freq_mhz[low]);
    return curve->value[low] + share * (curve->value[high] - curve->value[low]);
}

double wt_curve_at(const wt_curve *curve, double freq_mhz) {
    size_t high = 0;
    while (high < curve->count && curve->freq_mhz[high] < freq_mhz) {
        high++;
    }
    if (high == 0 || high == curve->count) {
        return curve->value[high ? high - 1 : 0];
    }
    return between(curve, high - 1, high, freq_mhz);
}

static double median(double a, double b, double c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

static bool line_fits(const wt_curve *curve, size_t low, size_t high) {
    for (size_t i = low + 1; i < high; i++) {
        if (fabs(between(curve, low, high, curve->freq_mhz[i]) / curve->value[i] - 1) > 0.003) {
            return false;
        }
    }
    return true;
}

void wt_curve_clean(wt_curve *curve) {
    wt_curve smooth = *curve;
    for (size_t i = 1; i + 1 < curve->count; i++) {
        smooth.value[i] = median(curve->value[i - 1], curve->value[i], curve->value[i + 1]);
    }
    if (smooth.count > 1) { /* or one low reading at the top would drag all the rest down */
        double *top = &smooth.value[smooth.count - 1];
        *top = fmax(*top, top[-1]);
    }
    for (size_t i = smooth.count; i > 1; i--) {
        smooth.value[i - 2] = fmin(smooth.value[i - 2], smooth.value[i - 1]);
    }
    curve->count = 0;
    for (size_t i = 0, kept = 0; i < smooth.count; i++) {
        if (i == 0 || i + 1 == smooth.count || !line_fits(&smooth, kept, i + 1)) {
            curve->freq_mhz[curve->count] = smooth.freq_mhz[i];
            curve->value[curve->count++] = smooth.value[i];
            kept = i;
        }
    }
}

void wt_curve_extend(wt_curve *curve, const wt_curve *shape) {
    double last_mhz = curve->freq_mhz[curve->count - 1];
    double scale = curve->value[curve->count - 1] / wt_curve_at(shape, last_mhz);
    for (size_t i = 0; i < shape->count && curve->count < WT_CURVE_POINTS; i++) {
        if (shape->freq_mhz[i] >= last_mhz + 1) {
            curve->freq_mhz[curve->count] = shape->freq_mhz[i];
            curve->value[curve->count++] = scale * shape->value[i];
        }
    }
}

wt_curve wt_voltage_from_idle(const wt_curve *idle_w) {
    /* On two A100s that report both, voltage is level until idle power has risen by about 8%, and
     * then follows it to the power 0.8. Only ratios of voltage are used, so 700 mV is nominal. */
    wt_curve voltage = *idle_w;
    for (size_t i = 0; i < voltage.count; i++) {
        double rise = idle_w->value[i] / (1.08 * idle_w->value[0]);
        voltage.value[i] = round(700 * pow(fmax(rise, 1), 0.8));
    }
    wt_curve_clean(&voltage);
    return voltage;
}
