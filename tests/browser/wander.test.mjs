import path from 'node:path';
import { ROOT } from './app.mjs';
import { scenario } from './suite.mjs';
import { wander } from './wander.mjs';

for (const name of ['loops.mlir', 'branches.mlir', 'toy-lowering.log']) {
  for (let seed = 1; seed <= Number(process.env.MLIRSCOPE_WALKS ?? 2); seed++) {
    scenario(`a link shows where walk ${seed} through ${name} ends`, (app) => wander(app, [path.join(ROOT, 'assets/examples', name)], seed));
  }
}
