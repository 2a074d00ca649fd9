//! The stored types of the file format. They are separate from the types in memory, so that those can change freely.
//! The order of fields and variants defines the format, so a new version may only append variants.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::container::Tag;

pub(super) const HEAD: Tag = *b"HEAD";
pub(super) const GRAPH: Tag = *b"GRPH";
pub(super) const SELECTION: Tag = *b"SLCT";
pub(super) const HISTORY: Tag = *b"HIST";
pub(super) const INDEX: Tag = *b"INDX";

pub(super) type Id = NonZeroU64;
pub(super) type Path = Vec<Id>;
pub(super) type Digest = [u8; 16];

macro_rules! serializable {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize)] $item)* };
}

serializable! {
    pub(super) struct Head {
        pub(super) id: [u8; 16],
        pub(super) unit: Option<Unit>,
        pub(super) z_is_up: bool,
        pub(super) highest_id: u64,
    }

    pub(super) enum Unit { Millimeter, Centimeter, Meter, Inch, Foot, Micrometer }

    pub(super) struct IndexEntry {
        pub(super) kind: AssetKind,
        pub(super) digest: Digest,
        pub(super) bytes: Extent,
        pub(super) mesh: Option<MeshEntry>,
    }

    pub(super) struct Extent {
        pub(super) length: u64,
        pub(super) unpacked_length: u64,
        pub(super) checksum: [u8; 8],
    }

    pub(super) struct MeshEntry {
        pub(super) topology: Topology,
        pub(super) origin: [f64; 3],
        pub(super) min: [f64; 3],
        pub(super) max: [f64; 3],
        pub(super) radius: f64,
        pub(super) elements: u32,
        pub(super) faces: u32,
        pub(super) impostor_side: f32,
        /// `None` for white.
        pub(super) impostor_color: Option<[f32; 4]>,
        pub(super) exact: Option<Digest>,
        pub(super) levels: Option<Extent>,
    }

    pub(super) enum Topology { Triangles, Lines, Points }

    /// An entry of the index of version 1.
    #[derive(PartialEq)]
    pub(super) struct BoundsEntry {
        pub(super) min: [f64; 3],
        pub(super) max: [f64; 3],
        pub(super) vertices: u64,
        pub(super) elements: u64,
        pub(super) triangles: u64,
        pub(super) faces: u64,
    }

    pub(super) struct Selection {
        pub(super) items: Vec<Path>,
        pub(super) active: Option<Path>,
        /// For each subshape: the index of its item, the id of its body, its kind and its id.
        pub(super) subshapes: Vec<(u64, u64, SubshapeKind, u64)>,
    }

    pub(super) enum SubshapeKind { Face, Edge, Vertex }

    pub(super) enum Change<'a> {
        NodeAdded(Id, #[serde(borrow)] Node<'a>),
        NodeRemoved(Id, Node<'a>),
        NodeChanged(Id, Node<'a>, Node<'a>),
        LinkAdded(Id, Link<'a>, Option<Id>),
        LinkRemoved(Id, Link<'a>, Option<Id>),
        LinkChanged(Id, Link<'a>, Link<'a>),
        LinkReordered(Id, Option<Id>, Option<Id>),
        Redirected(Vec<(Path, Path)>),
        MaterialAdded(Id, Material<'a>),
        MaterialRemoved(Id, Material<'a>),
        MaterialChanged(Id, Material<'a>, Material<'a>),
        OverrideChanged(Path, Override, Override),
        AttributeChanged(Holder, &'a str, Vec<Token<'a>>, Vec<Token<'a>>),
        SavedViewChanged(Id, Option<(&'a str, Camera)>, Option<(&'a str, Camera)>),
        ConventionsChanged([(Option<Unit>, bool); 2]),
    }

    pub(super) struct Node<'a> {
        pub(super) name: &'a str,
        pub(super) look: Look,
        #[serde(borrow)]
        pub(super) content: Content<'a>,
    }

    pub(super) enum Content<'a> {
        Group,
        /// A part as version 1 wrote it. The id of each body is its index.
        NumberedPart(Vec<(Digest, Option<Id>, Option<Collider>)>),
        Camera(Camera),
        Light { kind: LightKind, color: [f32; 4], intensity: f64, range: Option<f64> },
        Part { next_body_id: u64, #[serde(borrow)] bodies: Vec<Body<'a>> },
    }

    pub(super) struct Body<'a> {
        pub(super) id: u64,
        pub(super) name: &'a str,
        pub(super) is_visible: bool,
        pub(super) mesh: Digest,
        pub(super) material: Option<Id>,
        /// In the order of the faces' ids.
        pub(super) face_materials: Vec<(u64, Id)>,
        pub(super) collider: Option<Collider>,
    }

    pub(super) enum Collider { Box([f64; 3], [f64; 3]), Capsule([f64; 3], [f64; 3], f64) }

    pub(super) enum LightKind { Directional, Point, Spot(f64, f64) }

    pub(super) struct Camera {
        pub(super) target: [f64; 3],
        pub(super) rotation: [f64; 4],
        pub(super) distance: f64,
        pub(super) field_of_view: f64,
        pub(super) is_orthographic: bool,
        pub(super) depth_range: Option<(f64, f64)>,
    }

    pub(super) struct Link<'a> {
        pub(super) parent: Id,
        pub(super) child: Id,
        pub(super) transform: [f64; 12],
        pub(super) name: &'a str,
        pub(super) look: Look,
        pub(super) layers: u64,
        pub(super) role: Role,
    }

    pub(super) enum Role { Model, Construction, Annotation }

    pub(super) struct Look(pub(super) bool, pub(super) bool, pub(super) Option<Id>);

    pub(super) struct Override(pub(super) Option<bool>, pub(super) Option<bool>, pub(super) Option<Id>);

    pub(super) struct Material<'a> {
        pub(super) name: &'a str,
        pub(super) color: [f32; 4],
        pub(super) texture: Option<Digest>,
        pub(super) metallic: f32,
        pub(super) roughness: f32,
        pub(super) emissive: [f32; 4],
        pub(super) alpha_mode: AlphaMode,
        pub(super) two_sided: bool,
        pub(super) unlit: bool,
        pub(super) line_width: f32,
        pub(super) point_size: f32,
    }

    pub(super) enum AlphaMode { Opaque, Cutoff(f32), Blend }

    pub(super) enum Holder {
        Document,
        Node(Id),
        Link(Id),
        Instance(Path),
        Material(Id),
        SavedView(Id),
        Body(Id, u64),
        Subshape(Id, (u64, SubshapeKind, u64)),
    }

    /// An attribute's value is a list of tokens in pre-order. An empty list means that the attribute is absent.
    pub(super) enum Token<'a> {
        Null,
        Bool(bool),
        Integer(i128),
        Number(f64),
        Text(&'a str),
        List(u64),
        Map(Vec<&'a str>),
        Blob(Digest),
        Node(Id),
        Instance(Path),
        Subshape(Path, (u64, SubshapeKind, u64)),
    }

    /// Only a record has `Unreadable`. Its bytes are an `IndexEntry`.
    pub(super) enum AssetKind { Mesh, Texture, Blob, Exact, Unreadable }

    /// `Commit` and `Amend` are followed by a list of changes and two selections, like a step in the history.
    pub(super) enum Operation<'a> {
        Commit { highest_id: u64, name: &'a str },
        Amend { highest_id: u64 },
        Undo,
        Redo,
        Trim { done: u64, undone: u64 },
        Refine(Vec<(Id, Digest, Digest)>),
        Select(Selection),
        Saving(Digest),
    }
}
