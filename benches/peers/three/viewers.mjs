// What browser.mjs times in the page. Each time includes loading the libraries.

const [WIDTH, HEIGHT] = [1280, 720];
let view;

function nextFrame(own) {
  return new Promise(resolve => own.addEventListener('frame', event => resolve(event.detail), { once: true }));
}

async function showInViewer(url) {
  await import('pleach');
  document.body.innerHTML = `<pleach-viewer src="${url}" style="height: ${HEIGHT}px"></pleach-viewer>`;
  await document.body.firstChild.ready;
  return document.body.firstChild.view;
}

export async function pleachStep(url) {
  const start = performance.now();
  view = await showInViewer(url);
  const read = performance.now() - start;
  await nextFrame(view);
  const picture = performance.now() - start;
  return { read, picture, triangles: (await view.document.root.facts()).triangleCount };
}

/** The first picture is the first frame that has more triangles than the overlays. */
export async function pleachOpen(url) {
  const start = performance.now();
  view = await showInViewer(url);
  const openBytes = await modelBytes();
  while ((await nextFrame(view)).triangles < 5000);
  const first = { openBytes, pictureBytes: await modelBytes(), pictureMs: performance.now() - start };
  await view.settled();
  return { ...first, restingBytes: await modelBytes(), restingMs: performance.now() - start };
}

export function pleachNextFrame() {
  return nextFrame(view);
}

/** A renderer with a headlight, and a function that draws an object from a side, whole. */
function stage(three, object, up) {
  const renderer = new three.WebGLRenderer({ antialias: true });
  renderer.setSize(WIDTH, HEIGHT);
  document.body.append(renderer.domElement);
  const light = new three.DirectionalLight(0xffffff, 2);
  const scene = new three.Scene().add(light, new three.AmbientLight(0xffffff, 0.4), object);
  const { center, radius } = new three.Box3().setFromObject(object).getBoundingSphere(new three.Sphere());
  const camera = new three.PerspectiveCamera(30, WIDTH / HEIGHT, radius / 10, radius * 10);
  camera.up.set(...up);
  const gl = renderer.getContext();
  return angle => {
    const start = performance.now();
    light.position.set(1, 1, 1).normalize().applyAxisAngle(camera.up, angle);
    camera.position.copy(center).addScaledVector(light.position, 3.5 * radius);
    camera.lookAt(center);
    renderer.render(scene, camera);
    const cpuTime = performance.now() - start;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    return { cpuTime, time: performance.now() - start, draws: renderer.info.render.calls, triangles: renderer.info.render.triangles };
  };
}

export async function threeStep(url) {
  const start = performance.now();
  const script = Object.assign(document.createElement('script'), { src: '/node_modules/occt-import-js/dist/occt-import-js.js' });
  const loaded = new Promise(resolve => document.head.appendChild(script).addEventListener('load', resolve));
  const [three, occt, bytes] = await Promise.all([import('three'), loaded.then(() => occtimportjs()), fetch(url).then(own => own.arrayBuffer())]);
  const group = new three.Group();
  for (const { attributes, index, color } of occt.ReadStepFile(new Uint8Array(bytes), null).meshes) {
    const geometry = new three.BufferGeometry().setIndex(index.array);
    for (const [name, { array }] of Object.entries(attributes)) geometry.setAttribute(name, new three.Float32BufferAttribute(array, 3));
    group.add(new three.Mesh(geometry, new three.MeshStandardMaterial({ color: new three.Color(...(color ?? [0.7, 0.7, 0.7])) })));
  }
  const read = performance.now() - start;
  const { triangles } = stage(three, group, [0, 0, 1])(0);
  return { read, picture: performance.now() - start, triangles };
}

export async function threeFrames(url) {
  const [three, { GLTFLoader }] = await Promise.all([import('three'), import('/node_modules/three/examples/jsm/loaders/GLTFLoader.js')]);
  const { scene } = await new GLTFLoader().loadAsync(url);
  scene.updateMatrixWorld();
  const parts = scene.getObjectsByProperty('isMesh', true);
  const geometries = [...new Set(parts.map(part => part.geometry))];
  const sum = count => geometries.reduce((total, own) => total + count(own), 0);
  const [vertices, indices] = [sum(own => own.attributes.position.count), sum(own => own.index.count)];
  const batch = new three.BatchedMesh(parts.length, vertices, indices, new three.MeshLambertMaterial());
  batch.sortObjects = false; // Everything is opaque.
  const ids = new Map(geometries.map(own => [own, batch.addGeometry(own)]));
  for (const part of parts) {
    const id = batch.addInstance(ids.get(part.geometry));
    batch.setMatrixAt(id, part.matrixWorld).setColorAt(id, part.material.color);
  }
  const draw = stage(three, batch, [0, 1, 0]);
  return Array.from({ length: 9 }, (_, index) => draw(index * 0.03)).slice(4);
}
