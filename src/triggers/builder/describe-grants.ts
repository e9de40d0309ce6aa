import { ACCESS } from '../../agent/audiences.ts';
import type { Tool } from '../../agent/tool.ts';
import type { TriggerFields } from '../../protocol/triggers.ts';

type Mode = TriggerFields['response_mode'];

const MAX_NAMED = 30;

const ruleOf = ({ access }: Tool, mode: Mode): string => ACCESS[access][mode === 'wait' ? 'caller' : 'task'];

function namesOf(tools: Tool[]): string {
  const names = tools.slice(0, MAX_NAMED).map(({ name }) => name);
  return `${names.join(', ') || 'none'}${tools.length > MAX_NAMED ? ' and more' : ''}`;
}

/** Models list every tool that a task uses, also those that need no grant. */
export const withoutFreeTools = (catalogue: Tool[], mode: Mode, names: string[]): string[] =>
  names.filter((name) => !catalogue.some((tool) => tool.name === name && ruleOf(tool, mode) === 'yes'));

/** The tools that an "acknowledge" trigger could be granted, and those of its tools that are not set up. */
export function grantChoices(catalogue: Tool[]): { grantable: string; unavailable: string } {
  const usable = catalogue.filter((tool) => ruleOf(tool, 'acknowledge') !== 'no');
  return {
    grantable: namesOf(usable.filter((tool) => ruleOf(tool, 'acknowledge') !== 'yes')),
    unavailable: namesOf(usable.filter(({ unavailable }) => unavailable)),
  };
}

/** What the owner should hear about a trigger's tools. `needed` may hold tools that need no grant. */
export function describeGrants(catalogue: Tool[], mode: Mode, needed: string[]): string {
  const faults = needed.flatMap((name) => {
    const tool = catalogue.find((candidate) => candidate.name === name);
    if (!tool) return `${name} is not connected: there is no such tool yet.`;
    if (ruleOf(tool, mode) === 'no') return `${name} cannot be used by this trigger.`;
    return tool.unavailable ? `${name} is not connected. ${tool.unavailable}` : [];
  });
  const others = catalogue.filter(
    (tool) => ruleOf(tool, mode) === 'granted_or_ask' && !tool.unavailable && !needed.includes(tool.name),
  );
  const granted = withoutFreeTools(catalogue, mode, needed);
  return [
    granted.length ? `It may use ${granted.join(', ')} without asking.` : '',
    ...faults,
    others.length ? `These will wait for the owner's approval: ${namesOf(others)}.` : '',
  ]
    .filter(Boolean)
    .join(' ');
}
