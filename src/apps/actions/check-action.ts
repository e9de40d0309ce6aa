import type { ActionFields } from '../../protocol/actions.ts';
import { HttpError } from '../../server/http-error.ts';
import type { CompileSchema } from './load-schema-compiler.ts';
import { modelSchema } from './model-schema.ts';
import { urlTemplate } from './url-template.ts';

const MAX_SCHEMA_CHARACTERS = 20_000;

function checking<Result>(field: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw new HttpError(400, `${field}: ${(error as Error).message}.`);
  }
}

/** Fails with a 400 unless the address and the parameters are sound and fit each other. */
export function checkAction(action: ActionFields, compile: CompileSchema): void {
  const { parameters, visitor_parameters: bound } = action;
  const { inPath, inQuery } = checking('url', () => urlTemplate(action.url));
  checking('parameters', () => {
    if (JSON.stringify(parameters).length > MAX_SCHEMA_CHARACTERS) {
      throw new Error(`must be under ${MAX_SCHEMA_CHARACTERS} characters`);
    }
    const looksLikeSchema = 'type' in parameters ? parameters.type === 'object' : 'properties' in parameters;
    if (!looksLikeSchema && Object.keys(parameters).length) {
      throw new Error('must be a JSON Schema like {"type": "object", "properties": {"id": {"type": "string"}}}');
    }
    compile(parameters, true);
    const { properties, required } = modelSchema(action);
    const undeclared = [...inPath, ...inQuery, ...required].find(
      (name) => !Object.hasOwn(properties, name) && !Object.hasOwn(bound, name),
    );
    if (undeclared) throw new Error(`must describe ${undeclared} under "properties"`);
  });
}
