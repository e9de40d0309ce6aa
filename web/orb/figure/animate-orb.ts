import type { Expression } from '../../../src/protocol/frames.ts';
import type { Companion } from '../state/create-companion.ts';
import { describeActivity, type Mood } from '../state/describe-activity.ts';
import { createPainter, type Pose, RINGS } from './create-painter.ts';
import { type Palette, palettes } from './palettes.ts';

const LIVELY_FRAME_MS = 30;
/** At rest nothing is painted; this is how often the orb checks for a voice. */
const RESTING_CHECK_MS = 80;
/** How long a sound takes from one ring to the next. */
const RING_MS = 70;
/** Below this level, sound is the room and not a voice. */
const ROOM_LEVEL = 0.12;
const ATTENTION: Record<Mood, number> = { away: 0, resting: 0.3, listening: 1, thinking: 0.7, speaking: 1 };

function paletteFor(mood: Mood, expression: Expression): Palette {
  if (mood === 'away' || mood === 'thinking') return palettes[mood];
  return palettes[mood === 'speaking' ? expression : 'normal'];
}

/**
 * Her voice ripples out through the rings, and the owner's ripples in. Once all is quiet, or the page is hidden,
 * painting stops. With reduced motion, only colour and brightness change. Returns a function that ends it.
 */
export function animateOrb(canvas: HTMLCanvasElement, companion: Companion): () => void {
  // A popped-out orb must go on moving while the page that opened it is hidden.
  const view = canvas.ownerDocument.defaultView ?? window;
  const paint = createPainter(canvas);
  const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  const silence = (): number[] => new Array(RINGS).fill(0);
  const pose: Pose = { palette: palettes.normal, flow: 0, voice: 0, attention: 0, thought: 0, rings: silence() };
  let outward = silence();
  let inward = silence();
  let paintedAt = 0;
  let timer: number | undefined;
  let frame = 0;

  /** Moves the pose on, and says whether it changed enough to be seen. */
  function advance(elapsedMs: number): boolean {
    const state = companion.state();
    const { mood } = describeActivity(state);
    const still = reducedMotion.matches;
    let moving = false;
    const ease = (from: number, to: number, ms: number, visible = 0.01): number => {
      if (Math.abs(to - from) < visible) return from;
      moving = true;
      return still ? to : from + (to - from) * (1 - Math.exp(-elapsedMs / ms));
    };

    const levels = still ? { owner: 0, reply: 0 } : companion.levels();
    const owner = levels.owner > ROOM_LEVEL ? levels.owner : 0;
    const voice = Math.max(levels.reply, 0.7 * owner);
    const palette = paletteFor(mood, state.conversation.expression);
    pose.palette = pose.palette.map((value, index) => ease(value, palette[index] as number, 450, 2));
    pose.voice = ease(pose.voice, voice, voice > pose.voice ? 50 : 170);
    pose.attention = ease(pose.attention, ATTENTION[mood], 300);
    pose.thought = ease(pose.thought, mood === 'thinking' ? 1 : 0, 220, 0.005);
    outward = outward.map((level, index) => ease(level, outward[index - 1] ?? levels.reply, RING_MS, 0.002));
    inward = inward.map((level, index) => ease(level, inward[index + 1] ?? owner, RING_MS / 2, 0.002));
    pose.rings = outward.map((level, index) => Math.max(level, inward[index] as number));

    if (still) return moving;
    pose.flow += (elapsedMs / 1000) * (1.3 * pose.thought + 1.5 * pose.voice);
    return moving || mood === 'thinking';
  }

  function tick(now: number): void {
    const moved = advance(Math.min(now - paintedAt, 2 * LIVELY_FRAME_MS));
    paintedAt = now;
    if (!moved) {
      timer = view.setTimeout(() => (view.document.hidden ? nextFrame() : tick(performance.now())), RESTING_CHECK_MS);
      return;
    }
    paint(pose);
    timer = view.setTimeout(nextFrame, LIVELY_FRAME_MS / 1.5);
  }

  /** A hidden page gets no frames, so this is also where the orb waits to be seen again. */
  function nextFrame(): void {
    frame = view.requestAnimationFrame(() => tick(performance.now()));
  }

  const resizing = new view.ResizeObserver(() => {
    canvas.width = canvas.height = Math.round(canvas.clientWidth * Math.min(2, devicePixelRatio));
    paint(pose);
  });
  resizing.observe(canvas);
  nextFrame();

  return () => {
    resizing.disconnect();
    view.clearTimeout(timer);
    view.cancelAnimationFrame(frame);
  };
}
