/** Whether `now` falls inside hours such as `22:00-07:00`, in this time zone. */
export function inQuietHours(hours: string, timeZone: string, now: Date): boolean {
  const [from, until] = hours.split('-');
  if (!from || !until) return false;
  const time = now.toLocaleTimeString('en-GB', { timeZone, hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
  return from <= until ? time >= from && time < until : time >= from || time < until;
}
