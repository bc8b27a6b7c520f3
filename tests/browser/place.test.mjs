// The view outlasts Reload, Back, links, and changes to the file.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { connect, createServer as createRelay } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { App, ROOT } from './app.mjs';
import { browser, chain, follow, near, scenario, share, site } from './suite.mjs';

const weights = `  %w = arith.constant dense<[${'0.125, 0.5, '.repeat(9)}1.0, 2.0]> : tensor<20xf32>\n`;
const MODEL = { name: 'secret.mlir', text: chain(300).replace('\n', `\n${weights}`) };

async function listening(context, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => server.close().closeAllConnections?.());
  return server.address().port;
}

for (const [name, leave] of [
  ['Reload', (app) => app.page.reload()],
  ['Back from another page', async (app) => {
    await app.page.goto(`${site}index.html`);
    await app.page.goBack();
  }],
  ['Reload after a link without weights', async (app) => {
    await share(app, 'Leave out the weights');
    await app.page.reload();
  }],
  ['Reload after a link to a slice', async (app) => {
    await share(app, 'Only the extracted slice');
    await app.page.reload();
  }],
]) {
  scenario(`${name} asks for the file by name, and restores the view`, async (app) => {
    await app.open(MODEL);
    await app.query('%150');
    for (const key of 'nsp') await app.press(key);
    await app.page.mouse.move(700, 300);
    await app.page.mouse.wheel(0, 70);
    await app.settled();
    const before = await app.drawn();
    assert.doesNotMatch(app.page.url(), /secret/);
    await leave(app);
    await app.page.getByText('Open secret.mlir again').waitFor();
    assert.doesNotMatch(await app.evaluate('JSON.stringify([history.state, localStorage, sessionStorage])'), /step|0\.125/);
    await app.open(MODEL);
    assert.deepEqual(await app.drawn(), before);
    assert.equal(await app.textOf('.stepper'), '1 of 2 matches');
    await app.page.locator('.line.current.root').waitFor();
    await app.page.getByLabel('Filter by name').waitFor();
    assert.equal((await app.query('0.125')).matches, 1);
  });
}

scenario('after Reload, a file whose lines have moved is pointed out', async (app) => {
  await app.open(MODEL);
  await app.query('40:3');
  await app.page.reload();
  await app.page.getByText('Open secret.mlir again').waitFor();
  await app.open({ ...MODEL, text: `// New\n${MODEL.text}` });
  assert.match(await app.textOf('.notice.error'), /has changed since this view/);
});

scenario('after Reload an example just reopens, and another file starts afresh', async (app) => {
  await app.click(/^Loops with regions/);
  await app.query('arith.cmpf');
  await app.page.reload();
  await app.page.getByText('1 match').waitFor();
  await app.open(MODEL);
  await app.query('step1');
  await app.page.reload();
  await app.page.getByText('Open secret.mlir again').waitFor();
  await app.example('network.mlir');
  assert.equal(await app.field.inputValue(), '');
});

scenario('Back and Forward in quick succession end on the right file', async (app) => {
  await app.open({ name: 'large.mlir', text: chain(100_000) });
  await app.open(MODEL);
  await app.query('%150');
  const url = app.page.url();
  await app.evaluate(async () => {
    for (const by of [-2, 2]) await new Promise((resolve) => { addEventListener('popstate', resolve, { once: true }); history.go(by); });
  });
  await app.settled();
  assert.deepEqual([await app.textOf('header .file'), await app.textOf('.stepper'), app.page.url()], ['secret.mlir', '2 matches', url]);
});

const version = (name, op, filler = '') => ({ name, text: `func.func @large() {\nmy.a\nmy.b\nmy.c ${filler}\n}\nfunc.func @small() {\n${op}\n}\n` });

scenario('two files open on a function that changed, and a link to them keeps their lines', async (app) => {
  await app.open(version('before.mlir', 'my.x'), version('after.mlir', 'my.y'));
  assert.deepEqual(await app.page.locator('option').allTextContents(), ['@large  ·  3 ops', '@small  ·  1 op  ·  changed', 'builtin.module  ·  6 ops']);
  await app.query('isOpAt(7, 1)');
  const other = await follow(await share(app));
  assert.deepEqual([await other.shownFunction(), await other.textOf('.stepper')], ['@small', '1 match']);
  await other.button('Swap the files').waitFor();
});

scenario('a link to two large files names both, and takes them one by one', async (app) => {
  const blob = `"${randomBytes(500_000).toString('hex')}"`;
  const files = [version('before.mlir', 'my.x', blob), version('after.mlir', 'my.y', blob)];
  await app.open(...files);
  await app.query('my.y');
  const other = await follow(await share(app));
  await other.page.getByText('This link is for before.mlir and after.mlir').waitFor();
  await other.offer(files[1]);
  await other.page.getByText('also needs before.mlir').waitFor();
  assert.equal((await other.marked('query-drawn', () => other.offer(files[0]))).matches, 1);
});

scenario('the lowering target outlasts a switch of tabs, and is in a link with the panels', async (app) => {
  await app.example('toy-lowering.log');
  await app.click(/^Lowering/);
  await app.page.getByRole('checkbox', { name: /^llvm/ }).check();
  await app.page.getByLabel('Excepted ops').fill('toy.print');
  for (const name of ['Census', /^Lowering/, 'Diff as text']) await app.click(name);
  for (const each of [app, await follow(await share(app))]) {
    assert.ok(await each.page.getByRole('checkbox', { name: /^llvm/ }).isChecked());
    assert.equal(await each.page.getByLabel('Excepted ops').inputValue(), 'toy.print');
    assert.equal(await each.textOf('.pane [aria-pressed=true]'), 'Before and after');
  }
  await app.click('Side panel');
  assert.equal(await (await follow(app.page.url())).page.locator('.sidebar').count(), 0);
});

test('a src that hangs or is empty says so, and keeps its own parameters', async (context) => {
  const port = await listening(context, createServer((request, response) => {
    const body = { '/empty': '', '/get?id=1&file=a.mlir&v=3': chain(7) }[request.url];
    if (body !== undefined) response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end(body);
  }));
  const address = `${site}#src=http://127.0.0.1:${port}`;
  assert.match(await (await follow(`${address}/empty`)).textOf('.notice.error'), /reply \(200\) is empty/);
  assert.equal(await (await follow(`${address}/get?id=1&file=a.mlir&v=3&q=step1`)).textOf('.stepper'), '1 match');
  const app = await App.visit(browser, site);
  await app.page.clock.install();
  await app.page.goto(`${address}/hangs`);
  await app.page.getByText(/No answer from 127.0.0.1:\d+ for \d seconds/).waitFor();
  while (!await app.page.getByText('has not answered for 30 seconds').count()) await app.page.clock.runFor(1000);
});

scenario('the anchor of a file in a gist finds it, whatever its name', async (app) => {
  const raw = 'https://gist.githubusercontent.com/o/12ab/raw/77/Model.opt.mlir';
  const bodies = {
    [raw]: chain(3),
    'https://api.github.com/gists/12ab': JSON.stringify({ files: { a: { filename: 'a.mlir', raw_url: '' }, b: { filename: 'Model.opt.mlir', raw_url: raw } } }),
  };
  await app.context.route(/github/, (route) => {
    const body = bodies[route.request().url()];
    return route.fulfill({ status: body ? 200 : 404, body, headers: { 'Access-Control-Allow-Origin': '*' } });
  });
  await app.marked('graph-drawn', () => app.page.goto(`${site}#src=https://gist.github.com/o/12ab#file-model-opt-mlir`));
  assert.match(app.errors.pop(), /404/);
});

async function view(context, text, ...options) {
  const file = path.join(mkdtempSync(path.join(tmpdir(), 'mlirscope-')), 'a.mlir');
  writeFileSync(file, text);
  const command = spawn(path.join(ROOT, 'target/debug/mlirscope'), ['view', file, '--no-open', ...options]);
  context.after(() => command.kill());
  return { file, command, url: new URL(String(await once(command.stdout, 'data')).trim()) };
}

test('mlirscope view takes a port, keeps its file behind a token, and works by another name and port', async (context) => {
  const probe = createServer();
  const port = await listening(context, probe);
  await once(probe.close(), 'close');
  const { url } = await view(context, chain(7), '-c', 'step1', '--port', String(port));
  const status = async (address, headers) => (await once(get(address, { headers, agent: false }), 'response'))[0].resume().statusCode;
  assert.equal(url.host, `127.0.0.1:${port}`);
  assert.equal(await status(`${url.origin}${url.pathname}file/a.mlir`), 200);
  assert.equal(await status(`${url.origin}/file/a.mlir`), 404);
  assert.equal(await status(url.href, { Host: `other.example:${url.port}` }), 403);
  const forwarded = await listening(context, createRelay((socket) => {
    socket.on('error', () => {}).pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  }));
  const app = await follow(url.href.replace(url.host, `localhost:${forwarded}`));
  assert.equal(await app.textOf('.stepper'), '1 match');
  assert.deepEqual(app.errors, []);
  await app.context.close();
});

test('mlirscope view --watch follows the ops of its file, and says when that or the server is gone', async (context) => {
  const edited = (count) => chain(200).replace('step1 %99', 'middle %99').replace('\n', `\n${'  my.new %0\n'.repeat(count)}`);
  const { file, command, url } = await view(context, edited(0), '-c', 'traceBack(isOpAt(101, 1), 1)', '--watch');
  const app = await follow(url.href);
  await app.press('n');
  const place = await app.find('middle');
  const rewrite = async (count) => {
    await app.marked('graph-drawn', async () => writeFileSync(file, edited(count)));
    assert.equal(await app.textOf('.inspector h2'), 'my.middle');
    assert.equal(await app.field.inputValue(), `traceBack(isOpAt(${101 + count}, 10), 1)`);
  };
  writeFileSync(file, '');
  await app.page.getByText('The watched file is empty').waitFor();
  near(place, await app.find('middle'));
  await rewrite(3);
  assert.equal(await app.page.getByRole('alert').count(), 0);
  near(place, await app.find('middle'));
  await share(app);
  await rewrite(5);
  assert.doesNotMatch(app.page.url(), /ir=/, 'the link was to the version before');
  await app.page.goBack();
  await app.settled();
  assert.deepEqual([await app.textOf('.inspector h2'), await app.field.inputValue()], ['my.middle', 'traceBack(isOpAt(106, 10), 1)']);
  await app.example('network.mlir');
  await app.marked('graph-drawn', () => app.page.goBack());
  await rewrite(6);
  assert.deepEqual(app.errors, []);
  rmSync(file);
  await app.page.getByText('The watched file is gone').waitFor();
  await rewrite(7);
  command.kill();
  await app.page.getByText('has stopped or cannot be reached').waitFor();
  await app.find('middle');
  await app.context.close();
});
