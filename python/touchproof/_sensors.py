"""What sensors give: depth images, and the arrays of point clouds, height fields and voxel grids."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import LIMIT, Floats, floats, frozen, number, numbers, place, vector


def depth_to_points(depth: ArrayLike, intrinsics: ArrayLike, *, scale: float = 1.0) -> Floats:
    """The point that each pixel of a pinhole camera sees, as an array (height, width, 3) for `Shape.point_cloud`.

    `intrinsics` is `(fx, fy, cx, cy)` or the 3x3 camera matrix. The frame is the optical one of ROS and OpenCV: x to
    the right, y down and z, the depth, ahead. `scale` multiplies depths, so 0.001 turns millimetres into metres. A
    pixel that is NaN, infinite or not above zero gives a point of NaN.

    >>> depth_to_points([[2.0, 0.0]], (100, 100, 0.5, 0)).tolist()
    [[[-0.01, 0.0, 2.0], [nan, nan, nan]]]
    """
    image = floats(depth, "depth")
    if image.ndim == 3 and image.shape[2] == 1:
        image = image[..., 0]
    if image.ndim != 2:
        raise ValueError(f"depth must have the shape (height, width), not {image.shape}")
    fx, fy, cx, cy = _pinhole(numbers(intrinsics, "intrinsics"))
    if number(scale, "scale") == 0:
        raise ValueError("scale must be above 0")
    z = np.where((image > 0) & (image < np.inf), image, np.nan)
    z *= scale
    points = np.empty((*image.shape, 3))
    np.multiply(z, (np.arange(image.shape[1]) - cx) / fx, out=points[..., 0])
    np.multiply(z, (np.arange(image.shape[0])[:, None] - cy) / fy, out=points[..., 1])
    points[..., 2] = z
    return points


def _pinhole(given: Floats) -> Floats:
    if given.shape in ((3, 3), (9,)):
        matrix = given.ravel()
        if matrix[[1, 3, 6, 7, 8]].tolist() != [0, 0, 0, 0, 1]:
            raise ValueError(f"intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], not {given.tolist()}")
        given = matrix[[0, 4, 2, 5]]
    if given.shape != (4,):
        raise ValueError(f"intrinsics must be (fx, fy, cx, cy) or a 3x3 matrix, not of the shape {given.shape}")
    if not given[:2].all():
        raise ValueError("intrinsics has a focal length of 0")
    return given


def point_array(cloud: Any, *dimensions: int) -> Floats:
    """A table or an image of points, in memory of its own."""
    given = getattr(cloud, "points", getattr(cloud, "vertices", cloud))
    if isinstance(given, np.ndarray) and {"x", "y", "z"} <= set(given.dtype.names or ()):
        given = np.stack([given[axis] for axis in "xyz"], axis=-1)
    array = floats(given, "points")
    if array.ndim not in (2, 3) or array.shape[-1] not in dimensions:
        tables = ", ".join(f"(n, {dimension})" for dimension in dimensions)
        raise ValueError(f"points must have the shape {tables} or (height, width, 3), not {array.shape}")
    is_copy = isinstance(given, np.ndarray) and not np.may_share_memory(array, given)
    return array if is_copy else array.copy()


def height_fields(heights: ArrayLike, spacing: ArrayLike, base: float | None) -> dict[str, Any]:
    """The fields of a height field, named as in a scene file."""
    grid, steps = floats(heights, "heights"), floats(spacing, "spacing")
    if grid.ndim != 2:
        raise ValueError(f"heights must have the shape (rows, columns), not {grid.shape}")
    numbers(np.where(np.isnan(grid), 0, grid), "heights")
    return {
        "heights": frozen(grid.copy()),
        "spacing": vector(steps if steps.ndim else [steps, steps], "spacing", 2, lowest=0),
        "base": None if base is None else number(base, "base", -LIMIT),
    }


def cell_indices(cells: ArrayLike) -> NDArray[np.int32]:
    """A table of indices, from one or from a grid of booleans."""
    is_grid = np.ndim(cells) == 3
    if is_grid and not np.isin(cells, (0, 1)).all():
        raise ValueError("a grid of cells must hold booleans; compare it with a threshold, as in cells > 0.5")
    table = floats(np.argwhere(cells) if is_grid else cells, "cells")
    if table.ndim != 2 or table.shape[1] != 3:
        raise ValueError(f"cells must be indices (n, 3) or booleans with three axes, not of the shape {table.shape}")
    bounds = np.iinfo(np.int32)
    is_sound = ((table >= bounds.min) & (table <= bounds.max) & (table == np.floor(table))).all(axis=1)
    if not is_sound.all():
        row = int(np.argmin(is_sound))
        raise ValueError(f"{place('cells', [row])} is {table[row]}, but must be whole numbers of 32 bits")
    return frozen(table.astype(np.int32))
