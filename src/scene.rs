//! The scene graph: nodes, links, instances, the selection, queries and edits.
//!
//! A [`Scene`] is read through `&Scene`, and changed through an [`Edit`]. A [`Listener`] reads the changes.

pub use pleach_scene::{
    Blob, BodyId, Change, ChangeKind, Changes, Content, Counts, Duplicate, Edit, Holder, InstanceIds,
    Instances, LightKind, LinkId, LinkPath, MaterialId, NodeId, PartsLayout, PartsRow, PieceMeasures,
    PlacedPart, RayOptions, Redirect, Ref, Revision, SavedViewId, SceneError, Scope, SelectionIter,
    SelectionMut, Target, UpAxis, Value, format_length, format_number,
};

#[doc(alias("property", "user data", "userData", "TDF_Attribute"))]
pub use pleach_scene::Attribute;
#[doc(alias("solid", "primitive", "SoShape"))]
pub use pleach_scene::Body;
#[doc(alias("traverse", "iterator", "TopExp_Explorer", "SoCallbackAction"))]
pub use pleach_scene::Cursor;
#[doc(alias("intersection", "SoPickedPoint"))]
pub use pleach_scene::Hit;
#[doc(alias("occurrence", "SoPath", "XCAFPrs_DocumentNode", "XCAFDoc_AssemblyItemId"))]
pub use pleach_scene::Instance;
#[doc(alias("SoLight", "V3d_Light"))]
pub use pleach_scene::Light;
#[doc(alias("component", "placement", "TopLoc_Location", "NAUO", "SoTransform"))]
pub use pleach_scene::Link;
#[doc(alias("observer", "sensor", "notification", "SoNodeSensor"))]
pub use pleach_scene::Listener;
#[doc(alias("display attributes", "style", "visibility", "XCAFPrs_Style", "Prs3d_Drawer"))]
pub use pleach_scene::Look;
#[doc(alias("align", "constraint", "joint", "concentric", "coincident"))]
pub use pleach_scene::Mate;
#[doc(alias("prototype", "product", "assembly", "TDF_Label", "SoNode", "Object3D"))]
pub use pleach_scene::Node;
#[doc(alias("instance style", "SHUO"))]
pub use pleach_scene::Override;
#[doc(alias("BOM", "bill of materials"))]
pub use pleach_scene::PartsList;
#[doc(alias("purpose", "PMI"))]
pub use pleach_scene::Role;
#[doc(alias("named view", "viewpoint", "bookmark"))]
pub use pleach_scene::SavedView;
#[doc(alias("scene graph", "XCAFDoc_ShapeTool", "SoSeparator"))]
pub use pleach_scene::Scene;
#[doc(alias("selection set", "AIS_Selection", "SoSelection"))]
pub use pleach_scene::Selection;
#[doc(alias("coordinate system"))]
pub use pleach_scene::Space;
#[doc(alias("layer filter", "layers", "XCAFDoc_LayerTool"))]
pub use pleach_scene::Subset;
#[doc(alias("face", "edge", "vertex", "TopoDS_Face", "TopoDS_Edge", "TopoDS_Vertex"))]
pub use pleach_scene::Subshape;
#[doc(alias("units", "length unit", "UnitsMethods_LengthUnit"))]
pub use pleach_scene::Unit;
