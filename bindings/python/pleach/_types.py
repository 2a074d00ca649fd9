"""The names of types in signatures."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Pixels: TypeAlias = NDArray[np.uint8]
StrPath: TypeAlias = str | os.PathLike[str]
Progress: TypeAlias = Callable[[float], object]

Vector: TypeAlias = Iterable[float] | Floats
"""Three numbers, or two for a pixel."""
Transform: TypeAlias = ArrayLike
"""A 4×4 matrix, or a translation."""
Color: TypeAlias = str | Sequence[float] | Floats | Pixels
"""Text such as "#1e90ff" or "white", or three or four sRGB components from 0 to 1, or as uint8."""

# stubtest refuses an alias of one `Literal` with several values.
# ruff: noqa: PYI030
Backend: TypeAlias = Literal["vulkan"] | Literal["opengl"] | Literal["wgpu"]
Button: TypeAlias = Literal["left"] | Literal["middle"] | Literal["right"]
ChangeKind: TypeAlias = (
    Literal["structure"]
    | Literal["transform"]
    | Literal["appearance"]
    | Literal["attribute"]
    | Literal["selection"]
    | Literal["saved_view"]
)
MeasureKind: TypeAlias = (
    Literal["distance"]
    | Literal["least_distance"]
    | Literal["angle"]
    | Literal["diameter"]
    | Literal["radius"]
    | Literal["length"]
    | Literal["thickness"]
)
Mode: TypeAlias = (
    Literal["shaded"] | Literal["shaded_with_edges"] | Literal["wireframe"] | Literal["hidden_line"] | Literal["x_ray"]
)
Modifier: TypeAlias = Literal["shift"] | Literal["ctrl"] | Literal["alt"] | Literal["meta"]
Role: TypeAlias = Literal["model"] | Literal["construction"] | Literal["annotation"]
Scope: TypeAlias = Literal["this_instance"] | Literal["all_uses"]
Side: TypeAlias = (
    Literal["iso"]
    | Literal["front"]
    | Literal["back"]
    | Literal["left"]
    | Literal["right"]
    | Literal["top"]
    | Literal["bottom"]
)
Space: TypeAlias = Literal["world"] | Literal["parent"] | Literal["local"]
SubshapeKind: TypeAlias = Literal["face"] | Literal["edge"] | Literal["vertex"]
Unit: TypeAlias = Literal["um"] | Literal["mm"] | Literal["cm"] | Literal["m"] | Literal["in"] | Literal["ft"]
UpAxis: TypeAlias = Literal["y"] | Literal["z"]
