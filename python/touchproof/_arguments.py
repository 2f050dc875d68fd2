"""Checks what users pass, and names the argument and the row of what is wrong."""

from __future__ import annotations

import operator
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Key: TypeAlias = str | int

LIMIT = 1e30
KEY_BITS = 64
GROUPS = 32
ALL_GROUPS = (1 << GROUPS) - 1


def place(name: str, index: Iterable[int | np.integer[Any]]) -> str:
    """Names an argument's row as the user would index it."""
    row = ", ".join(str(int(at)) for at in index)
    return f"{name}[{row}]" if row else name


def floats(value: object, name: str) -> Floats:
    """Any array of real numbers, as contiguous doubles. It is copied only if it must be."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    is_boxed = array.dtype == object and all(hasattr(item, "__float__") for item in array.flat)
    if array.dtype.kind not in "fiu" and not is_boxed:
        found = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise TypeError(f"{name} must be real numbers, not {found}")
    if isinstance(value, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(value), np.nan, array)
    try:
        array = np.asarray(array, dtype=np.float64, order="C")
    except OverflowError:
        raise ValueError(f"{name} is beyond the limit of 1e30") from None
    return array if array.flags.aligned else array.copy()


def numbers(value: object, name: str, *row: int, lowest: float = -LIMIT, highest: float = LIMIT) -> Floats:
    """An array of any number of rows, each of this shape, with every number in range."""
    array = floats(value, name)
    if array.shape == (0,) and row:
        return array.reshape(0, *row)
    if row and array.shape[-len(row) :] != row:
        wanted = ", ".join(map(str, row))
        raise ValueError(f"{name} must have the shape (..., {wanted}), not {array.shape}")
    if array.size and not (lowest <= array.min() and array.max() <= highest):
        index = np.unravel_index(np.argmin((array >= lowest) & (array <= highest)), array.shape)
        where = place(name, index[: array.ndim - len(row)])
        verb = "holds" if row else "is"
        raise ValueError(f"{where} {verb} {array[index]}, but must be a number from {lowest:g} to {highest:g}")
    return array


def number(value: object, name: str, lowest: float = 0.0, highest: float = LIMIT) -> float:
    """One number, which unless told otherwise is not negative."""
    array = numbers(value, name, lowest=lowest, highest=highest)
    if array.ndim:
        raise ValueError(f"{name} must be one number, not an array of the shape {array.shape}")
    return float(array)


def vector(value: object, name: str, *lengths: int, lowest: float = -LIMIT) -> list[float]:
    """One vector of one of these lengths, or else in 2D or 3D."""
    array, lengths = numbers(value, name, lowest=lowest), lengths or (2, 3)
    if array.ndim != 1 or len(array) not in lengths:
        raise ValueError(f"{name} must be {' or '.join(map(str, lengths))} numbers, not of the shape {array.shape}")
    return list(array.tolist())


def spins(value: object, name: str, dimension: int) -> Floats:
    """Rows of one number in 2D, or of three in 3D. None stands for no spin."""
    if value is None:
        return np.zeros(1 if dimension == 2 else 3)
    return numbers(value, name)[..., None] if dimension == 2 else numbers(value, name, 3)


def points(value: object, name: str, *dimensions: int) -> Floats:
    """A table of at least one point, as a copy that cannot be changed."""
    array = floats(value, name)
    if array.ndim != 2 or array.shape[1] not in dimensions or not len(array):
        wanted = " or ".join(f"(n, {dimension})" for dimension in dimensions)
        raise ValueError(f"{name} must have the shape {wanted} with n above 0, not {array.shape}")
    return frozen(numbers(array, name, array.shape[1]).copy())


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


def packed(value: Any) -> Any:
    """For a pickle: an array in the narrowest type that loses nothing. Mesh files hold single precision."""
    if not isinstance(value, np.ndarray) or value.dtype.kind == "i":
        return value
    narrow = value.astype(np.float32 if value.dtype.kind == "f" else np.min_scalar_type(value.max()))
    return narrow if np.array_equal(narrow, value, equal_nan=True) else value


def unpacked(value: Any) -> Any:
    """The reverse of `packed`."""
    if not isinstance(value, np.ndarray):
        return value
    return frozen(value.astype({"f": np.float64, "i": np.int32, "u": np.uint32}[value.dtype.kind], order="C"))


def whole(value: Any, name: str) -> int:
    """An integer of Python's or NumPy's."""
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}") from None


def text(value: object, name: str) -> str:
    """A string."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return str(value)


def as_key(value: object) -> Key:
    """What a scene or a world knows something by."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, int | np.integer) and int(value).bit_length() < KEY_BITS:
        return int(value)
    raise TypeError(f"key must be a string or a whole number of 64 bits, not {value!r}")


def group_bits(groups: Iterable[int] | None, meets: Iterable[int] | None) -> tuple[int, int]:
    """Two lists of group numbers as bits. None stands for every group."""

    def bits(given: Iterable[int] | None, name: str) -> int:
        if given is None:
            return ALL_GROUPS
        if not isinstance(given, Iterable):
            raise TypeError(f"{name} must be a list of group numbers, not {type(given).__name__}")
        members = {whole(group, f"each of {name}") for group in given}
        if not members <= set(range(GROUPS)):
            raise ValueError(f"{name} must be numbers from 0 to {GROUPS - 1}, not {sorted(members)}")
        return sum(1 << group for group in members)

    return bits(groups, "groups"), bits(meets, "meets")


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Puts a name in front of any refusal."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise (TypeError if isinstance(error, TypeError) else ValueError)(f"{name}: {error}") from None


def warn(message: str) -> None:
    """Warns at the user's own line, however deep in the package the cause was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
