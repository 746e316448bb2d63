"""Runs lessons one after another, closing each tab and shutting nothing down, and watches memory.

binder/start python src/tools/visit_lessons.py [LESSON...]
"""

import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil  # type: ignore[import-untyped]

from checkout import ROOT, WORKING_COPIES, lesson, lessons
from jupyter_process import JupyterProcess
from notebook_tab import NotebookTab

MEMORY_LIMIT_MB = 1400
NO_PROGRESS = ["env", "LAB_PROGRESS=off"]


class MemoryWatch(threading.Thread):
    """The peak resident memory of a process and its descendants, in MB of a million bytes."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self._top = psutil.Process(pid)
        self.peak_mb = 0

    def run(self) -> None:
        while self._top.is_running():
            with suppress(psutil.NoSuchProcess):
                family = [self._top, *self._top.children(recursive=True)]
                resident = sum(process.memory_info().rss for process in family)
                self.peak_mb = max(self.peak_mb, resident // 1_000_000)
            time.sleep(0.2)


def main(names: list[str]) -> None:
    copies = [WORKING_COPIES / path.name for path in [*map(lesson, names)] or lessons()]
    if not copies:
        sys.exit("lab: there are no lessons to visit.")
    with (
        tempfile.TemporaryDirectory() as state,
        JupyterProcess(Path(state), "--log-level=WARN", launcher=NO_PROGRESS) as server,
    ):
        memory = MemoryWatch(server.process.pid)
        memory.start()
        for copy in copies:
            started = time.monotonic()
            with NotebookTab(server, str(copy.relative_to(ROOT))) as tab:
                for cell in nbformat.read(copy, as_version=4).cells:
                    if cell.cell_type == "code":
                        tab.run(cell.source)
            print(
                f"{copy.stem}: {time.monotonic() - started:.0f} s, "
                f"kernels alive: {len(server.api('kernels'))}, peak so far: {memory.peak_mb} MB",
                flush=True,
            )
    if memory.peak_mb >= MEMORY_LIMIT_MB:
        sys.exit(f"lab: the peak of {memory.peak_mb} MB is not under {MEMORY_LIMIT_MB} MB.")


if __name__ == "__main__":
    main(sys.argv[1:])
