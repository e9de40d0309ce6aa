import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessLanguage } from '../guess-language.ts';
import { speak } from '../speak.ts';

async function hear(text, language, size = 1000) {
  const heard = { said: [], languages: new Set(), slices: '' };
  const synthesizer = {
    sampleRate: 1000,
    streams: true,
    canSpeak: () => true,
    async *speak(words, _, spokenIn) {
      heard.said.push(words);
      heard.languages.add(spokenIn);
      yield new Int16Array(1);
    },
  };
  async function* tokens() {
    for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
  }
  const { signal } = new AbortController();
  for await (const part of speak(tokens(), { synthesizer, language, signal, bufferedMs: () => 60_000 })) {
    if (part.type === 'phrase') heard.slices += part.text;
  }
  return heard;
}

const OPENINGS = { de: 'Gut!', es: '¡Claro!' };

test.each([
  ['de', 'Dr. Lee zahlte 1.234,50 €. Fertig.', 'Doktor Lee zahlte 1234 Euro 50 Cent.', 'Fertig.'],
  [
    'de',
    'Am 3. März um 14:30 Uhr, z. B. für 1 Std. oder so.',
    'Am dritten März um 14 Uhr 30, zum Beispiel für eine Stunde oder so.',
  ],
  [
    'de',
    'Heute ist der 21.05.1999. Es sind 3. Das reicht.',
    'Heute ist der einundzwanzigste Mai 19 hundert 99.',
    'Es sind 3.',
    'Das reicht.',
  ],
  [
    'de',
    'Ca. 5-10 km bei -3 °C, 20 % usw. Dann $1.',
    'circa 5 bis 10 Kilometer bei -3 Grad Celsius, 20 Prozent und so weiter.',
    'Dann ein Dollar.',
  ],
  ['de', 'Es kostet 1,5 Mio. € ab 2024-12-01.', 'Es kostet 1,5 Millionen Euro ab erster Dezember 2024.'],
  ['de', 'Ruf 030 1234 an oder schreib jo@web.de.', 'Ruf 0 3 0, 1 2 3 4 an oder schreib jo ät web Punkt de.'],
  ['es', 'La Sra. Ruiz pagó 21,50 €. Listo.', 'La señora Ruiz pagó veintiún euros con 50 céntimos.', 'Listo.'],
  [
    'es',
    'Es el 03/05/2024 a la 1:15, p. ej. en el 2.º piso.',
    'Es el 3 de mayo de 2024 a la una y 15, por ejemplo en el segundo piso.',
  ],
  [
    'es',
    'Son 31 h y 2.5 kg, un 1 % de EE. UU. ¿Vale?',
    'Son 30 y una horas y 2,5 kilogramos, un 1 por ciento de Estados Unidos.',
    '¿Vale?',
  ],
  ['es', 'Cuesta $3 millones.', 'Cuesta 3 millones de dólares.'],
])('in %s, says %j the same way wherever its tokens end', async (language, text, ...phrases) => {
  for (const setting of [language, 'auto']) {
    for (const size of [1, 3, 1000]) {
      const { said, languages } = await hear(`${OPENINGS[language]} ${text}`, setting, size);
      expect([said.slice(1), [...languages]]).toEqual([phrases, [language]]);
    }
  }
});

test.each([
  ['Certainly, ', 'auto', 'en'],
  ['No', 'auto', undefined],
  ['No, ', 'auto', undefined],
  ['No, it ', 'auto', 'en'],
  ['No, la tienda cierra hoy ', 'auto', 'es'],
  ['Müller ', 'auto', undefined],
  ['Müller called you ', 'auto', 'en'],
  ['Das Wetter ', 'auto', 'de'],
  ['Bonjour, ', 'auto', 'fr'],
  ['May I check the time?', 'de', 'en'],
  ['Berlin Hamburg Bremen Kiel Ulm Bonn ', 'de', 'de'],
  ['Das ist ', 'en', 'en'],
  ['To i ', 'pl', undefined],
  ['To już ', 'pl', 'pl'],
  ['It is going to rain in Warsaw ', 'pl', 'en'],
])('takes %j under %s for %s', (text, setting, language) => {
  expect(guessLanguage(text, setting, true)).toBe(language);
});

test('any reply is shown whole, and never gives a voice a broken number', async () => {
  const scrap = fc.constantFrom(...' \n.,:/-€$%º0139'.split(''), 'z.', ' am ', ' km', 'Sr.', 'März', ' el ', 'usw.');
  await fc.assert(
    fc.asyncProperty(
      fc.array(scrap, { size: 'medium' }),
      fc.constantFrom('de', 'es', 'auto'),
      async (scraps, language) => {
        const { slices, said } = await hear(scraps.join(''), language, 2);
        expect(slices).toBe(scraps.join(''));
        expect(said.join(' ')).not.toMatch(/NaN|undefined|Invalid/);
      },
    ),
  );
});
