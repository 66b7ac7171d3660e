"""A long run says on a terminal what it is doing."""

import io
import threading

import ahpgen
from ahpgen.cli import progress


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.written = threading.Event()

    def isatty(self):
        return True

    def flush(self):
        self.written.set()


def test_each_step_is_announced(tmp_path):
    (tmp_path / "a.ts").write_text("export interface A { b: 1 }")
    steps = []
    ahpgen.check(
        tmp_path / "a.ts", out=tmp_path / "out", targets="schema", on_progress=steps.append
    )
    assert steps == ["reading the sources", "rendering 1 type as schema", "comparing with the disk"]


def test_the_line_is_drawn_while_a_step_lasts_and_then_wiped(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr(progress, "_TICK", 0.01)
    with progress.showing_steps() as announce:
        announce("reading")
        while "reading" not in terminal.getvalue():
            assert terminal.written.wait(10)
            terminal.written.clear()
    *_, drawn, wiped, end = terminal.getvalue().split("\r")
    assert drawn.startswith("reading (")
    assert (wiped.strip(), end) == ("", "")
