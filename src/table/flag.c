#include "table/flag.h"

#include "base/array.h"
#include "base/nearest.h"
#include "base/number.h"

wt_flag wt_flag_parse(const char *text) {
    static const char *const pairs[][2] = {
        {"false", "true"}, {"no", "yes"}, {"f", "t"}, {"n", "y"}, {"not active", "active"}};
    double number = 0;
    if (text && wt_number_parse(text, &number)) {
        return number == 0 ? WT_FLAG_FALSE : number == 1 ? WT_FLAG_TRUE : WT_NOT_A_FLAG;
    }
    for (size_t i = 0; text && i < WT_COUNT(pairs); i++) {
        for (wt_flag flag = WT_FLAG_FALSE; flag <= WT_FLAG_TRUE; flag++) {
            if (wt_same_name(text, pairs[i][flag])) {
                return flag;
            }
        }
    }
    return WT_NOT_A_FLAG;
}
