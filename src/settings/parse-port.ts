/** Undefined unless the text is a number from 0 to 65535. */
export const parsePort = (text: string): number | undefined =>
  /^\d{1,5}$/.test(text.trim()) && Number(text) <= 65_535 ? Number(text) : undefined;
