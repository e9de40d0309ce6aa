/** A `link` is an http or https address, and is its own label: nothing can hide where it leads. */
export interface Piece {
  kind: 'plain' | 'strong' | 'link';
  text: string;
}

const ADDRESS = /(https?:\/\/[^\s<>"'`«»*[\]\p{C}]*[^\s<>"'`«»*[\]\p{C}.,;:!?…])/u;

export const isWebAddress = (text: string | null): text is string => /^https?:\/\//i.test(text ?? '');

function withLinks(text: string, kind: Piece['kind']): Piece[] {
  return text.split(ADDRESS).flatMap((part, index): Piece[] => {
    if (index % 2 === 0) return [{ kind, text: part }];
    // A closing bracket belongs to the sentence, unless the address opened it.
    const close = part.indexOf(')');
    const end = close < 0 || part.lastIndexOf('(', close) >= 0 ? part.length : close;
    return [
      { kind: 'link', text: part.slice(0, end) },
      { kind, text: part.slice(end) },
    ];
  });
}

/** Untrusted text as pieces to show. With `markdown`, the marks that models write most are tidied; the rest stay text. */
export function splitText(text: string, markdown: boolean): Piece[] {
  const parts = markdown
    ? text
        .replace(/!?\[([^[\]\n]*)\]\((?=https?:\/\/)/g, '$1 (')
        .replace(/^( *)[*-] /gm, '$1• ')
        .replace(/^#{1,6} ([^*\n]+)$/gm, '**$1**')
        .split(/\*\*([^*\n]+)\*\*/)
    : [text];
  return parts.flatMap((part, index) => withLinks(part, index % 2 ? 'strong' : 'plain')).filter((piece) => piece.text);
}
