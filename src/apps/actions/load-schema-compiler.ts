import { runInNewContext } from 'node:vm';

type Schema = Record<string, unknown>;

/** Fills in the defaults of valid arguments, and throws an error that names the fault of others. */
export type CheckArguments = (args: Record<string, unknown>) => void;

/** Throws when the schema is wrong. `vet` also holds it against the standard, which is slower. */
export type CompileSchema = (schema: Schema, vet?: boolean) => CheckArguments;

/** A `pattern` can take for ever on the wrong text. */
const PATTERN_LIMIT_MS = 250;

export async function loadSchemaCompiler(): Promise<CompileSchema> {
  const [{ Ajv2020 }, formats] = await Promise.all([import('ajv/dist/2020.js'), import('ajv-formats')]);
  // It compiles the standard's own schema once, at its first use.
  const standard = new Ajv2020({ strict: false, logger: false });

  return ({ $schema: _draft, $async: _async, ...schema }, vet = false) => {
    if (vet) standard.validateSchema(schema, true);
    const ajv = new Ajv2020({
      strict: false,
      logger: false,
      useDefaults: true,
      ownProperties: true,
      unicodeRegExp: /\\[pP]\{/.test(JSON.stringify(schema)),
      meta: false,
      validateSchema: false,
    });
    formats.default.default(ajv);
    const validate = ajv.compile(schema);
    return (args) => {
      if (runInNewContext('validate(args)', { validate, args }, { timeout: PATTERN_LIMIT_MS })) return;
      const faults = validate.errors?.map(({ instancePath, message, params }) =>
        [instancePath.slice(1), message, params.allowedValues?.join(', ')].filter(Boolean).join(' '),
      );
      throw new Error(`${faults?.join('; ')}.`);
    };
  };
}
