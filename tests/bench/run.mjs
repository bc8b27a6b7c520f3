// Usage: node run.mjs DATA TOOLS [targets|features]. Prints the tables of docs/performance.md.
import path from 'node:path';
import { serve } from '../../tools/serve.mjs';
import { ROOT } from '../browser/app.mjs';
import { features } from './features.mjs';
import { inputs } from './inputs.mjs';
import { netronFolder, targets } from './targets.mjs';

const [data, tools, only] = process.argv.slice(2);
const input = inputs(path.resolve(data, 'models'));
const { url, server } = await serve(path.join(ROOT, 'dist'));
if (only !== 'features') await targets(url, input, path.resolve(data, 'tools/browser_time.mjs'), netronFolder(tools));
if (only !== 'targets') await features(url, input);
server.close();
