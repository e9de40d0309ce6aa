/** Something that the owner has to put right. The message says what and how, and needs no stack. */
export class SetupError extends Error {
  /** The status that it gets when a request ran into it. */
  readonly statusCode: number;

  constructor(message: string, statusCode = 400) {
    super(message);
    this.statusCode = statusCode;
  }
}
