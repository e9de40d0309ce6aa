import type { Occasion } from '../../agent/toolbox.ts';
import type { Settings } from '../../settings/settings.ts';

export interface Turn {
  /** The message that is being answered. */
  said: string;
  /** The owner is talking to the embedded model, which is small and needs help. */
  embedded: boolean;
}

export const turnOf = ({ scope, messages }: Occasion, settings: Settings): Turn => ({
  said: messages.findLast(({ role }) => role === 'user')?.text ?? '',
  embedded: scope.audience === 'owner' && settings.get('LLM_PROVIDER') === 'Local',
});
