import type { Scope } from '../../agent/audiences.ts';
import type { Tool } from '../../agent/tool.ts';
import type { GuardedHttp } from '../../net/guarded-http.ts';
import type { ActionFields } from '../../protocol/actions.ts';
import { oneLine } from '../one-line.ts';
import { callAction } from './call-action.ts';
import type { CompileSchema } from './load-schema-compiler.ts';
import { modelSchema } from './model-schema.ts';
import { asText, urlTemplate } from './url-template.ts';

type Args = Record<string, unknown>;

const MAX_SPOKEN_ARGUMENTS = 4;

const inWords = (name: string): string => name.replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

function intentOf(name: string, args: Args): string {
  const all = Object.entries(args).map(([key, value]) => `${inWords(key)} ${oneLine(asText(value), 60)}`);
  const more = all.length > MAX_SPOKEN_ARGUMENTS ? [`${all.length - MAX_SPOKEN_ARGUMENTS} more`] : [];
  const spoken = [...all.slice(0, MAX_SPOKEN_ARGUMENTS), ...more].join(', ');
  return `run ${inWords(name)}${spoken && ` with ${spoken}`}`;
}

export function actionTool(action: ActionFields, scope: Scope, http: GuardedHttp, compile: CompileSchema): Tool<Args> {
  const bound = Object.entries(action.visitor_parameters);
  const parameters = modelSchema(action);
  const { type, properties, additionalProperties = !properties && Boolean(type) } = action.parameters;
  // Beside a visitor's parameter, a name that nobody declared could be another spelling of it.
  const takesAnyName = additionalProperties !== false && !bound.length;

  return {
    name: action.name,
    description: action.description,
    parameters,
    access: 'outward',
    untrusted: true,
    unlisted: bound.length > 0 && scope.audience !== 'visitor',
    parse(given) {
      if (typeof (given ?? {}) !== 'object' || Array.isArray(given)) throw new Error('They must be an object.');
      const entries = Object.entries(structuredClone(given ?? {}));
      const args = Object.fromEntries(
        entries.filter(([name]) => takesAnyName || Object.hasOwn(parameters.properties, name)),
      );
      compile(parameters)(args);
      // So that nobody is asked to approve a path that would then be refused.
      urlTemplate(action.url).fill({ ...args, ...action.visitor_parameters });
      return args;
    },
    intent: (args) => intentOf(action.name, args),
    run(args, { scope: { visitor } }) {
      const lacking = bound.find(([, field]) => !visitor?.[field]);
      if (lacking) throw new Error(`It works only for a signed-in visitor whose ${lacking[1]} the site has verified.`);
      const theirs = Object.fromEntries(bound.map(([name, field]) => [name, visitor?.[field]]));
      return callAction(http, action, { ...args, ...theirs });
    },
  };
}
