#include "predict/row.h"

#include "base/nearest.h"
#include "table/flag.h"

static const wt_column *column(const wt_row *r, wt_input input) {
    return &r->questions->columns[input];
}

static size_t row_in(const wt_questions *questions, size_t row, wt_input input) {
    return questions->columns[input].table == questions->table ? row : 0;
}

/* The one in force for that row; NULL if it is missing. */
static const char *cell(const wt_questions *questions, size_t row, wt_input input) {
    const wt_column *c = &questions->columns[input];
    return c->index == WT_NO_COLUMN ? NULL : wt_column_text(c, row_in(questions, row, input));
}

bool wt_question_is_all(const wt_questions *questions, size_t row, wt_input input) {
    const char *text = cell(questions, row, input);
    return questions->sweeps && text && wt_same_name(text, "all");
}

const char *wt_row_text(wt_row *row, wt_input input) {
    row->read |= (uint64_t)1 << input;
    return cell(row->questions, row->row, input);
}

const char *wt_row_source(const wt_row *row, wt_input input) {
    return column(row, input)->table->source;
}

bool wt_row_at(const wt_row *row, wt_input input) {
    const wattle_table *table = row->questions->table;
    return column(row, input)->table == table && wt_table_at(table, row->row, row->error);
}

bool wt_row_impossible(wt_row *row, wt_input input) {
    row->impossible = true;
    return wt_row_at(row, input);
}

bool wt_row_number(wt_row *row, wt_input input, double *value) {
    return !wt_row_text(row, input) ||
           wt_column_number(column(row, input), row_in(row->questions, row->row, input), value,
                            row->error);
}

bool wt_row_whole(wt_row *row, wt_input input, double least, double *value) {
    const char *name = wt_input_columns[input];
    if (!wt_row_number(row, input, value)) {
        return false;
    }
    if (isnan(*value)) {
        wt_error_set(row->error, WATTLE_BAD_INPUT, "%s is not given", name);
        wt_error_set_remedy(row->error,
                            "give it as a flag or a column; wattle predict --help says what it is");
        return wt_row_at(row, input);
    }
    double most = input == WT_IN_SIZE ? WT_MAX_ELEMENTS : WT_MAX_DIMENSION;
    return wt_check_whole(name, *value, least, most, row->error) || wt_row_at(row, input);
}

bool wt_row_flag(wt_row *row, wt_input input, bool *value) {
    wt_flag flag = wt_flag_parse(wt_row_text(row, input));
    double number = *value;
    if (flag != WT_NOT_A_FLAG) {
        number = flag == WT_FLAG_TRUE;
    } else if (!wt_row_number(row, input, &number)) {
        return false;
    }
    *value = number != 0;
    return wt_check_whole(wt_input_columns[input], number, 0, 1, row->error) ||
           wt_row_at(row, input);
}

bool wt_row_precision(wt_row *row, wt_input input, wt_precision *value) {
    const char *given = wt_row_text(row, input);
    return !given || wt_precision_parse(given, value, row->error) || wt_row_at(row, input);
}

bool wt_row_choice(wt_row *row, wt_input input, const char *const *names, size_t count,
                   size_t *index) {
    const char *given = wt_row_text(row, input);
    *index = 0;
    return !given || wt_choose(wt_input_columns[input], given, names, count, index, row->error) ||
           wt_row_at(row, input);
}

bool wt_row_check_math(wt_row *row, const wt_gpu *gpu, wt_precision precision, wt_input input) {
    wt_precision math = wt_gpu_math(gpu, precision);
    if (gpu->tflops[math] == 0) {
        wt_error_set(row->error, WATTLE_BAD_INPUT, "%s has no tensor cores for %s", gpu->name,
                     wt_precision_name(precision));
        wt_error_set_remedy(row->error, "use fp32, or add it to the profile's tensor_tflops");
        return wt_row_impossible(row, input);
    }
    if (math != precision && precision != WT_INT4) {
        wt_row_caution(row, &gpu->tflops[precision],
                       "%s has no tensor cores for %s, so it is taken to multiply in %s", gpu->name,
                       wt_precision_name(precision), wt_precision_name(math));
    }
    return true;
}
