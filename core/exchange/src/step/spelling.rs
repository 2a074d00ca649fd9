//! Spells out what the parser leaves as it was written: short names of entities, and characters of code pages.

use encoding_rs::{
    Encoding, ISO_8859_2, ISO_8859_3, ISO_8859_4, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8,
    WINDOWS_1254,
};
use step_io::parser::{Attribute, Graph, RawEntity};

/// Parts 2 to 9 of ISO 8859, which `\PB\` to `\PI\` choose. The last is the same as that of Windows where it counts.
const PAGES: [&Encoding; 8] =
    [ISO_8859_2, ISO_8859_3, ISO_8859_4, ISO_8859_5, ISO_8859_6, ISO_8859_7, ISO_8859_8, WINDOWS_1254];

/// `has_pages` says whether any string may have a `\P`.
pub(super) fn spell_out(graph: &mut Graph, has_pages: bool) {
    let spell = |name: &mut String, attributes: &mut Vec<Attribute>| {
        if let Some(long) = long_name(name) {
            *name = long.to_owned();
        }
        if has_pages {
            attributes.iter_mut().for_each(decode_strings);
        }
    };
    for entity in graph.entities.values_mut() {
        match entity {
            RawEntity::Simple { name, attributes, .. } => spell(name, attributes),
            RawEntity::Complex { parts, .. } => {
                parts.iter_mut().for_each(|part| spell(&mut part.name, &mut part.attributes))
            }
        }
    }
}

fn decode_strings(attribute: &mut Attribute) {
    match attribute {
        Attribute::String(text) => *text = decode_pages(text),
        Attribute::List(items) => items.iter_mut().for_each(decode_strings),
        Attribute::Typed { value, .. } => decode_strings(value),
        _ => {}
    }
}

/// `\S\` and a character stand for the byte 128 above that, in the page that was last chosen.
fn decode_pages(mut text: &str) -> String {
    let mut decoded = String::new();
    let mut page = None;
    while let Some(first) = text.chars().next() {
        let length = match (text.as_bytes(), page) {
            ([b'\\', b'P', letter @ b'B'..=b'I', b'\\', ..], _) => {
                page = Some(PAGES[usize::from(letter - b'B')]);
                4
            }
            (&[b'\\', b'S', b'\\', low @ b' '..=b'~', ..], Some(page)) => {
                decoded += &page.decode_without_bom_handling(&[low + 128]).0;
                4
            }
            _ => {
                decoded.push(first);
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    decoded
}

/// The standard gives each entity a name of at most six letters. These are the ones that the reader asks for by name.
fn long_name(short: &str) -> Option<&'static str> {
    Some(match short {
        "A2PL2D" => "AXIS2_PLACEMENT_2D",
        "A2PL3D" => "AXIS2_PLACEMENT_3D",
        "ABSR" => "ADVANCED_BREP_SHAPE_REPRESENTATION",
        "ADVFC" => "ADVANCED_FACE",
        "AEIA" => "APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT",
        "APDCRF" => "APPLIED_DOCUMENT_REFERENCE",
        "ASCMUS" => "ASSEMBLY_COMPONENT_USAGE",
        "AX1PLC" => "AXIS1_PLACEMENT",
        "BLNRSL" => "BOOLEAN_RESULT",
        "BNDCR" => "BOUNDARY_CURVE",
        "BNDPCR" => "BOUNDED_PCURVE",
        "BNSRCR" => "BOUNDED_SURFACE_CURVE",
        "BRWTVD" => "BREP_WITH_VOIDS",
        "BSCWK" => "B_SPLINE_CURVE_WITH_KNOTS",
        "BSPCR" => "B_SPLINE_CURVE",
        "BSPSR" => "B_SPLINE_SURFACE",
        "BSSWK" => "B_SPLINE_SURFACE_WITH_KNOTS",
        "BZRCRV" => "BEZIER_CURVE",
        "BZRSRF" => "BEZIER_SURFACE",
        "CCOS" => "COMPOSITE_CURVE_ON_SURFACE",
        "CDORSI" => "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM",
        "CDS" => "CC_DESIGN_SPECIFICATION_REFERENCE",
        "CDSR" => "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION",
        "CLRRGB" => "COLOUR_RGB",
        "CLSSHL" => "CLOSED_SHELL",
        "CMPCRV" => "COMPOSITE_CURVE",
        "CMTRFC" => "COMPLEX_TRIANGULATED_FACE",
        "CNBSUN" => "CONVERSION_BASED_UNIT",
        "CNCSRF" => "CONICAL_SURFACE",
        "CRBNSR" => "CURVE_BOUNDED_SURFACE",
        "CRTPNT" => "CARTESIAN_POINT",
        "CSGSLD" => "CSG_SOLID",
        "CSSHRP" => "CSG_SHAPE_REPRESENTATION",
        "CTO3" => "CARTESIAN_TRANSFORMATION_OPERATOR_3D",
        "CTSS" => "COMPLEX_TRIANGULATED_SURFACE_SET",
        "CYLSRF" => "CYLINDRICAL_SURFACE",
        "DCMFL" => "DOCUMENT_FILE",
        "DGTRSR" => "DEGENERATE_TOROIDAL_SURFACE",
        "EBWM" => "EDGE_BASED_WIREFRAME_MODEL",
        "EDGCRV" => "EDGE_CURVE",
        "EDGLP" => "EDGE_LOOP",
        "ELLPS" => "ELLIPSE",
        "EXARSL" => "EXTRUDED_AREA_SOLID",
        "EXFCSL" => "EXTRUDED_FACE_SOLID",
        "FASC" => "FILL_AREA_STYLE_COLOUR",
        "FBSM" => "FACE_BASED_SURFACE_MODEL",
        "FBSR" => "FACETED_BREP_SHAPE_REPRESENTATION",
        "FCOTBN" => "FACE_OUTER_BOUND",
        "FCSRF" => "FACE_SURFACE",
        "FCTBR" => "FACETED_BREP",
        "GBSSR" => "GEOMETRICALLY_BOUNDED_SURFACE_SHAPE_REPRESENTATION",
        "GBWSR" => "GEOMETRICALLY_BOUNDED_WIREFRAME_SHAPE_REPRESENTATION",
        "GMCRST" => "GEOMETRIC_CURVE_SET",
        "GMTST" => "GEOMETRIC_SET",
        "GUAC" => "GLOBAL_UNIT_ASSIGNED_CONTEXT",
        "HLSPSL" => "HALF_SPACE_SOLID",
        "HYPRBL" => "HYPERBOLA",
        "INTCRV" => "INTERSECTION_CURVE",
        "INVSBL" => "INVISIBILITY",
        "ITDFTR" => "ITEM_DEFINED_TRANSFORMATION",
        "LNGUNT" => "LENGTH_UNIT",
        "MNSLBR" => "MANIFOLD_SOLID_BREP",
        "MPPITM" => "MAPPED_ITEM",
        "MSSR" => "MANIFOLD_SURFACE_SHAPE_REPRESENTATION",
        "MSWTUN" => "MEASURE_WITH_UNIT",
        "NAUO" => "NEXT_ASSEMBLY_USAGE_OCCURRENCE",
        "NMSSR" => "NON_MANIFOLD_SURFACE_SHAPE_REPRESENTATION",
        "OFFSRF" => "OFFSET_SURFACE",
        "OPNSHL" => "OPEN_SHELL",
        "ORCLSH" => "ORIENTED_CLOSED_SHELL",
        "ORNEDG" => "ORIENTED_EDGE",
        "ORNFC" => "ORIENTED_FACE",
        "OROPSH" => "ORIENTED_OPEN_SHELL",
        "ORSI" => "OVER_RIDING_STYLED_ITEM",
        "OTBNCR" => "OUTER_BOUNDARY_CURVE",
        "PDWAD" => "PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS",
        "PLANUN" => "PLANE_ANGLE_UNIT",
        "PLYLN" => "POLYLINE",
        "PLYLP" => "POLY_LOOP",
        "PRBL" => "PARABOLA",
        "PRDDFN" => "PRODUCT_DEFINITION",
        "PRDFRL" => "PRODUCT_DEFINITION_RELATIONSHIP",
        "PRLYAS" => "PRESENTATION_LAYER_ASSIGNMENT",
        "QSUNCR" => "QUASI_UNIFORM_CURVE",
        "QSUNSR" => "QUASI_UNIFORM_SURFACE",
        "RBSC" => "RATIONAL_B_SPLINE_CURVE",
        "RBSS" => "RATIONAL_B_SPLINE_SURFACE",
        "RCTRSR" => "RECTANGULAR_TRIMMED_SURFACE",
        "RGANWD" => "RIGHT_ANGULAR_WEDGE",
        "RGCRCN" => "RIGHT_CIRCULAR_CONE",
        "RGCRCY" => "RIGHT_CIRCULAR_CYLINDER",
        "RPRRLT" => "REPRESENTATION_RELATIONSHIP",
        "RPRSNT" => "REPRESENTATION",
        "RRWT" => "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION",
        "RVARSL" => "REVOLVED_AREA_SOLID",
        "RVFCSL" => "REVOLVED_FACE_SOLID",
        "SBSM" => "SHELL_BASED_SURFACE_MODEL",
        "SHDFRP" => "SHAPE_DEFINITION_REPRESENTATION",
        "SHPASP" => "SHAPE_ASPECT",
        "SHPRPR" => "SHAPE_REPRESENTATION",
        "SHRPRL" => "SHAPE_REPRESENTATION_RELATIONSHIP",
        "SHUO" => "SPECIFIED_HIGHER_USAGE_OCCURRENCE",
        "SL" => "SURFACE_OF_LINEAR_EXTRUSION",
        "SLDRPL" => "SOLID_REPLICA",
        "SMCRV" => "SEAM_CURVE",
        "SPHSRF" => "SPHERICAL_SURFACE",
        "SRFCRV" => "SURFACE_CURVE",
        "SROFRV" => "SURFACE_OF_REVOLUTION",
        "SRSTRN" => "SURFACE_STYLE_RENDERING",
        "SRSTTR" => "SURFACE_STYLE_TRANSPARENT",
        "SRSTUS" => "SURFACE_STYLE_USAGE",
        "SSFA" => "SURFACE_STYLE_FILL_AREA",
        "SSRWP" => "SURFACE_STYLE_RENDERING_WITH_PROPERTIES",
        "STYITM" => "STYLED_ITEM",
        "SUNT" => "SI_UNIT",
        "TRDSRF" => "TOROIDAL_SURFACE",
        "TRMCRV" => "TRIMMED_CURVE",
        "TRNFC" => "TRIANGULATED_FACE",
        "TRSRST" => "TRIANGULATED_SURFACE_SET",
        "TSSHRP" => "TESSELLATED_SHAPE_REPRESENTATION",
        "TSSSHL" => "TESSELLATED_SHELL",
        "TSSSLD" => "TESSELLATED_SOLID",
        "UNFCRV" => "UNIFORM_CURVE",
        "UNFSRF" => "UNIFORM_SURFACE",
        "VRTLP" => "VERTEX_LOOP",
        _ => return None,
    })
}
