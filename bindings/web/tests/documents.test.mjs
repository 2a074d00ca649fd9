// The API on documents, which needs no picture.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, put, test, withPackage } from './harness.mjs';

const BOLT = '/Front axle/Right wheel/Bolt[2]';

test('a STEP file gives its tree, its exact measures, its parts list and its clashes', async page => {
  const found = await withPackage(page, async () => {
    const stand = await pleach.open('stand.step');
    const [base] = await stand.parts();
    const faces = await base.faces();
    const shapes = await Promise.all(faces.map(face => face.geometry()));
    const { diameter } = await stand.measure(faces[shapes.findIndex(own => own.shape === 'cylinder')]);
    const [copy] = await stand.transaction('Copy', edit => edit.duplicate(base));
    const clashes = await stand.clashes({ instances: base, against: copy });
    return {
      facts: [stand.name, stand.unit, base.name, base === (await stand.find(base.path)), (await base.uses()).length],
      diameter: [diameter.value, diameter.isApproximate],
      list: (await stand.partsList()).map(row => row.name),
      clashes: clashes.map(clash => [clash.kind, clash.parts.includes(copy)]),
    };
  });
  assert.deepEqual(found, {
    facts: ['stand.step', 'mm', 'Base', true, 2],
    diameter: [6, false],
    list: ['Base', 'Pin', 'Knob'],
    clashes: [['interference', true]],
  });
});

test('a transaction is one step, is told once, and changes nothing if any edit fails', async page => {
  const log = await withPackage(page, async path => {
    const car = await pleach.sample({ journal: false });
    const bolt = await car.find(path);
    const own = [];
    const heights = async () =>
      (await Promise.all((await bolt.uses()).map(use => use.facts()))).reduce((sum, use) => sum + use.worldTransform[14], 0);
    const before = await heights();
    const note = async () => own.push([Math.round((await heights()) - before), car.nextUndo, car.isModified]);
    car.addEventListener('change', event => own.push(event.detail.kinds.includes('transform')));
    await car.transaction('Lift', edit => {
      edit.translate(bolt, [0, 0, 2]);
      edit.translate(bolt, [0, 0, 3]);
    });
    await note();
    own.push(await car.undo());
    await note();
    await car.transaction('Lift all', edit => edit.translate(bolt, [0, 0, 1], { scope: 'all_uses' }).then(() => own.push('inside')));
    const failures = [
      edit => (edit.translate(bolt, [0, 0, 9]), void edit.translate(bolt, [0, NaN, 0])),
      edit => edit.delete(bolt).then(() => Promise.reject(Object.assign(new Error(), { code: 'own' }))),
      () => car.undo(),
    ];
    const steps = JSON.stringify(await car.steps());
    const codes = [];
    for (const work of failures) codes.push(await car.transaction('Fail', work).catch(error => error.code));
    return { own: own.slice(0, 7), codes, isSame: steps === JSON.stringify(await car.steps()), name: (await car.find(path)).name };
  }, BOLT);
  assert.deepEqual(log, {
    own: [true, [5, 'Lift', true], true, 'Lift', [0, null, false], 'inside', true],
    codes: ['invalid_argument', 'own', 'transaction_open'],
    isSame: true,
    name: 'Bolt',
  });
});

test('bad use gives an error with a code, and the document goes on', async page => {
  const codes = await withPackage(page, async path => {
    const [car, other] = await Promise.all([pleach.sample({ journal: false }), pleach.sample()]);
    const bolt = await car.find(path);
    const edited = work => car.transaction('Try', work);
    const ended = await edited(edit => ({ edit }));
    const tries = {
      not_found: () => car.find('/Nothing'),
      foreign: () => other.selection.set(bolt),
      transaction_over: () => ended.edit.delete(bolt),
      unsupported: () => car.export('car.xyz'),
      'invalid_argument 1': () => edited(edit => edit.translate(bolt, [1, 2])),
      'invalid_argument 2': () => edited(edit => edit.translate(bolt, [1, 2, 3], { scope: 'some' })),
      'invalid_argument 3': () => edited(edit => edit.translate(bolt, [1, 2, 3], { scoop: 'all_uses' })),
      'invalid_argument 4': () => edited(edit => edit.addPart('Bad', { positions: [0, 0, 0], triangles: [0, 1, 2] })),
      'invalid_argument 5': () => car.measure(car.find(path)),
      'invalid_argument 6': () => car.clashes({ tolerance: NaN }),
      dead_instance: () => edited(edit => edit.delete(bolt)).then(() => bolt.facts()),
      fine: () => car.undo().then(() => bolt.facts()),
      closed: () => car.close().then(() => car.parts()),
    };
    const all = [];
    for (const [name, run] of Object.entries(tries)) all.push([name.split(' ')[0], await run().then(() => 'fine', error => error.code)]);
    return all;
  }, BOLT);
  assert.deepEqual(codes.map(([, found]) => found), codes.map(([expected]) => expected));
});

test('the selection is current after each call, and tells of each change', async page => {
  const log = await withPackage(page, async path => {
    const car = await pleach.sample();
    const { selection } = car;
    const own = [];
    car.addEventListener('selectionchange', ({ detail }) => own.push([detail.size, detail.active?.name ?? null]));
    await selection.set(await car.find(path));
    await selection.selectAllUses();
    await selection.toggle(new Set([selection.active]));
    const [face] = await selection.active.faces();
    await selection.set(face);
    own.push((await selection.subshapes()).map(subshape => subshape.id === face.id));
    await selection.clear();
    return [...own, car.isModified];
  }, BOLT);
  assert.deepEqual(log, [[1, 'Bolt'], [20, 'Bolt'], [19, 'Bolt'], [1, 'Bolt'], [true], [0, null], false]);
});

test('a model that is built in the page keeps its parts, attributes and history through its bytes', async page => {
  const found = await withPackage(page, async () => {
    const built = await pleach.create({ unit: 'm', journal: false });
    const mesh = { positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]), triangles: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] };
    await built.transaction('Build', async edit => {
      const group = await edit.addGroup('Frame', { transform: new DOMMatrix().translate(5, 0, 0).toFloat64Array() });
      const part = await edit.addPart('Corner', mesh, { parent: group, color: 'red' });
      edit.setAttribute(part, 'acme:data', { ['__proto__']: 1, $map: [1.5, 'two', null], group });
      edit.addNote('Deburr', part);
      await edit.insert(await pleach.open('stand.step'));
    });
    const copy = await pleach.open(await built.save());
    const corner = await copy.find('/Frame/Corner');
    const { group, ...data } = (await corner.attributes())['acme:data'];
    const shared = await pleach.open(await built.toBytes({ history: false }), { name: 'shared.pleach' });
    return {
      state: [built.isModified, copy.name, copy.nextUndo, shared.nextUndo, (await copy.parts()).length > 1],
      bounds: await corner.bounds(),
      volume: (await copy.measure(corner)).volume.value.toFixed(6),
      data: [JSON.stringify(data), group === (await corner.parent())],
      notes: (await copy.annotations()).map(own => [own.text, own.attachedTo[0] === corner]),
    };
  });
  assert.deepEqual(found, {
    state: [false, 'Untitled.pleach', 'Build', null, true],
    bounds: { min: [5, 0, 0], max: [6, 1, 1] },
    volume: '0.166667',
    data: ['{"$map":[1.5,"two",null],"__proto__":1}', true],
    notes: [['Deburr', true]],
  });
});

test('each format is written and read again, with its side files', async page => {
  const volumes = await withPackage(page, async () => {
    const stand = await pleach.open('stand.step');
    const volumeOf = async own => (await own.measure(own.root)).volume.value * (own.unit === 'm' ? 1e9 : 1);
    const all = {};
    for (const extension of ['step', 'gltf', 'glb', '3mf', 'stl', 'obj', 'ply', 'pleach']) {
      const { files: [model, ...sideFiles] } = await stand.export(`stand.${extension}`);
      const copy = await pleach.open(model, { sideFiles });
      all[extension] = [Math.abs((await volumeOf(copy)) / (await volumeOf(stand)) - 1) < 0.02, copy.warnings];
      await copy.close();
    }
    return all;
  });
  for (const [extension, found] of Object.entries(volumes)) assert.deepEqual(found, [true, []], extension);
});

test('the documents of earlier format versions open with their history', async page => {
  for (const name of ['version-1.pleach', 'version-2.pleach']) {
    put(name, readFileSync(join(ROOT, 'core/scene/fixtures', name)));
    const undone = await withPackage(page, async url => (await pleach.open(url, { journal: false })).undo(), name);
    assert.equal(typeof undone, 'string', name);
  }
});

test('unsaved work is offered when its file is opened again, and stays until it is recovered or given up', async page => {
  const log = await withPackage(page, async () => {
    const work = async () => (await pleach.abandoned()).map(own => [own.name, own.lastStep, own.isSaved]);
    const rename = (own, name) => own.transaction(name, async edit => edit.rename((await own.parts())[0], name));
    const first = await pleach.open('stand.step');
    await rename(first, 'One');
    const own = [await work()];
    await first.release();
    own.push(await work(), await pleach.open('stand.step').catch(error => error.code));
    const second = await pleach.open('stand.step', { recover: true });
    await rename(second, 'Two');
    await second.release();
    const third = await pleach.open((await pleach.abandoned())[0]);
    own.push((await third.steps()).undo, third.isModified);
    await third.save();
    await third.release();
    own.push(await work());
    const fourth = await pleach.open('stand.step');
    await rename(fourth, 'Three');
    await fourth.close();
    return [...own, await work()];
  });
  const saved = [['stand.step', 'Two', true]];
  assert.deepEqual(log, [[], [['stand.step', 'One', false]], 'unsaved_work', ['Two', 'One'], true, saved, saved]);
});

test('of two pieces of unsaved work on one file, only the latest is given up, and both can wait', async page => {
  const log = await withPackage(page, async () => {
    const steps = async () => (await pleach.abandoned()).map(own => own.lastStep);
    for (const name of ['One', 'Two']) {
      const stand = await pleach.open('stand.step', { recover: 'later' });
      await stand.transaction(name, async edit => edit.rename((await stand.parts())[0], name));
      await stand.release();
    }
    const before = await steps();
    await pleach.open('stand.step', { recover: false });
    return [before, await steps()];
  });
  assert.deepEqual(log, [['Two', 'One'], ['One']]);
});
