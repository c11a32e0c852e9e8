/** A place in an element, from 0 to 1 each way. */
export interface Spot {
  x: number;
  y: number;
}

const inside = (x: number, y: number): Spot => ({ x: Math.min(1, Math.max(0, x)), y: Math.min(1, Math.max(0, y)) });

/** Where the pointer is in the element that listens. */
export function spotOf(event: PointerEvent): Spot {
  const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
  return inside((event.clientX - left) / width, (event.clientY - top) / height);
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Where an arrow key leads from `spot`. Other keys are left to the browser. */
export function arrowStep(event: KeyboardEvent, spot: Spot, stride: number): Spot | undefined {
  const arrow = ARROWS[event.key];
  if (!arrow) return undefined;
  event.preventDefault();
  return inside(spot.x + stride * arrow[0], spot.y + stride * arrow[1]);
}
