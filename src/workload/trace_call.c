#include "workload/trace_call.h"

#include "base/array.h"
#include "base/number.h"
#include "workload/kernel.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* As C++ names them, and as collectives do. A type is the first of these that starts its name. */
static const struct {
    const char *name;
    double bytes;
    wt_precision precision;
    bool is_float;
} types[] = {
    {"float8", 1, WT_FP8, true},
    {"float4", 1, WT_FP4, true},
    {"float", 4, WT_FP32, true},
    {"bfloat16", 2, WT_BF16, true},
    {"half", 2, WT_FP16, true},
    {"double", 8, WT_FP32, true},
    {"complex<double", 16, WT_FP32, true},
    {"complex", 8, WT_FP32, true},
    {"long", 8, WT_FP32, false},
    {"int", 4, WT_FP32, false},
    {"unsigned int", 4, WT_FP32, false},
    {"short", 2, WT_FP16, false},
    {"bool", 1, WT_INT8, false},
    {"signed char", 1, WT_INT8, false},
    {"unsigned char", 1, WT_INT8, false},
    {"byte", 1, WT_INT8, false},
    {"char", 1, WT_INT8, false},
    {"qint8", 1, WT_INT8, false},
    {"quint8", 1, WT_INT8, false},
};

static bool ends_item(char c) {
    return c == WT_ITEM_END || c == '\0';
}

static const char *next_item(const char *text) {
    while (!ends_item(*text)) {
        text++;
    }
    return text + (*text != '\0');
}

/* Reads numbers and flags up to a closing bracket, and returns what follows that. */
static const char *read_sizes(const char *text, wt_sizes *sizes) {
    sizes->count = 0;
    while (!ends_item(*text) && *text != ']') {
        double value = *text == 'T';
        const char *rest = strncmp(text, "True", 4) == 0    ? text + 4
                           : strncmp(text, "False", 5) == 0 ? text + 5
                                                            : wt_number_prefix(text, &value);
        if (rest && sizes->count < WT_MOST_RANK) {
            sizes->at[sizes->count++] = value;
        } else if (rest) { /* the number of elements stays right */
            sizes->at[WT_MOST_RANK - 1] *= value;
        }
        text = rest ? rest : text + 1;
    }
    return text + (*text == ']');
}

static bool is_contiguous(const wt_sizes *dims, const wt_sizes *strides) {
    double expected = 1;
    for (size_t i = dims->count; strides->count == dims->count && i-- > 0;) {
        if (dims->at[i] > 1 && strides->at[i] != expected) {
            return false;
        }
        expected *= dims->at[i];
    }
    return true;
}

static bool is_dense(const wt_sizes *dims, const wt_sizes *strides, double elements) {
    double reach = 1;
    for (size_t i = 0; i < dims->count && i < strides->count; i++) {
        reach += (dims->at[i] - 1) * strides->at[i];
    }
    return strides->count != dims->count || reach == elements;
}

static void read_type(const char *text, bool has_dims, wt_argument *arg) {
    text += strncmp(text, "c10::", 5) == 0 ? 5 : 0;
    /* Until 2022, a plain number's type was "Int", "Double" or "Bool". */
    int (*compare)(const char *, const char *, size_t) = has_dims ? strncasecmp : strncmp;
    bool is_half = strncmp(text, "Half", 4) == 0 || strncmp(text, "BFloat", 6) == 0;
    for (size_t i = 0; i < WT_COUNT(types); i++) {
        if ((is_half ? strncasecmp : compare)(text, types[i].name, strlen(types[i].name)) == 0) {
            arg->bytes = types[i].bytes;
            arg->precision = types[i].precision;
            arg->is_float = types[i].is_float;
            return;
        }
    }
}

/* Each size ends in a comma, so a null leaves one with nothing before it. */
static bool are_numbers(const char *dims) {
    size_t length = strspn(dims, "0123456789.eE+-,[] ");
    return ends_item(dims[length]) && !memmem(dims, length, "[,", 2) &&
           !memmem(dims, length, ",,", 2);
}

/* False if a size makes no sense. */
static bool read_tensors(const char *dims, const char *strides, wt_argument *arg) {
    bool sound = *dims != '[' || are_numbers(dims);
    do {
        wt_sizes d = {0};
        wt_sizes s = {0};
        dims = read_sizes(dims, &d);
        strides = read_sizes(strides, &s);
        double elements = 1;
        for (size_t i = 0; i < d.count; i++) {
            sound &= d.at[i] >= 0 && d.at[i] <= WT_MAX_ELEMENTS && d.at[i] == floor(d.at[i]);
            elements *= d.at[i];
        }
        if (arg->elements == 0) { /* an empty cache may lead a list */
            arg->dims = d;
            arg->strides = s;
        }
        arg->tensors++;
        arg->elements += elements;
        arg->is_dense &= elements == 0 || is_dense(&d, &s, elements);
        arg->is_contiguous &= is_contiguous(&d, &s);
    } while (arg->is_list && dims[0] == ',' && dims[1] == '[');
    return sound && arg->elements <= WT_MAX_ELEMENTS;
}

void wt_call_read(const char *text, wt_call *call) {
    const char *dims = text + strlen(text) + 1;
    const char *strides = dims + strlen(dims) + 1;
    const char *type = strides + strlen(strides) + 1;
    const char *values = type + strlen(type) + 1;
    *call = (wt_call){.name = text};
    for (size_t i = 0; i < WT_MOST_ARGUMENTS && (*dims || *values); i++) {
        wt_argument *arg = &call->args[i];
        bool has_dims = dims[0] == '[' && dims[1] != ']';
        arg->is_list = (has_dims && dims[1] == '[') || strncmp(type, "TensorList", 10) == 0;
        arg->is_dense = arg->is_contiguous = true;
        read_type(type, has_dims, arg);
        read_sizes(values, &arg->values);
        if (has_dims || arg->bytes > 0) {
            call->is_absurd |= !read_tensors(dims, strides, arg);
        }
        dims = next_item(dims);
        strides = next_item(strides);
        type = next_item(type);
        values = next_item(values);
    }
}

double wt_dim(const wt_argument *tensor, int index) {
    int rank = (int)tensor->dims.count;
    index += index < 0 ? rank : 0;
    return index >= 0 && index < rank ? tensor->dims.at[index] : 1;
}

double wt_value(const wt_argument *argument, size_t index, double otherwise) {
    size_t count = argument->values.count;
    return count == 0 ? otherwise : argument->values.at[index < count ? index : count - 1];
}

bool wt_same_layout(const wt_argument *a, const wt_argument *b) {
    for (size_t i = 1; i <= a->strides.count && i <= b->strides.count; i++) {
        if (wt_dim(a, -(int)i) > 1 &&
            a->strides.at[a->strides.count - i] != b->strides.at[b->strides.count - i]) {
            return false;
        }
    }
    return true;
}
