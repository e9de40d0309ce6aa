import type { Core } from '../../core.ts';
import type { Search } from '../../search/open-search.ts';
import type { OnChatWritten } from '../chat-events.ts';

export function openRecall(_core: Core, _parts: { search: Search; onChatWritten: OnChatWritten }): void {}
