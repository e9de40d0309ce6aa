import { expect, test } from 'vitest';
import { speak } from './speak.ts';

async function saidFor(text, language, size) {
  const said = [];
  const synthesizer = {
    sampleRate: 1000,
    canSpeak: () => true,
    async *speak(words) {
      said.push(words);
      yield new Int16Array(1);
    },
  };
  const tokens = ReadableStream.from(text.match(new RegExp(`.{1,${size}}`, 'g')));
  // With nothing buffered, phrases are cut wherever they may be.
  await Array.fromAsync(
    speak(tokens, { synthesizer, language, signal: new AbortController().signal, bufferedMs: () => 0 }),
  );
  return said.join(' ');
}

test.each([
  ['en', 'We are open 9:00 AM - 5:00 PM, Mon-Fri.', 'We are open 9 AM to 5 PM, Monday to Friday.'],
  ['en', 'We are open Monday – Friday, May–June.', 'We are open Monday to Friday, May to June.'],
  ['en', 'It is due 12/25, in 1h 30m.', 'It is due December 25th, in 1 hour 30 minutes.'],
  ['en', 'Fill until 3/4 full. It got 9/10.', 'Fill until 3 quarters full. It got 9 out of 10.'],
  ['en', 'So 10 / 2 = 5, or 50/50.', 'So 10 divided by 2 equals 5, or 50 50.'],
  ['de', 'Du hast 1 Frage in 1 Minute, vor 1 Uhr.', 'Du hast eine Frage in einer Minute, vor ein Uhr.'],
  ['de', 'Das geht vom 3. bis 5. Mai, Mo-Fr.', 'Das geht vom dritten bis fünften Mai, Montag bis Freitag.'],
  ['de', 'Das ist am 24.12.', 'Das ist am vierundzwanzigsten Dezember.'],
  ['de', 'Das sind 5,- € für 80 m² und 1,250 kg.', 'Das sind 5 Euro für 80 Quadratmeter und 1,25 Kilogramm.'],
  ['de', '-3 Grad ist kalt, und 5 - 3 = 2.', '-3 Grad ist kalt, und 5 minus 3 gleich 2.'],
  ['es', 'Hoy hace -3ºC.', 'Hoy hace menos 3 grados Celsius.'],
  ['es', 'Son $1,500, $1,299.50 o $20 pesos.', 'Son 1500 dólares, 1299 dólares con 50 céntimos o 20 pesos.'],
  ['es', 'La opción 1 tiene 1 clase y 1 mapa.', 'La opción 1 tiene una clase y un mapa.'],
  ['es', 'Es 1/2 taza a las 21:00 horas.', 'Es media taza a las 21 en punto.'],
])('in %s, says %j', async (language, text, expected) => {
  for (const size of [1, 1000]) expect(await saidFor(text, language, size)).toBe(expected);
});
