/** Whether a language, or one of eSpeak's accents of it, is written in Latin letters. */
export function writesLatin(accent: string): boolean {
  const [language = ''] = accent.split('-');
  return language === 'en' || new Intl.Locale(language).maximize().script === 'Latn';
}
