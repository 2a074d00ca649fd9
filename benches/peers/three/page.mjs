// Times frames in the browser, as harness/viewer.hpp does for the peers in C++.
import {
  AmbientLight, DirectionalLight, LineBasicMaterial, MeshLambertMaterial, Scene, WebGLRenderer,
} from 'three';
import { makeObjects } from './objects.mjs';
import { ArrayFile, HEIGHT, WIDTH, cameraFor, readScene, readWorkload, repeat } from './workload.mjs';

const fetchArrays = async url => new ArrayFile(await (await fetch(url)).arrayBuffer());

const file = await fetchArrays('/scene');
const workload = readWorkload(file);
const source = readScene(file, workload);
const material = new MeshLambertMaterial({ color: 0xcccccc });
const headlight = new DirectionalLight(0xffffff, 2);
const scene = new Scene().add(headlight, new AmbientLight(0xffffff, 0.2), ...makeObjects(source, material));
const renderer = new WebGLRenderer({ antialias: false });
renderer.setSize(WIDTH, HEIGHT);
const gl = renderer.getContext();
let hasEdges = false;

/** three.js has no class for instanced or batched lines, but its renderer draws whatever has the flags of lines. */
async function addEdges() {
  const edges = await fetchArrays('/edges');
  const meshes = source.meshes.map(({ positions }) => ({ positions, indices: edges.read(Uint32Array) }));
  for (const object of makeObjects({ ...source, meshes }, new LineBasicMaterial({ color: 0x1a1a1a }))) {
    scene.add(Object.assign(object, { isMesh: false, isLine: true, isLineSegments: true }));
  }
  Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
  hasEdges = true;
}

function readPixels(width, height) {
  const pixels = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}

/** The operation's name says which frames to time. The picture of a `frame-` operation goes to the server. */
export async function measure(op) {
  if (op.includes('-edges-') && !hasEdges) await addEdges();
  if (!op.includes('-edges-') && hasEdges) throw new Error('frames with edges must come last');
  const cameras = [0, 1].map(n => cameraFor(workload, op.endsWith('-closeup'), n));
  const frame = n => {
    const camera = cameras[n % 2];
    camera.getWorldDirection(headlight.position).negate();
    renderer.render(scene, camera);
    readPixels(1, 1); // Chromium's finish() does not wait for the pixels.
  };
  repeat(1, 10, 0.4, frame);
  const { samples, meanMs } = repeat(2, 100, 0.6, n => frame(n + 1));
  if (gl.isContextLost()) throw new Error('the WebGL context was lost');
  const name = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  const result = { value: meanMs, unit: 'ms', samples, renderer: name, draws: renderer.info.render.calls };
  if (op.startsWith('frame-')) {
    if (samples % 2) frame(0);
    await fetch('/picture', { method: 'POST', body: readPixels(WIDTH, HEIGHT) });
  }
  return result;
}
