import { readHtml } from '../../net/read-html.ts';

export const htmlTexts = (pages: string[]): string[] => pages.map((html) => readHtml(html).text);
