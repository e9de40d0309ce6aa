import { availableParallelism, cpus } from 'node:os';

export const describeMachine = (): string =>
  `${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.versions.node}`;
