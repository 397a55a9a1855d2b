/* Energy saved against speed lost. */
#include "tune/tuning.h"

#include <math.h>

const double wt_usual_slowdowns[WT_MOST_TRADES] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.3};

size_t wt_trades(const wt_analysis *analysis, wt_trade *trades) {
    wt_choice base = wt_choice_at(analysis, analysis->default_setting);
    wt_choice best = base;
    size_t count = 0;
    for (size_t i = 0; i < WT_MOST_TRADES; i++) {
        double limit = wt_usual_slowdowns[i];
        double before = best.setting;
        for (size_t j = 0; j < analysis->choice_count; j++) {
            const wt_choice *choice = &analysis->choices[j];
            if (choice->energy_j < best.energy_j &&
                choice->cautious_time_s <= (1 + limit) * base.time_s) {
                best = *choice;
            }
        }
        if (best.setting != before) {
            trades[count++] = (wt_trade){limit, best.setting, best.energy_j / base.energy_j - 1,
                                         best.time_s / base.time_s - 1};
        }
    }
    return count;
}
