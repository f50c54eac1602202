"""Bad input exits 2, and the message gives the file, the line and the cause."""

import pytest

from command import BAD_INPUT

TABLE = """\
states: [0, 1]
neighbors: [0, 1]
table:
  "0 0": [0.8, 0.2]
  "0 1": [2/5, 3/5]
  "1 0": [0.55, 0.45]
  "1 1": [0.9, 0.1]
"""
MIXTURE = """\
states: [0, 1]
parameters: {alpha: 0.45}
neighbors: {left: -1, right: 1}
rule:
  - probability: alpha
    next: left + right >= 1
  - probability: rest
    next: 0
"""
LISTED = """\
states: [0, 1]
cells:
  first: {neighbors: [], table: {"": [0.5, 0.5]}}
  second:
    neighbors: [first]
    table: {"0": [1, 0], "1": [0.3, 0.7]}
"""
FIRST_ENTRY = "probability: alpha\n    next: left + right >= 1"

# A sound model, a change to it, the lines that may be blamed, and words that give the cause.
FAULTS = {
    "row sum": (TABLE, "[0.55, 0.45]", "[0.55, 0.35]", [6], ["sum", "0.9"]),
    "row sum, barely": (TABLE, "3/5", "0.6000000000000000000001", [5], ["sum"]),
    "missing row": (TABLE, '  "1 0": [0.55, 0.45]\n', "", [3, 4], ["1 0"]),
    "repeated row": (TABLE, '"1 1"', '"0 1"', [7], ["duplicate", "line 5"]),
    "short row": (TABLE, "[0.9, 0.1]", "[1]", [7], ["2 probabilities"]),
    "negative entry": (TABLE, "[0.9, 0.1]", "[-0.1, 1.1]", [7], ["-0.1"]),
    "unknown state": (TABLE, '"1 1"', '"1 2"', [7], ["state '2'"]),
    "unknown key": (TABLE, "neighbors", "nieghbors", [2], ["nieghbors", "neighbors"]),
    "unknown parameter": (
        MIXTURE,
        "probability: alpha",
        "probability: alpah",
        [5],
        ["alpah", "alpha"],
    ),
    "unknown neighbour": (MIXTURE, "+ right", "+ rigth", [6], ["rigth", "right"]),
    "unknown cell": (LISTED, "[first]", "[frist]", [5], ["frist", "first"]),
    "probability above 1": (MIXTURE, "probability: alpha", "probability: 3 * alpha", [5], ["1.35"]),
    "next is no state": (MIXTURE, " >= 1", "", [6], ["2", "state"]),
    "unfinished formula": (MIXTURE, ">= 1", ">=", [6], ["left + right >="]),
    "commas in braces": (
        MIXTURE,
        FIRST_ENTRY,
        "{probability: alpha, next: if(left, 1, right)}",
        [5],
        ["quot"],
    ),
    "formula read as a tag": (MIXTURE, "left + right >= 1", "!left", [6], ["quot"]),
    "formula read as a list": (MIXTURE, "left + right >= 1", "[left + right >= 1]", [6], ["quot"]),
    "formula with a colon": (MIXTURE, ">= 1", ">= 1 ? 1 : 0", [6], ["quot"]),
}


def refusal(epca, arguments):
    done = epca.run(arguments, exits=[BAD_INPUT])
    assert done.stdout == ""
    return done.stderr


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_a_model_file(epca, fault):
    sound, old, new, lines, causes = FAULTS[fault]
    job = "sample model.yaml --seed 1" + ("" if sound is LISTED else " --ring=3")
    epca.save(sound)
    epca.run(job)

    epca.save(sound.replace(old, new))
    place, _, cause = refusal(epca, job).partition("model.yaml:")[2].partition(":")
    assert int(place) in lines
    assert [word for word in causes if word not in cause] == []


@pytest.mark.parametrize("value", ["1.5", "-0.25"])
def test_a_probability_out_of_range_at_these_parameters(epca, value):
    message = refusal(epca, f"sample {epca.save(MIXTURE)} --ring=3 -p alpha={value}")
    assert "model.yaml:5:" in message
    assert f"alpha = {value}" in message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sample majorty --ring=3", "majority"),
        ("sample absent.yaml --ring=3", "absent.yaml"),
        ("smaple majority --ring=3", "smaple"),
        ("sample majority --ring=3 --colour", "--colour"),
        ("sample majority --box=0..3 -p alpah=0.3", "alpha"),
        ("sample eca --ring=3 -p rule=256", "rule"),
        ("sample majority --ring=0", "0"),
        ("sample majority --box=4..-4", "4..-4"),
        ("sample majority --torus=3x3", "dimension"),
        ("sample majority --ring=3 --box=0..3", "--ring"),
        ("sample majority --box=0..3 --window=2..5", "window"),
        ("sample majority --box=0..3 --boundary=0.5,0.6", "boundary"),
        ("sample majority --box=0..3 -n 0", "-n"),
        ("sample majority --box=0..3 -n many", "many"),
        ("sample majority --box=0..3 -o samples.xls", ".xls"),
        ("estimate majority --box=0..3 --observe 'x[5]'", "5"),
        ("estimate majority --box=0..3 --observe 'x[0] =='", "x[0] =="),
        ("estimate majority --box=0..3 --observe 'maen(x[0])'", "mean"),
        ("estimate majority --box=0..3 --observe 'x[0]' --level=95", "level"),
        ("models majorty", "majority"),
    ],
)
def test_a_fault_in_the_arguments(epca, arguments, cause):
    assert cause in refusal(epca, arguments)


def test_an_unknown_instruction_set(epca):
    assert "EPCA_ISA" in epca.run("sample majority --box=0..3", isa="mmx", exits=[BAD_INPUT]).stderr


def test_an_existing_output_survives(epca):
    epca.save("earlier work", "out.csv")
    refusal(epca, "sample majority --box=0..3 -p alpha=2 -o out.csv")
    assert [path.read_text() for path in epca.folder.iterdir()] == ["earlier work"]
