"""wattle run --job-dir: ranks on fake machines. scripts/test-cluster has the real launchers."""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import time

from faults import stepped_clock
from jobs import FORMAT_1, JobTest
from processes import processes_in, wait_for

J = 10**6


class OneNode(JobTest):
    def setUp(self):
        super().setUp()
        self.package = self.zone("intel-rapl:0", "package-0")

    def test_four_ranks_count_the_node_once(self):
        ranks = [self.rank(SLURM_LOCALID=i, wait=False) for i in range(4)]
        for rank in ranks:
            self.assertEqual(rank.stdout.readline(), "started\n")
        self.spend(self.package, 3000 * J)
        self.end(*ranks)
        run = self.total()
        self.assertEqual((run["energy_j"], run["ranks"], run["partial"]), (3000, 4, False))
        self.assertEqual(len(list((self.folder / "job").iterdir())), 1)
        self.assertIn("used 3.00 kJ in", self.wattle("import", "job").stdout)
        self.assertFalse(self.store.parent.exists())
        wait_for(lambda: not self.keepers())

    def test_from_the_first_start_to_the_last_end_though_ranks_never_meet(self):
        self.spend(self.package, 5000 * J)
        first = self.task(1, of=2)
        self.spend(self.package, 1 * J)
        self.assertEqual(self.end(first), "")
        self.spend(self.package, 20 * J)
        last = self.task(0, of=2)
        self.spend(self.package, 300 * J)
        self.assertIn("wattle import job", self.end(last))
        self.spend(self.package, 4000 * J)
        self.assertEqual(self.total()["energy_j"], 321)
        wait_for(lambda: not self.keepers())

    def test_each_launcher_says_how_many_ranks_to_wait_for(self):
        for variables in (
            {"SLURM_STEP_TASKS_PER_NODE": "1(x3),2,1", "SLURM_NODEID": 3},
            {"OMPI_COMM_WORLD_SIZE": 2, "OMPI_COMM_WORLD_LOCAL_SIZE": 2, "SLURM_GTIDS": 0},
            {"PMI_SIZE": 2, "MPI_LOCALNRANKS": 2, "SLURM_GTIDS": 0},
        ):
            self.end(self.rank(**variables))
            self.spend(self.package, 9 * J)
            self.end(self.rank(**variables))
            run = self.total()
            self.assertEqual((run["energy_j"], run["partial"]), (9, False), variables)
            wait_for(lambda: not self.keepers())
            shutil.rmtree(self.folder / "job")

    def test_a_failing_rank_exits_at_once_with_its_status(self):
        first, last = self.task(0, of=2), self.task(1, of=2)
        self.end(first, status=7)
        self.spend(self.package, 5 * J)
        self.end(last)
        run = self.total()
        self.assertEqual((run["energy_j"], run["exit_status"]), (5, 7))

    def test_steps_side_by_side_count_once_across_a_wrap(self):
        dram = self.zone("intel-rapl:0:0", "dram", start_uj=970 * J, range_uj=1000 * J)
        early = self.task(0, of=1, step=0)
        self.spend(self.package, 1 * J)
        late = self.task(0, of=1, step=1)
        self.spend(self.package, 20 * J)
        self.spend(dram, 20 * J)
        self.end(self.task(0, of=1, step=2), early)
        self.spend(self.package, 300 * J)
        self.spend(dram, 15 * J, wrap=1000 * J)
        self.end(late)
        run = self.total()
        self.assertEqual((run["cpu_j"], run["steps"]), (321, 3))
        self.assert_near(run["dram_j"], 35, 1e-5)

    def test_jobs_and_labels_make_runs_whose_total_counts_a_node_once(self):
        options = "--tool", "<b>=x", "--price", 3600
        ranks = self.task(0, *options, of=1), self.task(0, of=1, step=1, SLURM_JOB_ID=8)
        self.spend(self.package, 2000 * J)
        self.end(*ranks)
        document = self.json("import", "job", "--label", "site=a")
        rows = [
            (r["job"], r["tool"], r["site"], r["energy_j"], r["cost"]) for r in document["runs"]
        ]
        self.assertEqual(rows, [("7", "<b>=x", "a", 2000, 2), ("8", None, "a", 2000, None)])
        self.assertEqual(document["energy_j"], 2000)
        self.assertIn("shared a node", document["warnings"][0])

    def test_a_file_still_has_every_key_of_format_1(self):
        self.end(self.task(0, of=1))
        new, old = (
            json.loads(path.read_text()) for path in (*self.files(), min(FORMAT_1.iterdir()))
        )
        self.assertLessEqual(old.keys(), new.keys())
        self.assertLessEqual(old["domains"][0].keys(), new["domains"][0].keys())

    def test_two_names_for_one_machine_are_noticed(self):
        self.end(self.task(0, of=1, node="../a"), self.task(0, of=1, node="b"))
        self.assertEqual([file.name.split(".")[0] for file in self.files()], ["_", "b"])
        self.assertIn("seem to be one machine", " ".join(self.total()["warnings"]))


class Gpus(JobTest):
    def test_the_gpus_of_all_ranks_count_throughout_and_no_others(self):
        gpus = [self.gpu() for _ in range(3)]
        first = self.task(0, of=2, CUDA_VISIBLE_DEVICES=0)
        self.spend(gpus[1], 1000)
        last = self.task(1, of=2, CUDA_VISIBLE_DEVICES=1)
        self.end(first)
        for gpu, amount in zip(gpus, (20_000, 300_000, 4_000_000), strict=True):
            self.spend(gpu, amount)
        self.end(last)
        self.assertEqual(self.total()["gpu_j"], 321)

    def test_ranks_confined_to_a_gpu_each_which_they_all_call_gpu_0(self):
        package = self.zone("intel-rapl:0", "package-0")
        for name in "ab":
            self.write(f"{name}/count", "1")
            self.write(f"{name}/0/uuid", f"GPU-{name}")
            self.write(f"{name}/0/energy_mj", "5000")
        ranks = [self.task(i, of=3, FAKE_NVML=self.folder / name) for i, name in enumerate("abb")]
        self.spend(package, 1 * J)
        self.spend(self.folder / "a/0/energy_mj", 20_000)
        self.spend(self.folder / "b/0/energy_mj", 300_000)
        self.end(*ranks)
        run = self.total()
        self.assertEqual((run["energy_j"], run["gpu_j"], run["partial"]), (321, 320, False))


class Faults(JobTest):
    def setUp(self):
        super().setUp()
        self.package = self.zone("intel-rapl:0", "package-0")

    def test_killed_ranks_lose_no_energy(self):
        ranks = [self.task(i, of=2) for i in range(2)]
        self.spend(self.package, 8 * J)
        for rank in ranks:
            rank.kill()
        wait_for(lambda: not self.keepers())
        run = self.total()
        self.assertEqual((run["energy_j"], run["partial"], run["exit_status"]), (8, False, 137))

    def test_a_keeper_saves_when_warned_and_its_death_costs_the_job_nothing(self):
        rank = self.task(0, of=1)
        (keeper,) = self.keepers()
        self.spend(self.package, 8 * J)
        os.kill(keeper, signal.SIGTERM)
        wait_for(lambda: self.files() and self.total()["energy_j"] == 8)
        os.kill(keeper, signal.SIGKILL)
        self.assertIn("energy of n1 is lost", self.end(rank))
        run = self.total()
        self.assertEqual((run["energy_j"], run["partial"]), (8, True))
        self.assertIn("was killed, on n1", run["warnings"][0])

    def test_a_wall_clock_that_is_set_between_two_steps_side_by_side(self):
        clock = stepped_clock(self)
        for size in 5000, -5000:
            clock.step(0)
            first = self.task(0, "--tool", "first", of=1, step=0, **clock.env)
            self.spend(self.package, 1 * J)
            clock.step(size)
            inner = self.task(0, "--tool", "first", of=1, step=1, **clock.env)
            other = self.task(0, "--tool", "second", of=1, step=2, **clock.env)
            self.spend(self.package, 20 * J)
            self.end(other, inner, first)
            run, later = self.json("import", "job")["runs"]
            self.assertEqual((run["energy_j"], later["tool"]), (21, "second"))
            self.assertAlmostEqual(run["time_s"], run["nodes"][0]["time_s"], delta=1e-4)
            shutil.rmtree(self.folder / "job")

    def test_a_full_disk_keeps_the_last_file_and_says_what_it_lacks(self):
        rank = self.task(0, of=1)
        wait_for(self.files)
        (keeper,) = self.keepers()
        resource.prlimit(keeper, resource.RLIMIT_FSIZE, (100, 100))
        self.spend(self.package, 8 * J)
        self.assertIn("8.00 J in", self.end(rank))
        self.assertEqual(list((self.folder / "job").iterdir()), self.files())
        self.assertFalse(self.total()["nodes"][0]["ended"])

    def test_a_closed_pipe_changes_neither_the_status_nor_the_file(self):
        rank = self.task(0, of=1)
        rank.stdout.close()
        rank.stderr.close()
        self.spend(self.package, 8 * J)
        rank.stdin.write("7\n")
        rank.stdin.close()
        self.assertEqual(rank.wait(), 7)
        self.assertEqual(self.total()["energy_j"], 8)

    def test_kills_at_any_moment_leave_whole_files_and_no_process(self):
        rng = random.Random(1)
        self.end(self.task(0, of=1, step=99))
        for step in range(20):
            rank = self.task(0, of=1, step=step, wait=False)
            time.sleep(rng.uniform(0, 0.03))
            for keeper in self.keepers() if step % 2 else ():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(keeper, signal.SIGKILL)
            rank.kill()
        wait_for(lambda: not processes_in(self.folder))
        self.assertEqual(self.total()["steps"], len(self.files()))

    def test_a_folder_that_goes_away_is_reported(self):
        rank = self.task(0, of=1)
        wait_for(self.files)
        (self.folder / "job").rename(self.folder / "gone")
        self.assertIn("cannot write", self.end(rank))

    def test_what_cannot_work_is_refused_before_the_command(self):
        command = "--", "touch", "ran"
        self.write("file", "")
        said = self.wattle("run", "--job-dir", "file", *command, status=125).stderr
        self.assertIn("cannot write in", said)
        self.refused(["run", "--job-dir", "job", "--json", "a", *command], "wattle import DIR")
        self.refused(["run", "--job-dir", "job", "--idle", "1s", *command], "idle power")
        self.refused(["run", "--job-dir", "job", "--gpus", "9", *command], "no GPU")
        self.refused(["run", "--job-dir", "job", "--duration", "1s"], "needs a command")
        shutil.rmtree(self.folder / "sys")
        self.wattle("run", "--job-dir", "job", "--require-sensor", *command, status=3)
        self.assertFalse((self.folder / "ran").exists())
        wait_for(lambda: not self.keepers())
        self.assertEqual(self.files(), [])
        self.wattle("run", "--job-dir", "job", "--", "no-such-program", status=127)

    def test_with_no_sensor_the_job_runs_and_has_no_energy(self):
        shutil.rmtree(self.folder / "sys")
        self.assertIn("no sensor can be read on n1", self.end(self.task(0, of=1)))
        run = self.total()
        self.assertIsNone(run["energy_j"])
        self.assertIn("no energy was measured on n1", run["warnings"])
