"""The parts of include/wattle that the package uses. A test compiles these against the headers."""

from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint,
    c_uint64,
)
from typing import Any

WATTLE_BAD_INPUT, WATTLE_NO_SENSOR, WATTLE_EXIT_REGRESSION = 2, 3, 4

# The constants of each enum, by the words that Python gives them.
ENUMS = {
    "decimal": {"detect": 0, "point": 1, "comma": 2},
    "format": {"text": 0, "json": 1, "csv": 2, "html": 3, "markdown": 4},
    "knob": {"any": 0, "clock": 1, "cap": 2},
    "likelihood": {"normal": 0, "student": 1},
}
enum = c_uint


class wattle_table(Structure):
    pass


class wattle_report(Structure):
    pass


class wattle_meter(Structure):
    pass


class wattle_window(Structure):
    pass


class wattle_reading(Structure):
    pass


class wattle_error(Structure):
    _fields_ = (("status", enum), ("message", c_char * 1024), ("remedy", c_char * 1024))


table, report, error = POINTER(wattle_table), POINTER(wattle_report), POINTER(wattle_error)
meter, window, reading = POINTER(wattle_meter), POINTER(wattle_window), POINTER(wattle_reading)
tables, strings = POINTER(table), POINTER(c_char_p)
owned_string = POINTER(c_char)  # a c_char_p would become bytes, and could not be freed


def _all(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


RESERVED = ("reserved", c_double * 16)


class wattle_sensors_options(Structure):
    _fields_ = (
        ("gpus", c_char_p),
        ("check", c_bool),
        ("duration_s", c_double),
        ("load", strings),
        RESERVED,
    )


class wattle_predict_options(Structure):
    _fields_ = (
        *_all(c_double, "max_time_s max_first_token_s max_token_s rate host_power_w pue"),
        *_all(c_double, "price_per_kwh carbon_g_per_kwh"),
        *_all(c_bool, "rank explain"),
        ("max_memory_bytes", c_double),
        RESERVED,
    )


class wattle_evaluate_options(Structure):
    _fields_ = (
        *_all(c_char_p, "gpu cross_validate"),
        ("by", strings),
        ("by_count", c_size_t),
        ("per_row", c_bool),
        RESERVED,
    )


class wattle_calibrate_options(Structure):
    _fields_ = (*_all(c_char_p, "output gpu name"), ("idle", table), RESERVED)


class wattle_compare_options(Structure):
    _fields_ = (
        *_all(c_char_p, "pair group outcome size columns baseline"),
        ("candidates", strings),
        ("candidate_count", c_size_t),
        ("metrics", strings),
        ("metric_count", c_size_t),
        ("exclude", strings),
        ("exclude_count", c_size_t),
        *_all(c_bool, "drop_incomplete trust_runs"),
        ("likelihood", enum),
        *_all(c_double, "prior_mean prior_sd prior_spread prior_nu rope precision"),
        ("gate", c_bool),
        ("fail_if_worse", c_double),
        ("draws_path", c_char_p),
        ("seed", c_uint64),
        RESERVED,
    )


class wattle_tune_options(Structure):
    _fields_ = (
        ("knob", enum),
        ("by", strings),
        ("by_count", c_size_t),
        *_all(c_double, "default_setting host_power_w"),
        ("limit_slowdown", c_bool),
        ("max_slowdown", c_double),
        ("fleet", c_bool),
        ("weight", c_char_p),
        *_all(c_bool, "mean_slowdown details"),
        ("resamples", c_size_t),
        ("seed", c_uint64),
        RESERVED,
    )


class wattle_import_options(Structure):
    _fields_ = (
        ("format", c_char_p),
        ("interval_s", c_double),
        *_all(c_char_p, "columns power"),
        ("devices", c_size_t),
        ("decimal", enum),
        ("max_gap_s", c_double),
        *_all(c_char_p, "from to"),
        ("active", c_bool),
        ("name", c_char_p),
        *_all(table, "labels join"),
        ("plots", c_bool),
        ("more_joins", tables),
        RESERVED,
    )


# Each function's result, then its arguments.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "wattle_table_read": (table, c_char_p, enum, error),
    "wattle_table_from_json": (table, c_char_p, error),
    "wattle_table_to_json": (owned_string, table, error),
    "wattle_table_columns": (c_size_t, table),
    "wattle_table_column_name": (c_char_p, table, c_size_t),
    "wattle_table_free": (None, table),
    "wattle_quantity_parse": (c_bool, c_char_p, c_char_p, POINTER(c_double), error),
    "wattle_report_string": (owned_string, report, enum, error),
    "wattle_report_save": (c_bool, report, enum, c_char_p, error),
    "wattle_report_plot_count": (c_size_t, report),
    "wattle_report_plot_string": (owned_string, report, c_size_t, error),
    "wattle_report_save_plots": (c_bool, report, c_char_p, error),
    "wattle_report_exit_status": (c_int, report),
    "wattle_report_table": (table, report),
    "wattle_report_warning_count": (c_size_t, report),
    "wattle_report_warning": (c_char_p, report, c_size_t),
    "wattle_report_remedy": (c_char_p, report, c_size_t),
    "wattle_report_free": (None, report),
    "wattle_string_free": (None, owned_string),
    "wattle_meter_new_for": (meter, c_char_p, error),
    "wattle_meter_report": (report, meter, error),
    "wattle_meter_free": (None, meter),
    "wattle_window_begin": (window, meter, c_char_p, window, error),
    "wattle_window_read": (reading, window, error),
    "wattle_window_end": (reading, window, error),
    "wattle_window_free": (None, window),
    "wattle_reading_time_s": (c_double, reading),
    "wattle_reading_energy_j": (c_double, reading),
    "wattle_reading_warning_count": (c_size_t, reading),
    "wattle_reading_warning": (c_char_p, reading, c_size_t),
    "wattle_reading_remedy": (c_char_p, reading, c_size_t),
    "wattle_reading_report": (report, reading, c_char_p, c_double, table, error),
    "wattle_reading_free": (None, reading),
    "wattle_labels_check": (c_bool, table, error),
    "wattle_sensors_with": (report, POINTER(wattle_sensors_options), POINTER(c_bool), error),
    "wattle_step": (None,),
    "wattle_import": (report, strings, c_size_t, POINTER(wattle_import_options), error),
    "wattle_predict_with": (report, table, table, POINTER(wattle_predict_options), error),
    "wattle_gpus": (report, error),
    "wattle_evaluate": (report, tables, c_size_t, POINTER(wattle_evaluate_options), error),
    "wattle_calibrate": (report, tables, c_size_t, POINTER(wattle_calibrate_options), error),
    "wattle_compare": (report, tables, c_size_t, POINTER(wattle_compare_options), error),
    "wattle_tune": (report, tables, c_size_t, POINTER(wattle_tune_options), error),
}
