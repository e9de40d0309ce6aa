/** Gives the time of day, with the date unless it is today's. Making a format costs far more than using one. */
export function createTimeFormat(locale?: string): (at: string) => string {
  const time = { hour: 'numeric', minute: '2-digit' } as const;
  const today = new Intl.DateTimeFormat(locale, time);
  const earlier = new Intl.DateTimeFormat(locale, { ...time, day: 'numeric', month: 'short' });
  return (at) => {
    const date = new Date(at);
    return (date.toDateString() === new Date().toDateString() ? today : earlier).format(date);
  };
}
