// Times every feature, through the page and the command, on small, large and oddly shaped inputs.
import { SHAPES } from './inputs.mjs';
import { MLIRSCOPE, commands, page, printTable, until, zoomFromAfar } from './measure.mjs';

const FILES = ['shlo-300', 'shlo-100k', ...Object.keys(SHAPES)];
const SLICE = 'getAllDefinitions(hasOpNameLike("tanh"), 3)';

async function inPage(app, file) {
  const times = { 'First graph': (await app.open(file)).ms };
  times['Search'] = (await app.query('tanh')).ms;
  times['Slice'] = (await app.query(SLICE)).ms;
  times['Next match, with inspector'] = await until(app, '.inspector', () => app.press('n'));
  times['Source pane'] = await until(app, '.line', () => app.press('s'));
  times['Outline'] = await until(app, '.sidebar .entry', () => app.press('p'));
  times['Census'] = await until(app, '.bar', () => app.click('Census'));
  await app.press('p');
  await app.press('s');
  times['Overview or all ops'] = (await app.marked('graph-drawn', () => app.press('g'))).ms;
  times['A frame, zooming in from the whole'] = await zoomFromAfar(app);
  times['Extraction'] = await until(app, '.extracted', () => app.click('Extract'));
  await app.page.keyboard.press('Escape');
  times['Link'] = await until(app, '.share button:enabled', () => app.click('Share'));
  await app.page.keyboard.press('Escape');
  times['Only matches'] = (await app.marked('graph-drawn', () => app.press('o'))).ms;
  await app.query('getAllDefinitions(isOpAt(20, 1), 50)');
  const start = performance.now();
  await app.download(() => app.page.locator('canvas.graph').press('Control+Alt+e'));
  times['SVG of a slice'] = performance.now() - start;
  return times;
}

function inCommand(file, edited) {
  const time = (words, input) => commands([[MLIRSCOPE, ...words]], { runs: 3, input })[0].ms;
  return {
    'Predicate': time([file, '-c', 'm hasOpNameLike("tanh")']),
    'Slice': time([file, '-c', `m ${SLICE}`]),
    'Trace': time([file, '-c', 'm traceBack(hasOpNameLike("tanh"), 3)']),
    'Extraction': time([file, '-c', `m ${SLICE}.extract("slice")`]),
    'REPL, 20 queries': time([file], 'm isZero()\n'.repeat(20)),
    'dump': time(['dump', file]),
    'diff': time(['diff', file, edited]),
    'link': time(['link', file, '--site', 'https://example.com/']),
    'render': time(['render', file]),
    'render --overview': time(['render', file, '--overview']),
    'outline': time(['outline', file]),
  };
}

export async function features(url, input) {
  const table = (title, columns) => printTable(title, ['ms', ...FILES], Object.keys(columns[0]).filter((key) => key !== 'mb').map((key) => [key, ...columns.map((column) => column[key])]));
  const columns = [];
  for (const name of FILES) columns.push(await page(url, (app) => inPage(app, input(`${name}.mlir`))));
  table('Features in the page', columns);
  table('Features in the command', FILES.map((name) => inCommand(input(`${name}.mlir`), input(`${name}-edited.mlir`))));
}
