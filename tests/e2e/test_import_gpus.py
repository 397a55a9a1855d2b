"""The logs of GPU tools, in each of their styles."""

import json

from imports import ImportTest, lines, smi, stamp

EVERY_SECOND = ("--interval", "1s")


class NvidiaSmi(ImportTest):
    def test_each_gpu_is_integrated_by_itself(self):
        run = self.gives(smi([100, 200, 100], [50, 50, 50]), 2, 400)
        self.assertEqual(
            [(each["name"], each["kind"], each["energy_j"]) for each in run["domains"]],
            [("gpu-0", "gpu", 300), ("gpu-1", "gpu", 100)],
        )
        self.assertEqual((run["source"], run["gpu_j"], run["power_w"]), ("nvidia-smi", 400, 200))

    def test_model_clock_cap_and_throttling_are_kept(self):
        header = (
            "timestamp, name, power.draw [W], power.limit [W], clocks.current.sm [MHz], "
            "utilization.gpu [%], clocks_event_reasons.active"
        )
        rows = [
            f"{stamp(0)}, NVIDIA A10, 100.00, 150.00, 210, 0, 0x0000000000000001",
            f"{stamp(1)}, NVIDIA A10, 100.00, 150.00, 1400, 99, 0x0000000000000004",
        ]
        run = self.gives(lines(header, rows), 1, 100)
        keys = "gpu", "power_cap_w", "actual_freq_mhz", "throttled"
        self.assertEqual([run[key] for key in keys], ["NVIDIA A10", 150, 1400, True])

    def test_the_text_shows_which_gpu_and_which_run_throttled(self):
        header = "timestamp, index, power.draw [W], clocks_event_reasons.active"
        for name, hot in ("a.csv", ()), ("b.csv", (1, 2)):
            rows = (
                f"{stamp(t)}, {gpu}, 100, {'0x20' if gpu in hot and t < 2 * gpu else '0x0'}"
                for t in range(4)
                for gpu in range(3)
            )
            self.write(name, lines(header, rows))
        self.assertNotIn("throttled", self.wattle("import", "a.csv").stdout)
        self.assertIn(
            "throttled gpu-1 for 50% of its busy time, gpu-2 for 100%.",
            self.wattle("import", "b.csv").stdout,
        )
        listing = self.wattle("import", "a.csv", "b.csv").stdout
        self.assertRegex(listing, r"(?ms)^ *1 +a.csv.*^ *\*2 +b.csv.*\* is throttled")

    def test_a_power_column_that_is_never_available_gives_way(self):
        rows = (f"{stamp(t)}, [N/A], 30.00 W" for t in range(3))
        self.gives(lines("timestamp, power.draw [W], power.draw.instant [W]", rows), 2, 60)

    def test_grace_hoppers_module_is_the_total(self):
        rows = (f"{stamp(t)}, 450, 600" for t in range(3))
        run = self.gives(lines("timestamp, power.draw, module.power.draw.average", rows), 2, 1200)
        self.assertEqual(run["gpu_j"], 900)

    def test_gpus_with_no_index_are_told_apart_by_their_bursts(self):
        rows = (f"{stamp(t + g / 200)}, {100 * (g + 1)} W" for t in range(101) for g in range(3))
        self.gives(lines("timestamp, power.draw [W]", rows), 100.01, 60000, warns="3 GPUs")

    def test_gpus_with_no_index_or_time_can_be_counted_by_the_user(self):
        log = lines(["100.00 W", "50.00 W"] * 3)
        self.gives(log, 6, 450, *EVERY_SECOND, warns="one GPU")
        self.gives(log, 3, 450, *EVERY_SECOND, "--devices", "2")

    def test_noheader(self):
        rows = [
            f"{stamp(t)}, {g}, NVIDIA A10, 45, 250.00 W, {100 + 2 * t}.00 W, 97 %"
            for t in range(3)
            for g in range(2)
        ]
        self.assertEqual(self.gives(lines(rows), 2, 408)["gpu"], "NVIDIA A10")
        bare = lines(rows).replace(" W", "").replace(" %", "")
        self.gives(bare, 2, 408, warns="no header")

    def test_columns_that_cannot_be_told_apart_are_asked_for(self):
        log = lines(f"{stamp(t)}, {40 + t}, {100 + t}" for t in range(3))
        self.refuses(log, "--columns")
        self.gives(log, 2, 202, "--columns", "timestamp,temperature.gpu,power.draw")

    def test_a_log_without_power_is_refused(self):
        self.refuses(lines("timestamp, utilization.gpu [%]", f"{stamp(0)}, 5 %"), "no power.draw")
        rows = (f"{stamp(t)}, [Not Supported]" for t in range(3))
        self.refuses(lines("timestamp, power.draw [W]", rows), "no reading")


class NvidiaReports(ImportTest):
    def test_the_plain_table(self):
        table = [
            "| NVIDIA-SMI 535.104   Driver Version: 535.104   CUDA Version: 12.2 |",
            "| Fan  Temp  Perf  Pwr:Usage/Cap |   Memory-Usage | GPU-Util  Compute M. |",
            "|   0  NVIDIA A10       On | 00000000:00:1E.0 Off |        0 |",
            "| N/A   34C  P0   68W / 150W |  4MiB / 23028MiB |  97%   Default |",
            "|   1  NVIDIA A10       On | 00000000:00:1F.0 Off |        0 |",
            "|  0%   34C  P8    9W / 150W |  4MiB / 23028MiB |   0%   Default |",
            "|    0   N/A  N/A   1234   C   python   4MiB |",
        ]
        log = "".join(lines(f"Fri Mar  8 12:00:0{t} 2024   ", table) for t in (0, 5))
        self.assertEqual(self.gives(log, 5, 385, *EVERY_SECOND)["power_cap_w"], 150)

    def test_the_query(self):
        report = [
            "GPU 00000000:01:00.0",
            "    GPU Power Readings",
            "        Average Power Draw         : N/A",
            "        Instantaneous Power Draw   : 60.50 W",
            "    Module Power Readings",
            "        Average Power Draw         : 500.00 W",
        ]
        heads = (
            ["=====NVSMI LOG=====", f"Timestamp   : Fri Mar  8 12:00:0{t} 2024"] for t in (0, 2)
        )
        self.gives("".join(lines(head, report) for head in heads), 2, 121)


class Dmon(ImportTest):
    def test_date_and_time(self):
        header = [
            "#Date       Time        gpu   pwr  sm  pclk",
            "#YYYYMMDD   HH:MM:SS  Idx  W % MHz",
        ]
        rows = [f" 20240104   13:54:3{t}   {g}   100  99  1410" for t in (0, 2, 4) for g in (0, 1)]
        run = self.gives(lines(header, rows[:2], header, rows[2:]), 4, 800)
        self.assertEqual(run["actual_freq_mhz"], 1410)

    def test_time_alone_through_midnight(self):
        rows = (f" {time}   0   100   -" for time in ("23:59:58", "23:59:59", "00:00:01"))
        self.gives(
            lines("#Time        gpu   pwr mtemp", "#HH:MM:SS    Idx     W     C", rows), 3, 300
        )

    def test_csv_and_a_missing_reading(self):
        log = lines("#gpu, pwr, gtemp", "#Idx, W, C", "0, 100, 40", "0, -, 40", "0, 200, 40")
        self.gives(log, 3, 450, *EVERY_SECOND, warns="1 of 3 rows")


class Dcgmi(ImportTest):
    def test_power_without_the_slices_that_repeat_it(self):
        sweep = ["GPU 0     120.500   NVIDIA A100-SXM4-40GB   41", "GPU-I 3   120.500  N/A  41"]
        sweep += ["GPU 1     79.500    NVIDIA A100-SXM4-40GB   40"]
        log = lines("#Entity   POWER   DVNAM    TMPTR", "ID        W      C", sweep * 3)
        self.assertEqual(self.gives(log, 3, 600, *EVERY_SECOND)["gpu"], "NVIDIA A100-SXM4-40GB")
        self.refuses(log, "--interval")

    def test_a_figure_too_wide_for_its_column_is_missing(self):
        log = lines("#Entity   POWER    TOTEC", "ID", ["GPU 0     120.500  91234..."] * 2)
        self.gives(log, 2, 241, *EVERY_SECOND)

    def test_the_counter_is_preferred_and_stamps_are_used(self):
        body = ["# Entity  POWER  TOTEC", "   Id  W  mJ"]
        body += [f"  GPU 0  100.0  {91234567890 + 105000 * t}" for t in range(3)]
        stamps = [1777708107, 1777708107, 1777708108, 1777708109, 1777708110]
        log = lines(f"{time}.135 {line}" for time, line in zip(stamps, body, strict=True))
        self.gives(log, 2, 210)


class RocmSmi(ImportTest):
    BANNER = "========== ROCm System Management Interface =========="

    def test_concise_tables_old_and_new(self):
        old = ["GPU  Temp   AvgPwr  SCLK  MCLK  Fan  Perf  PwrCap  VRAM%  GPU%"]
        old += ["0    62.0c  450.0W  1700Mhz  1600Mhz  0%   auto  750.0W   44%   89%"]
        new = ["Device Node IDs Temp Power Partitions SCLK MCLK Fan Perf PwrCap VRAM% GPU%"]
        new += ["0 2 0x744b, 6853 49.0°C 450.0W N/A, N/A, 0 1700Mhz 96Mhz 20.0% auto 750.0W 0% 89%"]
        for table in old, new:
            run = self.gives(lines([self.BANNER, *table] * 2), 2, 900, *EVERY_SECOND)
            self.assertEqual((run["power_cap_w"], run["actual_freq_mhz"]), (750, 1700))

    def test_partitions_repeat_their_cards_power(self):
        table = ["Device Node IDs Temp Power Partitions SCLK MCLK Fan Perf PwrCap VRAM% GPU%"]
        table += [
            f"{n} 2 0x74a1, 77 45.0°C 150.0W NPS1, CPX, {n % 8} 133Mhz 900Mhz 0% auto 750.0W 0% 0%"
            for n in range(16)
        ]
        self.assertEqual(self.gives(lines(table * 2), 2, 600, *EVERY_SECOND)["gpu_count"], 2)

    def test_the_cap_is_never_taken_for_the_power(self):
        table = ["GPU  Temp  AvgPwr  SCLK  MCLK  Fan  Perf  PwrCap  VRAM%  GPU%"]
        table += ["0    45.0c  N/A  None  2400Mhz  0%  auto  300.0W  83%  0%"]
        self.refuses(lines(table * 2), "no reading", flags=EVERY_SECOND)

    def test_showpower_with_date_lines(self):
        calls = (
            lines(
                f"Fri Mar  8 12:00:0{t} CET 2024",
                self.BANNER,
                "GPU[0]\t\t: Max Graphics Package Power (W): 560.0",
                "GPU[0]\t\t: Average Graphics Package Power (W): 90.0",
                "GPU[1]\t\t: Average Graphics Package Power (W): N/A (Secondary die)",
            )
            for t in (0, 2, 5)
        )
        self.gives("".join(calls), 5, 450)

    def test_csv(self):
        call = ["device,Current Socket Graphics Package Power (W)", "card0,100.0", "card1,50.0", ""]
        self.gives(lines(call * 2), 2, 300, *EVERY_SECOND)

    def test_json_with_a_counter(self):
        calls = (
            json.dumps({"card0": {"Accumulated Energy (uJ)": str(5e12 + 7e7 * t)}, "system": {}})
            for t in range(3)
        )
        self.gives(lines(calls), 2, 140, *EVERY_SECOND)


class Tegrastats(ImportTest):
    def log(self, rails):
        start = "RAM 896/7859MB (lfb 26x4MB) SWAP 0/3929MB (cached 0MB) IRAM 0/252kB(lfb 252kB)"
        return lines([f"{start} CPU [4%@2035,off] GPU@31C {rails}"] * 2)

    def test_the_total_of_each_board(self):
        for rails, watts in {
            "POM_5V_IN 2000/1 POM_5V_GPU 500/1 POM_5V_CPU 700/1": 2,
            "GPU 1000/1 CPU 2000/1 SOC 500/1 CV 0/0 VDDRQ 250/1 SYS5V 250/1": 4,
            "VDD_GPU_SOC 20000mW/1mW VDD_CPU_CV 5000mW/1mW VIN_SYS_5V0 7000mW/1mW NC 0mW/0mW "
            "VDDQ_VDD2_1V8AO 2000mW/1mW": 32,
            "VDD_GPU 3000mW/1mW/9mW VDD_CPU_SOC_MSS 7000mW/1mW/9mW VIN 20000mW/1mW/9mW": 20,
        }.items():
            with self.subTest(rails):
                self.gives(self.log(rails), 2, 2 * watts, *EVERY_SECOND)

    def test_no_rails(self):
        self.refuses(self.log(""), "sudo", flags=EVERY_SECOND)

    def test_a_last_line_without_all_its_rails(self):
        log = self.log("VDD_SOC 500/500 VDD_IN 2000/2000")
        self.gives(log + log[: log.index("VDD_IN")], 2, 4, *EVERY_SECOND, warns="cut short")
