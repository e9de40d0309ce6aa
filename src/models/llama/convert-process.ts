import { serveInference } from '../inference/serve-inference.ts';
import { convertSmolLm } from './convert-smollm.ts';

serveInference(async () => ({ convert: convertSmolLm }));
