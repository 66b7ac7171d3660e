"""`generate --watch`, as a real process beside an editor's saves."""

import queue
import shutil
import signal
from contextlib import ExitStack

import pytest

from tests.cli.projects import write_tree
from tests.cli.watching import PATIENCE, Watcher

CONFIG = "sources: [types]\npackage: demo\ntargets: [schema]\n"
MAIN = 'import type { Far } from "../elsewhere/far";\nexport interface Main { far: Far }\n'


@pytest.fixture
def watch(empty):
    # A shell starts a background job with Ctrl-C ignored, and children would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ExitStack() as started:
        yield lambda *arguments: started.enter_context(Watcher(empty, *arguments))
    signal.signal(signal.SIGINT, handler)


@pytest.mark.posix
def test_sources_imports_and_the_config_are_watched_through_errors(empty, watch):
    far = "export interface Far { first: string }"
    write_tree(empty, {"ahpgen.yaml": CONFIG, "types/main.ts": MAIN, "elsewhere/far.ts": far})
    bundle = empty / "generated/schema/demo.schema.json"
    watcher = watch()
    assert "written" in watcher.next_run()

    watcher.save("elsewhere/far.ts", far.replace("first", "second"))
    assert '"second"' in bundle.read_text()
    watcher.save("types/new/folder/added.ts", "export interface Added { a: string }")
    assert '"Added"' in bundle.read_text()
    shutil.rmtree(empty / "types/new")
    watcher.next_run()
    assert '"Added"' not in bundle.read_text()

    assert "types/main.ts:1:" in watcher.save("types/main.ts", MAIN.replace("/far", "/sub/later"))
    assert '"second"' in bundle.read_text()
    assert "error" not in watcher.save("elsewhere/sub/later.ts", far.replace("first", "third"))
    assert '"third"' in bundle.read_text()

    assert "unknown key `pakage`" in watcher.save("ahpgen.yaml", CONFIG.replace("pack", "pak"))
    watcher.save("ahpgen.yaml", CONFIG.replace("demo", "renamed"))
    assert bundle.with_name("renamed.schema.json").exists()

    watcher.process.send_signal(signal.SIGINT)
    assert watcher.process.wait(PATIENCE) == 130


def test_its_own_output_and_unrelated_files_start_no_run(empty, watch):
    watcher = watch(".", "--out", "out", "--target", "schema")
    assert "no types found" in watcher.next_run()
    assert "written" in watcher.save("a.ts", "export interface A { a: string }")
    write_tree(empty, {"notes.txt": "", "node_modules/b.ts": ""})
    with pytest.raises(queue.Empty):
        watcher.next_run(timeout=1.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "no ahpgen.yaml"), (["a.ts"], "need --out"), (["--target=x"], "unknown target")],
)
def test_bad_usage_ends_the_run(empty, run, arguments, message):
    result = run("generate", "--watch", *arguments)
    assert result.status == 2
    assert message in result.err
