export const EXIT = { failed: 1, usage: 2, notRunning: 3, interrupted: 130 } as const;

/** Ends a command with its own exit code. The message says what to do, and needs no stack. */
export class ExitError extends Error {
  readonly exitCode: number;

  constructor(reason: keyof typeof EXIT, message: string) {
    super(message);
    this.exitCode = EXIT[reason];
  }
}
