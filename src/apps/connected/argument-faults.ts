import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';

/** What is wrong with these arguments, if anything. A schema that cannot be read is left to its service to apply. */
export function argumentFaults(args: unknown, schema: Record<string, unknown>): string | undefined {
  try {
    return new CfWorkerJsonSchemaValidator().getValidator(structuredClone(schema))(args).errorMessage;
  } catch {
    return undefined;
  }
}
