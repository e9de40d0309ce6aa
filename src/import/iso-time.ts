/** One of Yumii's times, which are UTC but do not say so. An unreadable one becomes the present. */
export function isoTime(value: unknown): string {
  const text = String(value).replace(' ', 'T');
  const time = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return new Date(Number.isNaN(time) ? Date.now() : time).toISOString();
}
