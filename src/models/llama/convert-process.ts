import { serveInference } from '../inference/serve-inference.ts';
import { convertSmolLm } from './convert-smollm.ts';

const methods = { convert: convertSmolLm };
export type ConvertMethods = typeof methods;

serveInference(async () => methods);
