"""Logs whose wall clock was set while they were written."""

from imports import ImportTest, lines, stamp

HOUR = 3600


def stepped(size, at=HOUR):
    """Twenty seconds of readings, and a clock that is set halfway through them."""
    return [t + size * (t >= at) for t in range(at - 10, at + 11)]


def powers(times):
    rows = (f"{stamp(t)}, {gpu}, 50.00 W" for t in times for gpu in (0, 1))
    return lines("timestamp, index, power.draw [W]", rows)


def counter(times):
    return lines("timestamp,energy_j", (f"{stamp(t)},{100 * i}" for i, t in enumerate(times)))


def turbostat(times):
    return lines("Time_Of_Day_Seconds\tPkgWatt", (f"{1700000000 + t}.0\t100.00" for t in times))


class Clocks(ImportTest):
    def test_daylight_saving_loses_nothing(self):
        for log in powers, counter:
            for size in HOUR, -HOUR:
                with self.subTest(log.__name__, size=size):
                    run = self.gives(log(stepped(size)), 20, 2000, warns="jumps at")
                    self.assertEqual((run["partial"], len(run["warnings"])), (False, 1))
        self.gives(powers(stepped(HOUR)[::-1]), 20, 2000, warns="jumps at")

    def test_a_pause_of_an_hour_at_another_time_is_a_gap(self):
        self.gives(powers(stepped(HOUR, at=1000)), 19, 1900, warns="left out")

    def test_readings_an_hour_apart_are_no_jumps(self):
        self.gives(powers([0, HOUR, 3 * HOUR]), 3 * HOUR, 300 * HOUR)

    def test_a_counter_that_hardly_moves_may_be_that_of_an_idle_machine(self):
        self.gives(counter(stepped(500)), 520, 2000, warns="the counter covers it")

    def test_an_hour_that_a_counter_accounts_for_is_no_daylight_saving(self):
        log = lines("timestamp,energy_j", (f"{stamp(t)},{100 * t}" for t in stepped(HOUR)))
        self.gives(log, HOUR + 20, 100 * (HOUR + 20), warns="the counter covers it")

    def test_a_counter_covers_a_real_pause(self):
        log = lines("time_s,energy_j", (f"{t},{100 * t}" for t in stepped(500)))
        self.gives(log, 520, 52000, warns="the counter covers it")

    def test_turbostats_watts_are_not_stretched_over_a_step(self):
        self.gives(turbostat(stepped(500)), 21, 2100, warns="left out")
        self.gives(turbostat(stepped(-500)), 21, 2100, warns="jumps at")
        self.gives(turbostat([0, 1, 2, -500]), 4, 400, warns="jumps at")

    def test_a_time_that_is_no_longer_one_place_cuts_nothing(self):
        for size in HOUR, -HOUR, -500:
            self.refuses(powers(stepped(size)), "the clock jumps", flags=("--to", "5s"))
