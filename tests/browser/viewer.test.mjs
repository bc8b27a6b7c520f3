import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './app.mjs';
import { chain, near, scenario } from './suite.mjs';

const option = async (app, label) => {
  await app.click('View options');
  await app.page.getByLabel(label).click();
  await app.page.keyboard.press('Escape');
  await app.settled();
};

scenario('draws inputs, outputs, shapes and folded constants', async (app) => {
  await app.example('network.mlir');
  const texts = await app.texts();
  for (const text of ['%image', 'return', '1×28×28×8', 'weight', ' ‹8×3×3×1›']) assert.ok(texts.includes(text), text);
  assert.ok(!texts.includes('const'));
});

scenario('pans, zooms about the pointer, and fits', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(30) });
  const start = await app.find('step3');
  await app.page.mouse.move(200, 600);
  await app.page.mouse.wheel(0, 100);
  await app.settled();
  near({ x: start.x, y: start.y - 100 }, await app.find('step3'));
  await app.page.mouse.down();
  await app.page.mouse.move(260, 700, { steps: 3 });
  await app.page.mouse.up();
  await app.settled();
  const dragged = await app.find('step3');
  near({ x: start.x + 60, y: start.y }, dragged);
  await app.page.mouse.move(dragged.x, dragged.y);
  await app.page.keyboard.down('Control');
  await app.page.mouse.wheel(0, -100);
  await app.page.keyboard.up('Control');
  await app.settled();
  near(dragged, await app.find('step3'));
  assert.ok((await app.find('step3')).scale > 1.1);
  await app.click('Fit the graph');
  await app.find('return');
  await app.find('%0');
});

scenario('pinches on a touch screen, and is sharp on a dense one', async (app) => {
  await app.example('network.mlir');
  assert.equal(await app.evaluate(() => { const canvas = document.querySelector('canvas'); return canvas.width / canvas.clientWidth; }), 2);
  const before = (await app.drawn())[0].scale;
  const touch = (type, gap) => app.devtools.send('Input.dispatchTouchEvent', { type, touchPoints: gap ? [{ x: 700 - gap, y: 400, id: 0 }, { x: 700 + gap, y: 400, id: 1 }] : [] });
  await touch('touchStart', 100);
  await touch('touchMove', 150);
  await touch('touchEnd');
  await app.settled();
  assert.ok(Math.abs((await app.drawn())[0].scale / before - 1.5) < 0.05);
}, { deviceScaleFactor: 2, hasTouch: true });

scenario('regions open and close in place', async (app) => {
  await app.example('loops.mlir');
  const before = await app.find('for');
  await app.toggleNode('for');
  assert.ok(!(await app.texts()).includes('load'));
  near(before, await app.find('for'));
  await app.toggleNode('for');
  await app.find('load');
  near(before, await app.find('for'));
});

scenario('draws blocks and branches; a call leads to its target and Back returns', async (app) => {
  await app.example('branches.mlir');
  for (const text of ['^test', 'true', 'false']) await app.find(text);
  await app.query('hasOpName("func.call")');
  await app.clickNode('@triple_plus_one', { clickCount: 2 });
  assert.equal(await app.shownFunction(), '@triple_plus_one');
  assert.match(await app.textOf('nav'), /@collatz.*@triple_plus_one/s);
  await app.page.goBack();
  await app.settled();
  assert.equal(await app.shownFunction(), '@collatz');
  await app.page.getByLabel('Function', { exact: true }).selectOption({ index: 1 });
  await app.settled();
  await app.find('muli');
});

scenario('draws a cycle in a graph region', async (app) => {
  const text = 'hw.module @m(in %c : !seq.clock) {\n %r = seq.compreg %n, %c : i8\n %n = comb.add %r, %r : i8\n hw.output\n}';
  await app.open({ name: 'a.mlir', text });
  await app.clickNode('add');
  await app.press('ArrowDown');
  assert.equal(await app.textOf('.inspector h2'), 'seq.compreg');
});

scenario('a link in the inspector keeps the focus, so Enter walks up a chain', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(9) });
  await app.query('hasOpName("my.step6")');
  await app.press('n');
  await app.button(/← my.step5/).focus();
  for (const name of ['my.step5', 'my.step4', 'my.step3']) {
    await app.page.keyboard.press('Enter');
    await app.settled();
    assert.equal(await app.textOf('.inspector h2'), name);
  }
});

scenario('the inspector links an op to its neighbours, and saves a constant', async (app) => {
  await app.example('network.mlir');
  await app.clickNode('conv2d');
  assert.match(await app.textOf('.inspector'), /%stem = tosa.conv2d.*input: %image.*tensor<1x28x28x8xf32>.*→ tosa.clamp.*stride/s);
  assert.match(await app.page.locator('[aria-live]').textContent(), /Selected tosa.conv2d, line 10/);
  await app.page.getByRole('button', { name: /← tosa.const\s*line 4/ }).click();
  await app.page.getByRole('img', { name: 'Histogram' }).waitFor();
  assert.match(await app.textOf('.inspector'), /minimum\s+-0.11\s+maximum\s+0.13\s+zeros\s+1\s+NaN\s+0/);
  const npy = await app.download(() => app.click('Save as .npy'));
  assert.match(npy.toString('latin1', 0, 128), /^\x93NUMPY.*'<f4'.*'shape': \(8,\)/s);
  assert.equal(npy.readFloatLE(npy.length - 4), Math.fround(-0.06));
  await app.clickNode('%image');
  assert.match(await app.textOf('.inspector'), /argument 0.*→ tosa.conv2d/s);
  await app.press('Control+Enter');
  assert.equal(await app.textOf('.inspector h2'), '@classify');
});

scenario('arrow keys move along edges', async (app) => {
  await app.example('network.mlir');
  await app.clickNode('clamp');
  const walk = [];
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp']) {
    await app.press(key);
    walk.push(await app.textOf('.inspector h2'));
  }
  assert.deepEqual(walk, ['tosa.conv2d', 'tosa.tanh', 'tosa.add', 'tosa.tanh']);
  await app.press('/');
  assert.equal(await app.evaluate('document.activeElement.id'), 'query');
  await app.press('?');
  assert.match(await app.textOf('dialog'), /Ctrl\+D.*getAllDefinitions/s);
});

scenario('the source pane follows the graph both ways, and holds only the lines in view', async (app) => {
  const weights = `  %w = arith.constant dense<"0x${'3F80'.repeat(50_000)}"> : tensor<25000xf32>\n`;
  await app.open({ name: 'a.mlir', text: chain(5000).replace('\n', `\n${weights}`) });
  await app.click('Source pane');
  await app.page.getByText('dense').waitFor();
  assert.ok((await app.textOf('.code')).length < 5000);
  await app.query('%4000');
  await app.click('Next match');
  await app.click('Next match');
  await app.page.locator('.line.root.current').filter({ hasText: '%4001 = my.step3 %4000' }).waitFor();
  await app.page.locator('.line').filter({ hasText: '%4003 =' }).click();
  await app.settled();
  assert.match(await app.textOf('.inspector pre'), /^%4003 = /);
  assert.ok(await app.page.locator('.line').count() <= 60);
});

scenario('the outline filters, and the census runs queries', async (app) => {
  await app.example('branches.mlir');
  await app.click('Side panel');
  await app.page.getByLabel('Filter by name').fill('triple');
  await app.page.getByRole('button', { name: /^@collatz/ }).waitFor({ state: 'detached' });
  await app.click(/^@triple_plus_one/);
  assert.equal(await app.shownFunction(), '@triple_plus_one');
  await app.click('Census');
  assert.equal((await app.marked('query-drawn', () => app.click(/^addi/))).matches, 2);
  await app.page.getByLabel('The whole file').uncheck();
  await app.page.getByRole('button', { name: /^addi\s*1/ }).waitFor();
  assert.equal((await app.marked('query-drawn', () => app.click(/^addi/))).matches, 1);
  await app.click(/^Matches/);
  await app.page.getByRole('button', { name: /%result = arith.addi/ }).waitFor();
});

scenario('the view options change what is drawn', async (app) => {
  await app.example('network.mlir');
  for (const [label, text] of [['Attributes', 'dilation'], ['Value names', '%stem 1×28×28×8'], ['Full op names', 'tosa.conv2d'], ['Fold constants', 'const']]) {
    assert.ok(!(await app.texts()).includes(text), text);
    await option(app, label);
    await app.click('Fit the graph');
    await app.find(text);
    await option(app, label);
  }
  await option(app, 'Left to right');
  await app.click('Fit the graph');
  assert.ok((await app.find('return')).x > (await app.find('%image')).x + 500);
});

scenario('the minimap moves the view', async (app) => {
  await app.open({ name: 'a.mlir', text: chain(200) });
  await app.page.locator('.minimap').click({ position: { x: 42, y: 238 } });
  await app.settled();
  await app.find('return');
});

scenario('text from the file stays text, on the page and in exports', async (app) => {
  const evil = '<img src=x onerror=alert(1)>&</text>';
  await app.open({ name: '<b>.mlir', text: `func.func @"${evil}"() {\n %0 = "my.${evil}"() {a = "${evil}"} : () -> i1\n return\n}` });
  await app.query('onerror');
  await app.press('n');
  await app.press('s');
  await app.press('p');
  assert.equal(await app.page.locator('img, b').count(), 0);
  const svg = (await app.download(() => app.press('Control+Alt+e'))).toString();
  const texts = await app.evaluate((svg) => [...new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('text')].map((text) => text.textContent), svg);
  assert.ok(texts.includes(evil), texts.join());
  assert.equal((await app.download(() => app.press('Control+Shift+e'))).toString('latin1', 1, 4), 'PNG');
});

for (const colorScheme of ['light', 'dark']) {
  scenario(`axe finds nothing serious in the ${colorScheme} theme at 900 px`, async (app) => {
    await app.evaluate(readFileSync(path.join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8') + ';0');
    const check = async (state) => {
      const found = await app.evaluate(async () => (await window.axe.run({ preload: false })).violations
        .filter(({ impact }) => ['serious', 'critical'].includes(impact)).map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`));
      assert.deepEqual(found, [], state);
      assert.ok(await app.evaluate(() => document.querySelector('header').scrollWidth <= innerWidth), state);
    };
    await check('start');
    await app.example('toy-lowering.log');
    const corner = await app.evaluate(() => document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0]);
    assert.equal(corner < 128, colorScheme === 'dark');
    await app.query('getAllDefinitions(hasOpName("toy.mul"), 2)');
    for (const key of ['n', 's']) await app.press(key);
    await check('passes, source and inspector');
    await app.press(']');
    for (const name of [/^Lowering/, 'Outline', 'Census', /^Matches/, 'Before and after', 'View options', 'Extract', 'Share', 'Help']) {
      await app.click(name);
      await check(name);
      if (await app.page.locator('dialog').count()) await app.page.keyboard.press('Escape');
    }
    await app.field.fill('has');
    await app.page.getByRole('listbox').waitFor();
    await check('suggestions');
  }, { colorScheme, viewport: { width: 900, height: 700 } });
}
