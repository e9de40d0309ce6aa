import { isStageDirection } from './is-stage-direction.ts';
import { Break, hasWords, type Piece } from './piece.ts';
import { needsNextWord, readWord } from './read-word.ts';

/** Nothing is looked at further ahead than this, which keeps the time linear. */
const LOOKAHEAD = 1024;

const FENCE = /^\s*(`{3,}|~{3,})/;
/** The start of a line that could still become a fence, a rule, a table's ruler or a list marker. */
const UNDECIDED_LINE = /^(?:[-=*_|:+#>•`~ \t]*|\s*\d{1,3}[.)]?|\s*[-*+] \[[ xX]?\]?)$/;
const RULE = /^[-=*_|:+ \t]{3,}(?=[\r\n]|$)/;
const MARKER = /^[ \t]*(?:(?:#{1,6}|>+|[-*+•](?: \[[ xX]\])?|\|)(?=[ \t])|(\d{1,3})[.)](?=[ \t]))/;
const LINK = /^(!?)\[([^\]\n]*)\]\((?:[^()\n]|\([^()\n]*\))*\)/;
const OPEN_LINK = /^!?\[[^\]\n]*(?:\](?:\((?:[^()\n]|\([^()\n]*\))*(?:\([^()\n]*)?)?)?$/;
const SPAN = /^(?:\*([^*\s][^*\n]{0,99})\*|_([^_\s][^_\n]{0,99})_|\(([^)\n]{1,40})\)|\[([^\]\n]{1,40})\])/;
const OPEN_SPAN = /^(?:\*[^*\s][^*\n]{0,99}|_[^_\s][^_\n]{0,99}|\([^)\n]{1,40})$/;
/** Ends at a space, after a dash or CJK punctuation, or before a link. */
const WORD = /^[^\s—。！？，、；：]*?(?:[—。！？，、；：]+[」』）”]*|(?<=\S)(?=\s|$|(?<![!\w])!?\[))/;

export interface PieceReader {
  /** Takes more of the reply, and returns the pieces that no later text can change. */
  push(text: string): Piece[];
  /** Returns a held last word if it looks like the end of a sentence. For when the model has gone quiet. */
  nudge(): Piece[];
  /** Returns all that is held. */
  flush(): Piece[];
}

/** Cuts streamed Markdown into pieces. What is said does not depend on where the tokens were split. */
export function createPieceReader(language: string): PieceReader {
  let held = '';
  let atLineStart = true;
  let fence: string | undefined;
  /** The last word of the current sentence. */
  let previous = '';

  const silent = (written: string, after: Break = Break.none): Piece => ({ written, said: '', after });

  function readCode(text: string, complete: boolean): Piece | undefined {
    const line = /^.*\r?\n/.exec(text)?.[0] ?? (complete ? text : undefined);
    if (line === undefined) return undefined;
    const mark = atLineStart ? FENCE.exec(line)?.[1] : undefined;
    if (!fence) fence = mark && !line.slice(line.indexOf(mark) + mark.length).includes(mark) ? mark : undefined;
    else if (mark?.startsWith(fence)) fence = undefined;
    return silent(line);
  }

  function readInline(text: string, complete: boolean): Piece | undefined {
    if (!complete && OPEN_LINK.test(text)) return undefined;
    const link = LINK.exec(text);
    if (link) {
      const label = link[1] || /^\^?\d+$|:\/\//.test(link[2] ?? '') ? '' : link[2];
      return { written: link[0], said: label ?? '', after: Break.none };
    }
    if (!complete && OPEN_SPAN.test(text)) return undefined;
    const span = SPAN.exec(text);
    const inside = span?.slice(1).join('') ?? '';
    if (span && (/^\[\^?\d+\]$/.test(span[0]) || isStageDirection(inside, text.charAt(0), previous))) {
      return silent(span[0]);
    }
    const word = WORD.exec(text)?.[0] ?? text;
    const rest = text.slice(word.length);
    const [ahead = '', next = ''] = /^[ \t]*[\p{Ps}\p{Pi}"*_]*([\p{L}\p{N}]+|[^\s])?/u.exec(rest) ?? [];
    const unsettled = ahead === rest && (next === '' || needsNextWord(word, language));
    // The commonest end of a first clause cannot turn into anything else, so it need not wait for the next token.
    if (!complete && unsettled && !/^[\p{L}'’]+[,!?]$/u.test(word)) return undefined;
    return { written: word, ...readWord(word, previous, next, language) };
  }

  function read(text: string, complete: boolean): Piece | undefined {
    if (fence) return readCode(text, complete);
    const lineBreak = /^[^\S\n]*\n/.exec(text)?.[0];
    if (lineBreak) return { written: lineBreak, said: previous ? '.' : '', after: Break.sentence };
    if (atLineStart) {
      if (FENCE.test(text)) return readCode(text, complete);
      if (!complete && UNDECIDED_LINE.test(text)) return undefined;
      const marker = RULE.exec(text) ?? MARKER.exec(text);
      if (marker) return { written: marker[0], said: marker[1] ? ` ${marker[1]},` : '', after: Break.none };
    }
    const rest = text.trimStart();
    if (!rest) return complete ? silent(text) : undefined;
    const space = text.slice(0, text.length - rest.length);
    const piece = readInline(rest, complete);
    if (!piece) return undefined;
    const gap = space || atLineStart ? ' ' : '';
    return { written: space + piece.written, said: gap + piece.said, after: piece.after };
  }

  function drain(final: boolean): Piece[] {
    const pieces: Piece[] = [];
    while (held) {
      const splitsPair = (held.codePointAt(LOOKAHEAD - 1) ?? 0) > 0xffff;
      const text = held.slice(0, splitsPair ? LOOKAHEAD + 1 : LOOKAHEAD);
      // Half of a surrogate pair says nothing about what comes next.
      const whole = final || held.length > LOOKAHEAD ? text : text.replace(/[\ud800-\udbff]$/, '');
      const piece = read(whole, final || held.length > LOOKAHEAD);
      if (!piece) break;
      held = held.slice(piece.written.length);
      atLineStart = piece.written.endsWith('\n') || (atLineStart && /^\s*>+$/.test(piece.written));
      if (piece.after === Break.sentence) previous = '';
      else if (hasWords(piece.said)) previous = piece.said.trim();
      pieces.push(piece);
    }
    return pieces;
  }

  return {
    push(text) {
      held += text;
      return drain(false);
    },
    nudge() {
      const finished =
        /^\s*[\p{L}'’*"“]+[.!?…:;。！？]+["”*)]*\s*$/u.test(held) && !needsNextWord(held.trim(), language);
      return finished && !fence && !/www\.|https?:/.test(held) ? drain(true) : [];
    },
    flush: () => drain(true),
  };
}
