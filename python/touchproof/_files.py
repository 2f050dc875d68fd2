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
from ._arguments import Floats, Key, blaming, floats, number, text, warn, whole
from ._placed import Placed
from ._shape import Shape, built, warned

PathLike: TypeAlias = str | os.PathLike[str]
Described: TypeAlias = tuple[str, dict[str, Any], float, list[float]]

OUTLINE_SUFFIXES = (".geojson", ".json", ".svg", ".dxf", ".xml")


def query(a: Any, b: Any, *, restitution: float | None = None, relate: bool = False) -> dict[str, Any]:
    """The answer that `touchproof query` gives for two shapes or bodies: the verdict, the distance and the proof.

    Each is a dict as in a scene file, or a `Shape`, `Placed` or `Body`. Where they move, the answer has their bounce.
    With `relate`, it tells whether they overlap, whether either covers the other, and what they share.

    >>> query({"type": "box", "half_extents": [1, 1]}, {"type": "ball", "radius": 0.5, "position": [2, 0]})["distance"]
    0.5
    """
    pair = {"a": a, "b": b, "restitution": restitution, "relate": bool(relate)}
    answer: dict[str, Any] = json.loads(_core.answer(dumped(pair)))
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
    path: PathLike,
    *,
    convex: bool = False,
    scale: ArrayLike = 1.0,
    part: str | None = None,
    weld: float | None = None,
    unit: str | None = None,
    up: str | None = None,
    layers: Iterable[str] = (),
    join: float | None = None,
    faceting: float | None = None,
    radius: float | None = None,
) -> Shape:
    """The mesh in an STL, OBJ, PLY, OFF, 3MF, glTF, COLLADA or STEP file, or the polygon in a GeoJSON, SVG or DXF file.

    `convex` takes the hull instead, `scale` is a factor or one for each axis, and `part` picks one named object.
    Vertices within `weld` (1e-12) of the mesh's extent of each other are merged. The rest are as for `load_parts`.

    A PCD file gives a point cloud, and so does a PLY or any other mesh file with a `radius`, which is not scaled.
    """
    file = existing(path, "path")
    if convex and radius is not None:
        raise ValueError("radius is for a point cloud; widen a hull with rounded()")
    if radius is not None or (file.suffix.lower() == ".pcd" and not convex):
        points = load_points(file, scale=scale, part=part, unit=unit, up=up)
        with blaming(file):
            return Shape.point_cloud(points, 0.0 if radius is None else radius)
    is_flat = file.suffix.lower() in OUTLINE_SUFFIXES
    kind = "convex" if convex else "polygon" if is_flat else "mesh"
    fields: dict[str, Any] = {
        "type": kind,
        "file": file,
        "scale": scale,
        "part": part,
        "unit": unit,
        "faceting": faceting,
    }
    fields |= (
        {"layers": _names(layers), "join": join} if is_flat else {"up": up} if convex else {"up": up, "weld": weld}
    )
    described = _core.read_shape(dumped(fields))
    with blaming(file):
        return warned(rebuilt([described])[0].shape, str(file))


def load_parts(
    path: PathLike,
    *,
    scale: float = 1.0,
    unit: str | None = None,
    up: str | None = None,
    shells: bool = False,
    layers: Iterable[str] = (),
    sheet: str | None = None,
    layout: int | None = None,
    join: float | None = None,
    faceting: float | None = None,
) -> dict[str, Shape]:
    """Each named object of a mesh file, or feature of an outline file. A warning counts whatever is skipped.

    `unit`, such as "mm", converts a file that states its own. `up` names the axis to turn to z, and `shells` makes a
    part of each shell of a mesh. Of a cut file, `layers` picks what is read, `sheet` names the outline that the parts
    lie on, and `join` is the widest gap that is closed. `layout` picks one of a nesting file, from 1. Curves are
    followed to within `faceting`. Both lengths are in the file's unit.
    """
    file, shapes = existing(path, "path"), {}
    for name, length in [("scale", scale), ("faceting", faceting)]:
        if length is not None and number(length, name) == 0:
            raise ValueError(f"{name} must be above 0")
    if layout is not None and whole(layout, "layout") < 1:
        raise ValueError("layout is counted from 1")
    words = {"unit": unit, "up": up, "sheet": sheet}
    options: dict[str, Any] = {name: word if word is None else text(word, name) for name, word in words.items()}
    options |= {"shells": bool(shells), "layers": _names(layers), "layout": layout, "faceting": faceting}
    options["join"] = join if join is None else number(join, "join")
    for name, described in _core.read_parts(file, scale, options):
        with blaming(f"{file}, part {name!r}"):
            shapes[name] = warned(rebuilt([described])[0].shape, f"{name!r} in {file}")
    return shapes


def load_points(
    path: PathLike, *, scale: ArrayLike = 1.0, part: str | None = None, unit: str | None = None, up: str | None = None
) -> Floats:
    """The points of a PCD or PLY file, or the vertices of any mesh file, in order. Missing ones are NaN."""
    fields = {"file": existing(path, "path"), "scale": scale, "part": part, "unit": unit, "up": up}
    points = floats(_core.read_shape(dumped({"type": "point_cloud", **fields}))[1]["points"], "points")
    points[~np.isfinite(points).all(axis=1)] = np.nan
    return points


def _names(layers: Iterable[str]) -> list[str]:
    return [layers] if isinstance(layers, str) else [text(name, "each of layers") for name in layers]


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
