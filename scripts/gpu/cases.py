"""The calibration suite: each case is a load, and the row that describes it to wattle."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from decoder import Decoder
from torch.nn import functional

Step = Callable[[], object]
Case = tuple[dict[str, object], Step]

TYPES = {"bf16": torch.bfloat16, "fp32": torch.float32}
REPEATS = 20  # of the kernel in one pass of a list


class Suite:
    """`shrink` divides the sizes, so that the suite can be tried on a CPU."""

    def __init__(self, folder: Path, device: str, shrink: int) -> None:
        self.folder, self.device, self.shrink = folder, device, shrink

    def size(self, full: int) -> int:
        return max(full // self.shrink, 2)

    def random(self, precision: str, *shape: int) -> torch.Tensor:
        return torch.randn(shape, device=self.device, dtype=TYPES[precision])

    def listed(self, name: str, tag: str, parameters: dict[str, object], kernel: Step) -> Case:
        (self.folder / f"{name}.json").write_text(json.dumps([[parameters, [tag]]] * REPEATS))

        def step() -> None:
            for _ in range(REPEATS):
                kernel()

        return {"family": tag, "name": name, "workload": f"{name}.json"}, step

    def gemm(self, precision: str, *full: int) -> Case:
        m, n, k = map(self.size, full)
        kernel = partial(
            functional.linear, self.random(precision, m, k), self.random(precision, n, k)
        )
        parameters = {"dimM": m, "dimN": n, "dimK": k, "precM": precision}
        return self.listed(f"gemm-{precision}-{m}x{n}x{k}", "gemm", parameters, kernel)

    def streams(self, full_rows: int, full_width: int) -> Iterator[Case]:
        rows, width = self.size(full_rows), self.size(full_width)
        x, y = (self.random("bf16", rows, width) for _ in range(2))
        by_row = {"batch": rows, "dim": width, "prec": "bf16"}
        for tag, kernel in [
            ("softmax", partial(torch.softmax, x, -1)),
            ("layernorm", partial(functional.layer_norm, x, (width,), y[0], y[1])),
        ]:
            yield self.listed(f"{tag}-{rows}x{width}", tag, by_row, kernel)
        for op, kernel in [
            ("pointwise_add", partial(torch.add, x, y)),
            ("gelu", partial(functional.gelu, x)),
            ("typecast_to_fp32", partial(x.to, torch.float32)),
        ]:
            parameters = {"dim": rows * width, "op": op, "prec": "bf16"}
            yield self.listed(f"{op}-{rows * width}", "elementwise", parameters, kernel)

    def decoders(self) -> Iterator[Case]:
        config = {
            "num_hidden_layers": self.size(16),
            "hidden_size": 16 * self.size(128),
            "num_attention_heads": 16,
            "num_key_value_heads": 4,
            "intermediate_size": self.size(8192),
            "vocab_size": self.size(32000),
        }
        (self.folder / "decoder.json").write_text(json.dumps({"model_type": "llama", **config}))
        with torch.device(self.device):
            model = Decoder(config).to(torch.bfloat16)
        for batch, full in (1, 128), (8, 128), (1, 1024), (8, 512), (4, 2048), (1, 4096):
            tokens = self.size(full)
            ids = torch.randint(config["vocab_size"], (batch, tokens), device=self.device)
            for attention in "fused", "naive":
                row = {"family": f"decoder-{attention}", "name": f"decoder-b{batch}-s{tokens}"}
                shape = {"batch": batch, "tokens": tokens, "attention": attention}
                yield (
                    {**row, "model": "decoder.json", **shape},
                    partial(model, ids, attention == "fused"),
                )

    def cases(self) -> Iterator[Case]:
        yield from self.decoders()
        for m in 16, 256, 2048, 8192:
            yield self.gemm("bf16", m, 8192, 8192)
            yield self.gemm("bf16", m, 4096, 1024)
        yield self.gemm("bf16", 4096, 50257, 768)  # unaligned
        yield self.gemm("fp32", 512, 4096, 4096)
        yield self.gemm("fp32", 4096, 4096, 4096)
        for rows, width in (8192, 1024), (131072, 512), (32768, 4096):
            yield from self.streams(rows, width)
