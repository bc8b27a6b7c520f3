// A seeded random walk through the page. Afterwards, a fresh page on its link must show the same.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { follow, share } from './suite.mjs';

const ACTIONS_IN_WALK = 30;
const KEYS = ['ArrowUp', 'ArrowUp', 'ArrowDown', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Enter', 'n', 'n', 'N', 'o', 'c', 'g', ']', ']', '[', 'Escape', 'Control+Enter', 'Control+i'];
const QUERIES = ['hasNumOperands(2)', 'traceBack(hasNumResults(0), 2)', 'isConstantOp()', 'add', 'call', 'isInserted()', 'f32', '12:3', ''];
const LINKS = ['.inspector button.entry', '.inspector .actions button:not(:has-text("Save"))', '.sidebar :is(button.entry, .pass)', '.sidebar .tabs button',
  '.pane .tabs button[aria-pressed]', '.line, .pane tr', '.chips button', '.dialects input'];

/** Gives whole numbers below a bound. */
function randomFrom(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 0x7fffffff;
    return Math.floor(state / 7) % bound;
  };
}

/** Returns what it did. */
async function act(app, random, start) {
  const pick = (list) => list[random(list.length)];
  const kind = random(20);
  if (kind < 7) {
    const key = pick(KEYS);
    return app.press(key).then(() => key);
  } else if (kind < 9) {
    const query = pick(QUERIES);
    return app.query(query).then(() => `query ${query}`);
  } else if (kind < 13) {
    const { x, y, text } = pick(await app.drawn()) ?? {};
    if (text) await app.page.mouse.click(x + 4, y - 4, { clickCount: pick([1, 1, 2]) });
    return `click on ${text}`;
  } else if (kind < 19) {
    const selector = pick(LINKS);
    const all = app.page.locator(selector);
    const count = await all.count();
    const index = count && random(count);
    if (count) await all.nth(index).dispatchEvent('click', {}, { timeout: 2000 }).catch(() => {});
    return `${selector} ${index}`;
  }
  if (await app.evaluate('navigation.currentEntry.index') > start) await app.page.goBack();
  return 'Back';
}

const describe = (app) => app.evaluate(() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((each) => each.textContent);
  return {
    query: document.querySelector('#query').value,
    function: document.querySelector('select').selectedOptions[0].text,
    selection: texts('.inspector :is(h2, .kind, pre)'),
    count: texts('.stepper'),
    panels: texts('.tabs [aria-pressed=true], .chips > *, .strip strong, .dialects label:has(:checked)'),
  };
});

/** For each line that is listed, its marks. */
async function marks(app) {
  await app.evaluate(() => document.querySelector('.kind button')?.click());
  await app.settled();
  await sleep(100);
  return app.evaluate(() => Object.fromEntries([...document.querySelectorAll('.line')].map((line) => [line.firstChild.textContent.replace(/\D/g, ''), line.className.split(' ').sort().join()])));
}

/** Both pages may still be waiting for their lists. */
async function assertSoonEqual(read, message) {
  for (let tries = 50; ; tries--) {
    try {
      return assert.deepEqual(...await read(), message);
    } catch (error) {
      if (!tries) throw Object.assign(error, { message: `${JSON.stringify([error.actual, error.expected], null, 1)}\n${message}` });
      await sleep(100);
    }
  }
}

export async function wander(app, files, seed) {
  const random = randomFrom(seed * 7919);
  await app.open(...files);
  if (!await app.page.locator('.sidebar').count()) await app.press('p');
  await app.press('s');
  const [start, done] = [await app.evaluate('navigation.currentEntry.index'), []];
  while (done.length < ACTIONS_IN_WALK) {
    done.push(await act(app, random, start));
    await app.settled();
  }
  const link = await share(app);
  const fresh = await follow(link);
  try {
    if (link.includes('&sha256=')) await fresh.open(...files);
    const story = `after ${done.join(', ')}, at ${link.slice(0, 600)}`;
    await assertSoonEqual(async () => [await describe(fresh), await describe(app)], story);
    await assertSoonEqual(async () => {
      const both = [await marks(fresh), await marks(app)];
      const matters = (line, mark) => mark.includes('current') || both.every((lines) => line in lines);
      return both.map((lines) => Object.entries(lines).filter((entry) => matters(...entry)));
    }, story);
    assert.deepEqual([...fresh.errors, ...await app.page.getByRole('alert').allTextContents()], [], story);
  } finally {
    await fresh.context.close();
  }
}
