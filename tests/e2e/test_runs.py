"""wattle runs, and the store's formats and faults."""

import contextlib
import csv
import io
import json
import resource
import shlex
import sqlite3

from faults import stepped_clock
from machines import MachineTest
from support import ROOT, WATTLE, CommandTest

ONE_RUN = ("bench", "--runs", 1, "--warmup", 0, "true")


def load(store, version):
    store.parent.mkdir(exist_ok=True)
    execute(store, (ROOT / "tests" / "fixtures" / f"store-{version}.sql").read_text())


def execute(store, script):
    with contextlib.closing(sqlite3.connect(store)) as database:
        database.executescript(script)


def ask(store, query):
    with contextlib.closing(sqlite3.connect(store)) as database:
        return database.execute(query).fetchall()


class Listing(CommandTest):
    def setUp(self):
        super().setUp()
        load(self.store, 1)

    def ids(self, *args):
        return [int(row["id"]) for row in self.rows("runs", *args, env={"TZ": "UTC"})]

    def test_the_list_marks_what_was_not_fully_measured(self):
        lines = self.wattle("runs", env={"TZ": "EST5"}).stdout.splitlines()
        self.assertEqual(lines[0], f"3 runs in {self.store}")
        self.assertRegex(lines[3], r"1 +2025-03-01 04:00 +2.50 s +10[01] J .*gzip -9 a.tar")
        self.assertIn(">30.0 J", lines[4])
        self.assertNotIn(" J", lines[5])  # its estimate was kept without a range
        self.wattle(*ONE_RUN)
        self.assertRegex(self.wattle("runs", "--last", 1).stdout, r"~\S+ \w?J to \S+ \w?J")

    def test_a_long_list_shows_the_newest_but_files_hold_all(self):
        self.wattle("bench", "--runs", 30, "true")
        text = self.wattle("runs").stdout
        self.assertEqual((text.count(" true\n"), "the newest 20" in text), (20, True))
        self.assertEqual(self.wattle("runs", "--all").stdout.count(" true\n"), 30)
        self.assertEqual(len(self.ids()), 33)

    def test_a_careless_filter_does_not_delete_good_runs(self):
        self.wattle("run", "--duration", "10ms")
        watched = self.ids("--last", 1)
        self.wattle("runs", "delete", "--where", "exit_status!=0")
        self.assertEqual(self.ids("--last", 1), watched)

    def test_filters(self):
        cases = {
            (): [1, 2, 4],
            ("--tool", "zstd"): [2],
            ("--problem", "a", "--last", 1): [2],
            ("--command", "a b"): [4],
            ("--command", "%"): [],
            ("--where", "level>9"): [2],
            ("--where", "level = 9.0"): [1],
            ("--where", "energy_j<=100.5", "--where", "partial=false"): [1],
            ("--where", "tool=gzip|zstd"): [1, 2],
            ("--where", "tool!=gzip"): [2, 4],
            ("--where", "tool="): [4],
            ("--where", "host=vm"): [4],
            ("--where", "tool=' OR 1=1 --"): [],
            ("--since", "2025-03-02"): [2, 4],
            ("--until", "2025-03-02"): [1, 2],
            ("--until", "2025-03-02 08:59"): [1],
            ("--since", "7d"): [],
            ("--bench", "last"): [],
            ("2-9",): [2, 4],
            ("show", "last", 1): [1, 4],
            ("show",): [4],
        }
        for args, expected in cases.items():
            with self.subTest(args):
                self.assertEqual(self.ids(*args), expected)

    def test_a_name_that_is_not_utf8_is_found_as_it_was_given(self):
        name = "caf\udce9"
        self.wattle("run", "--tool", name, "--problem", name, "true", name)
        for flag in "--tool=", "--problem=", "--command=", "--where=tool=":
            self.assertEqual(self.ids(flag + name), [5], flag)

    def test_no_runs_still_have_a_header(self):
        for args in ("export",), ("--csv", "-"):
            text = self.wattle("runs", *args, "--tool", "absent").stdout
            self.assertRegex(text, r"\Aid,recorded_at,.*energy_j.*\n\Z")

    def test_mistakes_are_named(self):
        self.refused(["runs", "--where", "levle=9"], '"levle"', "did you mean level?")
        self.refused(["runs", "--where", "level"], "not a condition")
        self.refused(["runs", "--where", "time_s>long"], "number")
        self.refused(["runs", "--since", "2025-02-30"], "neither a date nor an age")
        self.refused(["runs", "shw"], "show")
        self.refused(["runs", "show", 3], "there is no run 3")
        self.refused(["runs", "show", "4-1"], "not an id")

    def test_show_and_export_give_back_what_was_kept(self):
        text = self.wattle("runs", "show", 1).stdout
        for part in ("Run 1 used", "Xeon, 8 threads", "package-0", "dram cannot be read"):
            self.assertIn(part, text)
        run = self.json("runs", 1)["runs"][0]
        self.assertEqual((run["command"], run["power_w"]), (["gzip", "-9", "a.tar"], 40.2))
        rows = list(csv.DictReader(io.StringIO(self.wattle("runs", "export").stdout)))
        self.assertEqual([row["energy_j"] for row in rows], ["100.5", "30", ""])
        self.assertEqual((rows[2]["id"], rows[2]["label_id"]), ("4", "mine"))

    def test_delete_takes_only_what_it_is_told_to(self):
        self.refused(["runs", "delete"], "--all")
        self.refused(["runs", "delete", 1, 3], "there is no run 3")
        self.refused(["runs", "delete", "--where", "tol!=gzip"], '"tol"')
        self.assertIn("Deleted 1 run, leaving 2", self.wattle("runs", "delete", "last").stdout)
        self.assertNotIn(b"make", self.store.read_bytes())
        self.wattle(*ONE_RUN)
        self.assertEqual(self.ids(), [1, 2, 5])
        self.wattle("runs", "delete", "--all")
        self.assertIn("No runs", self.wattle("runs").stdout)

    def test_a_deleted_benchmark_leaves_none_of_its_commands(self):
        self.wattle("bench", "--runs", 2, "true password")
        self.wattle("runs", "delete", "last")
        self.assertEqual(self.json("bench", "--runs", 2, "true password", "--resume")["bench"], 1)
        self.wattle("runs", "delete", "--bench", "last")
        for file in self.store.parent.iterdir():
            self.assertEqual(file.read_bytes().count(b"password"), 0)

    def test_a_benchmark_that_is_deleted_while_it_runs_keeps_its_number(self):
        """Its third run deletes the first two, and makes another benchmark."""
        wattle = shlex.quote(WATTLE)
        meddle = f"{wattle} runs delete --all; {wattle} bench --runs 1 true"
        command = f"echo >> log; [ $(wc -l < log) != 3 ] || {{ {meddle}; }}"
        plan = ("bench", "--runs", 4, "--warmup", 0, "--window", 0, command)
        self.assertEqual(self.json(*plan)["bench"], 1)
        self.assertEqual([row["bench"] for row in self.rows("runs")], ["2", "1", "1"])
        resumed = self.json(*plan, "--resume")
        self.assertEqual((resumed["bench"], len(resumed["runs"])), (1, 4))
        self.assertEqual((self.folder / "log").read_text().count("\n"), 6)


class Formats(CommandTest):
    def columns(self):
        names = "SELECT m.name, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c"
        return sorted(ask(self.store, names)), ask(self.store, "PRAGMA user_version")

    def test_every_format_migrates_to_what_a_new_store_has(self):
        self.wattle(*ONE_RUN)
        new = self.columns()
        for version in range(1, new[1][0][0] + 1):
            for file in self.store.parent.iterdir():
                file.unlink()
            load(self.store, version)
            before = ask(self.store, "SELECT id, cells FROM runs")
            self.wattle(*ONE_RUN)
            self.assertEqual(self.columns(), new)
            *old, _ = self.json("runs")["runs"]
            self.assertEqual(
                [(run["id"], run["energy_j"]) for run in old],
                [(number, json.loads(cells)["energy_j"]) for number, cells in before],
            )

    def test_a_stored_benchmark_is_found(self):
        load(self.store, 2)
        rows = self.rows("runs", "--bench", 7)
        self.assertEqual([row["tool"] for row in rows], ["a | wc -c", "b"])

    def test_what_is_not_ours_is_left_alone(self):
        self.store.parent.mkdir()
        makers = {
            "newer than": lambda: (
                load(self.store, 1),
                execute(self.store, "PRAGMA user_version=99"),
            ),
            "another program's": lambda: execute(
                self.store, "PRAGMA journal_mode=WAL; CREATE TABLE notes (text)"
            ),
            "not a database": lambda: self.store.write_text("problem,tool\n" * 100),
        }
        for words, make in makers.items():
            make()
            before = self.store.read_bytes()
            self.refused(["runs"], words)
            self.assertIn(words, self.wattle(*ONE_RUN).stderr)
            self.assertEqual(self.store.read_bytes(), before)
            self.assertEqual(list(self.store.parent.iterdir()), [self.store])
            self.store.unlink()

    def test_it_is_made_only_to_keep_a_run_and_is_private(self):
        env = {"WATTLE_STORE": "", "XDG_DATA_HOME": str(self.folder / "data")}
        self.assertIn("No runs", self.wattle("runs", env=env).stdout)
        self.wattle(*ONE_RUN, "--no-store", env=env)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.wattle(*ONE_RUN, env=env)
        self.assertEqual((self.folder / "data/wattle/runs.db").stat().st_mode & 0o077, 0)


class Faults(MachineTest):
    def assert_shown_but_not_kept(self):
        for args in (ONE_RUN, ("run", "true")):
            result = self.wattle(*args)
            self.assertIn("No sensor measured", result.stdout + result.stderr)
            self.assertEqual(result.stderr.count("not kept in the store"), 1)

    def test_twenty_runs_at_once_are_all_kept_as_they_were_reported(self):
        started = [self.start("run", "--label", f"n={n}", "--json", "-", "true") for n in range(20)]
        reported = [json.loads(process.communicate()[0])["runs"][0] for process in started]
        kept = sorted(self.json("runs")["runs"], key=lambda run: int(run["n"]))
        for before, after in zip(reported, kept, strict=True):
            self.assertEqual(before, {key: after[key] for key in before})

    def test_a_full_disk_costs_neither_the_result_nor_earlier_runs(self):
        self.wattle(*ONE_RUN)
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))  # noqa: E731
        self.popen_options["preexec_fn"] = limit
        self.assert_shown_but_not_kept()
        self.popen_options.clear()
        self.assertEqual(len(self.rows("runs")), 1)

    def test_a_stepped_clock_changes_the_dates_but_not_the_order(self):
        clock = stepped_clock(self)
        self.env.update(clock.env)
        steps = f"echo >> log; [ $(wc -l < log) != 3 ] || {clock.shell(-30 * 86400)}"
        plan = ("bench", "--warmup", 0, "--budget", "1h", steps, "--resume")
        self.assertEqual(self.json(*plan, "--runs", 4)["stopped"], "runs")
        clock.step(86400)
        runs = self.json(*plan, "--runs", 6)["runs"]
        self.assertEqual([run["block"] for run in runs], [1, 2, 3, 4, 5, 6])
        self.assertLess(max(abs(run["time_s"]) for run in runs), 3600)
        clock.step(0)
        for args, blocks in ((), "123456"), (("--last", 3), "456"), (("--since", "7d"), "1256"):
            self.assertEqual("".join(row["block"] for row in self.rows("runs", *args)), blocks)

    def test_a_read_only_store_can_be_listed_but_not_added_to(self):
        self.wattle(*ONE_RUN)
        self.wattle("runs")
        self.deny(self.write("probe", ""))
        self.store.chmod(0o400)
        self.store.parent.chmod(0o500)
        self.addCleanup(self.store.parent.chmod, 0o700)
        self.assert_shown_but_not_kept()
        self.assertEqual(len(self.rows("runs")), 1)

    def test_a_read_only_store_of_an_older_format_can_be_listed_but_not_changed(self):
        load(self.store, 1)
        self.deny(self.write("probe", ""))
        self.store.parent.chmod(0o500)
        self.addCleanup(self.store.parent.chmod, 0o700)
        for mode in 0o600, 0o400:
            self.store.chmod(mode)
            self.assert_shown_but_not_kept()
            self.assertIn("readonly", self.wattle("runs", "delete", "--all", status=1).stderr)
            self.assertEqual([row["id"] for row in self.rows("runs")], ["1", "2", "4"])
