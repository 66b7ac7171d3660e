"""A Debian system in a folder, for a compiler that the machine's own release does not have."""

import shutil

from tests.mirrors.toolchains import run

# Mounts made in a private namespace go when its last process does, however that ends.
_PRIVATE_MOUNTS = ("unshare", "--mount", "--propagation", "private")
_ENTER = """
root=$1 shared=$2; shift 2
mkdir -p "$root$shared" && mount --bind "$shared" "$root$shared" &&
mount -t proc proc "$root/proc" && exec chroot "$root" "$@"
"""


def bootstrap(root, release, *packages):
    """Fill `root` from the Debian mirror that this machine uses. It takes root's rights."""
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    assert mirrors, "apt knows no Debian mirror: run `apt-get update`"
    if not shutil.which("debootstrap"):
        run("apt-get", "install", "--yes", "--no-install-recommends", "debootstrap")
    run(*_PRIVATE_MOUNTS, "debootstrap", "--variant=minbase", release, root, mirrors[0])
    install = ("apt-get", "install", "--yes", "--no-install-recommends", *packages)
    run(*_PRIVATE_MOUNTS, "chroot", root, *install, env={"DEBIAN_FRONTEND": "noninteractive"})
    run("chroot", root, "apt-get", "clean")


def inside(root, shared):
    """The start of a command that runs in `root`, where the folder `shared` has its usual path."""
    return [*_PRIVATE_MOUNTS, "sh", "-c", _ENTER, "sh", str(root), str(shared)]
