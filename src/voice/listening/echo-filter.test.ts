import { expect, test } from 'vitest';
import { createEchoFilter } from './echo-filter.ts';
import { createPlayedSound } from './played-sound.ts';

/** A voice-like sound, as a function of seconds: harmonics of a pitch that wanders. */
const voice = (pitch, wobble) => (time) => {
  if (time < 0) return 0;
  const phase = 2 * Math.PI * pitch * (time + Math.sin(time * wobble) / (4 * wobble));
  return (
    Array.from({ length: 12 }, (_, index) => Math.sin(phase * (index + 1)) / (index + 4)).reduce((a, b) => a + b) / 4
  );
};
const hers = voice(210, 7);
const owners = voice(130, 5);

/** Plays three seconds of her voice, and returns which frames of the microphone are taken for echo. */
function listen(microphone, arrival = (frame) => (frame + 1) * 32 + ((frame * 7) % 12)) {
  const start = Math.ceil(performance.now() / 8) * 8;
  const played = createPlayedSound();
  played.add(
    Int16Array.from({ length: 3 * 22_050 }, (_, index) => hers(index / 22_050) * 32_767),
    22_050,
    start,
  );
  const filter = createEchoFilter(played);
  return Array.from({ length: 90 }, (_, frame) => {
    const samples = Float32Array.from({ length: 512 }, (_, index) => microphone((frame * 512 + index) / 16_000));
    return filter.isEcho({ samples, arrivedAt: start + arrival(frame) });
  });
}

test.each([0.03, 0.15, 0.5])('finds an echo that is %d s late, and still hears the owner over it', (delay) => {
  const echo = listen((time) => hers(time - delay) / 4 + (time > 2.24 ? owners(time) : 0));
  expect(echo.slice(35, 69)).not.toContain(false);
  expect(echo.slice(71).filter(Boolean).length).toBeLessThan(5);
});

test('with no echo, takes nothing for one', () => expect(listen(owners)).not.toContain(true));

test.each([3000, 3200])('a recording that arrives all at once, %d ms after she began, is no echo', (at) => {
  expect(listen(voice(210, 0.1), () => at)).not.toContain(true);
});
