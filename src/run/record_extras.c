/* What a run may know besides its energy: the command's own share, conditions, cost and carbon. */
#include "run/record.h"

#include "base/units.h"

#include <math.h>

static const char own_assumptions[] =
    "energy, idle power included, is divided by share of CPU time and of each GPU's use";

static double kilowatt_hours(const wt_record *record) {
    return record->reading->energy_j / 3.6e6;
}

static bool has_own(const wt_record *record) {
    return record->own && !(isnan(record->own->cpu_j) && isnan(record->own->gpu_j));
}

/* An estimate deserves no more digits. */
static double rough(double value) {
    double rounded = NAN;
    return isfinite(value) && wt_number_parse(wt_number_text(value, 4).text, &rounded) ? rounded
                                                                                       : NAN;
}

static void set_if_known(wattle_table *rows, size_t row, const char *name, double value) {
    if (!isnan(value)) {
        wattle_table_set_number(rows, row, name, value);
    }
}

void wt_record_set_extra_cells(const wt_record *record, wattle_table *rows, size_t row) {
    set_if_known(rows, row, "gpu_temperature_c", wt_record_gpus(record).temperature_c);
    if (record->cpu) {
        set_if_known(rows, row, "cpu_freq_mhz", record->cpu->freq_mhz);
        set_if_known(rows, row, "cpu_temperature_c", record->cpu->temperature_c);
        if (!isnan(record->cpu->throttlings)) {
            wt_table_set_flag(rows, row, "cpu_throttled", record->cpu->throttlings > 0);
        }
    }
    if (has_own(record)) {
        wattle_table_set_number(rows, row, "estimated_own_energy_j", rough(record->own->energy_j));
    }
    if (record->price_per_kwh) {
        wattle_table_set_number(rows, row, "cost", kilowatt_hours(record) * *record->price_per_kwh);
    }
    if (record->carbon_g_per_kwh) {
        wattle_table_set_number(rows, row, "carbon_g",
                                kilowatt_hours(record) * *record->carbon_g_per_kwh);
    }
}

json_t *wt_record_own_json(const wt_record *record, wattle_report *report) {
    if (!has_own(record)) {
        return json_null();
    }
    const wt_own *own = record->own;
    json_t *object = json_object();
    wt_report_set(report, object, "energy_j", wt_json_number(rough(own->energy_j)));
    wt_report_set(report, object, "cpu_j", wt_json_number(rough(own->cpu_j)));
    wt_report_set(report, object, "gpu_j", wt_json_number(rough(own->gpu_j)));
    wt_report_set(report, object, "cpu_fraction", wt_json_number(rough(own->cpu_fraction)));
    wt_report_set(report, object, "gpu_fraction", wt_json_number(rough(own->gpu_fraction)));
    wt_report_set(report, object, "assumptions", wt_json_text(own_assumptions));
    return object;
}

static void say_own(const wt_own *own, bool many_gpus, wattle_report *report) {
    const char *of_gpus = many_gpus ? "GPUs'" : "GPU's";
    wt_short_text energy =
        wt_quantity(isnan(own->energy_j) ? own->cpu_j : own->energy_j, WT_JOULES);
    wt_short_text cpu = wt_percent(own->cpu_fraction);
    wt_short_text gpu = wt_percent(own->gpu_fraction);
    if (isnan(own->cpu_j)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Its own share is an estimated %s, from %s of the %s use.", energy.text,
                      gpu.text, of_gpus);
    } else if (isnan(own->gpu_j)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Its own share is an estimated %s, from %s of the CPU's work%s.", energy.text,
                      cpu.text,
                      !isnan(own->energy_j) ? ""
                      : many_gpus           ? "; its share of the GPUs is unknown"
                                            : "; its share of the GPU is unknown");
    } else {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Its own share is an estimated %s, from %s of the CPU's work and %s of the "
                      "%s.",
                      energy.text, cpu.text, gpu.text, of_gpus);
    }
}

static void say_cost(const wt_record *record, wattle_report *report) {
    double kwh = kilowatt_hours(record);
    const char *bound = record->reading->partial ? "at least " : "";
    if (record->price_per_kwh) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "At %s a kWh, the %s kWh measured cost %s%s.",
                      wt_number_text(*record->price_per_kwh, 6).text, wt_rounded(kwh).text, bound,
                      wt_rounded(kwh * *record->price_per_kwh).text);
    }
    if (record->carbon_g_per_kwh) {
        double carbon_g = kwh * *record->carbon_g_per_kwh;
        double scale = carbon_g >= 1e3 ? 1e3 : carbon_g >= 1 ? 1 : 1e-3;
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "At %s g a kWh, the energy measured stands for %s%s %s of CO2e.",
                      wt_number_text(*record->carbon_g_per_kwh, 6).text, bound,
                      wt_rounded(carbon_g / scale).text,
                      scale > 1   ? "kg"
                      : scale < 1 ? "mg"
                                  : "g");
    }
}

/* One sentence for whichever of the two is known. */
static void say_conditions(const char *part, double freq_mhz, double temperature_c,
                           wattle_report *report) {
    wt_short_text clock = wt_quantity(freq_mhz, WT_MEGAHERTZ);
    if (!isnan(freq_mhz) && !isnan(temperature_c)) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The %s's clock averaged %s, at %.0f °C.", part,
                      clock.text, temperature_c);
    } else if (!isnan(freq_mhz)) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The %s's clock averaged %s.", part, clock.text);
    } else if (!isnan(temperature_c)) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "The %s averaged %.0f °C.", part, temperature_c);
    }
}

/* One hot card holds back a whole job, and may be lost in the mean of eight. */
static void say_throttling(const wattle_reading *reading, const wt_gpu_state *all, bool many_gpus,
                           wattle_report *report) {
    wt_text names = {0};
    bool spared_some = false;
    for (size_t i = 0; i < reading->share_count; i++) {
        const wt_share *share = &reading->shares[i];
        wt_gpu_state gpu = {.throttled = wt_sum_mean(share->tally.throttled)};
        if (wt_gpu_state_is_throttled(&gpu)) {
            wt_text_printf(&names, "%s%s for %s%s", names.length ? ", " : "", share->domain.name,
                           wt_percent(gpu.throttled).text, names.length ? "" : " of its busy time");
        } else {
            spared_some |= share->domain.kind == WT_KIND_GPU && share->in_total;
        }
    }
    if (spared_some && names.length > 0) {
        wt_report_say(report, WT_BLOCK_SENTENCE, "Power or heat throttled %s.", names.data);
    } else if (wt_gpu_state_is_throttled(all)) {
        wt_report_say(report, WT_BLOCK_SENTENCE,
                      "Power or heat throttled the %s for %s of %s busy time.",
                      many_gpus ? "GPUs" : "GPU", wt_percent(all->throttled).text,
                      many_gpus ? "their" : "its");
    }
    report->failed |= names.failed;
    wt_text_free(&names);
}

void wt_record_say_extras(const wt_record *record, wattle_report *report) {
    bool many_gpus = wt_reading_gpu_count(record->reading) > 1;
    if (has_own(record)) {
        say_own(record->own, many_gpus, report);
    }
    if (!isnan(record->reading->energy_j)) {
        say_cost(record, report);
    }
    if (record->cpu) {
        say_conditions("CPU", record->cpu->freq_mhz, record->cpu->temperature_c, report);
        if (record->cpu->throttlings > 0) {
            wt_report_say(report, WT_BLOCK_SENTENCE, "Heat throttled the CPU.");
        }
    }
    wt_gpu_state gpus = wt_record_gpus(record);
    if (!many_gpus) {
        say_conditions("GPU", gpus.freq_mhz, gpus.temperature_c, report);
    } else {
        if (!isnan(gpus.freq_mhz)) {
            wt_report_say(report, WT_BLOCK_SENTENCE, "The GPUs' clocks averaged %s.",
                          wt_quantity(gpus.freq_mhz, WT_MEGAHERTZ).text);
        }
        say_conditions("hottest GPU", NAN, gpus.temperature_c, report);
    }
    say_throttling(record->reading, &gpus, many_gpus, report);
}
