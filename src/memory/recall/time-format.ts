/** Making a format takes far longer than using one. */
export function timeFormat(options: Intl.DateTimeFormatOptions, zone: () => string): (iso: string) => string {
  let made: { timeZone: string; format: Intl.DateTimeFormat } | undefined;
  return (iso) => {
    const timeZone = zone();
    if (made?.timeZone !== timeZone)
      made = { timeZone, format: new Intl.DateTimeFormat('en-GB', { ...options, timeZone }) };
    const time = Date.parse(iso);
    return Number.isNaN(time) ? iso : made.format.format(time);
  };
}
