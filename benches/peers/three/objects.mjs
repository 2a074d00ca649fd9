// Turns a scene into three.js objects. An Object3D has one parent, so the groups are flattened to instances.
import { BatchedMesh, BufferAttribute, BufferGeometry, InstancedMesh, Matrix4, Mesh } from 'three';
import { poseOf } from './workload.mjs';

/** With more meshes than this, one BatchedMesh takes the place of an InstancedMesh and a draw call for each. */
const MAX_INSTANCED_MESHES = 1000;

export function makeGeometry({ positions, normals, indices }) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  if (normals) geometry.setAttribute('normal', new BufferAttribute(normals, 3));
  return geometry.setIndex(new BufferAttribute(indices, 1));
}

/** Visits each link to a mesh in each instance of its group, with the world matrix of that group. */
export function forEachInstance({ meshes, groups }, visit) {
  const worlds = [new Matrix4()];
  const descend = (group, depth) => {
    for (let link = 0; link < group.children.length; link++) {
      const child = group.children[link];
      if (child < meshes.length) {
        visit(group, link, worlds[depth]);
      } else {
        poseOf(group, link, worlds[depth + 1] ??= new Matrix4()).premultiply(worlds[depth]);
        descend(groups[child - meshes.length], depth + 1);
      }
    }
  };
  descend(groups.at(-1), 0);
}

/** How many instances each mesh has. */
function instanceCounts({ meshes, groups }) {
  const counts = new Uint32Array(meshes.length + groups.length).fill(1, -1);
  for (let index = groups.length - 1; index >= 0; index--) {
    for (const child of groups[index].children) counts[child] += counts[meshes.length + index];
  }
  return counts.subarray(0, meshes.length);
}

function makeInstanced(scene, material) {
  const counts = instanceCounts(scene);
  const objects = scene.meshes.map((mesh, index) => new InstancedMesh(makeGeometry(mesh), material, counts[index]));
  const filled = new Uint32Array(objects.length);
  const matrix = new Matrix4();
  forEachInstance(scene, (group, link, world) => {
    const mesh = group.children[link];
    objects[mesh].setMatrixAt(filled[mesh]++, poseOf(group, link, matrix).premultiply(world));
  });
  return objects;
}

function makeBatched(scene, material) {
  const instances = instanceCounts(scene).reduce((sum, count) => sum + count);
  const vertices = scene.meshes.reduce((sum, mesh) => sum + mesh.positions.length / 3, 0);
  const indices = scene.meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0);
  const batch = new BatchedMesh(instances, vertices, indices, material);
  batch.sortObjects = false; // Everything is opaque.
  for (const mesh of scene.meshes) batch.addGeometry(makeGeometry(mesh));
  const matrix = new Matrix4();
  forEachInstance(scene, (group, link, world) => {
    batch.setMatrixAt(batch.addInstance(group.children[link]), poseOf(group, link, matrix).premultiply(world));
  });
  return [batch];
}

/** One Mesh, one BatchedMesh, or an InstancedMesh for each mesh. Instances are numbered in the order of traversal. */
export function makeObjects(scene, material) {
  let objects;
  if (scene.groups.length === 0) objects = [new Mesh(makeGeometry(scene.meshes[0]), material)];
  else if (scene.meshes.length > MAX_INSTANCED_MESHES) objects = makeBatched(scene, material);
  else objects = makeInstanced(scene, material);
  for (const object of objects) object.matrixAutoUpdate = false;
  return objects;
}
