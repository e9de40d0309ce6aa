import { z } from 'zod';
import type { Access, Scope } from './audiences.ts';
import type { ToolDescription } from './language-model.ts';

interface ToolContext {
  scope: Scope;
  /** Aborts when the tool's time is up. An interruption does not abort it: what has begun is finished and recorded. */
  signal: AbortSignal;
}

type ToolOutput = string | { text: string; image?: string };

export interface Tool<Args = unknown> extends ToolDescription {
  access: Access;
  /** Its results hold other people's words. */
  untrusted?: boolean;
  /** Why it cannot be used yet, and what would set it up. The model is not offered it. */
  unavailable?: string;
  /** Not worth its place in this prompt, though a call to it works. */
  unlisted?: boolean;
  timeoutMs?: number;
  /** Checks the model's arguments, before anyone is asked to approve them. Throws an error that the model can act on. */
  parse(args: unknown): Args;
  /** True when these arguments need the owner's approval in every mode. */
  alwaysAsks?(args: Args): boolean;
  /** What it is about to do, to finish the spoken question "May I …?". */
  intent?(args: Args): string;
  /** Returns text for the model. The message of an error that it throws goes to the model too. */
  run(args: Args, context: ToolContext): Promise<ToolOutput> | ToolOutput;
}

/** A tool whose description and check both come from one zod schema. */
export function defineTool<Schema extends z.ZodObject>({
  input,
  ...tool
}: Omit<Tool<z.output<Schema>>, 'parameters' | 'parse'> & { input: Schema }): Tool {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: 'input' });
  function parse(args: unknown): z.output<Schema> {
    const parsed = input.safeParse(args ?? {});
    if (parsed.success) return parsed.data;
    throw new Error(z.prettifyError(parsed.error));
  }
  return { ...tool, parameters, parse };
}
