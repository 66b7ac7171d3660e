"""The parts of the benchmark that need no peer. Nothing here is timed."""

import sys

import pytest

import ahp_types
from ahpgen.pipeline import load_protocol
from benchmarks import BenchmarkError, workloads
from benchmarks.processes import family_memory, run
from benchmarks.report import MIB, Comparison, Memory, Target, Time, best, mean, table
from tests.support import REPO
from tests.support.corpus import same_json
from tests.support.packages import build_package

each_payload = pytest.mark.parametrize("payload", workloads.payloads(), ids=lambda p: p.label)


@each_payload
def test_a_payload_holds_only_what_the_models_know(payload):
    model = ahp_types.loads(payload.type_name, payload.text)
    assert same_json(ahp_types.encode(model), payload.data)
    assert "Unknown" not in repr(model)
    assert "extra_fields" not in repr(model)


@each_payload
def test_the_payloads_that_check_a_peer_are_what_they_claim(payload):
    newer = ahp_types.decode(payload.type_name, workloads.from_a_newer_peer(payload).data)
    assert "Unknown" in repr(newer)
    assert newer.extra_fields == {"newKey": [None]}
    with pytest.raises(ahp_types.DecodeError, match="expected a string, got a number"):
        ahp_types.decode(payload.type_name, workloads.malformed(payload).data)


def test_a_scaled_protocol_has_every_type_in_every_copy(tmp_path):
    workloads.write_scaled_protocol(tmp_path / "scaled", copies=2)
    wire = build_package([tmp_path / "scaled"], tmp_path)
    copied = [name for name in wire.__all__ if name.startswith("C1")]
    assert len(copied) >= 0.95 * len(load_protocol([REPO / "types"]).types)
    state = workloads.chat_state(2).data
    assert type(wire.decode("C1ChatState", state).turns[0]) is wire.C1Turn
    assert type(wire.decode("ChatState", state).turns[0]) is wire.Turn


@pytest.mark.parametrize(
    ("ours", "target", "cells"),
    [
        (2, Target("faster", 5), ["5.00x faster", "5x faster", "met"]),
        (2.5, Target("faster", 5), ["4.00x faster", "5x faster", "MISS"]),
        (7.5, Target("at most", 0.75), ["0.75x", "at most 0.75x", "met"]),
        (7.6, Target("at most", 0.75), ["0.76x", "at most 0.75x", "MISS"]),
        (9.9, Target("under", 1), ["0.99x", "under 1x", "met"]),
        (10, Target("under", 1), ["1.00x", "under 1x", "MISS"]),
        (30, None, ["3.00x", "", ""]),
    ],
)
def test_a_target_is_judged_on_wall_time(ours, target, cells):
    comparison = Comparison("m", Time(ours, cpu=99), "peer", Time(10, cpu=1), target)
    assert comparison.cells()[3:] == cells
    assert comparison.is_miss == (cells[-1] == "MISS")


def test_the_mean():
    assert mean([Time(1, 8), Time(2, 4), Time(6, 0)]) == Time(3, 4)


def test_the_table():
    quickest = best([Time(0.5, 0.1), Time(0.0123, 0.25)])
    rows = [
        Comparison("Time", quickest, "a", Time(1.5, 2e-6)),
        Comparison("Size", Memory(MIB), "b", Memory(200 * MIB), Target("under", 1)),
    ]
    assert table(rows).splitlines() == [
        "| Measure | ahpgen               | Compared with           | Ratio | Target   | Result |",
        "| ------- | -------------------- | ----------------------- | ----- | -------- | ------ |",
        "| Time    | 12.3 ms (CPU 250 ms) | a: 1.50 s (CPU 2.00 µs) | 0.01x |          |        |",
        "| Size    | 1.00 MiB             | b: 200 MiB              | 0.01x | under 1x | met    |",
    ]


def test_a_contestant_that_fails_is_not_timed(tmp_path):
    with pytest.raises(BenchmarkError, match="exited with 1:\nbroken"):
        run([sys.executable, "-c", "raise SystemExit('broken')"], tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_counts_child_processes(tmp_path):
    ready, seen = tmp_path / "ready", tmp_path / "seen"
    child = (
        "import os, time; held = b'x' * 2**26; open('ready', 'w').close()\n"
        "while not os.path.exists('seen'): time.sleep(0.01)"
    )
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    samples = []

    def watch(pid):
        if ready.exists():
            samples.append(family_memory(pid))
            seen.touch()

    run([sys.executable, "-c", parent], tmp_path, watch)
    assert samples[0] > 64 * MIB
