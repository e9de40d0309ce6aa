import * as fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.BECKON_TEST_SEED ?? 20270102), numRuns: 200 });
