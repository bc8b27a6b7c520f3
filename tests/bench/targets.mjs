// The speed targets, as ratios to Netron, mlir-query and md5sum in the same run.
import { statSync } from 'node:fs';
import { MLIRSCOPE, commands, longestStall, median, page, printTable, zoomFromAfar } from './measure.mjs';
import { firstGraph, mlirscope, netron } from './viewers.mjs';

const FRAME_MS = 1000 / 60;
const RUNS = 5;

export async function targets(url, input) {
  const rows = [];
  const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`;
  const atLeast = (work, ratio, target, detail) => rows.push([work, `${ratio.toFixed(1)}×`, `≥ ${target}×`, ratio >= target ? 'met' : '**missed**', detail]);
  const atMost = (work, value, target, unit, detail) => rows.push([work, `${value.toFixed(value < 0.4 ? 3 : value < 2 ? 2 : 1)}${unit}`, `≤ ${target}${unit}`, value <= target ? 'met' : '**missed**', detail]);
  const medians = (samples) => Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]));
  const time = async (viewer, name, runs) => {
    const samples = [];
    while (samples.length < runs) samples.push(await firstGraph(viewer, input(`${name}.mlir`)));
    return medians(samples);
  };

  const sample = async (runs, steps) => {
    const samples = [];
    while (samples.length < runs) samples.push(await page(url, steps));
    return medians(samples);
  };

  const drawn = {};
  let T;
  for (const [name, target] of [['shlo-300', 4], ['cnn', 4], ['shlo-3k', 100], ['linalg-3k', 100], ['torch-vit', 50]]) {
    const theirs = await time(netron(), name, target < 10 ? RUNS : 1);
    drawn[name] = await time(mlirscope(), name, RUNS);
    atLeast(`First graph, \`${name}\``, theirs.drawMs / drawn[name].drawMs, target, `${ms(drawn[name].drawMs)}; Netron ${ms(theirs.drawMs)}`);
    if (name === 'shlo-3k') T = theirs;
  }
  for (const [name, share, runs] of [['shlo-100k', 0.1, RUNS], ['shlo-1m', 0.15, RUNS]]) {
    drawn[name] = await time(mlirscope(), name, runs);
    atMost(`First graph, \`${name}\``, drawn[name].drawMs / T.drawMs, share, ' T', ms(drawn[name].drawMs));
  }
  // All ops are a second step after the overview, so the first graph is counted too.
  const allOps = async (app, name) => (await app.open(input(`${name}.mlir`))).ms + (await app.marked('graph-drawn', () => app.press('g'))).ms;
  for (const [name, share, runs] of [['shlo-3k', 0.01, RUNS], ['shlo-100k', 0.1, RUNS], ['shlo-1m', 1, 1]]) {
    const { took } = await sample(runs, async (app) => ({ took: await allOps(app, name) }));
    atMost(`Overview, then all ops, \`${name}\``, took / T.drawMs, share, ' T', ms(took));
  }
  const huge = await page(url, async (app) => ({ stall: await longestStall(app, () => allOps(app, 'shlo-1m')), frame: await zoomFromAfar(app) }));
  atMost('Memory of the page, all ops of `shlo-1m`', huge.mb / 1000, 1.5, ' GB', `longest stall of the page ${ms(huge.stall)}`);
  atMost('A frame of pan or zoom, slowest model', Math.max(...Object.values(drawn).flatMap(({ panMs, zoomMs }) => [panMs, zoomMs])), 18, ' ms');
  atMost('A frame, zooming in from all ops of `shlo-1m`', huge.frame, 18, ' ms');

  const slice = 'getAllDefinitions(hasOpName("stablehlo.tanh"), 3)';
  for (const [kind, text] of [['slice', slice], ['trace', 'traceBack(hasOpName("stablehlo.tanh"), 5)']]) {
    for (const [view, open] of [['overview', (app) => app.open(input('shlo-100k.mlir'))], ['all ops', (app) => allOps(app, 'shlo-100k')]]) {
      const query = await page(url, (app) => open(app).then(() => app.query(text)));
      atMost(`A query on \`shlo-100k\`, a ${kind}, ${view}`, query.ms / FRAME_MS, 6, ' frames');
    }
  }
  const enter = async (app) => (await app.marked('graph-drawn', () => app.press('Enter'))).ms;
  for (const [name, op] of [['linalg-3k', 'linalg.generic'], ['shlo-100k', 'stablehlo.scatter'], ['shlo-1m', 'stablehlo.scatter']]) {
    const openRegion = async (app) => {
      await app.query(`hasOpName("${op}")`);
      await app.press('n');
      return enter(app);
    };
    const overview = await sample(RUNS, async (app) => {
      await app.open(input(`${name}.mlir`));
      await app.press('p');
      await app.click(/^[\d,]+ × /);
      const stack = await enter(app);
      const step = (await app.marked('graph-drawn', () => app.click('Next copy'))).ms;
      return { stack, step, region: await openRegion(app) };
    });
    for (const [key, work] of [['stack', 'Opening a stack'], ['step', 'A step to its next copy'], ['region', 'Opening a region']]) {
      atMost(`${work}, overview of \`${name}\``, overview[key] / FRAME_MS, 2, ' frames');
    }
    if (name === 'shlo-1m') continue;
    const { region } = await sample(RUNS, async (app) => ({ region: await allOps(app, name).then(() => openRegion(app)) }));
    atMost(`Opening a region, all ops of \`${name}\``, region / FRAME_MS, 6, ' frames');
  }
  atMost('Download of the app', drawn.cnn.appGzipBytes / T.appGzipBytes, 0.5, ' of Netron', `${Math.round(drawn.cnn.appGzipBytes / 1000)} kB gzipped`);

  const log = await page(url, async (app) => {
    const first = await app.open(input('passes-iree.log'));
    await app.page.waitForSelector('.pass');
    const start = await app.evaluate(() => performance.getEntriesByName('mlirscope:graph-drawn').at(-1).startTime);
    const all = await app.evaluate(async () => {
      while (!performance.getEntriesByName('mlirscope:passes-analysed').length) await new Promise((resolve) => setTimeout(resolve, 50));
      return performance.getEntriesByName('mlirscope:passes-analysed')[0].startTime;
    });
    const steps = [];
    for (let step = 0; step < 40; step++) steps.push((await app.marked('graph-drawn', () => app.press(']'))).ms);
    return { first: first.ms, all: all - start + first.ms, step: median(steps) };
  });
  atMost('First graph and passes, `passes-iree.log`', log.first / T.drawMs, 0.1, ' T', ms(log.first));
  atMost('The counts of all its passes', log.all / T.drawMs, 1, ' T', ms(log.all));
  atMost('A step between passes, median', log.step / FRAME_MS, 6, ' frames');

  for (const [name, op] of [['generic-100k', 'stablehlo.tanh'], ['generic-unet-60k', 'stablehlo.rsqrt']]) {
    for (const [kind, text] of [['predicate', `hasOpName("${op}")`], ['slice', `getAllDefinitions(hasOpName("${op}"), 3)`]]) {
      const words = [input(`${name}.mlir`), '--allow-unregistered-dialect', '-c', `m ${text}`];
      const [own, theirs] = commands([MLIRSCOPE, '/usr/lib/llvm-22/bin/mlir-query'].map((tool) => [tool, ...words]));
      atLeast(`Command, a ${kind} on \`${name}\``, theirs.ms / own.ms, 10, `${ms(own.ms)}; mlir-query ${ms(theirs.ms)}`);
      atMost('Its memory', own.mb / theirs.mb, 0.33, ' of mlir-query', `${Math.round(own.mb)} MB`);
    }
  }
  for (const name of ['shlo-100k', 'shlo-1m', 'generic-unet-60k']) {
    const [reading, outline] = commands([[input(`${name}.mlir`), '-c', 'q'], ['outline', input(`${name}.mlir`)]].map((words) => [MLIRSCOPE, ...words]));
    atMost(`Finding the structure, \`${name}\``, outline.ms / reading.ms - 1, 1, '× reading', `reading ${ms(reading.ms)}, with it ${ms(outline.ms)}`);
  }
  const [text, bytecode] = commands(['mlir', 'mlirbc'].map((ending) => [MLIRSCOPE, input(`generic-100k.${ending}`), '-c', 'm isZero()']));
  atMost('Command, `generic-100k` as bytecode', bytecode.ms / text.ms, 2, '× the text', ms(bytecode.ms));

  const weights = input('weights-500mb.mlir');
  const [own, md5] = commands([[MLIRSCOPE, weights, '-c', 'm hasOpName("arith.addf")'], ['md5sum', weights]], { runs: RUNS });
  atLeast('Command, 500 MB of weights', md5.ms / own.ms, 1, `${ms(own.ms)}; md5sum ${ms(md5.ms)}; the page ${ms((await page(url, (app) => app.open(weights))).ms)}`);
  atMost('Its memory', own.mb * 2 ** 20 / statSync(weights).size, 1.2, '× the file');

  const growth = {
    reading: (name) => [input(`${name}.mlir`), '-c', 'q'],
    layout: (name) => ['render', input(`${name}.mlir`)],
    overview: (name) => ['render', '--overview', input(`${name}.mlir`)],
    query: (name) => [input(`${name}.mlir`), '-c', `m ${slice}`],
    diff: (name) => ['diff', input(`${name}.mlir`), input(`${name}-edited.mlir`)],
    extraction: (name) => [input(`${name}.mlir`), '-c', 'm hasNumResults(1).extract("all")'],
  };
  for (const [work, words] of Object.entries(growth)) {
    const [small, large] = commands(['shlo-100k', 'shlo-1m'].map((name) => [MLIRSCOPE, ...words(name)]), { runs: RUNS });
    atMost(`Ten times the ops: ${work}`, Math.max(large.ms / small.ms, large.mb / small.mb), 13, '×', `time ${(large.ms / small.ms).toFixed(1)}×, memory ${(large.mb / small.mb).toFixed(1)}×`);
  }
  const awkward = {
    '100,000 stack frames, `hasLocation`': ['stack', 100_000, '-c', 'm hasLocation("nothing")'],
    '10,000 fused locations, `render`': ['fused', 10_000, 'render'],
    '5,000 ops with debug information, `hasAttr`': ['debuginfo', 5000, '-c', 'm hasAttr("varInfo", "nothing")'],
    '10,000 calls, a trace': ['calls', 10_000, '-c', 'm traceBack(hasOpName("func.return"), 2)'],
  };
  for (const [work, [shape, size, ...words]] of Object.entries(awkward)) {
    const [small, large] = commands([size, 4 * size].map((count) => [MLIRSCOPE, ...words, input(`shape-${shape}-${count}.mlir`)]), { runs: RUNS });
    atMost(`Four times ${work}`, large.ms / small.ms, 5.2, '×', `${ms(small.ms)}, then ${ms(large.ms)}`);
  }
  printTable(`Targets (T is Netron's time for \`shlo-3k\`: ${ms(T.drawMs)})`, ['Work', 'Measured', 'Target', '', 'Detail'], rows);
}
