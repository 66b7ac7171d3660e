import pytest

from ahpgen.options import TargetOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets import generated_names, render_target


class Generator:
    """Runs one target on TypeScript text."""

    def __init__(self, folder):
        self._source = folder / "input.ts"

    def protocol(self, text, reading=None):
        self._source.write_text(text, encoding="utf-8")
        return load_protocol([self._source], reading)

    def files(self, target, text, reading=None, **options):
        options = TargetOptions(package="demo", **options)
        return render_target(target, self.protocol(text, reading), options)

    def code(self, target, text, reading=None, **options):
        return "\n".join(self.files(target, text, reading, **options).values())

    def names(self, target, text, reading=None):
        """Each name by its meaning."""
        protocol = self.protocol(text, reading)
        symbols = generated_names(target, protocol, TargetOptions(package="demo"))
        return {each.meaning: each.name for each in symbols}


@pytest.fixture
def generate(tmp_path):
    return Generator(tmp_path)
