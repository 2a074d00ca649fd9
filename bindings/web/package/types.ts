// The plain values of the API. Their names and meanings are those of the Python package.

import type { Instance, Subshape } from './instance.ts';

export type Vector = readonly [number, number, number];
/** In CSS pixels from the top left of a view. */
export type Pixel = readonly [number, number];
/** 16 numbers, column by column, as in `DOMMatrix.toFloat64Array()` and three.js. */
export type Matrix = ArrayLike<number>;
/** `"#rrggbb"`, `"#rrggbbaa"` or a name such as `"red"`. */
export type Color = string;
export type Many<T> = T | Iterable<T>;
/** A whole instance, or one of its faces, edges and vertices. */
export type Item = Instance | Subshape;
export type Value = null | boolean | number | bigint | string | Uint8Array | Item | Value[] | { [key: string]: Value };

export type Unit = 'um' | 'mm' | 'cm' | 'm' | 'in' | 'ft';
export type UpAxis = 'y' | 'z';
/** Whether an edit changes one instance, or every instance that shares what is edited. */
export type Scope = 'this_instance' | 'all_uses';
export type Space = 'world' | 'parent' | 'local';
export type NodeKind = 'group' | 'part' | 'camera' | 'light';
export type SubshapeKind = 'face' | 'edge' | 'vertex';
export type ChangeKind = 'structure' | 'transform' | 'appearance' | 'attribute' | 'selection' | 'saved_view';
export type Mode = 'shaded' | 'shaded_with_edges' | 'wireframe' | 'hidden_line' | 'x_ray';
export type Side = 'iso' | 'front' | 'back' | 'left' | 'right' | 'top' | 'bottom';
export type MeasureKind = 'distance' | 'least_distance' | 'angle' | 'diameter' | 'radius' | 'length' | 'thickness';
export type GizmoKind = 'translate' | 'rotate' | 'scale';
export type MousePreset = 'default' | 'blender' | 'fusion' | 'onshape' | 'solidworks';
export type Overlay =
  | 'annotations' | 'axes' | 'balloons' | 'grid' | 'highlight' | 'node_shapes' | 'statistics' | 'trails' | 'view_cube';

export interface Progress {
  stage: 'download' | 'work';
  /** From 0 to 1, if it is known. */
  fraction: number | null;
}

export interface Bounds {
  min: Vector;
  max: Vector;
}

export interface Plane {
  point: Vector;
  /** Points to the side that a section keeps. */
  normal: Vector;
}

export interface Camera {
  eye: Vector;
  target: Vector;
  up: Vector;
  projection: 'perspective' | 'orthographic';
  /** In degrees, from bottom to top. */
  fieldOfView: number;
}

export interface Mesh {
  /** x, y and z of each vertex. */
  positions: ArrayLike<number>;
  /** Three indices for each triangle. */
  triangles: ArrayLike<number>;
  normals?: ArrayLike<number>;
  /** The id of each triangle's face. */
  faceIds?: ArrayLike<number>;
}

export interface InstanceFacts {
  kind: NodeKind;
  /** The name of what the instance is a use of. */
  nodeName: string;
  /** How many instances that has. */
  quantity: number;
  partCount: number;
  triangleCount: number;
  isVisible: boolean;
  transform: Matrix;
  worldTransform: Matrix;
}

/** What a face, an edge or a vertex can tell, in the world. Each lacks some of it. */
export interface Geometry {
  /** Such as `"plane"`, `"cylinder"`, `"circle"` or `"point"`. */
  shape: string;
  area: number | null;
  length: number | null;
  radius: number | null;
  /** The centre, a point of the axis or of the plane, the start of a line, or the place of a vertex. */
  origin: Vector | null;
  /** The direction of the axis or of a line, or the outward normal of a plane. */
  direction: Vector | null;
  /** Whether a round face is hollow, as a hole is. */
  isConcave: boolean;
  isApproximate: boolean;
}

/** One fact of a measurement, in the document's unit, kilograms or degrees. */
export interface Reading {
  /** Such as `"diameter"` or `"size_x"`. */
  name: string;
  /** The name as a user reads it. */
  label: string;
  value: number;
  text: string;
  /** Whether it comes from a mesh, for lack of exact geometry. */
  isApproximate: boolean;
  /** The two points between which it was taken. */
  points: [Vector, Vector] | null;
}

export interface Hit {
  instance: Instance;
  subshape: Subshape | null;
  point: Vector;
  normal: Vector;
  distance: number;
}

export interface Clash {
  kind: 'interference' | 'contact' | 'clearance';
  parts: [Instance, Instance];
  distance: number;
  points: [Vector, Vector];
  isApproximate: boolean;
}

/** A row of a parts list. `volume` and `mass` are those of one piece, and `instance` is the first of them. */
export interface PartsRow {
  item: number;
  level: number;
  quantity: number;
  name: string;
  number: string;
  revision: string;
  description: string;
  material: string;
  volume: number | null;
  mass: number | null;
  isApproximate: boolean;
  isAssembly: boolean;
  instance: Instance;
}

/** A dimension, a note or a piece of PMI. */
export interface Annotation {
  id: string;
  name: string;
  text: string;
  isHidden: boolean;
  /** The dimensions, tolerances and datums that it states. */
  requirements: Value[];
  attachedTo: Item[];
}

export interface OutlineRow {
  /** For a body, the part that has it. */
  instance: Instance;
  kind: NodeKind | 'body';
  label: string;
  level: number;
  /** The row's index among its siblings, and their number. */
  position: number;
  siblings: number;
  /** Null if no rows can stand under this one. */
  isExpanded: boolean | null;
  isSelected: boolean;
  isHiddenByView: boolean;
  isHiddenByDocument: boolean;
}

export interface FrameFacts {
  /** The milliseconds from the handling of input to the last WebGL call. */
  cpuTime: number;
  /** The milliseconds until the frame was drawn. */
  time: number;
  draws: number;
  triangles: number;
}
