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
Color: TypeAlias = str | Sequence[float] | Floats
"""Text such as "#1e90ff" or "white", or three or four sRGB components from 0 to 1."""

Backend: TypeAlias = Literal["vulkan", "opengl", "wgpu"]
Button: TypeAlias = Literal["left", "middle", "right"]
ChangeKind: TypeAlias = Literal["structure", "transform", "appearance", "attribute", "selection", "saved_view"]
MeasureKind: TypeAlias = Literal["distance", "least_distance", "angle", "diameter", "radius", "length", "thickness"]
Mode: TypeAlias = Literal["shaded", "shaded_with_edges", "wireframe", "hidden_line", "x_ray"]
Modifier: TypeAlias = Literal["shift", "ctrl", "alt", "meta"]
Role: TypeAlias = Literal["model", "construction", "annotation"]
Scope: TypeAlias = Literal["this_instance", "all_uses"]
Side: TypeAlias = Literal["iso", "front", "back", "left", "right", "top", "bottom"]
Space: TypeAlias = Literal["world", "parent", "local"]
SubshapeKind: TypeAlias = Literal["face", "edge", "vertex"]
Unit: TypeAlias = Literal["um", "mm", "cm", "m", "in", "ft"]
UpAxis: TypeAlias = Literal["y", "z"]
