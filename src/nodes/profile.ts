import { ACCESS, type Access, type Audience } from '../agent/audiences.ts';
import type { Agent } from '../agent/create-agent.ts';
import { isConfigured, modelChoice } from '../agent/model-choice.ts';
import { SETTING_KEYS } from '../settings/keys.ts';
import type { Settings } from '../settings/settings.ts';

/** Must be the same everywhere, so the owner node's values hold on all nodes. */
const SHARED_SETTINGS = SETTING_KEYS.filter((key) => /^(TIME_ZONE|HITL_MODE)$|_RETENTION_DAYS$/.test(key));

/** What a node's settings let it do. It holds no secret. */
export interface Profile {
  /** Null unless it is fully set up. */
  provider: string | null;
  tools: Record<string, Access>;
  settings: Partial<Record<string, string>>;
}

export interface Peer extends Profile {
  name: string;
  owner: boolean;
  alive: boolean;
}

/** Has no actions and no knowledge, which are stored and so are the same on every node. */
const NO_BOT = { id: '', companion: false };

export async function readProfile(agent: Agent, settings: Settings): Promise<Profile> {
  const choice = modelChoice(settings);
  const usable = (await agent.catalogue(NO_BOT)).filter(({ unavailable }) => !unavailable);
  return {
    provider: isConfigured(choice) ? choice.provider : null,
    tools: Object.fromEntries(usable.map(({ name, access }) => [name, access])),
    settings: Object.fromEntries(SHARED_SETTINGS.map((key) => [key, settings.get(key)])),
  };
}

/**
 * The node that the others are measured against. Since it is one of them, some node always lacks nothing. The embedded
 * model is what a node has when nothing was set, so it ranks below the others. Among equals the first one stays.
 */
export function bestEquipped(peers: Peer[]): Peer | undefined {
  const rank = ({ provider }: Peer): number => (provider === null ? 0 : provider === 'Local' ? 1 : 2);
  const toolCount = ({ tools }: Peer): number => Object.keys(tools).length;
  return peers.toSorted(
    (a, b) => rank(b) - rank(a) || toolCount(b) - toolCount(a) || +b.alive - +a.alive || +b.owner - +a.owner,
  )[0];
}

/** What `best` has for this audience and `own` does not, in words. */
export function lacking(own: Profile, best: Profile, audience: Audience): string[] {
  const tools = Object.entries(best.tools).filter(
    ([name, access]) => ACCESS[access]?.[audience] !== 'no' && own.tools[name] !== access,
  );
  const provider = best.provider && own.provider !== best.provider ? [`the provider ${best.provider}`] : [];
  return [...provider, ...tools.map(([name]) => name)];
}
