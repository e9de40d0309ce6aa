export interface Finding {
  /** `off` is something optional that is not set up, or that was not tried. */
  status: 'ok' | 'off' | 'warn' | 'fail';
  detail: string;
  /** What to do, unless `detail` says so. */
  advice?: string;
}

export type Check = Finding & { name: string };
