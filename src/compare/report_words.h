/* Ratios and chances in words. */
#ifndef WT_COMPARE_REPORT_WORDS_H
#define WT_COMPARE_REPORT_WORDS_H

#include "compare/finding.h"

typedef struct {
    char text[512];
} wt_phrase;

/* "27% less", "2.90 times as much" */
wt_phrase wt_change_words(double ratio);
/* "19% to 34% less", "3.1% less to 12% more" */
wt_phrase wt_change_range_words(double low, double high);
/* What a sentence calls a tool. Tables and data have wt_finding_tool. */
const char *wt_tool_words(const wt_finding *finding, int side);
bool wt_has_repeats(const wt_finding *finding);
/* What each ratio is of: "run", "pair", or "problem" where "pair" could be taken for two runs. */
const char *wt_pair_noun(const wt_finding *finding);
/* "gpu uses 27% less energy than cpu" */
wt_phrase wt_verdict_words(const wt_finding *finding, double ratio);
/* What stands for a problem's size: a column, or "cpu's energy". */
wt_phrase wt_size_words(const wt_finding *finding);
/* "0.734", "1.0021" */
wt_short_text wt_ratio_figure(double ratio);
/* "0.660 to 0.810"; "-" if missing. */
wt_phrase wt_range_figure(double low, double high);
/* "70%", ">99.9%": never 0 or 100. */
wt_short_text wt_chance_figure(double chance);
/* A fraction that the user gave: "5%", "0.25%". */
wt_short_text wt_margin_figure(double fraction);

#endif
