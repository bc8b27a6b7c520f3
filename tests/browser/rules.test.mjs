// The user's rules in the page.
import assert from 'node:assert/strict';
import { App } from './app.mjs';
import { browser, follow, scenario, share, site } from './suite.mjs';

const ir = { name: 'a.mlir', text: 'mill.day @d() {\n  %a = mill.grind 3\n  %b = mill.grind 4\n  mill.stop %a, %b\n}\n' };
const rules = { name: 'mill.rules', text: 'mill.grind ; !r=!mill.flour\nmill.secret ; readonly\n' };
const typed = async (app) => (await app.query('hasResultType("mill.flour")')).matches;

scenario('dropped rules apply to the open file, outlast the visit, and can be forgotten', async (app) => {
  await app.open(ir);
  assert.equal(await typed(app), 0);
  await app.open(rules);
  assert.match(await app.textOf('.stepper'), /2 matches/);
  assert.match(await app.textOf('.chips'), /Rules: mill\.rules/);

  await app.page.goto('about:blank');
  await app.page.goto(site);
  assert.match(await app.textOf('.start .chips'), /Rules: mill\.rules/);
  await app.open(ir);
  assert.equal(await typed(app), 2);
  await app.marked('graph-drawn', () => app.click('Forget mill.rules'));
  await app.settled();
  assert.match(await app.textOf('.stepper'), /0 matches/);
  assert.equal(await app.evaluate('localStorage.length'), 0);
});

scenario('a mistake in rules is shown with its line, and changes nothing', async (app) => {
  await app.open(rules, ir);
  await app.offer({ name: 'mill.rules', text: '\nmill.grind ; fast\n' });
  assert.match(await app.textOf('.notice.error'), /mill\.rules:2: there is no trait `fast`/);
  await app.open({ ...ir, name: 'b.mlir' });
  assert.equal(await typed(app), 2);
});

scenario('a link holds the rules that it needs, and its reader does not keep them', async (app) => {
  await app.open(ir, rules);
  const other = await follow(await share(app));
  assert.equal(await typed(other), 2);
  assert.match(await other.textOf('.chips'), /Rules came with the link/);
  assert.equal(await other.evaluate('localStorage.length'), 0);
  await other.open({ ...ir, name: 'b.mlir' });
  assert.equal(await typed(other), 0);
  await other.context.close();
});

scenario('the census shows the ops that need a rule', async (app) => {
  await app.open({ name: 'a.mlir', text: `${ir.text}%c = arith.constant 1 : i8\n` });
  await app.press('p');
  await app.click('Census');
  await app.page.getByLabel('Only ops with no rule').check();
  await app.page.locator('.sidebar .entry', { hasText: 'mill.grind' }).waitFor();
  const rows = await app.page.locator('.sidebar .entry').allTextContents();
  assert.deepEqual(rows, ['mill.grindno rule, 2 types not exact2', 'mill.dayno rule1', 'mill.stopno rule1']);
});

scenario('rules that were saved in format 1 are read', async () => {
  const saved = '{"version":1,"files":[{"name":"mill.rules","text":"mill.grind ; !r=!mill.flour"}]}';
  const origins = [{ origin: new URL(site).origin, localStorage: [{ name: 'mlirscope.rules', value: saved }] }];
  const app = await App.visit(browser, site, { storageState: { cookies: [], origins } });
  await app.open(ir);
  assert.equal(await typed(app), 2);
  await app.context.close();
});
