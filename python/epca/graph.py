"""A graph as a domain."""

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from epca._graph_sources import Arrays, File, Files, column_of, from_matrix, from_networkx
from epca._library import ffi, lib
from epca.errors import InputError

Values = Mapping[str, Any] | Sequence[str] | str | os.PathLike[str] | None


def _is_networkx(source: Any) -> bool:
    return hasattr(source, "is_directed") and hasattr(source, "edges")


def _attributes(graph: Any, names: Any) -> dict[str, Any]:
    return {
        name: {node: own[name] for node, own in graph.nodes(data=True) if name in own}
        for name in ([names] if isinstance(names, str) else names)
    }


def _read(source: Any, directed: bool | None, weight: str | None, values: Any) -> Arrays:
    if _is_networkx(source):
        arrays = from_networkx(source, directed, weight)
        values = values if hasattr(values, "keys") else _attributes(source, values)
    elif hasattr(source, "shape"):
        arrays = from_matrix(source, directed)
    elif isinstance(source, list) and all(isinstance(row, list) for row in source):
        arrays = from_matrix(np.array(source, object), directed)
    else:
        kind = type(source).__name__
        raise TypeError(f"a Graph needs a NetworkX graph, a matrix or a path, not a {kind}")
    return replace(arrays, columns=_columns(values, arrays.nodes))


def _columns(values: Any, nodes: Sequence[Hashable]) -> dict[str, Any]:
    if not hasattr(values, "keys"):
        raise InputError("give the nodes' values as a mapping, such as {'h': [0.5, -1, 0]}")
    return {name: column_of(name, values[name], nodes) for name in values}


class Graph:
    """The nodes of a NetworkX graph, of a dense or sparse matrix, or of an edge list at a path.

    The entry [u, v] of a matrix is the weight of the edge from u to v, along which v reads u.
    `values` gives each node its own value of some parameters: `{"h": by_node}`, or the names of
    NetworkX's node attributes, or with an edge list the path of a table. It never changes.
    """

    def __init__(
        self,
        source: Any,
        *,
        directed: bool | None = None,
        weight: str | None = "weight",
        values: Values = None,
    ) -> None:
        if weight != "weight" and not _is_networkx(source):
            raise InputError(
                "`weight` is for a NetworkX graph; a matrix or a file keeps its weights"
            )
        if not isinstance(source, str | os.PathLike):
            self.__setstate__(_read(source, directed, weight, {} if values is None else values))
            return
        table = File.read(values) if isinstance(values, str | os.PathLike) else None
        files = Files(File.read(source), table, bool(directed))
        self.__setstate__(files)
        if values is not None and not table:
            self.__setstate__(files.with_values(self.nodes, _columns(values, self.nodes)))

    @cached_property
    def nodes(self) -> tuple[Hashable, ...]:
        """In the order of the cells of every result. Formulas and pins call each by its `str`."""
        if isinstance(self._source, Arrays):
            return tuple(self._source.nodes)
        names = (lib.epca_graph_node_name(self._graph, node) for node in range(len(self)))
        return tuple(os.fsdecode(ffi.string(name)) for name in names)

    @property
    def directed(self) -> bool:
        return self._source.is_directed

    def __len__(self) -> int:
        return int(lib.epca_graph_node_count(self._graph))

    def __getstate__(self) -> Files | Arrays:
        return self._source

    def __setstate__(self, source: Files | Arrays) -> None:
        made = ffi.new("epca_graph **")
        source.build(made)
        self._source, self._graph = source, ffi.gc(made[0], lib.epca_graph_free)

    def __deepcopy__(self, _: Any) -> "Graph":
        """pandas copies a table's record at every operation."""
        return self

    def __repr__(self) -> str:
        origin = f" from {self._source.edges.source}" if isinstance(self._source, Files) else ""
        return f"<Graph of {len(self)} nodes{origin}{', directed' if self.directed else ''}>"
