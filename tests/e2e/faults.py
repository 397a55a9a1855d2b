"""Faults to put a command through."""

import os
import shlex

from support import BUILD


class SteppedClock:
    """A wall clock that can be stepped, for the processes that are given `env`, and their own."""

    def __init__(self, folder):
        self.file = folder / "clock-step"
        self.step(0)
        self.env = {
            "LD_PRELOAD": str(BUILD / "tests" / "fakes" / "libfake-clock.so"),
            "FAKE_CLOCK": str(self.file),
            # ASan otherwise insists on being loaded first.
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        }

    def step(self, seconds):
        """From now on the clock is that many whole seconds ahead, or behind."""
        fresh = self.file.with_suffix(".new")
        fresh.write_text(str(seconds))
        fresh.replace(self.file)

    def shell(self, seconds):
        """A shell command that does the same, for a step in the middle of what is measured."""
        return f"echo {seconds} > {shlex.quote(str(self.file))}"


def stepped_clock(test):
    return SteppedClock(test.folder)
