"""From a folder of logs to a table: windows, idle ends, labels and joins."""

from imports import ImportTest, lines, smi, stamp

WORK = [55] * 5 + [300] * 11 + [60] * 4


class Windows(ImportTest):
    RAMP = smi([10 * t for t in range(11)])

    def test_each_way_to_say_when(self):
        for start, end in (
            ("2.5s", "6"),
            ("-7.5s", "-4s"),
            ("12:00:02.5", "12:00:06"),
            ("2024-03-08 12:00:02.5", "2024-03-08T12:00:06"),
        ):
            with self.subTest(start):
                run = self.gives(self.RAMP, 3.5, 148.75, f"--from={start}", f"--to={end}")
                self.assertEqual((run["from_s"], run["to_s"]), (2.5, 6))

    def test_a_date_is_found_although_the_first_was_ambiguous(self):
        log = "time,watts\n03/04/2024 23:59:50,10\n03/05/2024 00:00:10,10\n"
        self.gives(log, 10, 100, "--from", "2024-03-05 00:00:00")

    def test_a_window_that_misses_the_log(self):
        self.refuses(self.RAMP, "2024-03-08 12:00:10", flags=("--from", "1h"))
        self.refuses(self.RAMP, "not a time", flags=("--to", "soon"))

    def test_totals_cannot_be_cut(self):
        log = lines("JobID|Elapsed|ConsumedEnergy", "1|00:01:00|5K")
        self.refuses(log, "only totals", flags=("--from", "1s"))

    def test_a_pipe_is_read_twice(self):
        (run,) = self.json("import", "-", "--active", stdin=smi(WORK))["runs"]
        self.assertEqual((run["time_s"], run["power_w"]), (10, 300))


class Active(ImportTest):
    def test_idle_ends_and_unused_gpus_by_power(self):
        run = self.gives(smi([58, 61] * 10, WORK, [75] * 20), 10, 3000, "--active")
        self.assertEqual((run["unused"], run["gpu_j"]), (["gpu-0", "gpu-2"], 3000))

    def test_a_pause_in_the_middle_stays(self):
        self.gives(smi([50, 300, 300, 50, 300, 50]), 3, 650, "--active")

    def test_a_gpu_that_worked_throughout_is_whole(self):
        self.gives(smi([300] * 5, [50] * 5), 4, 1200, "--active")

    def test_utilization_is_believed_before_power(self):
        rows = (f"{stamp(t)}, {70 + t}, {99 if 2 <= t <= 4 else 0} %" for t in range(8))
        self.gives(lines("timestamp, power.draw, utilization.gpu", rows), 2, 146, "--active")

    def test_a_sweep_with_idle_ends_is_told_of_it(self):
        rows = (f"{stamp(t)}, 70, {99 if 2 <= t <= 4 else 0} %" for t in range(8))
        log = lines("timestamp, power.draw, utilization.gpu", rows)
        self.gives(log, 7, 490)
        self.gives(log, 7, 490, "--label", "freq_mhz=900", warns="idle at the ends")
        self.gives(log, 2, 140, "--label", "freq_mhz=900", "--active")

    def test_no_work_at_all(self):
        rows = (f"{stamp(t)}, 70, 0 %" for t in range(3))
        log = lines("timestamp, power.draw, utilization.gpu", rows)
        self.gives(log, 2, 140, "--active", warns="no work")


class Folders(ImportTest):
    NAME = ("--name", "{workload}_{freq_mhz}.csv")

    def setUp(self):
        super().setUp()
        for clock in 1410, 705, 1005:
            watts = [50] * 3 + [100 + clock / 10] * 6 + [50] * 2
            self.write(f"logs/md_big_{clock}.csv", smi(watts, [50] * 11))

    def test_names_and_a_join_give_what_tune_reads(self):
        self.write("logs/notes.txt", "Swept on Tuesday")
        self.write(
            "logs/rates.csv", "Workload;Freq (GHz);throughput\nmd_big;0,705;7,5\nmd_big;1,41;12\n"
        )
        flags = "--active", "--join", "logs/rates.csv", "--label", "gpu=a100"
        result = self.wattle("import", "logs", *self.NAME, *flags)
        self.assertIn("notes.txt: does not match", result.stderr)
        self.assertIn("no row for 1 of the 3", result.stderr)
        keys = "gpu", "workload", "freq_mhz", "power_w", "throughput"
        self.assertEqual(
            [[row[key] for key in keys] for row in self.rows("import", "logs", *self.NAME, *flags)],
            [
                ["a100", "md_big", "705", "170.5", "7.5"],
                ["a100", "md_big", "1005", "200.5", ""],
                ["a100", "md_big", "1410", "241", "12"],
            ],
        )

    def test_a_joined_time_becomes_a_throughput_and_hides_nothing(self):
        self.write("times.csv", "file,time_s\nmd_big_705.csv,4\n")
        (row,) = self.rows("import", "logs/md_big_705.csv", "--join", "times.csv")
        self.assertEqual(
            (row["time_s"], row["joined_time_s"], row["throughput"]), ("10", "4", "0.25")
        )

    def test_a_joined_time_that_tune_would_not_see_is_warned_of(self):
        words = "import", "logs/md_big_705.csv", "--join", "times.csv"
        for name in "runtime (s)", "Wall time", "step_ms":
            self.write("times.csv", f"file,{name}\nmd_big_705.csv,4\n")
            warning = self.wattle(*words).stderr
            self.assertIn(f'not by "{name}"', warning)
            self.assertIn("rename it time_s", warning)
        for header in "runtime (s),throughput", "gpu_hours,timestamp", "time_ms,setup_s":
            self.write("times.csv", f"file,{header}\nmd_big_705.csv,4,2\n")
            self.assertEqual(self.wattle(*words).stderr, "", header)

    def test_several_tables_join_each_by_its_own_labels(self):
        self.write("logs/rates.csv", "freq_mhz,throughput\n705,7\n1005,10\n1410,14\n")
        self.write("logs/hours.csv", "workload,gpu_hours\nmd_big,300\n")
        words = ["import", "logs", *self.NAME, "--join=logs/rates.csv", "--join=logs/hours.csv"]
        self.assertEqual(
            [(row["throughput"], row["gpu_hours"]) for row in self.rows(*words)],
            [("7", "300"), ("10", "300"), ("14", "300")],
        )
        self.assertEqual(self.wattle(*words).stderr, "")
        self.refused([*words, "--csv", "logs/hours.csv"], "would overwrite")
        self.refused([*words, "--join", "absent.csv"], "absent.csv")

    def test_joins_that_cannot_be_right(self):
        for contents, cause in {
            "speed\n1\n": "no column",
            "freq_mhz,speed\n705,1\n705.0,2\n": "join.csv:3",
            "workload,speed\nfft,1\n": "no row has",
        }.items():
            self.write("join.csv", contents)
            self.refused(["import", "logs", *self.NAME, "--join", "join.csv"], cause)

    def test_folders_units_and_wildcards_in_a_pattern(self):
        path = self.write("h100/fft-1.2GHz-try3.log", smi([1, 1]))
        (row,) = self.rows("import", path, "--name", "{gpu}/{workload}-{freq_mhz}-*.log")
        self.assertEqual((row["gpu"], row["workload"], row["freq_mhz"]), ("h100", "fft", "1200"))

    def test_patterns_that_cannot_be_right(self):
        log = "logs/md_big_705.csv"
        self.refused(["import", log, "--name", "{a}-{b}.csv"], "does not match")
        self.refused(["import", "logs", "--name", "{a}-{b}.csv"], "has no log")
        self.refused(["import", log, "--name", "{a.csv"], "no }")
        self.refused(["import", log, "--name", "{energy_j}.csv"], "name of a result")
        self.refused(
            ["import", self.write("a" * 200, smi([1, 1])), "--name", "{x}" + "*a" * 30 + "b"]
        )

    def test_an_earlier_output_in_the_folder_is_no_log(self):
        self.wattle("import", "logs", "--csv", "logs/all.csv")
        self.assertEqual(len(self.rows("import", "logs")), 3)

    def test_a_table_of_results_in_the_folder_is_left_out(self):
        self.write("logs/all.csv", lines("time_s,power_w", (f"{t % 2},9" for t in range(20))))
        document = self.json("import", "logs")
        self.assertEqual(len(document["runs"]), 3)
        self.assertIn("all.csv: cannot be read", document["warnings"][0])

    def test_the_text_starts_with_the_answer(self):
        text = self.wattle("import", "logs", *self.NAME, "--active").stdout
        self.assertTrue(text.startswith("The 3 runs used 3.06 kJ in 15.0 s"), text)

    def test_tune_finds_the_sweet_spot_of_a_folder(self):
        rates = ["freq_mhz,throughput"]
        for clock in range(600, 1450, 50):
            watts = 100 + 0.05 * clock + 0.002 * max(clock - 1000, 0) ** 2
            self.write(f"sweep/md_{clock}.csv", smi([50] * 3 + [watts] * 9 + [50], [50] * 13))
            rates.append(f"{clock},{clock / 100}")
        self.write("rates.csv", lines(rates))
        flags = "--active", "--join", "rates.csv", "--csv", "-"
        table = self.wattle("import", "sweep", *self.NAME, *flags).stdout
        (sweep,) = self.json("tune", "-", stdin=table)["sweeps"]
        self.assertEqual((sweep["workload"], sweep["points"]), ("md", 17))
        self.assert_near(sweep["best_energy"]["setting"], 1025, 0.03)
