import type { ActionFields } from '../../protocol/actions.ts';
import { urlTemplate } from './url-template.ts';

export type ModelSchema = Record<string, unknown> & { properties: Record<string, unknown>; required: string[] };

/** The parameters as the model sees them: without those of the visitor, and with those of the path required. */
export function modelSchema({ parameters, visitor_parameters: bound, url }: ActionFields): ModelSchema {
  const { $schema: _, properties = {}, required = [], ...rest } = parameters as Partial<ModelSchema>;
  const isFree = (name: string): boolean => !Object.hasOwn(bound, name);
  return {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => isFree(name))),
    required: [...new Set([...required, ...urlTemplate(url).inPath])].filter(isFree),
  };
}
