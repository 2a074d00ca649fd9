// A server and a headless Chromium for each test file, and a fresh profile for each test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after, test as nodeTest } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { listen, sendFile } from '../serve.mjs';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const BUILT = join(ROOT, 'target/web');
export const PROGRAM = process.env.PLEACH_PROGRAM ?? join(ROOT, 'target/debug/pleach');
export const STAND = join(ROOT, 'tests/models/stand.step');
export const AS1 = process.env.PLEACH_MODELS && join(process.env.PLEACH_MODELS, 'step/as1-oc-214.stp');
const PATIENCE = 60_000;
const FLAGS = [
  '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync',
  '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-gpu-watchdog',
];
const BLANK = `<!doctype html><link rel="icon" href="data:,"><body style="margin: 0"><script type="module">
  globalThis.pleach = await import('/package/pleach.js');
</script>`;

export const scratch = mkdtempSync(join(tmpdir(), 'pleach-web-'));
/** Every request since the test began. */
export const requests = [];
/** Answers that a test gives itself, by their paths. */
export const routes = new Map();

export const server = await listen((path, request, response) => {
  const record = { path, range: request.headers.range, bytes: 0 };
  requests.push(record);
  if (routes.has(path)) return routes.get(path)(request, response);
  if (path === '/index.html') return response.writeHead(200, { 'Content-Type': 'text/html' }).end(BLANK);
  record.bytes = sendFile(join(/^\/(page|package)\//.test(path) ? BUILT : scratch, path), request, response);
});

export function launch(...flags) {
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}

const browser = await launch();
after(async () => {
  await browser.close();
  server.close().closeAllConnections();
  rmSync(scratch, { recursive: true });
});

/** Writes a file that the server gives at `/name`, and returns its path. */
export function put(name, content) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
put('stand.step', readFileSync(STAND));

export function program(...options) {
  return execFileSync(PROGRAM, options, { encoding: 'utf8', env: { ...process.env, XDG_STATE_HOME: scratch } });
}

/** A test with a page. Any error that a page does not catch fails it. `needs` names the variable that a test of real models needs. */
export function test(name, ...rest) {
  const body = rest.pop();
  const { needs, flags, ...options } = rest[0] ?? {};
  const skip = needs && !process.env[needs] && `${needs} does not name a folder of real models`;
  nodeTest(name, { skip, timeout: 600_000 }, async () => {
    requests.length = 0;
    routes.clear();
    const own = flags ? await launch(...flags) : browser;
    const context = await own.newContext({ viewport: { width: 1100, height: 640 }, baseURL: server.url, ...options });
    const errors = [];
    context.setDefaultTimeout(PATIENCE);
    context.on('weberror', error => errors.push(error.error().stack));
    try {
      await body(await context.newPage());
      assert.deepEqual(errors, []);
    } catch (error) {
      await context.pages().at(-1).screenshot({ path: join(BUILT, 'pictures', `failed ${name.slice(0, 40)}.png`), timeout: 9000 }).catch(() => {});
      throw Object.assign(error, { pageErrors: errors });
    } finally {
      await (flags ? own : context).close();
    }
  });
}

/** Waits for a condition. `describe` tells what there is instead. */
export async function until(condition, describe = () => condition) {
  for (const end = Date.now() + PATIENCE; !(await condition()); await setTimeout(50)) {
    if (Date.now() > end) assert.fail(`in vain: ${await describe()}`);
  }
}

/** Runs a function in an empty page, which has the package as `pleach`. */
export async function withPackage(page, body, value) {
  if (page.url() === 'about:blank') await page.goto('/');
  await page.waitForFunction(() => globalThis.pleach);
  return page.evaluate(body, value);
}

/** Runs a function with the view of the page's viewer. */
export async function withView(page, body, value) {
  const view = await page.waitForFunction(() => document.querySelector('pleach-viewer')?.view);
  return view.evaluate(body, value);
}

export function settled(page) {
  return withView(page, view => view.settled());
}

/** Where a point of the world shows on the page. */
export function placeOf(page, point) {
  return withView(
    page,
    async (view, own) => {
      await view.settled();
      const [[x, y], { left, top }] = [await view.project(own), view.canvas.getBoundingClientRect()];
      return [x + left, y + top];
    },
    point,
  );
}

export async function downloadOf(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  const path = join(mkdtempSync(join(scratch, 'download-')), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Leaves a picture in `target/web/pictures`, for a person to look at. */
export async function photograph(page, name) {
  if (await page.evaluate(() => Boolean(document.querySelector('pleach-viewer')?.view))) await settled(page);
  await page.screenshot({ path: join(BUILT, 'pictures', `${name}.png`) });
}

/** The share of the pixels at which two PNG files differ by more than `tolerance` of 255 in some channel. */
export function differenceOf(page, first, second, tolerance = 0) {
  const compare = async ([files, limit]) => {
    const [one, other] = await Promise.all(
      files.map(async text => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), own => own.charCodeAt(0))]));
        const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
        context.drawImage(image, 0, 0);
        return context.getImageData(0, 0, image.width, image.height).data;
      }),
    );
    if (one.length !== other.length) return 1;
    let count = 0;
    for (let at = 0; at < one.length; at += 4) count += [0, 1, 2].some(own => Math.abs(one[at + own] - other[at + own]) > limit);
    return count / (one.length / 4);
  };
  return page.evaluate(compare, [[first, second].map(own => own.toString('base64')), tolerance]);
}
