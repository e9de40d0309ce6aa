export type Rule = [RegExp, string | ((match: string, ...groups: string[]) => string)];

/** A pattern for any of these names, longest first. */
export const anyOf = (names: Iterable<string>): string =>
  [...names]
    .sort((a, b) => b.length - a.length)
    .join('|')
    .replace(/[$.]/g, '\\$&');

export const pattern = (parts: TemplateStringsArray, ...values: string[]): RegExp =>
  new RegExp(String.raw(parts, ...values), 'gu');

/** Around a number that stands on its own. */
export const START = String.raw`(?<![\p{L}\d]|\d[.,])`;
export const END = String.raw`(?![\p{L}\d]|[.,]\d)`;

export const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;

/** In order: each rule sees what the ones before it left. */
export const applyRules = (rules: readonly Rule[], text: string): string =>
  rules.reduce((result, [search, replacement]) => result.replace(search, replacement as string), text);
