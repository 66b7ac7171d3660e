"""A running `generate --watch`."""

import queue
import subprocess
import threading

from tests.cli.projects import AHPGEN, write_tree

PATIENCE = 60


class Watcher:
    def __init__(self, folder, *arguments, program=AHPGEN):
        self.folder = folder
        self.process = subprocess.Popen(
            [*program, "generate", "--watch", *arguments],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)

    def next_run(self, timeout=PATIENCE):
        lines = [self._lines.get(timeout=timeout)]
        while not lines[-1].startswith("watching"):
            lines.append(self._lines.get(timeout=PATIENCE))
        return "".join(lines)

    def save(self, name, text):
        """Replace the file whole, as editors do, and give the output of the run that follows."""
        write_tree(self.folder, {f"{name}~": text})
        (self.folder / f"{name}~").replace(self.folder / name)
        return self.next_run()
