const FULL = 'The disk is full: free some space';
const READ_ONLY = 'Beckon needs permission to write';
const ADVICE: Record<string, string> = { ENOSPC: FULL, EDQUOT: FULL, EACCES: READ_ONLY, EROFS: READ_ONLY };

/** What to do about an error that lies with the disk, to be followed by "in <folder>". */
export function diskAdvice(error: unknown): string | undefined {
  return ADVICE[(error as NodeJS.ErrnoException | undefined)?.code ?? ''];
}
