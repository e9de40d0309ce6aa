import type { ErrorKind } from '../../protocol/frames.ts';

/** A cloud service's failure. Its message is fit to show, and holds no key. */
export class ServiceError extends Error {
  readonly kind: ErrorKind;
  /** The HTTP status, when the service answered with one. */
  readonly status: number | undefined;

  constructor(kind: ErrorKind, message: string, status?: number) {
    super(message);
    this.kind = kind;
    this.status = status;
  }
}
