"""wattle import on a job's folder. The files here are format 1, which must always open."""

import shutil

from jobs import FORMAT_1
from support import CommandTest


def domain(energy_j, **changes):
    fields = {"name": "package-0", "kind": "package", "method": "counter", "in_total": True}
    return {**fields, "energy_j": energy_j, "start_s": 100, "time_s": 10, **changes}


class JobFolder(CommandTest):
    def node(self, name, energy_j=100, file=None, **changes):
        fields = {
            "format": 1,
            "id": file or name,
            "node": name,
            "boot": name,
            "job": "7",
            "step": "7.0",
            "ranks": [None],
            "ended": True,
            "started": 1.7e9,
            "start_s": 100,
            "time_s": 10,
            "cpu_time_s": 1,
            "domains": [domain(energy_j)],
        }
        return self.write(f"job/{file or name}.node.json", {**fields, **changes})

    def total(self, *paths):
        (run,) = self.json("import", *(paths or ["job"]))["runs"]
        return run

    def test_the_first_releases_files_open_whole(self):
        # Two steps overlap on n1, n2's counter wraps, and n3 left nothing.
        expected = {
            "job": "4242",
            "tool": "solver",
            "mesh": "fine",
            "command": ["sh", "-c", "echo started; read status; exit $status"],
            "exit_status": 3,
            "steps": 2,
            "ranks": 4,
            "time_s": 1.384688,
            "cpu_time_s": 0.006748,
            "energy_j": 217,
            "cpu_j": 70,
            "dram_j": 7,
            "gpu_j": 140,
            "cost": 2.17e-5,
            "carbon_g": 0.0217,
            "missing_nodes": ["n3"],
            "partial": True,
        }
        run = self.total(FORMAT_1)
        self.assertEqual({key: run[key] for key in expected}, expected)
        nodes = [(node["node"], node["energy_j"], node["ended"]) for node in run["nodes"]]
        self.assertEqual(nodes, [("n1", 124, True), ("n2", 93, True)])

    def test_missing_nodes_are_named_from_any_file_that_has_the_list(self):
        self.node("login.example.org", step_nodes=9)
        self.node("n009", step_nodes=9, step_node_list="login,n[008-010,7],r[1-2]g[0-1]")
        self.node("r2g0", step_nodes=9)
        run = self.total()
        self.assertEqual(run["missing_nodes"], ["n008", "n010", "n7", "r1g0", "r1g1", "r2g1"])
        self.assertEqual((run["energy_j"], run["partial"], run["node_count"]), (300, True, 3))
        result = self.wattle("import", "job")
        self.assertIn("Job 7 used at least 300 J in 10.0 s on 3 nodes", result.stdout)
        self.assertIn("6 nodes are missing: n008, n010, n7", result.stderr)

    def test_nodes_that_go_by_other_names_are_not_called_missing(self):
        self.node("a", step_node_list="n[1-3]")
        self.node("b")
        run = self.total()
        self.assertEqual((run["missing_node_count"], run["missing_nodes"]), (1, []))

    def test_missing_ranks_are_named(self):
        self.node("a", step_ranks=8, ranks=[4, 1, 5])
        self.assertEqual(self.total()["warnings"], ["5 ranks are missing: 0, 2-3, 6-7"])

    def test_a_node_without_energy_makes_the_total_a_bound(self):
        self.node("a")
        self.node("b", None)
        run = self.total()
        self.assertEqual((run["energy_j"], run["partial"]), (100, True))
        self.assertEqual([node["energy_j"] for node in run["nodes"]], [100, None])

    def test_what_lies_inside_a_package_is_not_added(self):
        self.node("a", domains=[domain(100), domain(60, name="core", kind="core", in_total=False)])
        run = self.total()
        self.assertEqual(run["energy_j"], 100)
        self.assertEqual([d["in_total"] for d in run["domains"]], [True, False])

    def test_clocks_that_disagree_do_not_lengthen_a_step(self):
        self.node("a")
        self.node("b", started=1.7e9 + 3600)
        self.assertEqual(self.total()["time_s"], 10)
        self.node("c", step="7.1", started=1.7e9 + 60, time_s=5)
        self.assertEqual(self.total()["time_s"], 15)

    def test_an_overlap_with_no_counter_is_estimated_and_a_reboot_is_no_overlap(self):
        self.node("a")
        self.node("a", file="later", step="7.1", start_s=106, domains=[domain(200, start_s=106)])
        run = self.total()
        self.assertEqual((run["energy_j"], run["time_s"]), (220, 16))
        self.assertIn("estimated from mean power", run["warnings"][0])
        self.node("a", file="later", step="7.1", boot="another")
        self.assertEqual(self.total()["energy_j"], 200)

    def test_copies_count_once_and_other_files_not_at_all(self):
        file = self.node("a")
        self.write("job/slurm-7.out", "hello\n")
        shutil.copytree(self.folder / "job", self.folder / "copy")
        run = self.total("job", "copy", file)
        self.assertEqual((run["energy_j"], run["ranks"]), (100, 1))
        self.refused(["import", "job", "job/slurm-7.out"], "slurm-7.out", "no part of a job")

    def test_many_nodes_give_a_short_text_and_one_warning_for_all(self):
        for i in range(100):
            self.node(f"n{i}", 100 + i, warnings=[{"warning": "it is hot", "remedy": "Cool it."}])
        result = self.wattle("import", "job", "--html", "job.html")
        self.assertLess(len(result.stdout.splitlines()), 25)
        self.assertIn("n7 and 92 more: it is hot", result.stderr)
        self.assertIn("Energy by node", (self.folder / "job.html").read_text())

    def test_a_table_joins_by_job(self):
        self.node("a")
        self.write("sizes.csv", "job,atoms\n6,10\n7,20\n")
        self.assertEqual(self.total("job", "--join", "sizes.csv")["atoms"], 20)

    def test_a_bad_file_is_named(self):
        for changes, cause in (
            ({"format": 2}, "a later wattle"),
            ({"time_s": None}, "has no time_s"),
            ({"node": 5}, "node should be text"),
            ({"domains": [domain(-1)]}, "energy_j is -1"),
            ({"domains": [domain(1, kind="fan")]}, "no kind of domain"),
            ({"domains": [3]}, "no kind of domain"),
        ):
            self.node("a", **changes)
            self.refused(["import", "job"], "a.node.json", cause)
        self.write("job/a.node.json", '{"format": 1, "id"')
        self.refused(["import", "job"], "a.node.json:1", "move the file away")

    def test_a_bad_or_endless_list_of_nodes_is_refused(self):
        for nodes in "n[1-", "n[3-1]", "n]", "n[]", "n[0-99999999999]", "[0-999]" * 5, "[0]" * 9999:
            self.node("a", step_node_list=nodes)
            self.refused(["import", "job"], "step 7.0", "no list of at most")

    def test_options_for_logs_are_refused(self):
        self.node("a")
        self.refused(["import", "job", "--from", "1s"], "--from is for logs")
