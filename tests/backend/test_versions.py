import pytest
import semver
from packaging.version import Version

from ahpgen.backend.versions import package_version, python_version
from ahpgen.ir import Protocol
from ahpgen.options import TargetOptions

OPTIONS = TargetOptions(package="demo")


@pytest.mark.parametrize(
    ("stated", "semantic", "python"),
    [
        (None, "0.0.0", "0.0.0"),
        ("1.2.3", "1.2.3", "1.2.3"),
        ("v2", "2.0.0", "2.0.0"),
        ("1.2.0-beta.1", "1.2.0-beta.1", "1.2.0b1"),
        ("1.2.0-rc.01+abc", "1.2.0-rc.1+abc", "1.2.0rc1+abc"),
        ("1.2rc1", "1.2.0-rc1", "1.2.0rc1"),
        ("1.2.0-next.4", "1.2.0-next.4", "1.2.0.dev0+next.4"),
        ("1.2.3.4", "1.2.3+4", "1.2.3.4"),
        ("2026-07-28", "2026.7.28", "2026.7.28"),
        ("DRAFT-2026-v1", "0.0.0-DRAFT-2026-v1", "0.0.0.dev0+draft.2026.v1"),
        ('1.0"\n', "0.0.0", "0.0.0"),
    ],
)
def test_a_version_is_kept_in_a_form_that_packaging_tools_read(stated, semantic, python):
    protocol = Protocol(types={}, version=stated)
    assert str(semver.Version.parse(package_version(protocol, OPTIONS))) == semantic
    assert str(Version(python_version(protocol, OPTIONS))) == python


def test_a_number_too_large_for_an_assembly_becomes_a_prerelease():
    protocol = Protocol(types={}, version="20260728")
    assert package_version(protocol, OPTIONS) == "20260728.0.0"
    assert package_version(protocol, OPTIONS, largest=65534) == "0.0.0-20260728"
