// The viewer page, as a user drives it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  AS1, PROGRAM, STAND, downloadOf, photograph, placeOf, program, put, requests, scratch, settled, test, until, withPackage, withView,
} from './harness.mjs';

const press = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click();
const tab = (page, name) => page.getByRole('tab', { name }).click();
const rows = page => page.getByRole('treeitem').evaluateAll(all => all.map(own => own.ariaLabel));
const shows = (page, expected) => until(async () => (await rows(page)).join() === expected.join(), () => rows(page));
const isJournaled = page => until(() => withView(page, view => view.document.isModified && !view.document.isAtRisk));

async function choose(page, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Open a model')]);
  await chooser.setFiles(files);
}

/** Searches the tree, and selects the first that it finds. */
async function select(page, words) {
  await page.getByRole('searchbox').fill(words);
  await page.getByText(/\d+ found/).waitFor();
  await page.getByRole('treeitem', { name: words }).first().click();
  await page.getByText(`Selected: ${words}`).waitFor();
}

async function undoInTheEditor(file) {
  const xdotool = (...options) => execFileSync('xdotool', options, { encoding: 'utf8' }).trim();
  const before = readFileSync(file);
  const editor = spawn(PROGRAM, [file], { env: { ...process.env, XDG_STATE_HOME: scratch, XDG_CONFIG_HOME: scratch } });
  try {
    const window = xdotool('search', '--sync', '--onlyvisible', '--name', basename(file));
    xdotool('windowfocus', '--sync', window, 'key', '--delay', '300', 'ctrl+z', 'ctrl+s');
    await until(() => !readFileSync(file).equals(before));
    xdotool('key', 'ctrl+q');
    assert.deepEqual(await once(editor, 'exit'), [0, null]);
  } finally {
    editor.kill();
  }
}

async function review(page, model, { plate, diameter, bolt }) {
  await page.goto('/page/');
  await choose(page, model);
  await select(page, plate);
  await press(page.getByRole('banner'), 'Isolate');
  await tab(page, 'Measure');
  await press(page, 'Diameter');
  // The far side of a hole's wall, just under its rim.
  const wall = await withView(page, async view => {
    const shapes = await Promise.all((await view.document.selection.active.edges()).map(edge => edge.geometry()));
    const { origin: [x, y, z], radius } = shapes.filter(own => own.shape === 'circle').toSorted((low, high) => high.origin[2] - low.origin[2])[0];
    const { eye } = await view.camera();
    const along = radius / Math.hypot(x - eye[0], y - eye[1]);
    return [x + (x - eye[0]) * along, y + (y - eye[1]) * along, z - radius / 2];
  });
  await page.mouse.click(...(await placeOf(page, wall)));
  await page.getByRole('status', { name: 'Measurements' }).getByText(`Diameter${diameter} mm`, { exact: true }).waitFor();
  await photograph(page, `${basename(model)}-measured`);
  await press(page, 'Show all');
  await press(page, 'Fit the model');

  await select(page, bolt);
  await press(page.getByRole('banner'), 'Move');
  await tab(page, 'Item');
  await settled(page);
  const heights = () =>
    withView(page, async view => Promise.all((await view.document.parts()).map(async own => (await own.facts()).worldTransform[14])));
  const before = await heights();
  const origin = await withView(page, async view => Array.from((await view.document.selection.active.facts()).worldTransform).slice(12, 15));
  const [[x, y], [upX, upY]] = [await placeOf(page, origin), await placeOf(page, origin.with(2, origin[2] + 1))];
  const onArrow = pixels => [x + (pixels * (upX - x)) / Math.hypot(upX - x, upY - y), y + (pixels * (upY - y)) / Math.hypot(upX - x, upY - y)];
  await page.mouse.move(...onArrow(45));
  await settled(page);
  await page.mouse.down();
  await page.mouse.move(...onArrow(125), { steps: 4 });
  await page.mouse.up();
  await isJournaled(page);
  const after = await heights();
  assert.equal(after.filter((own, index) => own > before[index] + 1).length, 1);
  await photograph(page, `${basename(model)}-moved`);

  await page.reload();
  await photograph(page, 'recovery');
  await press(page, `Recover ${basename(model)}`);
  assert.deepEqual(await heights(), after);
  await press(page, 'Save or export');
  const file = await downloadOf(page, () => press(page, 'Save the document'));
  assert.deepEqual(requests.filter(own => !own.path.startsWith('/page/')), []);

  await undoInTheEditor(file);
  await choose(page, file);
  await page.getByRole('heading', { name: basename(file), level: 1 }).waitFor();
  assert.deepEqual(await heights(), before);
  await press(page, /^Redo: Move/);
  await isJournaled(page);
  assert.deepEqual(await heights(), after);
}

test('a hole is measured, a pin is moved and recovered, and the desktop editor undoes that', page =>
  review(page, STAND, { plate: 'base', diameter: 6, bolt: 'pin' }));

test('the same for a bolt of as1', { needs: 'PLEACH_MODELS' }, page => review(page, AS1, { plate: 'plate', diameter: 10, bolt: 'bolt_1' }));

test('work survives a crash of the tab, and a link offers it', async page => {
  await page.goto('/page/?src=/stand.step');
  await page.getByRole('treeitem', { name: 'Base' }).click();
  await page.getByLabel('Move along X').fill('5');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Undo: Move Base' }).waitFor();
  for (const [key, name] of [['z', 'Redo'], ['y', 'Undo']]) {
    await page.keyboard.press(`Control+${key}`);
    await page.getByRole('button', { name: `${name}: Move Base` }).waitFor();
  }
  await isJournaled(page);
  const session = await page.context().newCDPSession(page);
  session.send('Page.crash').catch(() => {});
  await page.waitForEvent('crash');
  const next = await page.context().newPage();
  await next.goto('/page/?src=/stand.step');
  await press(next.getByRole('alert'), 'Recover');
  await press(next, 'Undo: Move Base');
  await next.getByRole('button', { name: 'Redo: Move Base' }).waitFor();
});

test('the keyboard alone works the tree, the tabs and the commands, and every control has a name', async page => {
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await page.goto('/page/');
  await page.getByRole('button', { name: 'Open the sample' }).press('Enter');
  await shows(page, ['Coachwork', 'Front axle', 'Rear axle']);
  await page.getByRole('searchbox').focus();
  await keys('Tab', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'h', 'ArrowDown', 'Enter', 'Shift+ArrowDown');
  await shows(page, ['Coachwork', 'Front axle', 'Shaft, hidden', 'Left wheel', 'Right wheel', 'Rear axle']);
  await page.getByText('Selected: 2 items').waitFor();
  const cursor = page.getByRole('treeitem', { name: 'Right wheel', level: 2, selected: true, expanded: false });
  await until(async () => (await page.getByRole('tree').getAttribute('aria-activedescendant')) === (await cursor.getAttribute('id')));
  await keys('i');
  await shows(page, ['Coachwork, hidden', 'Front axle', 'Shaft, hidden', 'Left wheel', 'Right wheel', 'Rear axle, hidden']);
  await keys('Shift+H', 'ArrowLeft', 'ArrowLeft');
  await shows(page, ['Coachwork', 'Front axle', 'Rear axle']);

  await keys('Tab', 'Tab');
  for (const name of ['Parts', 'Measure', 'Sections', 'Views', 'PMI', 'Item']) {
    await keys('ArrowDown');
    await page.getByRole('tabpanel', { name }).waitFor();
    await withView(page, view => view.document.parts().then(() => {}));
    assert.doesNotMatch(await page.locator('body').ariaSnapshot(), /- (button|textbox|slider|combobox|checkbox|spinbutton|tab|img)(:|$| \[)/m);
  }
  await keys('Control+s');
  await photograph(page, 'saving');
  const file = await downloadOf(page, () => page.keyboard.press('Enter'));
  assert.equal(basename(file), 'Sample car.pleach');
});

test('the parts list, sections, exploding and saved views work, and the model is exported', { colorScheme: 'dark' }, async page => {
  await page.goto('/page/?src=/stand.step');
  await tab(page, 'Parts');
  await press(page.getByRole('table'), 'Pin');
  await page.getByText('Selected: 2 items').waitFor();
  assert.match(readFileSync(await downloadOf(page, () => press(page, 'CSV')), 'utf8'), /,2,"Pin",/);
  await photograph(page, 'parts');

  await tab(page, 'Sections');
  await press(page, 'Cut across Y');
  await page.getByLabel('Place of section 1').fill('9.5');
  await page.keyboard.press('Enter');
  const state = () => withView(page, view => [view.sections.map(own => own.point[1]), view.explosion]);
  await until(async () => (await state())[0][0] === 9.5);
  await photograph(page, 'section');
  await tab(page, 'Views');
  await page.getByLabel('Explode').press('End');
  await until(async () => (await state())[1] === 1);
  await page.getByLabel('Name of the view to save').fill('Apart');
  await press(page, 'Save the view');
  await photograph(page, 'exploded');
  await page.getByLabel('Explode').press('Home');
  await tab(page, 'Sections');
  await press(page, 'Remove section 1');
  await until(async () => (await state()).join() === ',0');
  await tab(page, 'Views');
  await press(page, 'Apart');
  await until(async () => (await state()).join() === '9.5,1');

  await press(page, 'Save or export');
  await page.getByRole('checkbox', { name: 'Only the selection' }).check();
  const step = await downloadOf(page, () => press(page, 'Export'));
  assert.deepEqual(program('info', step, '--tree').match(/Base|Pin|Knob/g), ['Pin', 'Pin']);
});

test('PMI is listed, and each can be seen alone', { needs: 'PLEACH_SOLIDS' }, async page => {
  put('ftc.stp', readFileSync(join(process.env.PLEACH_SOLIDS, 'step/nist_ftc_06_asme1_ap242-e2.stp')));
  await page.goto('/page/?src=/ftc.stp');
  await tab(page, 'PMI');
  const entries = page.getByRole('tabpanel').getByRole('button');
  await entries.nth(30).waitFor();
  await photograph(page, 'pmi');
  await entries.filter({ hasText: '⌀' }).first().click();
  await page.getByRole('button', { pressed: true, name: /⌀/ }).waitFor();
  await photograph(page, 'pmi-alone');
});

test('dropped files bring their side files, and a choice of models is asked for', async page => {
  await page.goto('/page/');
  const obj = 'mtllib materials/paint.mtl\nusemtl red\no Sail\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
  put('dropped/materials/paint.mtl', 'newmtl red\nKd 1 0 0\n');
  put('dropped/sail.obj', obj);
  put('dropped/stand.step', readFileSync(STAND));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(scratch, 'dropped')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  await press(page.getByRole('dialog'), 'dropped/sail.obj');
  assert.deepEqual(await withView(page, view => view.document.warnings), []);
  await choose(page, join(scratch, 'dropped/sail.obj'));
  await page.getByRole('alert').getByText(/paint\.mtl.*together with the model/).waitFor();
  await choose(page, join(scratch, 'dropped/sail.obj'), join(scratch, 'dropped/materials/paint.mtl'));
  await until(() => withView(page, view => view.document.warnings.length === 0));
});

test('a saved page opens from disk with no network and no history, and what a model says stays text', async page => {
  const markup = '</script><img src=/stolen onerror=globalThis.isBroken=1><!--';
  const bytes = await withPackage(page, async text => {
    const stand = await pleach.open('stand.step', { journal: false });
    const [base, pin] = await stand.parts();
    await stand.transaction('Secret step', edit => edit.rename(pin, 'Secret name'));
    await stand.transaction(text, edit => {
      edit.delete(pin);
      edit.rename(base, text);
      edit.setAttribute(base, `acme:${text}`, text);
      edit.addNote(text, base);
    });
    return [...(await stand.toBytes())];
  }, markup);
  put('marked.pleach', Buffer.from(bytes));
  const look = async own => {
    await own.getByRole('treeitem', { name: markup }).click();
    await own.getByRole('definition').getByText(markup).waitFor();
    for (const name of ['Parts', 'PMI']) {
      await tab(own, name);
      await own.getByRole('tabpanel').waitFor();
    }
    await own.getByRole('tabpanel').getByRole('button', { name: markup }).waitFor();
    assert.deepEqual(await own.evaluate(() => [document.images.length, globalThis.isBroken]), [0, undefined]);
  };
  const save = async own => {
    await press(own, 'Save or export');
    return downloadOf(own, () => press(own, 'Save as web page'));
  };
  await page.goto(`/page/?src=/marked.pleach&name=${encodeURIComponent('<img src=x>.pleach')}`);
  await look(page);
  const file = await save(page);

  await page.context().setOffline(true);
  const urls = [];
  page.on('request', request => urls.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await look(page);
  assert.deepEqual(await withView(page, view => view.document.steps()), { undo: [], redo: [] });
  assert.equal(await withView(page, async view => (await view.document.parts()).length), 4);
  await photograph(page, 'saved-page');
  await page.goto(pathToFileURL(await save(page)).href);
  await page.getByRole('treeitem', { name: markup }).waitFor();
  assert.deepEqual(urls.filter(url => !/^blob:|^file:.*\.html$/.test(url)), []);
});

for (const [name, width, height] of [['phone', 390, 780], ['turned-phone', 667, 320], ['tablet', 820, 1000]]) {
  test(`the page fits a ${name}, and is worked by touch`, { viewport: { width, height }, hasTouch: true, isMobile: true }, async page => {
    await page.goto('/page/');
    await photograph(page, `${name}-start`);
    await page.getByRole('button', { name: 'Open the sample' }).tap();
    await settled(page);
    await photograph(page, `${name}-model`);
    if (name !== 'tablet') await page.getByRole('tab', { name: 'Tree' }).tap();
    await page.getByRole('treeitem', { name: 'Front axle' }).getByRole('button', { name: 'Expand' }).tap();
    await page.getByRole('treeitem', { name: 'Coachwork' }).getByRole('button', { name: 'Hide' }).tap();
    await page.getByRole('treeitem', { name: 'Right wheel' }).tap();
    await page.getByRole('treeitem', { name: 'Coachwork, hidden' }).waitFor();
    await photograph(page, `${name}-tree`);
    for (const panel of ['Parts', 'Measure', 'Sections', 'Views', 'PMI', 'Item']) {
      await page.getByRole('tab', { name: panel }).tap();
      const misfits = await page.locator('header button, [role=tab], [role=tabpanel]').evaluateAll(all => {
        const isMisfit = (own, { width, height, left, right } = own.getBoundingClientRect()) =>
          width > 0 && (Math.min(width, height) < 40 || left < 0 || right > innerWidth || own.scrollWidth > own.clientWidth);
        return all.filter(own => isMisfit(own)).map(own => own.ariaLabel ?? own.textContent);
      });
      assert.deepEqual(misfits, []);
    }
    await page.getByRole('heading', { name: 'Right wheel' }).waitFor();
    await photograph(page, `${name}-item`);
  });
}
