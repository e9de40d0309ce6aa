import type { Clip, Group } from './clips.ts';
import type { Replies } from './follow-replies.ts';
import type { Call } from './paced-model.ts';
import { openingWords } from './replies.ts';

/** Milliseconds after the last sample of speech. */
export interface Timeline {
  transcript?: number;
  closed: number;
  request?: number;
  firstToken?: number;
  audioStart?: number;
  audible: number;
}

export interface Turn {
  file: string;
  group: Group;
  dataset: string;
  said: string;
  /** The speaker's words in the history that the model was last given. */
  heard: string;
  openingWords: number;
  becameTurn: boolean;
  /** The agent set about answering before the speech was over, or answered only a part of it. */
  closedEarly: boolean;
  /** Such an answer could be heard. */
  heardEarly: boolean;
  modelCalls: number;
  /** Missing when no reply began after the speech. */
  timeline?: Timeline;
  /** Only when the reply was heard to its end. */
  gapsMs?: number[];
  failure?: string;
}

export function describeTurn(clip: Clip, speechEndAt: number, { all, transcripts }: Replies, calls: Call[]): Turn {
  const last = all.at(-1);
  const call = last && calls.findLast(({ requestAt }) => requestAt < (last.playback?.audibleAt ?? Infinity));
  const history = call?.heard ?? '';
  // Beckon puts notes of its own among the user's messages, so its transcripts say which words to look for.
  const told = transcripts.map(({ text }) => text).filter((text) => history.includes(text));
  const early = all.filter((reply) => reply !== last || reply.ending === 'interrupt' || reply.closedAt < speechEndAt);
  const turn: Turn = {
    file: clip.file,
    group: clip.group,
    dataset: clip.dataset,
    said: clip.text,
    heard: transcripts.length > 0 ? told.join(' ') : history,
    openingWords: openingWords(clip.reply),
    becameTurn: last !== undefined,
    closedEarly: early.length > 0,
    heardEarly: early.some((reply) => {
      const audibleAt = reply.playback?.audibleAt;
      return audibleAt !== undefined && (audibleAt < speechEndAt || reply !== last || reply.ending === 'interrupt');
    }),
    modelCalls: calls.length,
  };
  const audibleAt = last?.playback?.audibleAt;
  if (!last || last.ending === 'interrupt' || audibleAt === undefined || audibleAt < speechEndAt) return turn;
  const since = (at?: number): number | undefined => (at === undefined ? undefined : at - speechEndAt);
  const timeline = {
    transcript: since(transcripts.at(-1)?.at),
    closed: last.closedAt - speechEndAt,
    request: since(call?.requestAt),
    firstToken: since(call?.firstTokenAt),
    audioStart: since(last.audioStartAt),
    audible: audibleAt - speechEndAt,
  };
  return { ...turn, timeline };
}
