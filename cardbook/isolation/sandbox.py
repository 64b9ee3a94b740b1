"""Linux's means of confining a process: Landlock for files and TCP, seccomp for the rest.

Both work without root, and neither can be undone by the process. They are called through ctypes:
the `landlock` package's rules leave TCP open, and libseccomp's bindings need a compiler.
"""

import ctypes
import errno
import os
import platform
import signal
import site
import struct
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from cardbook.course.versions import product_folders

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_READ_FILE, _READ_DIR, _WRITE_FILE = 1 << 2, 1 << 3, 1 << 1
_SET_PDEATHSIG, _SET_SECCOMP, _SET_NO_NEW_PRIVS = 1, 22, 38
_SYSTEM = ("/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts", "/usr/share/zoneinfo")
_SYSTEM_FILES = ("/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom")

# System calls that Landlock does not cover, by their numbers on x86-64 and on AArch64: sockets,
# new processes, signals to others, and changes to a file's mode, owner, times and attributes.
_REFUSED = {
    "socket": (41, 198),
    "io_uring_setup": (425, 425),
    "fork": (57, None),
    "vfork": (58, None),
    "kill": (62, 129),
    "tkill": (200, 130),
    "pidfd_send_signal": (424, 424),
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
}
_CLONE, _CLONE3, _CLONE_THREAD = (56, 220), 435, 0x10000
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: object) -> int:
    wide = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result: int = getattr(_libc(), function)(*wide)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@cache
def landlock_version() -> int:
    """The version of Landlock that this kernel has, or 0."""
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


@cache
def has_seccomp() -> bool:
    """Whether our filter of system calls can be used here."""
    if sys.platform != "linux" or platform.machine() not in _ARCHITECTURES or sys.maxsize < 2**32:
        return False
    try:
        _call("prctl", _SET_SECCOMP, 2, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # it looked for the filter, so it knows of filters
    return True


def protection() -> str:
    """What is in force on this machine, in words."""
    files = "files confined by Landlock" if landlock_version() else "files NOT confined"
    network = "network and new processes blocked by seccomp"
    if not has_seccomp():
        network = "only TCP blocked" if landlock_version() >= 4 else "network NOT blocked"
    return f"own process and folder, with limits of time, memory and output; {files}; {network}"


def readable_paths(extra: Iterable[Path]) -> list[Path]:
    """What a confined process may read: Python, its libraries, and the chapters.

    Not all of sys.path, which can hold a checkout that has a class's submissions in it.
    """
    ours = product_folders().values()
    python = [sysconfig.get_path("stdlib"), Path(sys.base_prefix, "lib"), *site.getsitepackages()]
    python += [path for path in sys.path if path.endswith(("-packages", "lib-dynload"))]
    paths = [Path(str(path)) for path in (*_SYSTEM, *_SYSTEM_FILES, *python, *ours, *extra)]
    return sorted({path.resolve() for path in paths if path.exists()})


def die_with_parent() -> None:
    """Have the kernel end this process if its parent is killed."""
    if sys.platform == "linux":
        _call("prctl", _SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)


def confine(readable: Iterable[Path], writable: Path) -> None:
    """Confine this process as far as the kernel can. An error here must stop the job."""
    if sys.platform != "linux":
        return
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if os.geteuid() == 0:  # an instructor who grades as root: keep none of root's powers
        _call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))
    if landlock_version():
        _restrict_files(readable, writable)
    if has_seccomp():
        _restrict_calls()


def _restrict_files(readable: Iterable[Path], writable: Path) -> None:
    version = landlock_version()
    every_right = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    tcp, scopes = 3 * (version >= 4), 3 * (version >= 6)
    handled = struct.pack("QQQ", every_right, tcp, scopes)
    ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    rules = {path: _READ_FILE | _READ_DIR * path.is_dir() for path in readable}
    rules |= {Path(os.devnull): _READ_FILE | _WRITE_FILE, writable: every_right & ~1}
    for path, rights in rules.items():
        handle = os.open(path, os.O_PATH)
        _call("syscall", _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _restrict_calls() -> None:
    column, architecture = _ARCHITECTURES[platform.machine()]
    load, if_equal, if_at_least, if_set, give = 0x20, 0x15, 0x35, 0x45, 0x06
    allow, refuse = (give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x50000 | errno.EPERM)
    program = [(load, 0, 0, 4), (if_equal, 1, 0, architecture), refuse, (load, 0, 0, 0)]
    program += [(if_at_least, 0, 1, 0x40000000), refuse]  # the x32 numbers for the same calls
    for numbers in _REFUSED.values():
        if (number := numbers[column]) is not None:
            program += [(if_equal, 0, 1, number), refuse]
    # Threads are allowed. clone3 hides its flags; told "no such call", libc uses clone.
    program += [(if_equal, 0, 1, _CLONE3), (give, 0, 0, 0x50000 | errno.ENOSYS)]
    program += [(if_equal, 0, 3, _CLONE[column]), (load, 0, 0, 16)]
    program += [(if_set, 1, 0, _CLONE_THREAD), refuse, allow]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    _call("prctl", _SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)
