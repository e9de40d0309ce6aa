import type { ErrorKind } from '../protocol/frames.ts';

interface Details {
  /** The same request may well succeed a little later. */
  retryable?: boolean;
  retryAfterMs?: number;
  /** The request did not fit the model's context. */
  overflow?: boolean;
  cause?: unknown;
}

/** A language model's failure. Its message is fit to show: it says what to do, and holds no secret. */
export class ModelError extends Error {
  readonly kind: ErrorKind;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly overflow: boolean;

  constructor(kind: ErrorKind, message: string, details: Details = {}) {
    super(message, { cause: details.cause });
    this.kind = kind;
    this.retryable = details.retryable ?? false;
    this.retryAfterMs = details.retryAfterMs;
    this.overflow = details.overflow ?? false;
  }
}
