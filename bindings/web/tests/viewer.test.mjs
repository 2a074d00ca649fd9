// The element and its view.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  AS1, BUILT, ROOT, STAND, differenceOf, photograph, program, put, scratch, settled, test, until, withPackage, withView,
} from './harness.mjs';

const SMALL = { viewport: { width: 480, height: 360 } };

function showStand(page) {
  return withPackage(page, async () => {
    document.body.innerHTML = '<pleach-viewer src="stand.step" style="height: 100vh"></pleach-viewer>';
    await document.querySelector('pleach-viewer').ready;
  });
}

test('the packed package shows a model with one tag in a new project, and its types hold for the manual', async page => {
  const npm = (...options) => execFileSync('npm', [...options, '--silent', '--offline'], { cwd: join(scratch, 'project'), encoding: 'utf8' });
  put('project/package.json', '{ "private": true, "type": "module" }');
  npm('install', `./${npm('pack', join(BUILT, 'package')).trim()}`);
  put('project/model.step', readFileSync(AS1 ?? STAND));
  put('project/index.html', '<script type="module" src="node_modules/pleach/pleach.js"></script><pleach-viewer src="model.step"></pleach-viewer>');
  await page.goto('/project/');
  assert.equal(await withView(page, async view => (await view.document.parts()).length), AS1 ? 18 : 5);
  await photograph(page, 'one-tag');
  const shown = await page.screenshot();
  await withView(page, view => view.hide(view.document.root).then(() => view.settled()));
  assert.ok((await differenceOf(page, shown, await page.screenshot(), 40)) > 0.03);

  const wasm = readFileSync(join(scratch, 'project/node_modules/pleach/pleach.wasm'));
  assert.ok(gzipSync(wasm, { level: 9 }).length <= 4_000_000);

  const examples = [...readFileSync(join(ROOT, 'docs/languages/web.md'), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(own => own[1]);
  assert.ok(examples.length > 0);
  examples.forEach((code, index) => put(`project/example-${index}.ts`, code));
  const files = readdirSync(join(scratch, 'project')).filter(name => name.endsWith('.ts'));
  const options = ['--noEmit', '--strict', '--target', 'es2022', '--module', 'nodenext', ...files];
  execFileSync(join(ROOT, 'bindings/web/node_modules/.bin/tsc'), options, { cwd: join(scratch, 'project'), stdio: 'inherit' });
  put('project/stand.step', readFileSync(STAND));
  for (const [index, code] of examples.entries()) {
    put(`project/example-${index}.js`, code.replace("'pleach'", "'./node_modules/pleach/pleach.js'"));
    await page.evaluate(name => import(name).then(() => {}), `/project/example-${index}.js`);
  }
  // A server that renders pages imports it too.
  execFileSync('node', ['--input-type=module', '--eval', "import 'pleach'"], { cwd: join(scratch, 'project') });
});

test("the browser's picture agrees with the native one", SMALL, async page => {
  put('model.step', readFileSync(AS1 ?? STAND));
  const native = join(scratch, 'native.png');
  for (const [side, mode, amount] of [['iso', 'shaded_with_edges', 0], ['front', 'hidden_line', 0], ['iso', 'shaded', 1]]) {
    const options = ['--view', side, '--mode', mode.replaceAll('_', '-'), ...(amount ? ['--explode', '1'] : [])];
    program('render', join(scratch, 'model.step'), '--size', '480x360', '--background', 'white', '--backend', 'vulkan', '-o', native, ...options);
    const bytes = await withPackage(page, async ([from, style, explosion]) => {
      document.body.style.height = '100vh';
      globalThis.view ??= await (await pleach.open('model.step')).createView(document.body);
      await Promise.all([view.showOverlay('grid', false), view.showOverlay('axes', false)]);
      await Promise.all([view.setMode(style), view.explode(explosion), view.lookFrom(from)]);
      return [...new Uint8Array(await (await view.picture({ background: 'white' })).arrayBuffer())];
    }, [side, mode, amount]);
    const share = await differenceOf(page, readFileSync(native), Buffer.from(bytes), 24);
    console.log(`${side}, ${mode}: ${(100 * share).toFixed(2)}% of the pixels differ by more than 24`);
    assert.ok(share < 0.01);
  }
});

test('viewers share a page and a document, and the last to leave frees its worker', SMALL, async page => {
  await withPackage(page, async () => {
    document.body.innerHTML = '<pleach-viewer src="stand.step"></pleach-viewer>'.repeat(2) + '<pleach-viewer></pleach-viewer>';
    globalThis.viewers = [...document.querySelectorAll('pleach-viewer')];
    for (const own of viewers) own.style.height = '120px';
    await viewers[1].ready;
    await viewers[2].show(await viewers[0].ready);
  });
  await until(() => page.workers().length === 2);
  const heard = await page.evaluate(async () => {
    const own = [];
    viewers.forEach((viewer, index) => viewer.addEventListener('selectionchange', () => own.push(index)));
    await viewers[0].document.selection.set(await viewers[0].document.parts());
    // A move is no removal.
    const before = viewers[1].document;
    document.body.append(viewers[1]);
    viewers[0].remove();
    await viewers[2].view.settled();
    return [own, viewers[1].document === before, viewers[0].document, viewers[2].document.selection.size];
  });
  assert.deepEqual(heard, [[0, 2], true, null, 5]);
  await page.evaluate(() => document.body.replaceChildren());
  await until(() => page.workers().length === 0);
  const name = await page.evaluate(async () => (await document.body.appendChild(viewers[1]).ready).name);
  assert.equal(name, 'stand.step');
});

test('a viewer heeds its options, stops loading when it is cleared, and refuses a fifth view', SMALL, async page => {
  const log = await withPackage(page, async () => {
    document.body.innerHTML = '<pleach-viewer style="height: 60px"></pleach-viewer>'.repeat(5);
    const [first, ...others] = document.querySelectorAll('pleach-viewer');
    const outcome = promise => promise.then(() => 'fine', error => error.code);
    const own = [await outcome(first.open('stand.step', { signal: AbortSignal.abort() }))];
    const opening = first.open('stand.step');
    first.document = null;
    own.push(await outcome(opening), first.document);
    const stages = new Set();
    const stand = await first.open('stand.step', { onProgress: ({ stage }) => stages.add(stage) });
    for (const viewer of others) own.push(await outcome(viewer.show(stand)));
    await first.view.setBackground('red').then(() => first.view.settled());
    return [...own, stages.has('download')];
  });
  assert.deepEqual(log, ['cancelled', 'cancelled', null, 'fine', 'fine', 'fine', 'unavailable', true]);
});

test('nothing is drawn while idle, and a lost context comes back with the view intact', SMALL, async page => {
  await withPackage(page, async () => void (globalThis.stand = await pleach.open('stand.step')));
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const [{ getContext }, request] = [OffscreenCanvas.prototype, requestAnimationFrame];
    OffscreenCanvas.prototype.getContext = function (...options) {
      return (globalThis.context = getContext.apply(this, options));
    };
    globalThis.requestAnimationFrame = callback => ((globalThis.wakes = (globalThis.wakes ?? 0) + 1), request(callback));
  });
  await page.evaluate(async () => {
    const viewer = document.body.appendChild(document.createElement('pleach-viewer'));
    await viewer.show(stand);
    await Promise.all([viewer.view.setSections([{ point: [0, 0, 0], normal: [0, 1, 0] }]), viewer.view.lookFrom('right')]);
    await stand.selection.set((await stand.parts())[0]);
  });
  await settled(page);
  const [before, wakes] = [await page.screenshot(), await worker.evaluate(() => wakes)];
  await page.waitForTimeout(1000);
  assert.equal(await worker.evaluate(() => globalThis.wakes), wakes);

  await worker.evaluate(async () => {
    globalThis.loser = context.getExtension('WEBGL_lose_context');
    await new Promise(resolve => (context.canvas.addEventListener('webglcontextlost', resolve), loser.loseContext()));
  });
  assert.equal(await withView(page, view => view.picture().catch(error => error.code)), 'device_lost');
  await worker.evaluate(() => new Promise(resolve => (context.canvas.addEventListener('webglcontextrestored', resolve), loser.restoreContext())));
  await settled(page);
  assert.equal(await differenceOf(page, before, await page.screenshot(), 2), 0);
});

/** Runs a gesture, and tells how it has changed the camera. */
async function effectOf(page, gesture) {
  const camera = () => withView(page, view => view.settled().then(() => view.camera()));
  const before = await camera();
  await gesture();
  const [[from, far], [to, near]] = [before, await camera()].map(({ eye, target }) => {
    const along = eye.map((own, axis) => own - target[axis]);
    return [along.map(own => own / Math.hypot(...along)), Math.hypot(...along)];
  });
  if (from.some((own, axis) => Math.abs(own - to[axis]) > 0.02)) return 'orbit';
  if (Math.abs(near / far - 1) > 0.05) return near < far ? 'zoom in' : 'zoom out';
  return JSON.stringify(before) === JSON.stringify(await camera()) ? 'none' : 'pan';
}

/** A pixel at which the base shows. */
function onBase(page) {
  return withView(page, async view => {
    for (let y = 300; y > 100; y -= 4) if ((await view.pick([240, y + 8]))?.instance.name === 'Base') return [240, y];
    return null;
  });
}

const selectedNames = page => withView(page, async view => (await view.document.selection.instances()).map(own => own.name));

test('the mouse and the keys navigate and select', SMALL, async page => {
  await showStand(page);
  const drag = async (button, from = [60, 180], to = [100, 200]) => {
    await page.mouse.move(...from);
    await page.mouse.down({ button });
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up({ button });
  };
  const base = await onBase(page);
  assert.equal(await effectOf(page, () => page.mouse.click(...base)), 'none');
  assert.deepEqual(await selectedNames(page), ['Base']);
  await page.keyboard.press('Escape');
  assert.deepEqual(await selectedNames(page), []);
  await page.keyboard.down('Shift');
  assert.equal(await effectOf(page, () => drag('left', [4, 20], [470, 350])), 'none');
  await page.keyboard.up('Shift');
  assert.equal((await selectedNames(page)).length, 5);
  assert.equal(await effectOf(page, () => drag('left')), 'orbit');
  assert.equal(await effectOf(page, () => drag('right')), 'orbit');
  assert.equal(await effectOf(page, () => drag('middle')), 'pan');
  assert.equal(await effectOf(page, () => page.mouse.wheel(0, -200).then(() => page.waitForTimeout(200))), 'zoom in');
  assert.equal(await effectOf(page, () => page.keyboard.press('ArrowLeft', { delay: 600 })), 'orbit');
  await page.keyboard.press('Tab');
  assert.equal(await page.evaluate(() => document.activeElement.localName), 'body');
});

test('fingers orbit, pan, pinch and select', { ...SMALL, hasTouch: true }, async page => {
  await showStand(page);
  const session = await page.context().newCDPSession(page);
  const touch = (type, points) => session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const swipe = async (from, by) => {
    await touch('touchStart', from);
    for (const step of [1, 2, 3, 4]) await touch('touchMove', from.map(([x, y], id) => [x + (by[id] * step) / 4, y]));
    await touch('touchEnd', []);
  };
  const base = await onBase(page);
  assert.equal(await effectOf(page, () => page.touchscreen.tap(...base)), 'none');
  assert.deepEqual(await selectedNames(page), ['Base']);
  assert.equal(await effectOf(page, () => swipe([[100, 200]], [80])), 'orbit');
  assert.equal(await effectOf(page, () => swipe([[100, 200], [200, 200]], [60, 60])), 'pan');
  assert.equal(await effectOf(page, () => swipe([[200, 200], [280, 200]], [-60, 60])), 'zoom in');
  assert.deepEqual([await selectedNames(page), await page.evaluate(() => visualViewport.scale)], [['Base'], 1]);
});
