// Graph, inspector and source pane move together, and Back undoes each move.
import assert from 'node:assert/strict';
import { chain, follow, near, scenario, share } from './suite.mjs';

const file = (text) => ({ name: 'a.mlir', text });
const selectedLine = async (app) => Number((await app.textOf('.kind button')).split(' ')[1]);
const markedLine = async (app, number) => app.page.locator('.line.current .gutter').filter({ hasText: new RegExp(`\\b${number}$`) }).waitFor();
const back = async (app) => {
  await app.page.goBack();
  await app.settled();
};

/** `@f0` calls `@f1`, and so on. */
const nestedCalls = (depth) => Array.from({ length: depth + 1 }, (_, i) =>
  `func.func @f${i}() {\n${i === 0 ? 'my.big\nmy.big\n' : ''}${i < depth ? `call @f${i + 1}() : () -> ()` : 'my.leaf'}\nreturn\n}\n`).join('');

scenario('arrow keys follow one value through a loop, also after a click in the inspector', async (app) => {
  await app.open(file(`func.func @f(%n: index, %a: f32) {
    %r:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %a) -> (f32, f32) {
      %u = my.first %x : f32
      %v = my.second %y : f32
      scf.yield %u, %v : f32, f32
    }
    my.after_first %r#0
    my.after_second %r#1
  }`));
  await app.clickNode('after_second');
  await app.page.locator('.inspector').getByRole('button', { name: /^%r#1/ }).click();
  const lines = [];
  for (const key of ['ArrowUp', 'ArrowUp', 'ArrowDown', 'ArrowDown']) {
    await app.page.keyboard.press(key);
    await app.settled();
    lines.push(await selectedLine(app));
  }
  assert.deepEqual(lines, [5, 4, 5, 8]);
});

scenario('a click on a stub selects its other end, and Back returns to the very place', async (app) => {
  await app.open(file(chain(200).replace('  return', '  my.far %1, %200\n  return')));
  await app.press('s');
  await app.page.mouse.move(300, 300);
  await app.page.mouse.wheel(30, 10);
  await app.settled();
  const before = await app.find('%1');
  await app.clickNode('%1', { dx: 4 });
  assert.equal(await app.textOf('.inspector h2'), 'my.far');
  await app.find('far');
  await markedLine(app, 202);
  await app.clickNode('%1', { dx: 4 });
  await markedLine(app, 2);
  await back(app);
  await app.find('far');
  await back(app);
  near(before, await app.find('%1'));
});

scenario('entering a call moves the inspector and the source; breadcrumbs show the nearest callers', async (app) => {
  await app.open(file(nestedCalls(7)));
  await app.press('s');
  for (let depth = 1; depth <= 7; depth++) await app.clickNode(`@f${depth}`, { clickCount: 2 });
  assert.equal(await app.textOf('.inspector h2'), '@f7');
  await markedLine(app, 31);
  const crumbs = /^@f0\W+…\W+@f4\W+@f5\W+@f6\W+@f7$/;
  assert.match(await app.textOf('nav'), crumbs);
  assert.match(await (await follow(await share(app))).textOf('nav'), crumbs);
  await app.page.locator('nav').getByRole('button', { name: '@f5' }).click();
  await markedLine(app, 24);
  await back(app);
  assert.equal(await app.shownFunction(), '@f7');
});

scenario('Back undoes a step to a match and a jump from the inspector', async (app) => {
  await app.open(file(chain(100)));
  await app.query('step3');
  for (const key of 'nn') await app.press(key);
  await app.click(/← my.step2/);
  for (const line of [12, 5]) {
    await back(app);
    assert.equal(await selectedLine(app), line);
  }
});

scenario('a neighbourhood keeps its op in place while it grows, and Show all returns to it', async (app) => {
  await app.open(file(chain(900).replace('step4 %599', 'middle %599')));
  await app.query('step1');
  await app.query('middle');
  await app.press('n');
  await app.query('step1');
  await app.click('Only its neighbours');
  const before = await app.find('middle');
  for (const pill of ['+ 1 user', '+ step2', '+ 1 user']) await app.clickNode(pill);
  near(before, await app.find('middle'));
  await app.clickNode('step6');
  await app.click('Show all');
  await app.find('middle');
  assert.equal(await app.textOf('.inspector h2'), 'my.middle');
});

scenario('a wide op, and a wide group that is opened, show their titles and contents', async (app) => {
  const names = Array.from({ length: 150 }, (_, i) => `%v${i}`);
  const body = names.map((name, i) => `${name} = my.part${i} %x : f32 loc("net/wide/part")\n`).join('');
  const others = `%p = my.a %x : f32 loc("net/other/a")\n%q = my.b %p : f32 loc("net/other/b")\n`;
  await app.open(file(`func.func @f(%x: f32) {\n${others}my.outer {\n${body}my.gather ${names.join(', ')} {k = 1}\n}\n}`));
  for (const name of ['gather', 'outer']) {
    await app.query(`hasOpName("my.${name}")`);
    await app.find(name);
  }
  assert.ok((await app.texts()).some((text) => text.startsWith('part')));
  await app.open(file(`func.func @f(%x: f32) {\n${others}${body.replaceAll('%x', '%q')}}`));
  await app.press('g');
  await app.toggleNode('wide');
  await app.find('150 ops');
  await app.toggleNode('wide');
  await app.find('wide');
  assert.ok((await app.texts()).some((text) => text.includes('part')));
});

scenario('a global is saved under its name', async (app) => {
  await app.open(file('memref.global "private" constant @weights : memref<2xf32> = dense<[1.0, 4.0]>'));
  await app.clickNode('@weights');
  const [download] = await Promise.all([app.page.waitForEvent('download'), app.click('Save as .npy')]);
  assert.equal(download.suggestedFilename(), 'weights.npy');
});

scenario('menus close when their op, the function or the file changes', async (app) => {
  await app.example('branches.mlir');
  const [opMenu, viewMenu] = [app.page.getByRole('group', { name: 'Op menu' }), app.page.locator('#view-menu')];
  for (const change of [() => app.page.keyboard.press('ArrowDown'), () => app.example('branches.mlir')]) {
    await app.clickNode('cmpi ugt', { button: 'right' });
    assert.ok(await opMenu.isVisible());
    await change();
    await opMenu.waitFor({ state: 'hidden' });
  }
  await app.click('View options');
  await app.page.getByLabel('Function', { exact: true }).selectOption({ index: 1 });
  await viewMenu.waitFor({ state: 'hidden' });
});
