import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { serve } from '../../tools/serve.mjs';
import { ROOT } from './app.mjs';
import { chain, follow, scenario, share, site } from './suite.mjs';

const EXAMPLES = path.join(ROOT, 'assets/examples');
const open = await serve(EXAMPLES, { headers: { 'Access-Control-Allow-Origin': '*' } });
const closed = await serve(EXAMPLES);
const home = await serve(ROOT, { headers: { 'Access-Control-Allow-Origin': '*' } });
after(() => [open, closed, home].forEach(({ server }) => server.close()));

scenario('a local file causes no request and puts no IR in the address', async (app) => {
  await app.open({ name: 'warm.mlir', text: chain(1) });
  app.requests.length = 0;
  await app.open({ name: 'secret.mlir', text: chain(50).replaceAll('chain', 'secret') });
  await app.query('hasNumResults(1)');
  await app.press('n');
  await app.click('Extract');
  await app.download(() => app.click('Download'));
  await app.page.keyboard.press('Escape');
  await app.click('Share');
  await app.page.getByText(/holds the IR itself.*It is [\d,]+ characters long/).waitFor();
  assert.deepEqual(app.requests.map((request) => request.url()), []);
  assert.equal(new URL(app.page.url()).hash, '#v=1&q=hasNumResults%281%29&fn=1:1&sel=2:8');
});

scenario('a link restores the query, selection and closed regions; Reload, Back and Forward work', async (app) => {
  await app.example('loops.mlir');
  await app.query('hasOpName("arith.cmpf")');
  await app.toggleNode('if');
  await app.clickNode('load');
  const other = await follow(await share(app));
  const check = async () => {
    assert.equal(await other.field.inputValue(), 'hasOpName("arith.cmpf")');
    assert.equal(await other.textOf('.stepper'), '1 match');
    assert.equal(await other.textOf('.inspector h2'), 'memref.load');
    assert.ok(!(await other.texts()).includes('else'));
  };
  await check();
  await other.page.reload();
  await other.page.locator('.inspector').waitFor();
  await other.settled();
  await check();
  await other.query('yield');
  await other.page.goBack();
  await other.settled();
  await check();
  await other.page.goForward();
  await other.settled();
  assert.equal(await other.field.inputValue(), 'yield');
  await other.open({ name: 'own.mlir', text: chain(2) });
  assert.doesNotMatch(other.page.url(), /ir=/);
});

scenario('a link can hold only the slice, or no weights', async (app) => {
  await app.open({ name: 'a.mlir', text: `%w = arith.constant dense<[${'0.125, 0.5, '.repeat(9)}1.0, 2.0]> : tensor<20xf32>\n%y = math.exp %w : tensor<20xf32>\n%z = my.secret %y` });
  await app.query('math.exp');
  const slice = await follow(await share(app, 'Only the extracted slice'));
  assert.equal((await slice.query('secret')).matches, 0);
  assert.equal((await slice.query('math.exp')).matches, 1);
  const light = await follow(await share(app, 'Leave out the weights'));
  assert.equal((await light.query('0.125')).matches, 0);
  assert.equal((await light.query('secret')).matches, 1);
});

scenario('a link to a large file asks for it, and points out another', async (app) => {
  const large = { name: 'large.mlir', text: `%w = my.blob "${randomBytes(900_000).toString('hex')}" : i8\nmy.use %w` };
  await app.open(large);
  await app.query('my.use');
  const url = await share(app);
  assert.ok(url.length < 300);
  const other = await follow(url);
  assert.match(await other.textOf('.start [role=alert]'), /This link is for large.mlir/);
  await other.offer({ name: 'large.mlir', text: chain(2) });
  await other.page.getByText('That is a different file').waitFor();
  assert.equal((await other.marked('query-drawn', () => other.offer(large))).matches, 1);
});

test('#src loads a file with no credentials and no referrer', async () => {
  const app = await follow(`${site}#src=${open.url}network.mlir&q=hasOpName("tosa.conv2d")`);
  assert.match(await app.textOf('.stepper'), /^2 matches/);
  await app.context.addCookies([{ name: 'login', value: '1', url: open.url }]);
  const [[request]] = await Promise.all([once(open.server, 'request'), app.page.reload()]);
  assert.deepEqual([request.headers.cookie, request.headers.referer], [undefined, undefined]);
  assert.deepEqual([...new Set(app.requests.map((each) => new URL(each.url()).origin))], [new URL(site).origin, new URL(open.url).origin]);
});

test('a link that fails names the cause', async () => {
  const packed = (text) => deflateSync(text).toString('base64url');
  for (const [fragment, message] of [
    [`src=${open.url}missing.mlir`, /404/],
    [`src=${closed.url}network.mlir`, /CORS/],
    [`src=${home.url}index.html`, /not MLIR/],
    ['src=javascript:alert(1)', /http or https/],
    [`v=1&name=a&ir=${packed(chain(99)).slice(0, -9)}`, /damaged or was cut off/],
    [`v=2&ir=${packed(chain(1))}`, /version 2/],
    [`v=1&ir=${packed(Buffer.alloc(101e6, ' '))}`, /limit of 100 MB/],
  ]) {
    const app = await follow(`${site}#${fragment}`);
    assert.match(await app.textOf('.notice.error'), message);
    await app.context.close();
  }
});

test('the links of every release open', async () => {
  for (const line of readFileSync(path.join(ROOT, 'tests/browser/links.txt'), 'utf8').split('\n').filter((line) => /^\d/.test(line))) {
    const [matches, selected, fragment] = line.split(' ');
    const app = await follow(`${site}#${fragment}`);
    assert.match(await app.textOf('.stepper'), new RegExp(`(^|of )${matches} match`));
    assert.equal(await app.textOf('.inspector h2'), selected);
    await app.context.close();
  }
});
