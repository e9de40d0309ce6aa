import { createMarble } from './create-marble.ts';
import type { Palette } from './palettes.ts';

export const RINGS = 7;
/** The orb's radius, where the canvas reaches from -1 to 1. */
const BODY = 0.54;
const OUTLINE_POINTS = 72;

export interface Pose {
  palette: Palette;
  flow: number;
  /** These run from 0 to 1. */
  voice: number;
  attention: number;
  thought: number;
  /** The loudness that each ring carries, innermost first. */
  rings: number[];
}

export function createPainter(canvas: HTMLCanvasElement): (pose: Pose) => void {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const marble = createMarble();

  function outline(radius: number, sway: number, flow: number): void {
    context.beginPath();
    for (let point = 0; point < OUTLINE_POINTS; point++) {
      const angle = (2 * Math.PI * point) / OUTLINE_POINTS;
      const reach = radius + sway * (Math.sin(3 * angle + 2.1 * flow) + 0.6 * Math.sin(5 * angle - 2.9 * flow));
      context.lineTo(reach * Math.cos(angle), reach * Math.sin(angle));
    }
    context.closePath();
  }

  return ({ palette, flow, voice, attention, thought, rings }) => {
    const half = canvas.width / 2;
    const colour = (index: number, alpha = 1): string =>
      `rgb(${palette.slice(3 * index, 3 * index + 3).join(' ')} / ${alpha})`;
    context.setTransform(half, 0, 0, half, half, half);
    context.clearRect(-1, -1, 2, 2);
    const radius = BODY * (0.94 + 0.06 * attention + 0.07 * voice);

    const ink = context.createLinearGradient(-0.5, -0.8, 0.5, 0.8);
    for (const index of [3, 2, 1]) ink.addColorStop((3 - index) / 2, colour(index));
    context.strokeStyle = ink;
    context.lineCap = 'round';
    rings.forEach((level, index) => {
      const far = index / RINGS;
      const ringRadius = radius + 0.05 + far * (0.2 + 0.14 * far + 0.06 * attention);
      context.globalAlpha = Math.min(1, (1 - far) ** 1.5 * (0.1 + 0.36 * attention * (1 - 0.6 * thought) + level));
      context.lineWidth = 0.004 + 0.004 * level;
      outline(ringRadius, 0.013 * level, flow - 0.22 * index);
      context.stroke();
      if (thought < 0.01 || index > 3) return;
      const head = flow * (2.4 - 0.4 * index) + 2.2 * index;
      context.globalAlpha = thought * (1 - far);
      context.lineWidth = 0.009;
      context.beginPath();
      context.arc(0, 0, ringRadius, head, head + 1.1 - far);
      context.stroke();
    });

    context.globalAlpha = 1;
    context.save();
    const sway = 0.006 * voice;
    outline(radius, sway, flow);
    context.clip();
    const cover = radius + 1.6 * sway;
    context.drawImage(marble(palette, flow, voice), -cover, -cover, 2 * cover, 2 * cover);
    context.restore();
  };
}
