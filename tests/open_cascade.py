#!/usr/bin/env python3
"""Prints what Open CASCADE reads in each STEP file, as one line of JSON. The tests hold STEP export against it."""

# mypy: disable-error-code="import-not-found,import-untyped"

import json
import sys
from collections.abc import Iterator
from typing import Any

from OCP.BRep import BRep_Tool
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepGProp import BRepGProp
from OCP.GProp import GProp_GProps
from OCP.IFSelect import IFSelect_RetDone
from OCP.Message import Message
from OCP.Quantity import Quantity_Color, Quantity_TOC_sRGB
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDataStd import TDataStd_Name
from OCP.TDocStd import TDocStd_Document
from OCP.TopAbs import TopAbs_FACE, TopAbs_SOLID
from OCP.TopExp import TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS
from OCP.XCAFDoc import XCAFDoc_ShapeTool
from OCP.XCAFPrs import XCAFPrs_DocumentExplorer, XCAFPrs_DocumentExplorerFlags_OnlyLeafNodes


def subshapes(shape: Any, kind: Any) -> Iterator[Any]:
    explorer = TopExp_Explorer(shape, kind)
    while explorer.More():
        yield explorer.Current()
        explorer.Next()


def name_of(label: Any) -> str:
    name = TDataStd_Name()
    is_named = label.IsAttribute(name.ID()) and label.FindAttribute(name.ID(), name)
    return str(name.Get().ToExtString()) if is_named else ""


def is_exact(solid: Any) -> bool:
    return all(BRep_Tool.IsGeometric_s(TopoDS.Face(face)) for face in subshapes(solid, TopAbs_FACE))


def measure(shape: Any) -> tuple[list[Any], int]:
    """The properties of the solids, and how many of the exact ones are not valid.

    The plain and the adaptive integration are each off on some free-form solids, so both are given.
    """
    totals = [GProp_GProps(), GProp_GProps()]
    invalid = 0
    for solid in subshapes(shape, TopAbs_SOLID):
        for total, accuracy in zip(totals, [(), (1e-6,)]):
            own = GProp_GProps()
            BRepGProp.VolumeProperties_s(solid, own, *accuracy)
            total.Add(own)
        invalid += is_exact(solid) and not BRepCheck_Analyzer(solid).IsValid()
    return totals, invalid


def parts(path: str) -> Iterator[dict[str, Any]]:
    """Each placed part that has faces, in millimetres."""
    reader = STEPCAFControl_Reader()
    document = TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    if reader.ReadFile(path) != IFSelect_RetDone or not reader.Transfer(document):
        raise SystemExit(f"{path}: Open CASCADE cannot read it")
    known: dict[int, tuple[list[Any], int]] = {}
    seen = set()
    explorer = XCAFPrs_DocumentExplorer(document, XCAFPrs_DocumentExplorerFlags_OnlyLeafNodes)
    while explorer.More():
        nodes = [explorer.Current(depth) for depth in range(explorer.CurrentDepth() + 1)]
        # Open CASCADE makes an assembly of a product that has several kinds of shape, and names the pieces by kind.
        if len(nodes) > 1 and name_of(nodes[-1].RefLabel) in ("COMPOUND", "SHELL", "SOLID"):
            nodes.pop()
        node = nodes[-1]
        shape = XCAFDoc_ShapeTool.GetShape_s(node.RefLabel).Located(TopLoc_Location())
        if node.Id.ToCString() not in seen and any(True for _ in subshapes(shape, TopAbs_FACE)):
            seen.add(node.Id.ToCString())
            product = node.RefLabel.Tag()
            if product not in known:
                known[product] = measure(shape)
            integrals, invalid = known[product]
            placement = node.Location.Transformation()
            color: Any = node.Style.GetColorSurf() if node.Style.IsSetColorSurf() else Quantity_Color()
            yield {
                "path": [name_of(each.RefLabel) for each in nodes],
                "product": product,
                "integrals": [(own.Mass(), own.CentreOfMass().Transformed(placement).Coord()) for own in integrals],
                "invalid": invalid,
                "color": [round(255 * channel) for channel in color.Values(Quantity_TOC_sRGB)],
            }
        explorer.Next()


if __name__ == "__main__":
    Message.DefaultMessenger_s().ChangePrinters().Clear()
    for file in sys.argv[1:]:
        print(json.dumps(list(parts(file))), flush=True)
