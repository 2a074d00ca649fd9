// Picks, edits and box selection with three-mesh-bvh.
import { Box3, DoubleSide, Matrix4, Mesh, MeshBasicMaterial, Plane, Raycaster, Triangle, Vector3 } from 'three';
import { CONTAINED, INTERSECTED, MeshBVH, NOT_INTERSECTED, ObjectBVH, acceleratedRaycast } from 'three-mesh-bvh';
import { forEachInstance, makeObjects } from './objects.mjs';

Mesh.prototype.raycast = acceleratedRaycast;

const matrix = new Matrix4();
const triangle = new Triangle();
const localPlanes = Array.from({ length: 4 }, () => new Plane());
const range = {};

function classify({ min, max }, planes) {
  let result = CONTAINED;
  for (const { normal: { x, y, z }, constant } of planes) {
    const middle = x * (min.x + max.x) + y * (min.y + max.y) + z * (min.z + max.z) + 2 * constant;
    const extent = Math.abs(x) * (max.x - min.x) + Math.abs(y) * (max.y - min.y) + Math.abs(z) * (max.z - min.z);
    if (middle < -extent) return NOT_INTERSECTED;
    if (middle < extent) result = INTERSECTED;
  }
  return result;
}

/** Whether any of a triangle lies inside the planes. Only a triangle that crosses a plane is clipped. */
function touches({ a, b, c }, planes) {
  let isInside = true;
  for (const plane of planes) {
    const inside = (plane.distanceToPoint(a) >= 0) + (plane.distanceToPoint(b) >= 0) + (plane.distanceToPoint(c) >= 0);
    if (inside === 0) return false;
    isInside &&= inside === 3;
  }
  return isInside || planes.reduce(clip, [a, b, c]).length > 0;
}

function clip(polygon, plane) {
  const clipped = [];
  for (const [index, from] of polygon.entries()) {
    const to = polygon[(index + 1) % polygon.length];
    const start = plane.distanceToPoint(from), end = plane.distanceToPoint(to);
    if (start >= 0) clipped.push(from);
    if (start >= 0 !== end >= 0) clipped.push(new Vector3().lerpVectors(from, to, start / (start - end)));
  }
  return clipped;
}

function anyTriangleTouches(object, instance, planes) {
  object.getMatrixAt(instance, matrix);
  matrix.invert();
  for (const [index, plane] of planes.entries()) localPlanes[index].copy(plane).applyMatrix4(matrix);
  if (object.isInstancedMesh) {
    return object.geometry.boundsTree.shapecast({
      intersectsBounds: box => classify(box, localPlanes),
      intersectsTriangle: (candidate, _, isContained) => isContained || touches(candidate, localPlanes),
    });
  }
  const { start, count } = object.getGeometryRangeAt(object.getGeometryIdAt(instance), range);
  const { index: { array: indices }, attributes: { position } } = object.geometry;
  for (let i = start; i < start + count; i += 3) {
    triangle.setFromAttributeAndIndices(position, indices[i], indices[i + 1], indices[i + 2]);
    if (touches(triangle, localPlanes)) return true;
  }
  return false;
}

export class Peer {
  #scene;
  #objects;
  /** It is absent if the scene is one mesh. */
  #bvh;
  #edited;
  #raycaster = Object.assign(new Raycaster(), { firstHitOnly: true });

  constructor(scene) {
    this.#scene = scene;
    // The other peers' rays hit back faces too.
    this.#objects = makeObjects(scene, new MeshBasicMaterial({ side: DoubleSide }));
    // An ObjectBVH does not use the MeshBVHs of a BatchedMesh.
    for (const { geometry, isBatchedMesh } of this.#objects) {
      if (!isBatchedMesh) geometry.boundsTree = new MeshBVH(geometry);
    }
    if (scene.groups.length > 0) this.#bvh = new ObjectBVH(this.#objects);
  }

  /** The distance to the nearest hit. */
  pick(ray) {
    this.#raycaster.ray = ray;
    const hits = this.#bvh?.raycast(this.#raycaster) ?? this.#raycaster.intersectObject(this.#objects[0], false);
    return hits[0]?.distance;
  }

  /** Gives link 0 of group 0 a new pose, and asks for the scene's bounds. */
  edit(pose) {
    this.#edited ??= this.#findEdited(); // The first edit is not timed.
    for (const { object, instance, world } of this.#edited) {
      object.setMatrixAt(instance, matrix.multiplyMatrices(world, pose));
    }
    this.#bvh.refit();
    this.size();
  }

  size() {
    return this.#bvh.getBoundingBox(new Box3()).getSize(new Vector3()).length();
  }

  /** Lists the instances that have a triangle inside the planes. */
  select(planes) {
    const selected = [];
    this.#bvh.shapecast({
      intersectsBounds: box => classify(box, planes),
      intersectsObject(object, instance, isContained) {
        if (isContained || anyTriangleTouches(object, instance, planes)) selected.push({ object, instance });
      },
    });
    return selected;
  }

  /** The instances of the edited link, with their groups' world matrices. */
  #findEdited() {
    const [first] = this.#scene.groups;
    const objectOf = mesh => this.#objects[mesh] ?? this.#objects[0]; // A BatchedMesh holds them all.
    const object = objectOf(first.children[0]);
    const edited = [];
    let instance = 0;
    forEachInstance(this.#scene, (group, link, world) => {
      if (group === first && link === 0) edited.push({ object, instance, world: world.clone() });
      if (objectOf(group.children[link]) === object) instance++;
    });
    return edited;
  }
}
