"""Fuzzes each parser under the sanitizers: ./dev fuzz [SECONDS [TARGET...]]

A finding is left in the build folder. Once it is mended, keep it in found/TARGET/ as a test.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
TARGETS = ["formula", "model", "domain", "graph", "network", "npy", "csv", "checkpoint"]
BOX = "majority --box 0..4 --seed 1 -n 9"
WRITTEN = {
    "npy": [f"sample {BOX} -o {{}}.npy", f"simulate {BOX} --steps 2 -o {{}}.npy"],
    "csv": [f"sample {BOX} -o {{}}.csv", f"simulate {BOX} --steps 2 -o {{}}.csv"],
    "checkpoint": [
        f"sample {BOX} --checkpoint {{}}",
        f"estimate {BOX} --observe x[0] --checkpoint {{}}",
        f"simulate {BOX} --observe x[0] --steps 3 --checkpoint {{}}",
    ],
}
TYPED = {
    "formula": [
        "abs(mean((-1)^i * x[i] * x[i+1]))^2 / 3",
        "if(any(self == '1') and not x[0], exp(-1e-3), log(sqrt(2))) % max(tanh(.5), floor(7/2))",
        "0 < sum(unknown(x[0])) <= epsilon or all(x[1] != 0)",
        "0:1:0.25",
        "1,2:8:*2",
    ],
    "domain": ["-2..3,0..fugacity*2", "4x4", "0.75,1/4", "0,1..2=1", "x[0,0]=0", "pattern:01/1?"],
    "graph": [
        "# comment\na b {'weight': np.float64(0.5)}\nb c {'weight': -1}\nd\n",
        '"","from","to","weight"\r\n"1","a","b",1/3\r\n"2","b","c",1e-3\r\n\fnode;h\na;1\nb;0\nc;-2',
        "0\t1\n1\t2\n(0, 1) (0, 2)\n",
    ],
    "csv": [
        "sep=;\r\nA title\r\n;Replica;1;time;A;a;0;note\r\n0;3;1;0;?;1;1;x\r\n",
        "# made by hand\n,0,1,2,3,4\n0,1,0,0,1,1\n",
    ],
    "network": [
        "targets, factors, probabilities\na, !b & (c | a), 0.5\na, maj(a, b, c), 0.5\n"
        "b, sumgt(a, b, 1), 1\nc, any(a, all(b, true)), 1\n",
        "a, b\nb, !a # loop\nc, 0\n",
    ],
}


def make_seeds(target: str, corpus: Path) -> None:
    texts = TYPED.get(target, [])
    if target == "model":
        texts = [path.read_text() for path in (ROOT / "models").glob("*.yaml")]
        texts += re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/models.md").read_text(), re.DOTALL)
    for number, text in enumerate(texts):
        (corpus / f"seed-{number}").write_text(text)
    for number, job in enumerate(WRITTEN.get(target, [])):
        command = [BUILD / "epca", *job.format(f"seed-{number}").split()]
        subprocess.run(command, cwd=corpus, capture_output=True, check=False)


def fuzz(target: str, seconds: str) -> bool:
    corpus = BUILD / "corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    make_seeds(target, corpus)
    options = [f"-max_total_time={seconds}", "-max_len=2000", "-timeout=60", "-rss_limit_mb=4096"]
    done = subprocess.run(
        [BUILD / "tests/fuzz/epca_fuzz", *options, f"-artifact_prefix={target}-", corpus],
        cwd=BUILD,
        env=os.environ | {"EPCA_FUZZ": target},
        capture_output=True,
        text=True,
        errors="replace",
    )
    (BUILD / f"{target}.log").write_text(done.stderr)
    ending = re.findall(r"Done .*|SUMMARY.*|Test unit written.*", done.stderr)
    print(f"{target}: {'; '.join(ending)}", flush=True)
    return done.returncode == 0


with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    duration = sys.argv[2] if len(sys.argv) > 2 else "300"
    sys.exit(not all(list(pool.map(lambda name: fuzz(name, duration), sys.argv[3:] or TARGETS))))
