"""Plain data, frames, files and results, as the library's tables."""

import json
import math
import numbers
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Protocol

from . import _c
from ._errors import InputError
from ._library import Handle, call, encode, lib
from ._options import Path, choice
from ._result import View, call_for_report


class Frame(Protocol):
    """A DataFrame of pandas or Polars."""

    @property
    def columns(self) -> Any: ...


Table = Path | Frame | View | Mapping[str, Any] | Iterable[Mapping[str, Any] | View]
"""A file; a frame; a result; a dict of columns, or of one row; a list of dicts or of results."""
Decimal = Literal["detect", "point", "comma"]


def cell(value: Any) -> Any:
    if isinstance(value, str):
        encode(value)  # which refuses what C cannot hold
        return value
    if type(value) in (int, bool, type(None)):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        number = float(value)
        # JSON has no infinity, and as text it is refused wherever a number is needed.
        return number if math.isfinite(number) else None if math.isnan(number) else str(number)
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):  # of NumPy or PyTorch
        return cell(value.item())
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def is_list(value: object) -> bool:
    scalar = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not scalar


def _rows_of_columns(columns: Mapping[Any, Any]) -> list[Mapping[str, Any]]:
    """A single value among columns stands for every row."""
    lists = {name: list(cells) for name, cells in columns.items() if is_list(cells)}
    lengths = {len(cells) for cells in lists.values()}
    if len(lengths) > 1:
        sizes = ", ".join(f"{name} has {len(cells)}" for name, cells in lists.items())
        raise InputError(f"the columns differ in length: {sizes}")
    rows = zip(*lists.values(), strict=True) if lists else [()]
    return [{**columns, **dict(zip(lists, cells, strict=True))} for cells in rows]


def _rows_of_frame(frame: Any) -> list[Mapping[str, Any]]:
    named_levels = [name for name in getattr(getattr(frame, "index", None), "names", ()) if name]
    if levels := [name for name in named_levels if name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = list(frame.columns)
    if len(set(names)) < len(names):
        raise InputError(f"the frame has two columns called {max(names, key=names.count)!r}")
    return _rows_of_columns({name: frame[name].to_list() for name in names})


def _rows(source: Any) -> Iterable[Mapping[str, Any]]:
    if isinstance(source, View):
        return source.rows
    if hasattr(source, "columns"):
        return _rows_of_frame(source)
    if isinstance(source, Mapping) or hasattr(source, "to_dict"):  # or one row of a frame
        return _rows_of_columns(dict(source))
    if not is_list(source):
        raise TypeError(f"expected a path, a frame, a dict or a list of dicts, not {source!r}")
    rows: list[Mapping[str, Any]] = []
    for item in source:
        if not isinstance(item, Mapping | View):
            raise TypeError(f"each row must be a dict or a result, not {item!r}")
        rows += item.rows if isinstance(item, View) else [item]
    return rows


def from_rows(rows: Iterable[Mapping[str, Any]]) -> Handle:
    cells = [{str(name): cell(value) for name, value in row.items()} for row in rows]
    if not all(cells):
        raise InputError("a row of the table has no cells")
    text = json.dumps(cells, ensure_ascii=False)
    return Handle(call(lib.wattle_table_from_json, encode(text)), lib.wattle_table_free)


def load(source: Table, decimal: Decimal = "detect") -> Handle:
    if isinstance(source, str | os.PathLike):
        table = call(lib.wattle_table_read, encode(source), choice("decimal", decimal))
        return Handle(table, lib.wattle_table_free)
    return from_rows(_rows(source))


def _each(sources: Iterable[Any]) -> Iterable[Any]:
    """A list of files or of frames is that many tables."""
    for source in sources:
        several = isinstance(source, list | tuple) and all(
            isinstance(item, str | os.PathLike) or hasattr(item, "columns") for item in source
        )
        yield from source if several and source else [source]


def load_all(sources: Iterable[Any], decimal: Decimal) -> list[Handle]:
    return [load(source, decimal) for source in _each(sources)]


def pointers(tables: list[Handle]) -> Any:
    """An array that ends with NULL. The caller keeps the tables."""
    return (_c.table * (len(tables) + 1))(*(table._as_parameter_ for table in tables))


def analyse(function: Any, sources: Iterable[Any], decimal: Decimal, options: Any) -> Handle:
    """Calls a verb that takes several tables, and returns its report."""
    tables = load_all(sources, decimal)
    if not tables:
        raise TypeError("at least one table is needed")
    return call_for_report(function, pointers(tables), len(tables), options)
