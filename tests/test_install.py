"""What is installed works from anywhere, with nothing but its own files."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from command import COMMAND, HANG_SECONDS, ROOT

pytestmark = pytest.mark.heavy
BUILD = COMMAND.parent
CONSUMER = """
cmake_minimum_required(VERSION 3.18)
project(consumer C)
find_package(epca 0.1 REQUIRED)
add_executable(shared sample.c)
target_link_libraries(shared epca::epca)
add_executable(static sample.c)
target_link_libraries(static epca::static)
"""
PYTHON_EXAMPLE = """
import epca
for row in epca.load("majority", alpha=0.4).sample(epca.Box(-8, 8), n=5, seed=1):
    print(*row, sep="")
"""


def shell(script, folder, **settings):
    print(script)
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def expected(epca):
    samples = epca.sample("majority -p alpha=0.4 --box=-8..8", n=5)
    return "".join(f"{''.join(map(str, row))}\n" for row in samples)


@pytest.fixture
def prefix(tmp_path):
    """Moved after it was installed."""
    shell(f"cmake --install '{BUILD}' --prefix \"$PWD/first\" && mv first prefix", tmp_path)
    shutil.copy(tmp_path / "prefix/share/doc/epca/examples/sample.c", tmp_path)
    return tmp_path / "prefix"


def test_the_command(prefix, tmp_path, expected):
    job = "prefix/bin/epca sample majority -p alpha=0.4 --box=-8..8 -n 5 --seed 1"
    assert shell(job, tmp_path).replace(" ", "") == expected
    for path in prefix.rglob("*"):
        assert not path.is_file() or str(ROOT).encode() not in path.read_bytes(), path


def test_pkg_config(prefix, tmp_path, expected):
    [library] = prefix.glob("lib*/**/libepca.so")
    places = {
        "PKG_CONFIG_PATH": f"{library.parent}/pkgconfig",
        "LD_LIBRARY_PATH": str(library.parent),
    }
    build = "cc sample.c $(pkg-config {} --cflags --libs epca) && ./a.out"
    assert shell(build.format(""), tmp_path, **places) == expected
    library.unlink()
    assert shell(build.format("--static"), tmp_path, **places) == expected


def test_cmake(prefix, tmp_path, expected):
    (tmp_path / "CMakeLists.txt").write_text(CONSUMER)
    shell(f"cmake -B b -G Ninja -DCMAKE_PREFIX_PATH='{prefix}' && cmake --build b", tmp_path)
    assert shell("b/shared", tmp_path) == shell("b/static", tmp_path) == expected


def test_the_symbols_are_the_headers(tmp_path):
    header = (ROOT / "include" / "epca.h").read_text()
    declared = set(re.findall(r"^(?!typedef)\w[\w *]*\b(epca_\w+)\(", header, re.MULTILINE))
    exported = shell(f"nm -D --defined-only -j '{BUILD}/src/libepca.so'", tmp_path).split()
    assert set(exported) == declared
    archived = shell(f"nm -g --defined-only -j '{BUILD}/src/libepca.a'", tmp_path).split()
    assert not [name for name in archived if not name.startswith("epca_") and name[-1] != ":"]
    reference = (ROOT / "docs" / "library.md").read_text()
    assert not [name for name in declared if f"`{name}`" not in reference]


def test_the_man_page_and_the_completion(prefix, tmp_path):
    page = shell("man --warnings -l prefix/share/man/man1/epca.1 2>&1", tmp_path)
    assert "--checkpoint FILE" in page
    assert "warning" not in page

    def complete(*words):
        script = (
            ". prefix/share/bash-completion/completions/epca; "
            f"COMP_WORDS=(epca {' '.join(words)}); "
            f"COMP_CWORD={len(words)}; _epca prefix/bin/epca; echo ${{COMPREPLY[*]}}"
        )
        return shell(script, tmp_path).split()

    assert complete("s") == ["sample", "solve", "simulate"]
    assert complete("sample", "maj") == ["majority", "majority-vote"]
    assert complete("solve", "toom", "--r") == ["--ring", "--rational"]


def test_the_debian_package(tmp_path, expected):
    shell(f"cpack --config '{BUILD}/CPackConfig.cmake' -B \"$PWD\" && dpkg -x *.deb root", tmp_path)
    assert "libgmp10" in shell("dpkg -f *.deb Depends", tmp_path)
    job = "root/usr/bin/epca sample majority -p alpha=0.4 --box=-8..8 -n 5 --seed 1"
    assert shell(job, tmp_path).replace(" ", "") == expected


def test_a_missing_library_names_its_package(tmp_path):
    script = f"! cmake -S '{ROOT}' -B b -G Ninja 2>&1"
    assert "libgmp-dev" in shell(script, tmp_path, PKG_CONFIG_LIBDIR=str(tmp_path))


def test_a_wheel_built_from_the_sdist(tmp_path, expected):
    shell(f"'{sys.executable}' -m build --outdir dist '{ROOT}'", tmp_path)
    install = f"'{sys.executable}' -m venv --without-pip v && '{sys.executable}' -m pip --python v"
    shell(f"{install} install --no-compile dist/*.whl", tmp_path)
    (tmp_path / "example.py").write_text(PYTHON_EXAMPLE)
    assert shell("v/bin/python -I example.py", tmp_path) == expected

    (tmp_path / "libyaml-0.so.2").touch()
    message = shell("! v/bin/python -I example.py 2>&1", tmp_path, LD_LIBRARY_PATH=str(tmp_path))
    assert "install libgmp10, libmpfr6 and libyaml-0-2" in message
