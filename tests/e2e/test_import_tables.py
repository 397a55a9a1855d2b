"""Any table of time and power, and what can go wrong in any log."""

import gzip

from imports import ImportTest, lines, smi, stamp


def table(*rows):
    return lines("time_s,power_w", (f"{time},{watts}" for time, watts in rows))


class Spellings(ImportTest):
    def test_headers_and_separators(self):
        for log in (
            "Time (ms),Power (kW)\n0,0.1\n2000,0.2\n",
            "Zeit [s];Leistung [W];Spannung [V]\n0;100,0;230,1\n2;200,0;229,5\n",
            'time_s,power_w\n"0","100,0"\n"2","200,0"\n',
            "# t [s]  P [W]\n0  100\n2  200\n",
            "Meter 7\nNo: 12\n\ntime_s\tWatts\tPower factor\n0\t100\t0.9\n\t\t\n2\t200\t0.9\n",
            ",time_s,activePower_mW,apparent power (VA)\n0,0,100000,1\n1,2,200000,1\n",
            "time_s,power\n0,100 W\n2,0.2 kW\n",
            "time_s,power_w,max_power_w,Energy (kWh)\n0,100,900,5.001\n2,200,900,5.001\n",
            "Date,Time,Watts\n08.03.2024,12:00:00,100\n08.03.2024,12:00:02,200\n",
            "timestamp watts\n2024-03-08 12:00:00 100\n2024-03-08 12:00:02 200\n",
            ",watts\n2024-03-08 12:00:00,100\n2024-03-08 12:00:02,200\n",
            "time_s,power_w\r0,100\r2,200",
            "time_s,power_w\n2,200\n1,150\n0,100\n",
            "time_s,cpu_power_w,gpu0_w,gpu1_w\n0,50,25,25\n2,100,50,50\n",
            "time_s,outlet,power_w\n0,a,50\n2,a,100\n0,b,50\n2,b,100\n",
        ):
            with self.subTest(log):
                self.gives(log, 2, 300)

    def test_stamps(self):
        for first, second in (
            ("2024-02-29T23:59:59Z", "2024-03-01T00:00:01Z"),
            ("2024-10-27T02:59:59+02:00", "2024-10-27T02:00:01+01:00"),
            ("03/04/2024 23:59:59", "04/04/2024 00:00:01"),
            ("03/04/2024 11:59:59 PM", "03/05/2024 12:00:01 AM"),
            ("8/3/2024 11:59:59 p. m.", "9/3/2024 12:00:01 a. m."),
            ("2024-03-08 11:59:59 a.m.", "2024-03-08 12:00:01 p.m."),
            ("8. 3. 2024 12:00:00", "8. 3. 2024 12:00:02"),
            ("2024. 03. 08. 12:00:00", "2024. 03. 08. 12:00:02"),
            ("12/31/23 23:59:59", "1/1/24 0:00:01"),
            ("Tue Jan 26 18:22:31 CET 2021", "Tue Jan 26 18:22:33 CET 2021"),
            ("26-Jan-2021 18:22:31.5", "26-Jan-2021 18:22:33.5"),
            ("20240308_120000", "20240308_120002"),
            ("23:59:59", "00:00:01"),
            ("59:59.5", "60:01.5"),
            ("1700000000", "1700000002"),
            ("1700000000000", "1700000002000"),
            ("1700000000000000000", "1700000002000000000"),
        ):
            with self.subTest(first):
                self.gives(f"timestamp,watts\n{first},100\n{second},200\n", 2, 300)

    def test_a_script_around_nvml(self):
        rows = (f"{t},{g},99,1410,100" for t in range(3) for g in range(2))
        run = self.gives(lines("elapsed_s,index,gpu_util,sm_clock_mhz,power_w", rows), 2, 400)
        self.assertEqual((run["gpu_j"], run["actual_freq_mhz"]), (400, 1410))

    def test_an_index_of_rows_is_no_device(self):
        self.gives(lines("index,time_s,power_w", (f"{t},{t},100" for t in range(5))), 4, 400)

    def test_rows_that_may_be_of_several_devices(self):
        log = table(*((t, watts) for t in range(4) for watts in (100, 50)))
        self.gives(log, 3, 225, warns="2 at a time")
        self.gives(log, 3, 450, "--devices", "2")

    def test_remarks_on_some_rows_only(self):
        self.gives("time_s,power_w,remark\n0,100,started\n2,200\n", 2, 300)

    def test_a_spreadsheets_days(self):
        self.gives("Date,Watts\n45359.25,100\n45359.5,100\n", 21600, 2160000)

    def test_no_header(self):
        self.gives("1700000000,100\n1700000002,200\n", 2, 300, warns="no header")
        self.gives("2024-03-08 12:00:00 100\n2024-03-08 12:00:02 200\n", 2, 300, warns="no header")
        self.refuses("0,100\n2,200\n", "--columns")
        self.gives("0;100\n2;200\n", 2, 300, "--columns", "time_s,power_w")

    def test_assumed_units_are_said(self):
        self.gives("time,power_w\n0,100\n2,200\n", 2, 300, warns="taken as seconds")
        self.gives("time_s,power\n0,100\n2,200\n", 2, 300, warns="taken as watts")

    def test_two_meters_are_not_guessed_between(self):
        log = "time_s,left (W),right (W)\n0,10,20\n1,10,20\n"
        self.refuses(log, "left (W)", "--power")
        self.gives(log, 1, 20, "--power", "right (W)")
        self.gives(log, 1, 30, "--power", "left (W),right (W)")

    def test_a_comma_that_may_group_thousands(self):
        log = "time_s;power_w\n0;1,250\n1;1,250\n"
        self.refuses(log, "log:2", "--decimal")
        self.gives(log, 1, 1.25, "--decimal", "comma")
        self.gives(log, 1, 1250, "--decimal", "point")


class Counters(ImportTest):
    def counter(self, *joules):
        return lines("time_s,energy_j", (f"{t},{value}" for t, value in enumerate(joules)))

    def test_a_wrap(self):
        self.gives(self.counter(262100, 262140, 36, 76), 3, 120)

    def test_a_reset_is_no_wrap(self):
        run = self.gives(self.counter(90000, 90050, 1, 51), 3, 100, warns="reset")
        self.assertTrue(run["partial"])

    def test_energy_for_each_row_is_no_counter(self):
        self.refuses(self.counter(*[5, 7, 6, 4] * 10), "no running total")


class Faults(ImportTest):
    def test_uneven_steps(self):
        self.gives(table((0, 100), (1, 100), (4, 200)), 4, 550)

    def test_readings_that_share_a_stamp_count_as_their_mean(self):
        self.gives(table((0, 50), (0, 150), (1, 100), (1, 100), (1, 400)), 1, 150)

    def test_a_missing_reading_is_not_zero(self):
        self.gives(table((0, 100), (1, "[N/A]"), (2, 100)), 2, 200, warns="1 of 3 rows")

    def test_a_gpu_that_never_answers_is_null(self):
        log = smi([100, 100], [7, 7]).replace("7.00 W", "[N/A]")
        run = self.gives(log, 1, 100, warns="gpu-1 has no reading")
        self.assertEqual((run["domains"][1]["energy_j"], run["partial"]), (None, True))

    def test_a_gpu_that_is_lost_makes_the_run_partial(self):
        log = smi([200] * 11, [200] * 5 + [7] * 6).replace("7.00 W", "[GPU is lost]")
        self.assertTrue(self.gives(log, 10, 2800, warns="only 4.00 s")["partial"])

    def test_a_short_gap_is_bridged_and_a_long_one_left_out(self):
        def paused(length):
            return table(*((t + length * (t > 10), 100) for t in range(21)))

        self.gives(paused(30), 50, 5000, warns="interpolated")
        run = self.gives(paused(3600), 19, 1900, warns="left out")
        self.assertEqual((run["partial"], run["power_w"]), (True, 100))
        self.gives(paused(3600), 3620, 362000, "--max-gap", "2h", warns="interpolated")
        self.gives(paused(30), 19, 1900, "--max-gap", "5s", warns="left out")

    def test_a_clock_that_is_set_back(self):
        times = [*range(100, 110), *range(10)]
        self.gives(table(*((t, 100) for t in times)), 18, 1800, warns="goes back")

    def test_a_table_of_runs_is_no_log(self):
        self.refuses(table(*((t * 7 % 5, 100) for t in range(40))), "goes back")

    def test_a_table_for_compare_is_sent_there(self):
        results = "problem,tool,energy_j,time_s\na,cpu,10,1\na,gpu,12,2\nb,cpu,20,3\n"
        self.refuses(results, "table of runs", "wattle compare")
        self.gives(results, 2, 10, "--power", "energy_j")

    def test_every_cut_of_the_last_line(self):
        whole = smi([250, 250, 250])
        last = f"{stamp(3)}, 0, 250.00 W"
        for length in range(1, len(last)):
            with self.subTest(last[:length]):
                self.gives(whole + last[:length], 2, 500, warns="cut short")
        self.gives(whole + last, 3, 750)

    def test_repeated_headers_stray_lines_and_zeros(self):
        header, *rows = smi([100] * 4).splitlines()
        log = lines(header, rows[:2], header, "\0" * 9 + rows[2], "Error 15 on GPU 0", rows[3])
        self.gives(log, 3, 300, warns="line 6")

    def test_a_gzip_file_cut_short(self):
        (run,) = self.runs(gzip.compress(smi([100] * 5000).encode())[:-500])
        self.assert_near(run["power_w"], 100, 1e-6)
        self.assertIn("gzip", " ".join(run["warnings"]))

    def test_one_reading(self):
        self.refuses(smi([100]), "--interval")
        self.gives(smi([100]), 2, 200, "--interval", "2s")

    def test_what_is_no_log(self):
        self.refuses("", "is empty")
        self.refuses("Dear reader,\nthe power was out for a time.\n", "is not a log", "turbostat")
        self.refuses(b"PK\3\4rest", "as CSV")
        self.refuses(b"\x28\xb5\x2f\xfd\0rest", "zstd -d")
        self.refuses("x" * (3 << 20), "limit of 1 MiB")
        self.refuses(smi(*[[1]] * 1025), "limit of 1024")
        self.refuses(smi([1, 1]), "nvidia-smi", flags=("--format", "nvidia-sim"))
        self.refused(["import", "absent.csv"], "absent.csv")
