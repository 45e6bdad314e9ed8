// The values at a position of a scene, as the tooltip's lines.

/** @typedef {{text: string, colour?: string}} Reading One line, with the colour of what it is about. */

/** @type {(dots: Dot[], x: number) => Dot} */
const nearestDot = (dots, x) => dots.reduce((best, dot) => (Math.abs(dot.x - x) < Math.abs(best.x - x) ? dot : best));

/**
 * @param {Stroke} stroke
 * @param {number} x
 * @returns {Dot | null} On a step, its value at `x`. On a slope or among separate points, the nearest
 *     dot, as nothing between them was measured. Null in a gap.
 */
function dotAt({ dots, width, band }, x) {
  // A step has two dots at one place, and the later one counts.
  const index = dots.findLastIndex((dot) => dot.x <= x);
  const [before, after] = [dots[index], dots[index + 1]];
  if (before?.x === x) return before.y === null ? null : before;
  if (width === 0 && !band) return nearestDot(dots, x);
  if (!before || !after || before.y === null || after.y === null) return null;
  return before.y === after.y ? { ...before, x } : nearestDot([before, after], x);
}

/**
 * A spike can be drawn thinner than a pixel, so that the pointer is on it but its time is not.
 * @param {Panel} panel
 * @param {Stroke} stroke
 * @param {Dot} dot The stroke's value under the pointer.
 * @returns {Dot | undefined} The start of the most different such step beside it, if that stands out.
 */
function spikeBeside({ figure: { across, upright }, chart }, { dots }, dot) {
  const reach = (3 * (across.to - across.from)) / chart.chartArea.width;
  const distance = (/** @type {Dot} */ other) => Math.abs(other.y - dot.y);
  return dots
    .filter((start, index) => {
      const end = dots[index + 1];
      const isThinStep = start.y !== null && end?.y === start.y && end.x > start.x && end.x - start.x < reach;
      return isThinStep && Math.abs(start.x - dot.x) < reach && distance(start) > 0.2 * (upright.to - upright.from);
    })
    .sort((a, b) => distance(b) - distance(a))[0];
}

/** @type {(figure: Figure, stroke: Stroke, dot: Dot) => string} */
function describeDot({ upright }, stroke, { y, low, high, isLowerBound }) {
  const value = (isLowerBound ? '≥' : '') + describe(upright, y);
  return !stroke.area && high > low ? `${value} (${describe(upright, low)} to ${describe(upright, high)})` : value;
}

/** @type {(panel: Panel, x: number) => Reading[]} */
function readStrokes(panel, x) {
  const { figure, scene } = panel;
  const dots = scene.strokes.flatMap((stroke) => stroke.dots).filter((dot) => dot.y !== null);
  if (dots.length === 0) return [];
  // Time passes between the dots too, but any other axis has values only at them.
  const at = figure.across.kind === 'time' ? x : nearestDot(dots, x).x;
  const lines = scene.strokes.map((stroke) => {
    const dot = dotAt(stroke, at);
    const values = (dot ? [dot, spikeBeside(panel, stroke, dot)] : []).filter(Boolean)
      .map((each) => describeDot(figure, stroke, each) + (each.x === at ? '' : ` at ${describe(figure.across, each.x, 9)}`));
    return { text: (stroke.label ? `${stroke.label}: ` : '') + (values.join(', and ') || 'none'), colour: stroke.colour };
  });
  return [{ text: describe(figure.across, at, 9) }, ...lines];
}

/** @type {(panel: Panel, position: Point) => Reading[]} */
function readBoxes({ figure, scene, chart }, { x, y }) {
  const { across, upright } = figure;
  // The box of an instant counts as two pixels wide.
  const leastWidth = (2 * (across.to - across.from)) / chart.chartArea.width;
  // A little more than a box's thickness, so that there is no gap between rows. The last is on top.
  const boxes = scene.boxes.filter(({ left, right, middle, thickness }) =>
    Math.abs(y - middle) <= 0.56 * thickness && (figure.bars || (x >= left && x < (left === right ? left + leastWidth : right))));
  if (boxes.length === 0) return [];
  const row = describe(upright, boxes.at(-1).middle);
  /** @type {(from: number, to: number, digits: number) => string} */
  const span = (from, to, digits) => ` (${describe(across, from, digits)} to ${describe(across, to, digits)})`;
  if (figure.bars) {
    const { value, colour, low, high } = boxes.at(-1);
    return [{ text: row }, { text: value + (high > low ? span(low, high, 4) : ''), colour }];
  }
  const lines = boxes.map(({ value, colour, left, right }) => {
    const hasSpan = across.kind !== 'categories' && left < right;
    return { text: value + (hasSpan ? span(left, right, 6) : ''), colour };
  });
  return [{ text: [row, figure.round ? '' : describe(across, x, 9)].filter(Boolean).join(', ') }, ...lines];
}

/** @type {(panel: Panel, position: Point) => Reading[]} */
function readPanel(panel, position) {
  const nearEnough = 6;
  const pixelOf = (/** @type {number} */ x) => toPixel(panel, { x, y: 0 }).x;
  const events = panel.scene.events.filter(({ at }) => Math.abs(pixelOf(at) - pixelOf(position.x)) < nearEnough);
  return [
    ...(panel.scene.boxes.length > 0 ? readBoxes(panel, position) : readStrokes(panel, position.x)),
    ...events.map(({ at, label }) => ({ text: `${describe(panel.figure.across, at, 9)}: ${label}` })),
  ];
}

/**
 * @param {Panel} panel
 * @returns {{y: number, xs: number[]}[]} The positions that the arrow keys visit, a row at a time.
 */
function keyboardStops({ figure, scene }) {
  if (scene.boxes.length === 0) {
    const dots = scene.strokes.flatMap((stroke) => stroke.dots);
    const xs = sortedDistinct([...dots.map(({ x }) => x), ...scene.events.map(({ at }) => at)]);
    return xs.length > 0 ? [{ y: figure.upright.from, xs }] : [];
  }
  // A bar is visited at its end, a stretch of time at its start, and any other box in its middle.
  const xOf = (/** @type {Box} */ { left, right }) => {
    if (figure.bars) return right;
    return figure.across.kind === 'time' ? left : (left + right) / 2;
  };
  return sortedDistinct(scene.boxes.map(({ middle }) => middle))
    .map((y) => ({ y, xs: sortedDistinct(scene.boxes.filter(({ middle }) => middle === y).map(xOf)) }));
}

