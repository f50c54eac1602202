"""A model file as people save or type it gives the clean file's law, or the cause of a refusal."""

import csv
from fractions import Fraction

import pytest

from command import BAD_INPUT

CLEAN = """\
states: [A, B]
neighbors: [0]
table:
  "A": [0.999, 0.001]
  "B": [0.5, 0.5]
"""
SHARE_OF_B = Fraction(1, 501)

SPELLINGS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "byte-order mark and a comment": "\ufeff# A model\n" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "trailing spaces and blank lines": CLEAN.replace("\n", "  \n\n"),
    "document markers": f"---\n{CLEAN}...\n",
    "exponent": CLEAN.replace("0.001", "1e-3"),
    "capital exponent": CLEAN.replace("0.001", "1.0E-03"),
    "bare point": CLEAN.replace("0.", "."),
    "fractions": CLEAN.replace("0.5", "1/2").replace("0.001", "1/1000"),
    "quoted numbers": CLEAN.replace("0.5", '"0.5"'),
    "neighbours": CLEAN.replace("neighbors", "neighbours"),
    "on and no": CLEAN.replace("A", "on").replace("B", "no").replace('"', ""),
    "null and true": CLEAN.replace("A", "null").replace("B", "true").replace('"', ""),
    "accents": CLEAN.replace("A", "guéri").replace("B", "Bušić"),
    "aliases": CLEAN.replace("[0.5, 0.5]", "[&half 0.5, *half]"),
    "JSON": '{"states":["A","B"],"neighbors":[0],"table":{"A":[0.999,0.001],"B":[0.5,0.5]}}',
}

THIRDS = """\
states: [A, B, C]
neighbors: [0]
table:
  A: [1/3, 1/3, 1/3]
  B: [0, 0, 1]
  C: [1, 0, 0]
"""
FAULTS = {
    "duplicate key": (CLEAN + "neighbors: [1]\n", "6: duplicate key 'neighbors'"),
    "both spellings": (CLEAN + "neighbours: [1]\n", "6: duplicate key 'neighbors'"),
    "decimal commas in a row": (CLEAN.replace("0.5", "0,5"), "a point, not a comma"),
    "decimal comma in braces": (CLEAN + "parameters: {p: 0,5}\n", "a point, not a comma"),
    "decimal comma alone": (CLEAN + "parameters:\n  p: 0,5\n", "a point, not a comma"),
    "tabs": (CLEAN.replace("  ", "\t"), "4: YAML forbids a tab"),
    "Markdown fence": (f"```yaml\n{CLEAN}```\n", "1: this is a Markdown fence"),
    "prose and a fence": (f"The model\n\n```\n{CLEAN}```\n", "3: this is a Markdown fence"),
    "no-break spaces": (CLEAN.replace("  ", "\xa0 "), "4: this line is indented with no-break"),
    "rounded thirds": (THIRDS.replace("1/3", "0.33"), "0.99"),
}


def law(epca):
    _, rows = epca.solve("model.yaml --ring=1 --rational")
    return [Fraction(row[-1]) for row in rows]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_spelling_gives_the_same_law(epca, spelling):
    (epca.folder / "model.yaml").write_bytes(SPELLINGS[spelling].encode())
    assert law(epca) == [1 - SHARE_OF_B, SHARE_OF_B]


def test_a_file_saved_as_utf_16(epca):
    (epca.folder / "model.yaml").write_bytes(CLEAN.encode("utf-16"))
    assert law(epca) == [1 - SHARE_OF_B, SHARE_OF_B]


def test_thirds_are_exact(epca):
    epca.save(THIRDS)
    assert law(epca) == [Fraction(1, 2), Fraction(1, 6), Fraction(1, 3)]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_slip_is_named(epca, fault):
    text, cause = FAULTS[fault]
    assert cause in epca.run(f"solve {epca.save(text)} --ring=1", exits=[BAD_INPUT]).stderr


@pytest.mark.parametrize("job", ["sample -n 20 --seed 1", "simulate --steps 20 --seed 1", "solve"])
def test_no_name_is_a_formula_to_a_spreadsheet(epca, job):
    epca.save("""\
states: ["=1+1", "@a,b"]
cells:
  "+cell": {neighbors: [], table: {"": [0.5, 0.5]}}
""")
    command, _, options = job.partition(" ")
    epca.run(f"{command} model.yaml {options} -o out.csv")
    with (epca.folder / "out.csv").open() as file:
        fields = {field for row in csv.reader(file) for field in row}
    assert {"'=1+1", "'@a,b"} <= fields
    assert any("+cell" in field for field in fields)
    assert [field for field in fields if field.startswith(tuple("=+-@"))] == []


def test_a_pin_that_is_repeated_still_overrides_the_one_before(epca):
    model = epca.save(CLEAN + 'pin: ["0=B", "0..2=A", "0=B"]\n')
    assert epca.sample(f"{model} --ring=3", n=1).tolist() == [[1, 0, 0]]


@pytest.mark.parametrize("minus", ["\N{MINUS SIGN}", "\N{EN DASH}"])
def test_a_state_with_a_typeset_minus_is_negative(epca, minus):
    model = epca.save(f"states: [{minus}1, 1]\nneighbors: [0]\nrule: [{{next: 0 - abs(self)}}]\n")
    assert epca.sample(f"{model} --ring=1", n=1).tolist() == [[0]]
