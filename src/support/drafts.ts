import { randomUUID } from 'node:crypto';
import type { Bus } from '../queue/bus.ts';

export interface Draft {
  add(text: string): void;
  /** It is finished, or void. */
  end(): void;
}

export interface DraftText {
  text: string;
  /** It begins a draft, and so replaces any earlier one. */
  first: boolean;
  /** It was written before the reader came. */
  earlier: boolean;
}

/** The answers that are being written, on any node. They are never stored: a reader who misses one gets the message. */
export interface Drafts {
  begin(sessionId: string): Draft;
  /** Gives each part of a draft once and in order, from its start. Returns a function that ends the subscription. */
  follow(sessionId: string, listener: (part: DraftText) => void): () => void;
}

type Piece = [draft: string, offset: number, text: string, again: boolean];

/** Even when every character is escaped twice, this fits a message on the bus. */
const PIECE_CHARACTERS = 1000;

const piecesOf = (sessionId: string): string => `draft ${sessionId}`;
/** Asks the writer to say all of it again. */
const askingOf = (sessionId: string): string => `draft? ${sessionId}`;

export function createDrafts(bus: Pick<Bus, 'publish' | 'subscribe'>): Drafts {
  return {
    begin(sessionId) {
      const draft = randomUUID().slice(0, 8);
      let whole = '';
      function publishFrom(start: number, again: boolean): void {
        for (let offset = start; offset < whole.length; offset += PIECE_CHARACTERS) {
          const piece: Piece = [draft, offset, whole.slice(offset, offset + PIECE_CHARACTERS), again];
          bus.publish(piecesOf(sessionId), JSON.stringify(piece));
        }
      }
      return {
        add(text) {
          whole += text;
          publishFrom(whole.length - text.length, false);
        },
        end: bus.subscribe(askingOf(sessionId), () => publishFrom(0, true)),
      };
    },

    follow(sessionId, listener) {
      let current: string | undefined;
      let length = 0;
      const unsubscribe = bus.subscribe(piecesOf(sessionId), (message) => {
        if (message === undefined) return bus.publish(askingOf(sessionId));
        const [draft, offset, piece, earlier] = JSON.parse(message) as Piece;
        const had = draft === current ? length : 0;
        // What lies between has been asked for, on arriving or after the bus lost it.
        if (offset > had || offset + piece.length <= had) return;
        [current, length] = [draft, offset + piece.length];
        listener({ text: piece.slice(had - offset), first: had === 0, earlier });
      });
      bus.publish(askingOf(sessionId));
      return unsubscribe;
    },
  };
}
