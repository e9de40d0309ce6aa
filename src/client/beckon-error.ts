/** Beckon refused a call. The message is its own account of what is wrong. */
export class BeckonError extends Error {
  override readonly name = 'BeckonError';
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}
