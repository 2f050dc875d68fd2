"""Files, and the dicts of the scene format."""

from __future__ import annotations

import json
import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Key, blaming, number, text, warn
from ._placed import Placed
from ._shape import Shape, built, warned

PathLike: TypeAlias = str | os.PathLike[str]
Described: TypeAlias = tuple[str, dict[str, Any], float, list[float]]

OUTLINE_SUFFIXES = (".geojson", ".json", ".svg")


def query(a: Any, b: Any, *, restitution: float | None = None) -> dict[str, Any]:
    """The answer that `touchproof query` gives for two shapes or bodies: the verdict, the distance and the proof.

    Each is a dict as in a scene file, or a `Shape`, `Placed` or `Body`. Where they move, the answer has their bounce.

    >>> query({"type": "box", "half_extents": [1, 1]}, {"type": "ball", "radius": 0.5, "position": [2, 0]})["distance"]
    0.5
    """
    answer: dict[str, Any] = json.loads(_core.answer(dumped({"a": a, "b": b, "restitution": restitution})))
    del answer["id"]
    for warning in answer.get("warnings", []):
        warn(warning)
    return answer


def from_dict(shape: Mapping[str, Any]) -> Placed:
    """The shape that a dict of the scene format describes, where it stands. If nothing in it tells, it is 3D."""
    [placed] = rebuilt([_core.read_shape(dumped(shape))])
    warned(placed.shape, "the mesh")
    return placed


def load(
    path: PathLike, *, convex: bool = False, scale: ArrayLike = 1.0, part: str | None = None, weld: float | None = None
) -> Shape:
    """The mesh in an STL, OBJ or PLY file, or the polygon in a GeoJSON or SVG file.

    `convex` takes the hull instead, `scale` is a factor or one for each axis, and `part` picks one named object.
    Vertices within `weld` (1e-12) of the mesh's extent of each other are merged.
    """
    file = existing(path, "path")
    kind = "convex" if convex else "polygon" if file.suffix.lower() in OUTLINE_SUFFIXES else "mesh"
    welding = {"weld": weld} if kind == "mesh" else {}
    described = _core.read_shape(dumped({"type": kind, "file": file, "scale": scale, "part": part, **welding}))
    with blaming(file):
        return warned(rebuilt([described])[0].shape, str(file))


def load_parts(path: PathLike, *, scale: float = 1.0) -> dict[str, Shape]:
    """Each named object of a mesh file, or feature of an outline file."""
    file, shapes = existing(path, "path"), {}
    if number(scale, "scale") == 0:
        raise ValueError("scale must be above 0")
    for name, described in _core.read_parts(file, scale):
        with blaming(f"{file}, part {name!r}"):
            shapes[name] = warned(rebuilt([described])[0].shape, f"{name!r} in {file}")
    return shapes


def existing(path: PathLike, name: str) -> Path:
    """The path of a file that is there. Otherwise the error is the one that `open` would raise."""
    file = Path(text(os.fspath(path) if isinstance(path, os.PathLike) else path, name)).expanduser()
    file.stat()
    return file


def rebuilt(described: Iterable[Described], cores: dict[int, Shape] | None = None) -> list[Placed]:
    """The shapes that the compiled part has read. Those that share their fields share one shape."""
    cores, placed = {} if cores is None else cores, []
    for kind, fields, radius, row in described:
        if id(fields) not in cores:
            own = {"parts": rebuilt(fields["parts"], cores)} if kind == "compound" else fields
            cores[id(fields)] = built(kind, own)
        shape = cores[id(fields)].rounded(radius) if radius else cores[id(fields)]
        placed.append(Placed(shape, shape._core.at(row)))
    return placed


def body_keys(bodies: list[Mapping[str, Any]]) -> list[Key]:
    """Each body's name, with #2 and so on where that is repeated, or else its place in the list."""
    keys: dict[Key, None] = {}
    uses: Counter[str] = Counter()
    for index, body in enumerate(bodies):
        key = name = index if body.get("name") is None else str(body["name"])
        while key in keys:
            uses[str(name)] += 1
            key = f"{name}#{uses[str(name)] + 1}"
        keys[key] = None
    return list(keys)


def dumped(value: object) -> str:
    """JSON of dicts that may hold arrays, paths and shapes."""
    return json.dumps(_plain(value, ""))


def _plain(value: Any, where: str) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{where} is {value}, but must be a finite number")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(item, f"{where}.{name}".lstrip(".")) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, f"{where}[{at}]") for at, item in enumerate(value)]
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), where)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "to_dict"):
        return value.to_dict()
    raise TypeError(f"{where or 'the shape'} cannot be {type(value).__name__}")
