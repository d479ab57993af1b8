"""Runs clang-tidy on the build's units that hold the files named, or on all, but for those that have passed before.

If there is a build for Windows, the sources that only it has are checked too.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-22"
CLANG = "clang++-22"
ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "warpdesk" / "tidy"
INCLUDE_ROOTS = [ROOT, ROOT / "core", ROOT / "app", ROOT / "tests"]
GCC_ONLY = {"-Winvalid-pch", "-Wno-restrict", "-Wno-maybe-uninitialized"}
CLANG_ONLY = [
    # Not reading the bodies of templates that a file never uses saves a third of the time.
    "-fdelayed-template-parsing",
    "-Wno-delayed-template-parsing-in-cxx20",
    # Clang finds one inside GCC 12's std::stable_sort. GCC itself still reports ours.
    "-Wno-deprecated-declarations",
]


@dataclass
class Command:
    flags: list[str]
    precompiled_header: Path | None = None

    def optimisation(self) -> str:
        return ["-O0", *(flag for flag in self.flags if flag.startswith("-O"))][-1]


def read_command(line: str) -> Command:
    """Leaves out the compiler's files, and sets GCC's precompiled header apart."""
    words = iter(shlex.split(line)[1:])
    command = Command([])
    for word in words:
        if word in ("-o", "-c", "-x"):
            next(words)
        elif word == "-include":
            command.precompiled_header = Path(next(words))
        elif word not in GCC_ONLY:
            command.flags.append(word)
    command.flags += CLANG_ONLY
    return command


@cache
def included_by(file: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    return [root / name for name in names for root in INCLUDE_ROOTS if (root / name).is_file()]


def fingerprint(source: Path, flags: list[str], version: str) -> str:
    """Of all that the result depends on, but for system headers and where the checkout is."""
    files = [source] + [folder / ".clang-tidy" for folder in source.parents if (folder / ".clang-tidy").is_file()]
    for file in files:
        files.extend(header for header in included_by(file) if header not in files)
    digest = hashlib.sha256((version + " ".join(flags).replace(str(ROOT), "")).encode())
    for file in files:
        digest.update(file.read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def sources_in(unit: Path) -> set[Path]:
    """Ours, of a file that the compiler is given."""
    files = included_by(unit) if unit.parent.name == "Unity" else [unit]
    return {file for file in files if file.is_relative_to(ROOT) and not file.is_relative_to(ROOT / "build")}


def precompile(header: Path, flags: list[str], optimisation: str, folder: Path) -> list[str]:
    """Returns the flags that use a precompiled header of Clang's own, which saves a third of a unit's time."""
    target = folder / f"{header.parent.name}{optimisation}.pch"
    # libstdc++ has a member of this name. After a precompiled header, Clang would take it for a keyword.
    renaming = "-D__is_signed=__is_signed_member"
    options = [optimisation, renaming, "-x", "c++-header", "-fpch-instantiate-templates", "-w"]
    subprocess.run([CLANG, *flags, *options, str(header), "-o", str(target)], check=True)
    return [renaming, "-include-pch", str(target)]


def check(source: Path, flags: list[str], stamp: Path) -> bool:
    done = subprocess.run([TIDY, "--quiet", str(source), "--", *flags], capture_output=True, text=True, check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def commands_in(build: Path) -> dict[Path, Command]:
    listing = build / "compile_commands.json"
    entries = json.loads(listing.read_text()) if listing.exists() else []
    return {
        Path(entry["file"]): read_command(entry["command"]) for entry in entries if not entry["file"].endswith(".rc")
    }


def windows_commands(known: set[Path]) -> dict[Path, Command]:
    # Clang would take the C++ library of MinGW's other thread model, which has no std::thread.
    target = ["--target=x86_64-w64-mingw32", "-nostdinc++"]
    for library in Path("/usr/lib/gcc/x86_64-w64-mingw32").glob("*-posix/include/c++"):
        target += [f"-isystem{library / folder}" for folder in (".", "x86_64-w64-mingw32", "backward")]
    return {
        source: Command([flag for flag in command.flags if not flag.startswith("-Wa,")] + target)
        for unit, command in commands_in(ROOT / "build" / "windows").items()
        for source in sources_in(unit) - known
    }


def main() -> int:
    wanted = {Path(name).resolve() for name in sys.argv[1:]}
    version = subprocess.check_output([TIDY, "--version"], text=True).splitlines()[0]
    commands = commands_in(ROOT / "build")
    commands |= windows_commands({source for unit in commands for source in sources_in(unit)})
    units = [unit for unit in commands if sources_in(unit) & (wanted or sources_in(unit))]
    stamps = {unit: PASSED / fingerprint(unit, commands[unit].flags, version) for unit in units}
    unchecked = [unit for unit in units if not stamps[unit].exists()]
    PASSED.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        kinds = {unit: (commands[unit].precompiled_header, commands[unit].optimisation()) for unit in unchecked}
        # CMake compiles each header through a source of the same name.
        precompiled = {
            (header, level): pool.submit(precompile, header, commands[Path(f"{header}.cxx")].flags, level, Path(folder))
            for header, level in set(kinds.values())
            if header
        }

        def check_unit(unit: Path) -> bool:
            header, level = kinds[unit]
            more = precompiled[header, level].result() if header else []
            return check(unit, commands[unit].flags + more, stamps[unit])

        failed = list(pool.map(check_unit, unchecked)).count(False)
    print(f"clang-tidy: {len(units) - failed} of {len(units)} units are clean")
    return 1 if failed or not units else 0


if __name__ == "__main__":
    sys.exit(main())
