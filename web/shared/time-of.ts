/** The time of day, with the date unless it is today's. */
export function timeOf(at: string, locale?: string): string {
  const date = new Date(at);
  const day = date.toDateString() === new Date().toDateString() ? {} : ({ day: 'numeric', month: 'short' } as const);
  return date.toLocaleString(locale, { ...day, hour: 'numeric', minute: '2-digit' });
}
