"""What a workload will cost on a GPU, and how good such predictions are."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from . import _c, _tables
from ._errors import InputError
from ._library import Handle, lib
from ._options import Names, Path, Quantity, fill
from ._result import Result, call_for_report
from ._tables import Decimal, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

Paths = Path | Iterable[Path] | None
Words = str | Iterable[str] | None
Numbers = Quantity | Iterable[Quantity] | None


class Setting(TypedDict, total=False):
    """What can be said of any workload. Lists ask for every combination."""

    gpu: Paths
    freq_mhz: Numbers
    power_cap_w: Numbers

    max_time_s: Quantity | None
    max_first_token_s: Quantity | None
    max_token_s: Quantity | None
    max_memory_bytes: Quantity | None
    rate: Quantity | None
    host_power_w: Quantity | None
    pue: Quantity | None
    price_per_kwh: Quantity | None
    carbon_g_per_kwh: Quantity | None
    rank: bool
    explain: bool


class Question(Setting, total=False):
    """The input columns of docs/predict.md."""

    model: Paths
    workload: Paths
    engine: Words
    precision: Words
    phase: Words
    batch: Numbers
    tokens: Numbers
    new_tokens: Numbers
    kv_precision: Words
    tp: Numbers
    ep: Numbers
    attention: Words
    head: Numbers
    optimizer: Words
    recompute: Numbers
    kernel: Words
    m: Numbers
    n: Numbers
    k: Numbers
    heads: Numbers
    kv_heads: Numbers
    head_dim: Numbers
    window: Numbers
    hidden: Numbers
    intermediate: Numbers
    experts: Numbers
    top_k: Numbers
    skew: Numbers
    size_bytes: Numbers
    library: Words


class Prediction(Result):
    """A row for each question. The properties are for a single one, and raise if there are more."""

    def _figure(self, name: str) -> float:
        return float(self._only("predictions")[f"predicted_{name}"])

    @property
    def time_s(self) -> float:
        return self._figure("time_s")

    @property
    def power_w(self) -> float:
        return self._figure("power_w")

    @property
    def energy_j(self) -> float:
        return self._figure("energy_j")

    @property
    def energy_interval_j(self) -> tuple[float, float]:
        """The 90% interval."""
        return self._figure("energy_low_j"), self._figure("energy_high_j")


def check_keywords(function: str, given: Iterable[str], known: Iterable[str]) -> None:
    """The library would pass a misspelt input through, as one more column."""
    names = list(known)
    for name in set(given).difference(names):
        near = [each for each in names if each.startswith(f"{name}_")]
        near += difflib.get_close_matches(name, names, n=1)
        hint = f"; did you mean {near[0]!r}?" if near else ""
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{hint}")


def _as_cell(name: str, value: Any) -> Any:
    if not _tables.is_list(value):
        return value
    items = [_tables.cell(item) for item in value]
    if not items:
        raise InputError(f"{name} is an empty list")
    return items[0] if len(items) == 1 else ", ".join(map(str, items))  # 1,100 might be one


def ask(questions: Handle | None, keywords: Mapping[str, Any]) -> Handle:
    inputs = {name: value for name, value in keywords.items() if value is not None}
    fields = (field[0] for field in _c.wattle_predict_options._fields_)
    options = fill(_c.wattle_predict_options, **{name: inputs.pop(name, None) for name in fields})
    row = {name: _as_cell(name, value) for name, value in inputs.items()}
    overrides = _tables.from_rows([row]) if row else None
    return call_for_report(lib.wattle_predict_with, questions, overrides, options)


def predict(
    table: Table | None = None, *, decimal: Decimal = "detect", **question: Unpack[Question]
) -> Prediction:
    """Predicts the time, power and energy of a workload on a GPU, as `wattle predict` does.

        wattle.predict(model="llama-3.1-8b", gpu="h100-sxm", tokens=4096).energy_j
        wattle.predict(model="gpt2", gpu=["a10", "l4"], tokens=512, batch=[1, 8]).to_pandas()

    Each row of `table` is a question, and keywords replace its columns.
    """
    check_keywords("predict", question, Question.__annotations__)
    return Prediction(ask(None if table is None else _tables.load(table, decimal), question))


def gpus() -> Result:
    """The built-in GPUs."""
    return Result(call_for_report(lib.wattle_gpus))


def evaluate(
    *tables: Table,
    gpu: Path | None = None,
    cross_validate: str | None = None,
    by: Names | None = None,
    per_row: bool = False,
    decimal: Decimal = "detect",
) -> Result:
    """Compares predictions with measurements, as `wattle evaluate` does."""
    options = fill(
        _c.wattle_evaluate_options, gpu=gpu, cross_validate=cross_validate, by=by, per_row=per_row
    )
    return Result(_tables.analyse(lib.wattle_evaluate, tables, decimal, options))


def calibrate(
    *tables: Table,
    output: Path,
    gpu: Path | None = None,
    name: str | None = None,
    idle: Table | None = None,
    decimal: Decimal = "detect",
) -> Result:
    """Fits a GPU's profile to measurements, and saves it as `output`."""
    idle_table = None if idle is None else _tables.load(idle, decimal)
    options = fill(_c.wattle_calibrate_options, output=output, gpu=gpu, name=name, idle=idle_table)
    return Result(_tables.analyse(lib.wattle_calibrate, tables, decimal, options))
