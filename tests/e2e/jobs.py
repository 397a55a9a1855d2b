"""Ranks that a test starts and ends when it likes, with the variables that srun would give them."""

from machines import MachineTest
from processes import processes_in
from support import ROOT

LAUNCHERS = ("SLURM", "OMPI_", "PMI", "MPI_")
# A job's folder as the first release wrote it. It must never be changed.
FORMAT_1 = ROOT / "tests" / "fixtures" / "job-1"


class JobTest(MachineTest):
    def setUp(self):
        super().setUp()
        self.env = {k: v for k, v in self.env.items() if not k.startswith(LAUNCHERS)}

    def rank(self, *options, wait=True, **variables):
        """Its command runs until it is given the status to exit with."""
        shared = self.env
        self.env = {**shared, **{name: str(value) for name, value in variables.items()}}
        command = "sh", "-c", "echo started; read status; exit $status"
        process = self.start("run", "--job-dir", "job", *options, "--", *command)
        self.env = shared
        if wait:
            self.assertEqual(process.stdout.readline(), "started\n")
        return process

    def task(self, number, *options, of=4, step=0, node="n1", **variables):
        slurm = {
            "SLURM_JOB_ID": 7,
            "SLURM_STEP_ID": step,
            "SLURM_LOCALID": number,
            "SLURM_PROCID": number,
            "SLURM_GTIDS": ",".join(map(str, range(of))),
            "SLURMD_NODENAME": node,
        }
        return self.rank(*options, **{**slurm, **variables})

    def end(self, *ranks, status=0):
        """Returns what they said."""
        said = "".join(rank.communicate(f"{status}\n", timeout=200)[1] for rank in ranks)
        self.assertEqual({rank.returncode for rank in ranks}, {status}, said)
        return said

    def spend(self, counter, amount, wrap=2**64):
        new = counter.with_name("next")
        new.write_text(f"{(int(counter.read_text()) + amount) % wrap}\n")
        new.replace(counter)

    def files(self):
        return sorted(self.folder.glob("job/*.node.json"))

    def total(self, *options):
        (run,) = self.json("import", "job", *options)["runs"]
        return run

    def keepers(self):
        return [pid for pid, name in processes_in(self.folder).items() if name == "wattle-keeper"]
