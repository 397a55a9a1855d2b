"""The logs of CPU, job and program meters, in each of their styles."""

from imports import ImportTest, lines

BANNER = " Performance counter stats for 'system wide':"


class Perf(ImportTest):
    def test_text_in_any_locale(self):
        for joules, seconds in (
            ("1,234.50", "10.000000000"),
            ("1.234,50", "10,000000000"),
            ("1 234,50", "10,000000000"),
            ("1\u00a0234,50", "10,000000000"),
            ("1'234.50", "10.000000000"),
        ):
            with self.subTest(joules):
                count = f"     {joules} Joules power/energy-pkg/    #  0.1 K/sec"
                self.gives(lines(BANNER, count, f"  {seconds} seconds time elapsed"), 10, 1234.5)

    def test_nested_domains_count_once(self):
        joules = {"cores": 8, "gpu": 2, "pkg": 38, "ram": 5, "psys": 96}
        counts = (f"   {value}.00 Joules power/energy-{name}/" for name, value in joules.items())
        times = ["10.0 seconds time elapsed", "7.5 seconds user", "0.5 seconds sys"]
        run = self.gives(lines(BANNER, counts, times), 10, 43)
        self.assertEqual((run["cpu_j"], run["dram_j"], run["cpu_time_s"]), (38, 5, 8))

    def test_each_call_is_a_run(self):
        call = [BANNER, "  5.00 Joules power/energy-pkg/", "  1.0 seconds time elapsed"]
        self.assertEqual(self.totals(lines(call * 3)), [(1, 5)] * 3)
        csv = ["893.25,Joules,power/energy-pkg/,20000000000,100.00,,"] * 2
        self.assertEqual(self.totals(lines(csv), "--devices", "2"), [(10, 893.25)] * 2)

    def test_repeats_and_sockets(self):
        counts = (f"S{n}       1     100.00 Joules power/energy-pkg/  ( +- 1.20% )" for n in (0, 1))
        log = lines(
            BANNER[:-1] + " (5 runs):", counts, " 2.50 +- 0.01 seconds time elapsed  ( +- 0.4% )"
        )
        self.gives(log, 2.5, 200, warns="5 runs")

    def test_csv_finds_the_time_wherever_it_is(self):
        energy = "90.50,Joules,power/energy-pkg/,4000000000,100.00,,"
        self.gives(lines(energy), 4, 90.5, warns="one socket")
        self.gives(lines(energy, "2000000000,ns,duration_time,2000000000,100.00,,"), 2, 90.5)
        clock = "16000.00,msec,cpu-clock,16000000000,100.00,8.001,CPUs utilized"
        self.gives(lines(energy, clock), 2, 90.5)
        for separator, mark in (";", ","), (",", ","), ("\t", "."), (" ", "."):
            with self.subTest(separator):
                log = lines(energy, clock).translate({ord(","): separator, ord("."): mark})
                self.gives(log, 2, 90.5)
        self.gives(lines("S0,1," + energy, "S1,1," + energy), 4, 181)
        self.gives(lines(energy.replace("/,", "/,1.25%,")), 4, 90.5, "--devices", "1")

    def test_intervals(self):
        samples = ("1.000000000", 10), ("2.000000000", 30), ("2.500000000", 10)
        for style in (
            "     {0}     {1}.00 Joules power/energy-pkg/",
            "     {0},{1}.00,Joules,power/energy-pkg/,1000,100.00,,",
            "     {0},S0,1,{1}.00,Joules,power/energy-pkg/,1000,100.00,,",
            '{{"interval" : {0}, "counter-value" : "{1}.000000", "unit" : "Joules", '
            '"event" : "power/energy-pkg/", "event-runtime" : 1000}}',
        ):
            with self.subTest(style):
                rows = [style.format(*sample) for sample in samples]
                summary = [BANNER, " 50.00 Joules power/energy-pkg/", " 2.5 seconds time elapsed"]
                self.gives(lines(rows, summary), 2.5, 50)
                self.gives(lines(rows), 1, 30, "--from", "1s", "--to", "2s")
                self.assertEqual(self.totals(lines(rows * 2)), [(2.5, 50)] * 2)

    def test_a_launchers_prefix_is_no_part_of_a_figure(self):
        block = [BANNER, "   250.00 Joules power/energy-pkg/", "   2.0 seconds time elapsed"]
        self.gives(lines(f"12: {line}" for line in block), 2, 250)

    def test_cores_alone_are_shown_but_make_no_total(self):
        (run,) = self.runs(
            lines(BANNER, " 5.00 Joules power/energy-cores/", " 1.0 seconds time elapsed")
        )
        self.assertEqual((run["energy_j"], run["domains"][0]["energy_j"]), (None, 5))
        self.assertIn("not the package's", run["warnings"][0])

    def test_nothing_counted(self):
        log = lines(
            BANNER, "  <not supported> Joules power/energy-pkg/", " 1.0 seconds time elapsed"
        )
        self.refuses(log, "no energy", "perf stat -a")

    def test_it_is_found_after_megabytes_of_a_programs_output(self):
        chatter = ["step finished, with nothing much to report"] * 60000
        counts = [BANNER, "  5.00 Joules power/energy-pkg/", "  1.0 seconds time elapsed"]
        self.gives(lines(chatter, counts), 1, 5)


class Turbostat(ImportTest):
    def test_a_command_in_joules_or_watts(self):
        block = [
            "Core\tCPU\tPkg_J\tCor_J\tRAM_J",
            "-\t-\t100.00\t60.00\t20.00",
            "0\t0\t100.00\t60.00\t20.00",
        ]
        self.gives(lines("4.000000 sec", block), 4, 120)
        self.gives(lines(block, "4.000000 sec"), 4, 120)
        watts = lines("4.000000 sec", block).replace("_J", "Watt")
        self.assertEqual(self.totals(watts * 2), [(4, 480)] * 2)

    def test_summaries_alone_with_the_time_of_day(self):
        rows = (f"{1700000000 + 2 * t}.000000\t50.00" for t in range(3))
        self.gives(lines("Time_Of_Day_Seconds\tPkgWatt", rows), 6, 300)

    def test_packages_are_not_taken_for_further_intervals(self):
        self.gives(lines(["PkgWatt", "90.00", "50.00", "40.00"] * 2), 2, 180, "--interval", "1s")
        self.gives(lines("PkgWatt", "90.00", "50.00", "70.00"), 3, 210, "--interval", "1s")

    def test_old_versions_leave_the_summarys_cpu_blank(self):
        log = lines("pk cor CPU  %c0  Pkg_W", "             9.5  30.00", " 0   0   0  9.5  30.00")
        self.gives(log, 5, 150, "--interval", "5s")

    def test_no_power(self):
        self.refuses(lines("CPU\tBzy_MHz", "-\t1200"), "PkgWatt")


class Likwid(ImportTest):
    def test_each_region_is_a_run(self):
        tables = [
            "| RDTSC Runtime [s] | 1.9 | 2.0 |",
            "| PWR_PKG_ENERGY | PWR0 | 100 | 80 |",
            "| PWR_PKG_ENERGY STAT | PWR0 | 180 | 80 | 100 | 90 |",
            "| Energy [J] | 100 | 80 |",
            "| Energy PP0 [J] | 70 | 50 |",
            "| Energy DRAM [J] | 20 | 0 |",
        ]
        log = lines("Region a, Group 1: ENERGY", tables, "Region b, Group 1: ENERGY", tables)
        found = [(run["region"], run["time_s"], run["energy_j"]) for run in self.runs(log)]
        self.assertEqual(found, [("a", 2, 200), ("b", 2, 200)])

    def test_csv_on_amd(self):
        rows = [
            "TABLE,Group 1 Raw,ENERGY,2",
            "RAPL_CORE_ENERGY,PWR0,5,6",
            "RAPL_PKG_ENERGY,PWR1,90,0",
        ]
        rows += ["TABLE,Group 1 Metric,ENERGY,2", "Runtime (RDTSC) [s],3,3", "Energy PKG [J],90,0"]
        self.gives(lines(rows), 3, 90)

    def test_powermeter(self):
        socket = ["Measure for socket 0 on CPU 0"]
        for domain, joules in ("PKG", 50), ("PP0", 30), ("DRAM", 10), ("PLATFORM", 0):
            socket += [
                f"Domain {domain}:",
                f"Energy consumed: {joules} Joules",
                "Power consumed: 1 Watt",
            ]
        self.gives(lines("Runtime: 2.5 s", socket * 2), 2.5, 120)

    def test_timeline(self):
        header = "# GID|MetricsCount|CpuCount|Total runtime [s]|Runtime (RDTSC) [s]|Energy [J]"
        self.gives(lines(header, "1 2 2 1.0 1.0 1.0 40 10", "1 2 2 2.0 1.0 1.0 60 10"), 2, 120)


class Sacct(ImportTest):
    def test_parsable_jobs_without_their_steps(self):
        log = lines(
            "JobID|JobName|Elapsed|ConsumedEnergyRaw|",
            "10|my job|1-00:00:10|5000000|",
            "10.batch|batch|1-00:00:10|2000000|",
            "11_1|short|02:03|700|",
            "12|unmetered|00:00:05|0|",
        )
        self.assertEqual(self.totals(log), [(86410, 5e6), (123, 700), (5, None)])

    def test_aligned_with_blanks_and_spaces(self):
        log = lines(
            "JobID           JobName    Elapsed ConsumedEnergy ",
            "------------ ---------- ---------- -------------- ",
            "7                 a job   00:01:00                ",
            "7.batch           batch   00:01:00          1.50K ",
            "7.0               solve   00:00:30          2.00K ",
            "7.1               solve   00:00:20          1.00K ",
        )
        self.assertEqual(self.gives(log, 60, 3000, warns="steps")["job_name"], "a job")

    def test_a_time_too_wide_for_its_column(self):
        log = lines(
            "JobID           Elapsed    CPUTime ConsumedEnergy ",
            "------------ ---------- ---------- -------------- ",
            "7            10-00:00:12 640-00:12:48          4.58G ",
        )
        self.gives(log, 864012, 4.58e9)

    def test_a_requeued_job_is_a_run_each_time(self):
        rows = ["7|REQUEUED|00:10|500", "7.batch|FAILED|00:10|500", "7|COMPLETED|00:20|900"]
        log = lines("JobID|State|Elapsed|ConsumedEnergy", rows)
        for separator in "|,":
            self.assertEqual(self.totals(log.replace("|", separator)), [(10, 500), (20, 900)])

    def test_a_repeated_number_that_outlasts_its_job_is_no_step(self):
        header = "JobID,State,Elapsed,ConsumedEnergyRaw"
        log = lines(header, "10,CANCELLED,00:10:00,1500", "10,COMPLETED,00:20:00,3000")
        self.assertEqual(self.totals(log), [(600, 1500), (1200, 3000)])

    def test_a_job_and_its_step_0_that_were_taken_for_numbers(self):
        for job in "7", "7.0":
            rows = f"{job},00:20,900", f"{job},00:10,500", "7.1,00:05,300"
            self.assertEqual(self.totals(lines("JobID,Elapsed,ConsumedEnergy", rows)), [(20, 900)])

    def test_the_components_of_a_heterogeneous_job(self):
        rows = ["7+0|00:10|500", "7+0.batch|00:10|500", "7+1|00:10|900", "7+1.0|00:09|800"]
        log = lines("JobID|Elapsed|ConsumedEnergy", rows)
        self.assertEqual(self.totals(log), [(10, 500), (10, 900)])

    def test_ids_that_are_cut_short(self):
        header = "JobID Elapsed ConsumedEnergy"
        self.gives(lines(header, "12345678_100 00:10 5K", "12345678_10+ 00:10 5K"), 10, 5000)
        self.refuses(lines(header, ["12345678_10+ 00:10 5K"] * 2), "--parsable2")

    def test_a_cluster_that_does_not_measure(self):
        self.refuses(lines("JobID|Elapsed|ConsumedEnergy", "1|00:01:00|0"), "no reading")


class Others(ImportTest):
    def test_energibridge_on_amd_wraps_at_its_own_range(self):
        rows = (f"200,{1700000000000 + 1000 * t},1,{(65500 + 40 * t) % 65536}" for t in range(4))
        self.gives(lines("Delta,Time,CORE0_ENERGY (J),CPU_ENERGY (J)", rows), 3, 120)

    def test_powerjoular_with_a_gpu(self):
        rows = (f"2023-09-19 19:42:2{t},0.25,30.0,10.0,20.0" for t in range(3))
        run = self.gives(lines("Date,CPU Utilization,Total Power,CPU Power,GPU Power", rows), 2, 60)
        self.assertEqual(run["gpu_j"], 40)

    def test_codecarbon_takes_the_last_row_of_each_run(self):
        header = "timestamp,run_id,duration,emissions,energy_consumed"
        rows = ["2024-01-01T00:00:10,a,10,0,0.001", "2024-01-01T00:00:11,b,5,0,2e-4"]
        rows += ["2024-01-01T00:00:20,a,20,0,0.002"]
        self.assertEqual(self.totals(lines(header, rows)), [(20, 7200), (5, 720)])

    def test_ptdaemon_without_its_failed_reading(self):
        rows = (
            f"Time,02-12-2023 13:24:0{t}.112,Watts,{watts},Volts,246.6,Ch1,Watts,7.0"
            for t, watts in enumerate((20, -1, 20))
        )
        self.gives(lines(rows), 2, 40, warns="negative")
