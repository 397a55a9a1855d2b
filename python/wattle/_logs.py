"""The energy in other tools' logs."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

from . import _c, _tables
from ._library import lib
from ._options import Names, Path, Quantity, fill, joined, strings
from ._result import Result, call_for_report
from ._tables import Decimal, Frame, Table


class Runs(Result):
    """A row for each run. The properties are for a single one, and raise if there are more."""

    def _figure(self, name: str) -> float | None:
        return cast("float | None", self._only("runs").get(name))

    @property
    def time_s(self) -> float | None:
        return self._figure("time_s")

    @property
    def power_w(self) -> float | None:
        return self._figure("power_w")

    @property
    def energy_j(self) -> float | None:
        return self._figure("energy_j")


def _instant(when: object) -> str | None:
    """A number is seconds; a datetime is written as the library reads it."""
    return None if when is None else f"{when}s" if isinstance(when, int | float) else str(when)


def read_log(
    *paths: Path | Iterable[Path],
    format: str | None = None,
    interval_s: Quantity | None = None,
    start: object = None,
    end: object = None,
    active: bool = False,
    name: str | None = None,
    labels: Mapping[str, Any] | None = None,
    join: Table | Iterable[Path | Frame] | None = None,
    columns: Names | None = None,
    power: Names | None = None,
    devices: int | None = None,
    max_gap_s: Quantity | None = None,
    plots: bool = True,
    decimal: Decimal = "detect",
) -> Runs:
    """Reads logs of nvidia-smi, perf, CodeCarbon and others, or folders of them.

    The keywords are the options of `wattle import`. `start` and `end` are its --from and --to:
    seconds after the start, or if negative before the end; "14:05:00"; or a datetime.
    """
    files: list[Any] = []
    for each in paths:
        files += cast("Iterable[Path]", each) if _tables.is_list(each) else [each]
    label_row = _tables.from_rows([labels]) if labels else None
    joins = [] if join is None else _tables.load_all([join], decimal)
    options = fill(
        _c.wattle_import_options,
        format=format,
        interval_s=interval_s,
        active=active,
        name=name,
        labels=label_row,
        join=joins[0] if joins else None,
        columns=joined(columns),
        power=joined(power),
        devices=devices,
        max_gap_s=max_gap_s,
        plots=plots,
        decimal=decimal,
        **{"from": _instant(start), "to": _instant(end)},
    )
    options.more_joins = _tables.pointers(joins[1:])
    return Runs(call_for_report(lib.wattle_import, strings(files), len(files), options))
