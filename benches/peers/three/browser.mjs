// The browser's viewer beside three.js, in one Chromium. Run `./dev web` first, and `npm install` here. It needs a display.
//
//   node browser.mjs step FILE...           the time from a STEP file to its first picture
//   node browser.mjs plant GLB DOCUMENT     the CPU's time for a frame, and the bytes that the first picture needs
//   node browser.mjs tasks FILE...          the longest task on the page's thread while the viewer page is used
//
// `../scenes/glb.py 100000 GLB` and `pleach convert GLB DOCUMENT` make the plant. With GALLIUM_NOOP=1, Mesa's null driver draws.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listen, sendFile } from '../../../bindings/web/serve.mjs';
import { launch } from './chromium.mjs';

const RUNS = 3;
const BUILT = join(import.meta.dirname, '../../../target/web');
const IMPORTS = { three: '/node_modules/three/build/three.module.js', pleach: '/package/pleach.js' };
const PAGE = `<!doctype html><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script><body style="margin: 0">`;

const [task, ...files] = process.argv.slice(2);
const urlOf = file => `/models/${encodeURIComponent(basename(file))}`;
const median = values => values.toSorted((low, high) => low - high)[values.length >> 1];
const summary = all => Object.fromEntries(Object.keys(all[0]).map(key => [key, Number(median(all.map(own => own[key])).toFixed(1))]));
let modelBytes = 0;

const server = await listen((path, request, response) => {
  const model = files.find(file => path === `/models/${basename(file)}`);
  if (model) modelBytes += sendFile(model, request, response);
  else if (path === '/index.html') response.writeHead(200, { 'Content-Type': 'text/html' }).end(PAGE);
  else sendFile(join(/^\/(page|package)\//.test(path) ? BUILT : import.meta.dirname, path), request, response);
});

/** Each use has a new browser, so that nothing is compiled or cached yet. */
async function withPage(use, path = '/') {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(0);
    page.on('pageerror', error => console.error(error));
    // A browser is busy for a while after its start.
    await page.waitForTimeout(2000);
    await page.goto(server.url + path);
    return await use(page, (name, ...values) => page.evaluate(async own => (await import('/viewers.mjs'))[own[0]](...own[1]), [name, values]));
  } finally {
    await browser.close();
  }
}

async function step(file) {
  const runs = { pleachStep: [], threeStep: [] };
  for (let run = 0; run < RUNS; run++) {
    for (const [name, results] of Object.entries(runs)) results.push(await withPage((_, call) => call(name, urlOf(file))));
  }
  for (const [name, results] of Object.entries(runs)) console.log(JSON.stringify({ file: basename(file), name, ...summary(results) }));
}

async function plant([glb, document]) {
  await withPage(async (page, call) => {
    await page.exposeFunction('modelBytes', () => modelBytes);
    console.log(JSON.stringify({ name: 'first picture', fileBytes: statSync(document).size, ...(await call('pleachOpen', urlOf(document))) }));
    await page.mouse.move(100, 600);
    await page.mouse.down();
    const frames = [];
    for (let x = 104; x < 600; x += 4) frames.push((await Promise.all([call('pleachNextFrame'), page.mouse.move(x, 600)]))[0]);
    await page.mouse.up();
    console.log(JSON.stringify({ name: 'pleach, orbiting', ...summary(frames.slice(frames.length / 2)) }));
  });
  console.log(JSON.stringify({ name: 'three', ...summary(await withPage((_, call) => call('threeFrames', urlOf(glb)))) }));
}

async function tasks(file) {
  await withPage(async page => {
    await page.evaluate(() => {
      globalThis.durations = [];
      new PerformanceObserver(list => durations.push(...list.getEntries().map(own => own.duration))).observe({ type: 'longtask', buffered: true });
    });
    const longest = {};
    const stage = async (name, act) => {
      await act();
      await (await page.waitForFunction(() => document.querySelector('pleach-viewer').view)).evaluate(view => view.settled());
      longest[name] = await page.evaluate(() => Math.max(0, ...durations.splice(0)));
    };
    // Playwright's own search by role would be the longest task.
    const click = selector => page.locator(selector).first().click();
    await stage('open', () => {});
    await stage('search', () => page.locator('[type=search]').fill('o'));
    await stage('select', () => page.keyboard.press('Enter'));
    await stage('move', async () => (await page.locator('[aria-label="Move along X"]').fill('1'), page.keyboard.press('Enter')));
    await stage('parts', async () => (await click('[aria-controls=panel-Parts]'), page.locator('table').waitFor()));
    await stage('save', async () => {
      await page.keyboard.press('Control+s');
      await Promise.all([page.waitForEvent('download'), click('dialog button:text("Save as web page")')]);
    });
    console.log(JSON.stringify({ file: basename(file), longestMs: longest }));
  }, `/page/?src=${urlOf(file)}`);
}

if (task === 'plant') await plant(files);
else for (const file of files) await { step, tasks }[task](file);
server.close();
