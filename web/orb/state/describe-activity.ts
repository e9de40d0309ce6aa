import type { CompanionState } from './create-companion.ts';

/** `resting` is awake but not listening; `away` cannot answer at all. */
export type Mood = 'away' | 'resting' | 'listening' | 'thinking' | 'speaking';

/** What Beckon is doing, for the orb and for the line beneath it. */
export function describeActivity(state: CompanionState): { mood: Mood; label: string } {
  const { link, status, conversation } = state;
  if (link === 'evicted') return { mood: 'away', label: 'Open elsewhere' };
  if (link === 'lost') return { mood: 'away', label: 'Reconnecting' };
  if (link === 'connecting' || !status) return { mood: 'resting', label: 'Connecting' };
  if (conversation.approvals.length > 0) return { mood: 'listening', label: 'Waiting for your answer' };
  const tool = conversation.tools.at(-1);
  if (tool) return { mood: 'thinking', label: `Using ${tool.replaceAll('_', ' ')}` };
  if (conversation.phase === 'speaking') return { mood: 'speaking', label: status.voice ? 'Speaking' : 'Answering' };
  const waking = !status.models.ready && !status.models.error;
  if (conversation.phase === 'thinking') return { mood: 'thinking', label: waking ? 'Getting ready' : 'Thinking' };
  if (status.voice && !status.audio_ready) return { mood: 'resting', label: waking ? 'Getting ready' : 'Not ready' };
  if (status.voice && state.muted) return { mood: 'resting', label: 'Muted' };
  if (state.microphone === 'asking') return { mood: 'resting', label: 'Waiting for the microphone' };
  if (state.microphone !== 'live' || state.needsClick) return { mood: 'resting', label: 'Ready' };
  if (status.listen_mode === 'push' && !state.held) return { mood: 'resting', label: 'Hold to talk' };
  if (status.listen_mode === 'wake') return { mood: 'resting', label: 'Say “Beckon”' };
  return { mood: 'listening', label: 'Listening' };
}
