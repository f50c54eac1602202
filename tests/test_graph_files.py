"""Edge lists and tables of node values, as programs and people write them."""

from fractions import Fraction

import pytest

from command import BAD_INPUT

# Its law depends on every edge, weight and value.
MODEL = """\
states: [0, 1]
parameters: {h: 0}
rule:
  - {probability: (10 + weight(1) + h) / (20 + degree), next: 1}
  - {probability: rest, next: 0}
"""
PLAIN = "b a\na c\n"
WEIGHTED = "b a 0.5\na c -2\n"

PLAIN_SPELLINGS = {
    "networkx": "b a {}\na c {}\n",
    "other attributes": "b a {'color': 'red, \"weight\": 3 #'}\na c {'d': {'weight': 3}}\n",
    "weights of one": "b a 1.0\na c 1e0",
    "both ways and twice": "b a\na b\na c\nb a\nc a\n",
    "snap": "# Nodes: 3, Edges: 2\n# FromNodeId\tToNodeId\nb\ta\na\tc\n",
    "konect": "% sym unweighted\nb a \na c \n",
    "typed": "\n  b   a  # first, of two\n\n\ta\t \tc\n",
    "tabs and spaces": "b\ta\na c\n",
    "windows": "\ufeffsource,target\r\nb,a\r\na,c\r\n",
    "old mac": "b a\ra c\r",
    "excel": "sep=;\nMy network;;\nFrom;To;\nb;a;\n;;\na;c;\n",
    "spaces after commas": "b, a\na , c\n",
    "pandas": ",source,target\n0,b,a\n1,a,c\n",
    "write.csv": '"","V1","V2"\n"1","b","a"\n"2","a","c"\n',
    "write.table": '"x" "y"\n"1" "b" "a"\n"2" "a" "c"\n',
    "no row names": '"V1" "V2"\n"b" "a"\n"a" "c"\n',
    "nouns": "gene_a\tgene_b\nb\ta\na\tc\n",
    "a column of text": "node1,node2,kind\nb,a,x\na,c,y\n",
    "joined files": "from to\nb a\nfrom to\na c\n",
    "single quotes": "'b' 'a'\n'a' 'c'\n",
}
WEIGHTED_SPELLINGS = {
    "networkx": "b a {'weight': 0.5}\na c {'color': 'red', 'weight': -2}\n",
    "numpy": "b a {'weight': np.float64(0.5)}\na c {'weight': np.int64(-2), 't': (1, 2)}\n",
    "exact types": "b a {'weight': Fraction(1, 2)}\na c {'weight': Decimal('-2.0')}\n",
    "commas": "b,a,{'k': 1, 'weight': 0.5}\na,c,{'weight': -2, 'k': 1}\n",
    "other numerals": "b a 1/2\na c -0.20E+01\na b +.50\n",
    "lined up": "b\t\ta\t0.5\na\tc\t\t-2\n",
    "unnamed ends": ",0,1,weight\n0,b,a,0.5\n1,a,c,-2\n",
    "igraph": "edge ID,source,target,weight\n0,b,a,0.5\n1,a,c,-2.0\n",
    "gephi": "Source,Target,Type,Id,Label,Weight\nb,a,Undirected,0,,0.5\na,c,Undirected,1,,-2\n",
    "other order": "weight,to,from\n0.5,a,b\n-2,c,a\n",
    "unknown headings": "left right J\nb a 0.5\na c -2\n",
    "write.table": '"from" "to" "weight"\n"1" "b" "a" 0.5\n"2" "a" "c" -2\n',
}
VALUE_SPELLINGS = {
    "other order": "node h\nc 0\na -1\nb 1/4\n",
    "other columns first": "h,node\n0.25,b\n-1,a\n0,c\n",
    "series": ",h\nb,0.25\na,-1.0\nc,0.0\n",
    "pandas": ",node,h\n0,b,0.25\n1,a,-1.0\n2,c,0.0\n",
    "write.table": '"h"\n"b" 0.25\n"a" -1\n"c" 0\n',
    "row numbers": '"node" "h"\n"1" "b" 0.25\n"2" "a" -1\n"3" "c" 0\n',
    "excel": "\ufeffFields;\r\nname;h\r\nb;0.25\r\na;-1\r\nc;0\r\n;\r\n",
}


def write(epca, name, text):
    (epca.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def job(epca, edges, values=None, options=""):
    nodes = f"--nodes {write(epca, 'nodes.csv', values)}" if values else ""
    return f"{epca.save(MODEL)} --graph {write(epca, 'edges.txt', edges)} {nodes} {options}"


def law(epca, *files):
    epca.run(f"solve {job(epca, *files)} --rational -o law.csv")
    return (epca.folder / "law.csv").read_text()


@pytest.mark.parametrize(
    ("clean", "spellings"), [(PLAIN, PLAIN_SPELLINGS), (WEIGHTED, WEIGHTED_SPELLINGS)]
)
def test_every_spelling_of_an_edge_list_gives_one_law(epca, clean, spellings):
    expected = law(epca, clean)
    assert expected.startswith("b,a,c,")
    assert expected != law(epca, "b a 0.5\na c 2\n")
    assert not [name for name, text in spellings.items() if law(epca, text) != expected]


def test_every_spelling_of_node_values_gives_one_law(epca):
    expected = law(epca, PLAIN, "node,h\nb,0.25\na,-1\nc,0\n")
    assert expected != law(epca, PLAIN)
    assert not [
        name for name, text in VALUE_SPELLINGS.items() if law(epca, PLAIN, text) != expected
    ]


def test_direction_weights_and_values_are_exact(epca):
    arguments = job(epca, "u v 0.1\n", "node,h\nv,1/3\nu,0\nw,1e-25\n", "--directed --rational")
    document, _ = epca.solve(arguments, "x[u]", "x[v]", "x[w]")
    assert [Fraction(result["fraction"]) for result in document["results"]] == [
        Fraction(1, 2),
        (10 + Fraction(1, 20) + Fraction(1, 3)) / 21,
        (10 + Fraction(1, 10**25)) / 20,
    ]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("z\n2 1\n1 1\ny\n", ["z", "2", "1", "y"]),
        ("a b\nc d\n", ["a", "b", "c", "d"]),
        ("u v\nv w\n", ["u", "v", "w"]),
        ("u v\n0 1\n", ["0", "1"]),
        ("node1 node2\nnode3 node4\n", ["node1", "node2", "node3", "node4"]),
        ("source target {}\n", ["source", "target"]),
        ("from,to\nsource,target\nalone,\n", ["source", "target", "alone"]),
        ("(0, 0) (0, 1) {}\n", ["(0, 0)", "(0, 1)"]),
        ("New York\tSão Paulo\n", ["New York", "São Paulo"]),
        ('"a ""b"", c",d\'e\n', ['a "b", c', "d'e"]),
    ],
)
def test_the_cells_come_in_order_of_first_appearance(epca, text, cells):
    assert epca.record(job(epca, text), n=1)["cells"] == cells


BAD_EDGES = [
    ("a;b;0,5\n", 1, "decimals take a point"),
    ("a b 1\nb c 0,5\n", 2, "decimals take a point"),
    ("from,to,weight\n1,2,0,5\n", 2, "Decimals take a point"),
    (PLAIN.encode("utf-16"), 1, "UTF-16"),
    ("0 1 1\n1 0 1\n1 1 0\n", 1, "adjacency matrix"),
    (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", 1, "adjacency matrix"),
    ("graph [\n  node [\n", 1, "GML"),
    ("<?xml version='1.0'?>\n<graphml>\n", 1, "GraphML"),
    ("*Vertices 2\n*Edges\n1 2\n", 1, "Pajek"),
    ("%%MatrixMarket matrix coordinate\n2 2 1\n1 2 1\n", 1, "Matrix Market"),
    ("a b 2\n\nb c\n", 3, "line 1"),
    ("a b {}\rb c {'weight': 2}\r", 2, "every line or on none"),
    ("source,target,year\na,b,1999\n", 1, "'year'"),
    ("a b 1\r\nb c 1\r\nb a 2\r\n", 3, "on line 1; is the graph directed?"),
    ("left,right,score\na,b,0.5\n", 1, "'score'"),
    ("# a\nb 0.5\n", 2, "two nodes"),
    ("1 -> 2\n2 -> 3\n", 1, "without '->'"),
    ("1 -- 2\n", 1, "without '--'"),
    ("1 | 2\n", 1, "without '|'"),
    ("1 → 2\n", 1, "without '→'"),
    ("1: 2 3\n2: 1 3\n", 1, "adjacency list"),
    ("sep=|\na|b\nb|c\n", 2, "no line has two nodes"),
    ("1-2\n2-3\n", 1, "no line has two nodes"),
    ("1\xa02\n", 1, "plain space"),
    ("a b nan\n", 1, "finite"),
    ("a b {'weight': inf}\n", 1, "finite"),
    ("a b 1.1e30\n", 1, "1e30"),
    ("a b {'weight': 1\n", 1, "not closed"),
    ('"a b\n', 1, "not closed"),
    ("a b c d {}\n", 1, "quotes"),
    ("a b\nc,d\n", 1, "one separator"),
    ("My network\nsource target\na b\n", 2, "header"),
    ("source target\nsource a\n", 1, "a header or an edge"),
    ("left right\n0 1\n1 2\n", 1, "a header or an edge"),
    ("Teacher,Pupil\nAnn,Bob\nBob,Cy\n", 1, "a header or an edge"),
    ("0,1\na,b\n", 1, "a header or an edge"),
    ('"1" 5 6\n"2" 6 7\n', 1, "row numbers"),
    ('"from","to"\n"a",NA\n', 2, "missing"),
]
BAD_VALUES = [
    ("b,1\na,1\nc,1\n", "nodes.csv:1: ", "header"),
    ("node,h\nb,1\nc,1\n", "nodes.csv: ", "'a'"),
    ("node,h\nb,1\na,1\nb,1\n", "nodes.csv:4: ", "line 2"),
    ("node,h\nb,0,5\n", "nodes.csv:2: ", "decimals take a point"),
    ("node,h\nb,NA\n", "nodes.csv:2: ", "'NA'"),
    ("node,h,h\nb,1,1\n", "nodes.csv:1: ", "twice"),
]


@pytest.mark.parametrize(("text", "line", "cause"), BAD_EDGES)
def test_a_bad_edge_list_is_refused_with_its_line_and_cause(epca, text, line, cause):
    message = epca.run(f"sample {job(epca, text)}", exits=[BAD_INPUT]).stderr
    assert f"edges.txt:{line}: " in message
    assert cause in message


@pytest.mark.parametrize(("text", "place", "cause"), BAD_VALUES)
def test_bad_node_values_are_refused(epca, text, place, cause):
    message = epca.run(f"sample {job(epca, PLAIN, text)}", exits=[BAD_INPUT]).stderr
    assert place in message
    assert cause in message


def test_mistakes_in_the_options(epca):
    with (epca.folder / "huge.txt").open("wb") as file:
        file.truncate(2**30 + 1)
    for options, cause in [
        ("--directed", "needs --graph"),
        ("--nodes nodes.csv", "needs --graph"),
        ("--graph absent.txt", "absent.txt"),
        ("--graph absent.txt --ring 3", "conflict"),
        (f"--graph {write(epca, 'empty.txt', '# nothing')}", "no nodes"),
        ("--graph huge.txt", "1024 MiB"),
    ]:
        assert cause in epca.run(f"sample majority {options}", exits=[BAD_INPUT]).stderr


def test_records_carry_the_graph_and_the_pins(epca):
    arguments = job(epca, PLAIN, "node,h\na,0\nb,0\nc,1\n", "--directed --pin a=1 --pin c=0")
    facts = {"graph": "edges.txt", "directed": True, "nodes": "nodes.csv", "pins": "a=1; c=0"}
    for command in ("sample", "estimate", "solve", "check", "simulate"):
        assert facts.items() <= epca.json(f"{command} {arguments}").items()
    text = epca.run(f"estimate {arguments} -o means.csv").stdout
    assert "graph edges.txt, directed, nodes nodes.csv, pins a=1; c=0" in text
    assert 'edges.txt,true,nodes.csv,"a=1; c=0"' in (epca.folder / "means.csv").read_text()
    epca.run(f"sample {arguments} -o samples.png")
    assert b"pins\0a=1; c=0" in (epca.folder / "samples.png").read_bytes()


def test_samples_on_a_graph_start_a_run(epca):
    arguments = job(epca, WEIGHTED)
    epca.run(f"sample {arguments} -n 20 --seed 1 -o start.csv")
    frames = epca.trajectories(f"{arguments} --start start.csv --steps 0", n=20)
    assert (frames[:, 0] == epca.sample(arguments, n=20)).all()
