// Requests, cancelling, and bad input.
import assert from 'node:assert/strict';
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { STAND, program, put, requests, routes, scratch, settled, test, until, withPackage, withView } from './harness.mjs';

const SMALL = { viewport: { width: 320, height: 240 } };
const NO_WEBGL = { flags: ['--disable-webgl2', '--disable-3d-apis', '--disable-gpu', '--disable-software-rasterizer'] };
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n';

/** A document of 3 MB whose parts have a mesh each, and lie far apart. */
function putField() {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const lines = [];
  for (let part = 0; part < 100; part++) {
    lines.push(`o part-${part}`);
    for (let triangle = 0; triangle < 800; triangle++) {
      for (const _ of 'abc') lines.push(`v ${(part % 10) * 50 + random()} ${Math.floor(part / 10) * 50 + random()} ${random()}`);
      lines.push('f -3 -2 -1');
    }
  }
  program('convert', put('field.obj', lines.join('\n')), join(scratch, 'field.pleach'));
  return readFileSync(join(scratch, 'field.pleach'));
}
const field = putField();

function openInViewer(page, url) {
  return withPackage(page, async own => {
    const viewer = document.querySelector('pleach-viewer') ?? document.body.appendChild(document.createElement('pleach-viewer'));
    viewer.style.height = '100vh';
    viewer.src = own;
    return viewer.ready.then(() => 'fine', error => error.code);
  }, url);
}

test('a document is read by ranges, each once, and whole only when it is saved', async page => {
  const fetched = () => requests.filter(own => own.path === '/field.pleach').reduce((sum, own) => sum + own.bytes, 0);
  const count = await withPackage(page, async () => (await (globalThis.field = await pleach.open('field.pleach')).parts()).length);
  assert.equal(count, 100);
  assert.ok(fetched() < field.length / 4, `${fetched()} of ${field.length}`);
  assert.ok(await page.evaluate(async () => (await field.measure((await field.parts())[50])).area.value > 0));
  assert.ok(fetched() < field.length / 2);
  const bytes = await page.evaluate(async () => (await field.toBytes()).length);
  assert.deepEqual([bytes, fetched()], [field.length, field.length]);
});

test('a server without ranges works too', async page => {
  routes.set('/plain.pleach', (_, response) => response.end(field));
  assert.ok(await withPackage(page, async () => (await (await pleach.open('plain.pleach')).toBytes()).length > 1e6));
  assert.equal(requests.filter(own => own.path === '/plain.pleach').length, 1);
});

test('a document that changes on its server is reported, and never saved with holes', SMALL, async page => {
  put('moving.pleach', field);
  await withPackage(page, async () => void (globalThis.moving = await pleach.open('moving.pleach')));
  put('moving.pleach', Buffer.from(field).fill(0, 24));
  utimesSync(join(scratch, 'moving.pleach'), 1, 1);
  assert.equal(await page.evaluate(() => moving.save().catch(error => error.code)), 'file_changed');
  await page.evaluate(async () => {
    const viewer = document.body.appendChild(document.createElement('pleach-viewer'));
    await viewer.show(moving);
    await viewer.view.fit((await moving.parts())[50]).catch(() => {});
  });
  await page.getByRole('alert').getByText(/moving\.pleach: .*changed on the server/).waitFor();
});

test('a document that is only copied again on its server is saved, as it was at the call', async page => {
  const path = put('copied.pleach', field);
  await withPackage(page, async () => void (globalThis.copied = await pleach.open('copied.pleach', { journal: false })));
  utimesSync(path, 1, 1);
  const name = await page.evaluate(async () => {
    await copied.transaction('Rename', async edit => edit.rename((await copied.parts())[0], 'First'));
    const [file] = await Promise.all([copied.save(), copied.undo()]);
    return (await (await pleach.open(file)).parts())[0].name;
  });
  assert.equal(name, 'First');
});

test('work that a failed request keeps from the journal is not left without a question, and is kept later', SMALL, async page => {
  // No picture reads the meshes that only the history has.
  const base64 = await withPackage(page, async () => {
    const own = await pleach.open('field.pleach', { journal: false });
    await own.transaction('Delete', async edit => edit.delete((await own.parts()).slice(1)));
    return (await own.toBytes()).toBase64();
  });
  put('flaky.pleach', Buffer.from(base64, 'base64'));
  await page.goto('/page/?src=/flaky.pleach');
  await settled(page);
  routes.set('/flaky.pleach', (_, response) => response.writeHead(503).end());
  await withView(page, ({ document }) => document.transaction('Lift', async edit => edit.translate(await document.parts(), [0, 0, 1])));
  await page.getByRole('alert').getByText(/cannot be kept.*503/).waitFor();
  await page.getByRole('button', { name: 'Close the model' }).click();
  await page.getByRole('button', { name: 'Stay' }).click();
  routes.clear();
  await page.getByRole('button', { name: 'Close the model' }).click();
  await page.getByText(/^Lift · /).waitFor();
});

test('opening shows progress and can be cancelled, which ends its worker and keeps the last model', SMALL, async page => {
  routes.set('/slow.step', (_, response) => response.writeHead(200, { 'Content-Length': 4000 }).write(Buffer.alloc(1000)));
  assert.equal(await openInViewer(page, 'stand.step'), 'fine');
  const outcome = openInViewer(page, 'slow.step');
  await page.getByRole('status').getByText('Downloading slow.step').waitFor();
  assert.equal(await page.getByRole('progressbar').evaluate(bar => bar.value), 0.25);
  await page.getByRole('button', { name: 'Cancel' }).click();
  assert.equal(await outcome, 'cancelled');
  await until(() => page.workers().length === 1);
  assert.equal(await withView(page, view => view.document.name), 'stand.step');
  assert.equal(await page.getByRole('alert').count(), 1);
  assert.equal(await page.getByRole('alert').textContent(), '');
});

test('bad input gets a message with the file and the cause, and the viewer goes on', SMALL, async page => {
  put('cut.step', readFileSync(STAND).subarray(0, 5000));
  put('cut.pleach', field.subarray(0, field.length / 2));
  put('page.pleach', '<!doctype html><title>Sign in</title>'.repeat(9));
  put('empty.glb', '');
  put('notes.txt', 'hello');
  routes.set('/broken.stl', (_, response) => response.writeHead(500).end());
  routes.set('/dropped.stl', request => request.socket.destroy());
  assert.equal(await openInViewer(page, 'stand.step'), 'fine');
  const cases = [
    ['cut.step', 'damaged', /truncated/],
    ['cut.pleach', 'damaged', /truncated/],
    ['page.pleach', 'unsupported', /not a Pleach/],
    ['empty.glb', 'damaged', /empty/],
    ['notes.txt', 'unsupported', /its extension/],
    ['missing ü.step', 'no_such_file', /404/],
    ['broken.stl', 'io', /500/],
    ['dropped.stl', 'io', /request failed/],
  ];
  for (const [name, code, cause] of cases) {
    const found = await openInViewer(page, name);
    const message = await page.getByRole('alert').locator('p').textContent();
    assert.equal(found, code, message);
    assert.ok(message.startsWith(name) && cause.test(message.slice(name.length)), message);
  }
  assert.equal(await withView(page, async view => (await view.document.parts()).length), 5);
  await until(() => page.workers().length === 1);
});

test("a model too large for the tab's memory is refused", { ...SMALL, flags: ['--js-flags=--wasm-max-mem-pages=800'] }, async page => {
  const stl = Buffer.alloc(84 + 50 * 600_000);
  stl.writeUInt32LE(600_000, 80);
  for (let at = 0; at < 600_000; at++) [0, 4, 8].forEach(axis => stl.writeFloatLE(at + 1, 96 + 50 * at + 4 * axis));
  put('huge.stl', stl);
  assert.equal(await openInViewer(page, 'huge.stl'), 'too_large');
  await page.getByRole('alert').getByText("huge.stl: the model is too large for this tab's memory").waitFor();
  assert.equal(await openInViewer(page, 'stand.step'), 'fine');
});

test('a browser without WebGL 2 is told so, and the API goes on without a picture', NO_WEBGL, async page => {
  assert.equal(await openInViewer(page, 'stand.step'), 'unavailable');
  await page.getByRole('alert').getByText(/stand\.step: .*no WebGL 2/).waitFor();
  assert.equal(await page.evaluate(async () => (await (await pleach.open('stand.step')).parts()).length), 5);
});

test('a model fetches its own side files, and nothing else', async page => {
  const own = new URL('/secret.png', (await page.goto('/')).url()).href;
  const above = ['../secret.png', '..\\secret.png', '%2e%2e/secret.png', 'maps/../../secret.png'];
  const textures = ['maps/wood #1?.png', 'logout', own, own.slice('http:'.length), '/secret.png', ...above];
  put('models/box.mtl', textures.map((path, index) => `newmtl m${index}\nmap_Kd ${path}\n`).join(''));
  put('models/box.obj', `mtllib box.mtl\n${TRIANGLE}${textures.map((_, index) => `usemtl m${index}\nf 1/1 2/1 3/1\n`).join('')}`);
  const buffers = [own, '%2e%2e/secret.bin', '%2Fsecret.bin', '.%2e%5csecret.bin'];
  buffers.forEach((uri, index) => {
    const accessors = [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 1] }];
    const scene = { scenes: [{ nodes: [0] }], nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }] };
    const data = { buffers: [{ uri, byteLength: 36 }], bufferViews: [{ buffer: 0, byteLength: 36 }], accessors };
    put(`models/${index}.gltf`, JSON.stringify({ asset: { version: '2.0' }, ...scene, ...data }));
  });
  const urls = [];
  page.context().on('request', request => urls.push(request.url()));
  const failed = await withPackage(page, async count => {
    await pleach.open('models/box.obj?token=1');
    return Promise.all(Array.from({ length: count }, (_, index) => pleach.open(`models/${index}.gltf`).then(() => false, () => true)));
  }, buffers.length);
  assert.deepEqual(failed, buffers.map(() => true));
  const paths = requests.map(request => request.path).filter(path => !/^\/(index|package)/.test(path));
  assert.ok(paths.includes('/models/box.mtl') && paths.includes('/models/maps/wood #1?.png'), paths.join());
  assert.deepEqual(urls.filter(url => !/^blob:|:\d+\/(models|package)\//.test(url)), []);
  assert.ok(!paths.includes('/models/logout'));
});
