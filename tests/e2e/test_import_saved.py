"""Logs after a trip through a spreadsheet, R or pandas, and as written in other languages."""

import gzip
import re

from imports import ImportTest, lines, stamp

NUMBER = re.compile(r" *-?\d+(\.\d+)?")


def retyped(cell, mark="."):
    """As a program writes back a cell that it took for a number."""
    return f"{float(cell):.15g}".replace(".", mark) if NUMBER.fullmatch(cell) else cell


def spreadsheet(header, rows, separator=",", mark="."):
    width = len(header or rows[0])
    table = [["Measured on Tuesday"], [], header, *rows]
    padded = ([*row, *[""] * (width - len(row))] for row in table)
    return "".join(separator.join(retyped(cell, mark) for cell in row) + "\r\n" for row in padded)


def pandas(header, rows, separator=",", mark="."):
    names = header or [str(i) for i in range(len(rows[0]))]
    body = ([str(i), *(retyped(cell, mark) for cell in row)] for i, row in enumerate(rows))
    return lines(separator.join(row) for row in (["", *names], *body))


def r(header, rows, separator=",", mark="."):
    """write.csv, write.csv2, and with a space write.table, which leaves out the first heading."""

    def cell(text):
        return retyped(text, mark) if NUMBER.fullmatch(text) else f'"{text}"' if text else "NA"

    names = [re.sub(r"\W", ".", name.strip()) for name in header]
    names = names or [f"V{i + 1}" for i in range(len(rows[0]))]
    first = [f'"{name}"' for name in ([] if separator == " " else [""]) + names]
    body = ([f'"{i + 1}"', *map(cell, row)] for i, row in enumerate(rows))
    return lines(separator.join(row) for row in (first, *body))


SAVERS = [(saver, *style) for saver in (spreadsheet, pandas, r) for style in (",.", ";,", "\t.")]
SAVERS.append((r, " ", "."))

# A header, rows, and the time and energy of each run.
LOGS = {
    "nvidia-smi": (
        "timestamp, index, power.draw [W], clocks.current.sm [MHz], utilization.gpu [%]",
        [f"{stamp(t)}, {g}, 100.25 W, 1410 MHz, 99 %" for t in range(3) for g in range(2)],
        [(2, 401)],
    ),
    "codecarbon": (
        "timestamp,task_name,run_id,duration,emissions,energy_consumed",
        ["2024-01-01T00:00:10,,a,1.125,0,0.001", "2024-01-01T00:00:20,,a,11.125,0,0.002"],
        [(11.125, 7200)],
    ),
    "energibridge": (
        "Delta,Time,CPU_USAGE_0,DRAM_ENERGY (J),GPU0_POWER (mWatts),PACKAGE_ENERGY (J)",
        [f"1000,{1700000000000 + 1000 * t},5.5,{7 + t}.5,2000,{10 * t}.25" for t in range(3)],
        [(2, 26)],
    ),
    "powerjoular": (
        "Date,CPU Utilization,Total Power,CPU Power,GPU Power",
        [f"2023-09-19 19:42:2{t},0.25000,30.12500,10.12500,20.00000" for t in range(3)],
        [(2, 60.25)],
    ),
    "rocm-smi": (
        "time,device,Max Graphics Package Power (W),Average Graphics Package Power (W)",
        [f"{stamp(t)},card0,560.0,90.5" for t in range(3)],
        [(2, 181)],
    ),
    "sacct": (
        "JobID,State,Elapsed,ConsumedEnergyRaw",
        [
            "10,COMPLETED,1-00:00:10,5000",
            "10.batch,COMPLETED,1-00:00:10,2000",
            "10.0,COMPLETED,20:00:00,3000",
            "10.1,COMPLETED,01:00:00,1000",
            "11,FAILED,00:02:03,700",
        ],
        [(86410, 5000), (123, 700)],
    ),
    "turbostat": (
        "Time_Of_Day_Seconds,CPU,Busy%,PkgWatt,RAMWatt",
        [f"{1700000000 + 2 * t}.5,{cpu},9.50,50.25,4.00" for t in range(3) for cpu in "-0"],
        [(6, 325.5)],
    ),
    "perf": (
        "",
        [
            f"{time},S{socket},1,{joules},Joules,power/energy-pkg/,1000000000,100.00,,"
            for time, joules in (("1.001000000", "90.00"), ("2.500000000", "1210.50"))
            for socket in (0, 1)
        ],
        [(2.5, 2601)],
    ),
    "ptdaemon": (
        "",
        [f"Time,02-12-2023 13:24:0{t}.112,Watts,14.125000,Volts,246.670000" for t in range(3)],
        [(2, 28.25)],
    ),
    "table": (
        "Timestamp,Outlet,Active Power (kW),Voltage",
        [f"{stamp(t)},{outlet},1.125,230.1" for t in range(3) for outlet in "ab"],
        [(2, 4500)],
    ),
}


class Saved(ImportTest):
    def test_each_format_by_each_program(self):
        for source, (header, rows, totals) in LOGS.items():
            table = header.split(",") if header else [], [row.split(",") for row in rows]
            for saver, separator, mark in SAVERS:
                with self.subTest(source, saver=saver.__name__, separator=separator):
                    runs = self.runs(saver(*table, separator, mark))
                    found = [(r["source"], r["time_s"], round(r["energy_j"], 6)) for r in runs]
                    self.assertEqual(found, [(source, *total) for total in totals])

    def test_an_index_is_no_part_of_perfs_count(self):
        rows = [["90.50", "Joules", "power/energy-pkg/", "4000000000", "100.00", "", ""]] * 2
        self.assertEqual(self.totals(pandas([], rows), "--devices", "1"), [(4, 90.5)] * 2)

    def test_a_count_that_cannot_be_read_is_said(self):
        rows = [f"{t}.000000000,10.00,Joules,power/energy-pkg/,1000,100.00,," for t in (1, 2)]
        self.gives(lines(rows, "3.000000000,#REF!,Joules,power/energy-pkg/"), 2, 20, warns="line 3")

    def test_a_unit_in_a_tools_header_is_heeded(self):
        self.gives(lines("time [ms],index,power.draw [kW]", "0,0,0.1", "2000,0,0.2"), 2, 300)
        log = "duration (min),emissions,energy_consumed (Wh)\n2,0,1\n"
        self.gives(log, 120, 3600, warns="estimates")
        rows = (f"{stamp(t)},0.5,3000" for t in (0, 2))
        self.gives(lines("Date,CPU Utilization,CPU Power (mW)", rows), 2, 6)

    def test_a_row_of_units(self):
        rows = (f"{t},{outlet},0.1" for t in (0, 2000) for outlet in "ab")
        head = "Time,Outlet,Power", "[ms],-,kW"
        self.gives(lines(head, next(rows), head, rows), 2, 400)

    def test_a_total_is_no_reading(self):
        log = lines("n,power_w", "0,100", "1,200", "Total,300")
        self.gives(log, 2, 300, "--interval", "1s", warns="line 4")

    def test_a_remark_is_no_header(self):
        self.gives(lines("time_s,power_w", "0,100", "# power at half time", "2,200"), 2, 300)

    def test_encodings(self):
        log = "Zeit [s];Leistung [µW]\n0;100000000\n2;200000000\n"
        for encoding in "cp1252", "utf-16-le", "utf-16-be":
            self.gives(log.encode(encoding), 2, 300)
        log = "JobID;JobName;Elapsed;ConsumedEnergy\n1;Wärme;00:10;5K\n"
        self.assertEqual(self.gives(log.encode("cp1252"), 10, 5000)["job_name"], "Wärme")

    def test_files_that_were_joined_with_their_marks(self):
        parts = (f"\ufefftimestamp, index, power.draw [W]\n{stamp(t)}, 0, 9 W\n" for t in (0, 2))
        self.gives("".join(parts), 2, 18)


class Numbers(ImportTest):
    def test_only_numbers_show_the_decimal_mark(self):
        self.gives(
            lines("ip,time_s,power_kw", (f"192.168.178.100,{t},1.250" for t in "02")), 2, 2500
        )
        self.gives(lines("gpus,time_s,power_kw", (f'"0,1",{t},1.250' for t in "02")), 2, 2500)
        self.gives("volts;time_s;power_w\n230,5;0;1.250\n230,5;2;1.250\n", 2, 2500)

    def test_points_among_semicolons(self):
        self.gives("time_s;power_w\n0;1.250\n2;1.250\n", 2, 2.5, warns="taken for decimals")
        log = "time_s;power_w\n0;750\n2;1.250\n"
        self.refuses(log, "log:3", "--decimal")
        self.gives(log, 2, 2000, "--decimal", "comma")

    def test_grouped_milliseconds(self):
        self.gives("time_ms;power_w\n500;10,5\n1.500;10,5\n2.500;10,5\n", 2, 21)

    def test_what_stays_in_doubt_names_the_flag(self):
        for log, by_comma in (
            ("time_s;power_w\n1,500;10\n2,500;10\n", 1),
            ("duration;emissions;energy_consumed\n1,500;0;2\n", 1.5),
        ):
            self.refuses(log, "log:2", "--decimal")
            self.assertEqual(self.totals(log, "--decimal", "comma")[0][0], by_comma)

    def test_figures_that_never_have_three_decimals(self):
        for joules in "7.200", "7,200", "7,20K":
            self.gives(f"JobID;ElapsedRaw;ConsumedEnergy\n1;1.000;{joules}\n", 1000, 7200)
        self.gives('"1,210",Joules,power/energy-pkg/,2E+09,100', 2, 1210, "--devices", "1")

    def test_text_with_decimal_commas(self):
        socket = "Measure for socket 0 on CPU 0", "Domain PKG:", "Energy consumed: 7,477 Joules"
        self.gives(lines("Runtime: 2,001 s", socket), 2.001, 7.477)
        self.gives(lines("4,000000 sec", " CPU  Pkg_J", "   -  100,50"), 4, 100.5)


class Times(ImportTest):
    def test_excel_keeps_only_the_minutes_and_seconds_of_nvidia_smis_stamps(self):
        times = "59:58.5", "59:59.5", "00:00.5"
        log = lines("timestamp; index; power.draw [W]", (f"{t};0; 100.00 W" for t in times))
        self.gives(log, 2, 200)
        self.gives(log.replace(".5", ",5"), 2, 200)

    def test_stamps_that_lost_their_seconds(self):
        def log(seconds, header="Date,device,Watts"):
            minutes = (t // 60 for t in range(50, 50 + seconds, 10))
            return lines(header, (f"3/8/2024 {5 + m // 60}:{m % 60:02},0,100" for m in minutes))

        self.refuses(log(80), "rounded", "--interval")
        self.gives(log(80), 80, 8000, "--interval", "10s")
        self.gives(log(36000), 36000, 3600000)
        unindexed = log(36010, "timestamp,utilization.gpu,power.draw")
        self.gives(unindexed, 36000, 3600000, warns="one GPU")

    def test_a_reading_a_minute_keeps_its_stamps(self):
        log = lines("Date,Watts", (f"3/8/2024 5:0{m},100" for m in range(3)))
        self.gives(log, 120, 12000, "--interval", "1s")

    def test_an_epoch_that_lost_its_digits(self):
        log = lines("Delta,Time,CPU_ENERGY (J)", (f"200,1.71137E+12,{5 * t}" for t in range(3)))
        self.refuses(log, "--interval")
        self.gives(log, 0.4, 10, "--interval", "200ms")

    def test_hours_or_minutes(self):
        log = "time,watts\n00:01,100\n00:02,100\n"
        self.gives(log, 60, 6000, warns="hours and minutes")
        self.gives(log, 2, 200, "--interval", "1s")

    def test_days_or_months(self):
        log = "date,watts\n01/01/2024,1\n01/02/2024,1\n"
        self.gives(log, 86400, 86400, warns="month first")
        self.gives(log, 86400, 86400, "--interval", "24h")
        self.gives(log, 31 * 86400, 31 * 86400, "--interval", "720h")

    def test_months_in_other_languages(self):
        for first, second in (
            ("Do 29. Feb 23:59:59 CET 2024", "Fr 1. Mär 00:00:01 CET 2024"),
            ("Di 30 Apr 2024 23:59:59 CEST", "Mi 01 Mai 2024 00:00:01 CEST"),
            ("lun. 30 sept. 2024 23:59:59 CEST", "mar. 01 oct. 2024 00:00:01 CEST"),
            ("dom 31 dic 2023 23:59:59 CET", "lun 01 ene 2024 00:00:01 CET"),
        ):
            with self.subTest(first):
                self.gives(f"timestamp;watts\n{first};100\n{second};200\n", 2, 300)
                power = "GPU[0] : Average Graphics Package Power (W): 90,0"
                self.gives(lines(first, "Generation 10 20", power, second, power), 2, 180)

    def test_slurms_times(self):
        self.gives("JobID,Elapsed,ConsumedEnergy\n1,12:02:03 AM,5K\n", 123, 5000)
        self.gives("JobID,Start,End,ConsumedEnergy\n1,3/4/24 23:00,3/5/24 1:00,5K\n", 7200, 5000)


class Limits(ImportTest):
    def test_a_bomb_and_endless_zeros(self):
        self.refuses(gzip.compress(b"\n" * (10 << 20)), "500 times")
        self.refused(["import", "/dev/zero"], "limit of 64 MiB")

    def test_a_header_that_keeps_changing(self):
        self.refuses(
            lines(["time_s,power_w", "1,1", "power_w,time_s", "1,1"] * 200), "limit of 256"
        )

    def test_a_stamp_before_each_header_is_no_change(self):
        calls = (f"{stamp(t)}, index, power.draw\n{stamp(t)}, 0, 10" for t in range(300))
        self.gives(lines(calls), 300, 3000, "--interval", "1s")
