"""A Dask cluster on loopback whose workers can be made to die, and small work for any executor."""

import os
import time
from contextlib import contextmanager, suppress

import psutil

LOOPBACK = "127.0.0.1"


@contextmanager
def loopback_cluster(folder):
    """Yields the address. Its workers have a cache and a working folder of their own, as on another machine.

    The next worker to start a task after `folder / "kill"` appears is killed, and removes that file.
    """
    import distributed

    class Killer(distributed.WorkerPlugin):
        def setup(self, worker):
            os.chdir(folder)

        def transition(self, key, start, finish, **_):
            with suppress(FileNotFoundError):
                if finish == "executing":
                    (folder / "kill").unlink()
                    psutil.Process().kill()

    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
        local_directory=str(folder),
        env={"MOTRELLIS_CACHE_DIR": str(folder / "cache")},
        silence_logs=100,
    ) as cluster:
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [each for process in family for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {LOOPBACK}
        with distributed.Client(cluster, set_as_default=False) as client:
            client.register_plugin(Killer())
        yield cluster.scheduler_address


def obey(source, output, progress, factor=1, table=None):
    """Does what its source says: crashes, crashes once, waits for a file, or multiplies a number."""
    word, *rest = source.read_text().split(maxsplit=1)
    if word == "crash":
        psutil.Process().kill()
    if word == "once":
        source.write_text("7")
        psutil.Process().kill()
    if word == "wait":
        output.write_text("half")
        source.with_suffix(".started").write_text(str(os.getpid()))
        while not source.with_suffix(".go").exists():
            progress(1, 2)
            time.sleep(0.02)
        word = rest[0]
    output.write_text(str(int(word) * factor))
    return []
