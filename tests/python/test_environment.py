"""The package among threads, processes, signals, terminals, figures and notebooks."""

import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import nbclient
import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure

import epca as package
from command import HANG_SECONDS, ROOT
from epca import Box, Model, Ring, Torus, load
from test_examples import fences

SITE = str(Path(package.__file__).parent.parent)
ENDLESS = {
    "sample": "next(model.batches(epca.Box(-9999, 9999), max_time=1e6, progress=True))",
    "estimate": "model.estimate('x[0]', epca.Box(-64, 64), n=1e12, progress=True)",
    "simulate": "model.simulate(epca.Ring(999), 1e12, per_decade=1, progress=True)",
    "solve": "model.solve(epca.Ring(23), progress=True)",
    "check": "epca.load('stavskaya', alpha=0.72).check(effort=1e6, progress=True)",
    "sweep": "epca.load('stavskaya').sweep(alpha=[0.72, 0.73]).check(effort=1e6, progress=True)",
}


@pytest.fixture(autouse=True)
def _findable(monkeypatch):
    monkeypatch.setenv(
        "PYTHONPATH", f"{SITE}{os.pathsep}{Path(__file__).parent}{os.pathsep}{ROOT}/tests"
    )
    monkeypatch.setenv("MPLBACKEND", "agg")


def draw(model, seed):
    return model.sample(Box(-20, 20), n=5000, seed=seed, threads=2)


def test_a_model_pickles_without_its_file(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(load("majority").text)
    models = [load(path, alpha=0.3).asynchronous(0.9), Model.from_function(lambda x: 0.3, [1])]
    path.unlink()
    for model in models:
        assert np.array_equal(draw(pickle.loads(pickle.dumps(model)), 1), draw(model, 1))


def test_results_and_exceptions_pickle():
    model = load("majority")
    for result in (model.estimate(None, Ring(3)), model.solve(Ring(3)), model.check(Ring(3))):
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    with pytest.raises(package.NoAnswerError) as raised:
        model.estimate("x[0]", Ring(3), method="envelope")
    assert len(pickle.loads(pickle.dumps(raised.value)).result) == 1


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("way", ["threads", "fork", "spawn", "joblib"])
def test_workers(way):
    model = load("majority")
    jobs = [(model, seed) for seed in range(6)]
    expected = [draw(*job) for job in jobs]
    unfinished = model.batches(Box(0, 9), n=1e9, threads=2)
    next(unfinished)
    if way == "threads":
        with ThreadPoolExecutor(3) as pool:
            found = list(pool.map(lambda job: draw(*job), jobs))
    elif way == "joblib":
        found = joblib.Parallel(2)(joblib.delayed(draw)(*job) for job in jobs)
    else:
        with multiprocessing.get_context(way).Pool(2) as pool:
            found = pool.starmap(draw, jobs)
    assert np.array_equal(found, expected)


def test_other_threads_run_during_a_call():
    """Were the lock held, this thread could only run at the callbacks, ten times a second."""
    job = {"domain": Box(-64, 64), "n": 100_000, "threads": 1}
    worker, turns = threading.Thread(target=load("majority").sample, kwargs=job), 0
    worker.start()
    while worker.is_alive():
        worker.join(0.0001)
        turns += 1
    assert turns > 300


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_progress_shows_and_ctrl_c_stops(call):
    script = (
        "import signal, epca\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"model = epca.load('majority')\ntry:\n {call}\n"
        "except KeyboardInterrupt:\n print(model.sample(epca.Ring(3)).shape)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        try:
            assert re.search(rb"so far|left", process.stderr.read(81))
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=HANG_SECONDS)
        finally:
            process.kill()
    assert output == b"(1, 3)\n"
    assert b"Traceback" not in errors


def test_curves_hold_the_results():
    table = load("majority").sweep(alpha=[0.3, 0.5], n=[4, 2, 1]).estimate("x[0]", Box("-n", "n"))
    ax = table.plot(Figure().subplots())
    curves = [line for line in ax.lines if line.get_linestyle() == "-"]
    assert np.array_equal([line.get_ydata() for line in curves], table.mean.reshape(2, 3)[:, ::-1])
    assert [text.get_text() for text in ax.get_legend().texts] == ["alpha = 0.3", "alpha = 0.5"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("n", "x[0]")


def test_diagrams_hold_the_frames_and_names_stay_text(tmp_path):
    model = Model.from_table([0.3, 0.6], [(0, 1)], states=["$\\bad{$", "_b"])
    run = model.simulate(Torus(4, 6), 5)
    ax = run.plot(Figure().subplots(), frame=2)
    assert np.array_equal(ax.images[0].get_array(), run.frames[0, 2])
    assert len(ax.get_legend().texts) == 2
    ax.figure.savefig(tmp_path / "frame.svg")
    ax = load("majority").simulate(Box(-5, 5), 8).plot(Figure().subplots())
    assert (ax.get_xlim(), ax.get_ylim()) == ((-5.5, 5.5), (8.5, -0.5))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")
def test_the_tutorial(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(ROOT / "examples" / "tutorial.ipynb", 4)
    slow = "try: mine.estimate(equal, box, n=1e14, max_time=0.7)\nexcept epca.NoAnswerError: pass"
    notebook.cells.append(nbformat.v4.new_code_cell(slow))
    nbclient.execute(notebook, timeout=HANG_SECONDS)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 3
    assert [output.data for output in notebook.cells[-1].outputs] == [{"text/plain": ""}]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page(page, tmp_path):
    examples = fences(ROOT / page, "python", "")
    assert examples
    subprocess.run([sys.executable, "-Werror", "-c", "".join(examples)], cwd=tmp_path, check=True)


def test_the_reference_names_everything():
    page = (ROOT / "docs" / "python.md").read_text()
    methods = [name for name in vars(Model) if not name.startswith("_")]
    assert not [
        name for name in (*package.__all__, *methods) if not re.search(rf"\b{name}\b", page)
    ]
