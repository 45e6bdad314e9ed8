// The values at a position of a panel, as the tooltip's lines.

/** @typedef {{text: string, colour?: string}} Reading One line, with the colour of what it is about. */

/** @type {(points: DataPoint[], x: number) => DataPoint} */
const nearestPoint = (points, x) => points.reduce((best, point) => (Math.abs(point.x - x) < Math.abs(best.x - x) ? point : best));

/**
 * @param {PlotSeries} series
 * @param {number} x
 * @returns {DataPoint | null} On a step, its value at `x`. On a slope or among separate points, the nearest
 *     point, as nothing between them was measured. Null in a gap.
 */
function pointAt({ points, width, band }, x) {
  // A step has two points at one place, and the later one counts.
  const index = points.findLastIndex((point) => point.x <= x);
  const [before, after] = [points[index], points[index + 1]];
  if (before?.x === x) return before.y === null ? null : before;
  if (width === 0 && !band) return nearestPoint(points, x);
  if (!before || !after || before.y === null || after.y === null) return null;
  return before.y === after.y ? { ...before, x } : nearestPoint([before, after], x);
}

/**
 * A spike can be drawn thinner than a pixel, so that the pointer is on it but its time is not.
 * @param {PanelView} panelView
 * @param {PlotSeries} series
 * @param {DataPoint} point The series's value under the pointer.
 * @returns {DataPoint | undefined} The start of the most different such step beside it, if that stands out.
 */
function spikeBeside({ figure: { x: xAxis, y: yAxis }, chart }, { points }, point) {
  const reach = (3 * (xAxis.to - xAxis.from)) / chart.chartArea.width;
  const distance = (/** @type {DataPoint} */ other) => Math.abs(other.y - point.y);
  return points
    .filter((start, index) => {
      const end = points[index + 1];
      const isThinStep = start.y !== null && end?.y === start.y && end.x > start.x && end.x - start.x < reach;
      return isThinStep && Math.abs(start.x - point.x) < reach && distance(start) > 0.2 * (yAxis.to - yAxis.from);
    })
    .sort((a, b) => distance(b) - distance(a))[0];
}

/** @type {(figure: Figure, series: PlotSeries, point: DataPoint) => string} */
function describePoint({ y: yAxis }, series, { y, low, high, isLowerBound }) {
  const value = (isLowerBound ? '≥' : '') + describe(yAxis, y);
  return !series.area && high > low ? `${value} (${describe(yAxis, low)} to ${describe(yAxis, high)})` : value;
}

/** @type {(panelView: PanelView, x: number) => Reading[]} */
function readSeries(panelView, x) {
  const { figure, panel } = panelView;
  const points = panel.seriesList.flatMap((series) => series.points).filter((point) => point.y !== null);
  if (points.length === 0) return [];
  // Time passes between the points too, but any other axis has values only at them.
  const at = figure.x.kind === 'time' ? x : nearestPoint(points, x).x;
  const lines = panel.seriesList.map((series) => {
    const point = pointAt(series, at);
    const values = (point ? [point, spikeBeside(panelView, series, point)] : []).filter(Boolean)
      .map((each) => describePoint(figure, series, each) + (each.x === at ? '' : ` at ${describe(figure.x, each.x, 9)}`));
    return { text: (series.label ? `${series.label}: ` : '') + (values.join(', and ') || 'none'), colour: series.colour };
  });
  return [{ text: describe(figure.x, at, 9) }, ...lines];
}

/** @type {(panelView: PanelView, position: Point) => Reading[]} */
function readBoxes({ figure, panel, chart }, { x, y }) {
  const { x: xAxis, y: yAxis } = figure;
  // The box of an instant counts as two pixels wide.
  const minWidth = (2 * (xAxis.to - xAxis.from)) / chart.chartArea.width;
  // A little more than a box's thickness, so that there is no gap between rows. The last is on top.
  const boxes = panel.boxes.filter(({ left, right, middle, thickness }) =>
    Math.abs(y - middle) <= 0.56 * thickness && (figure.bars || (x >= left && x < (left === right ? left + minWidth : right))));
  if (boxes.length === 0) return [];
  const row = describe(yAxis, boxes.at(-1).middle);
  /** @type {(from: number, to: number, digits: number) => string} */
  const span = (from, to, digits) => ` (${describe(xAxis, from, digits)} to ${describe(xAxis, to, digits)})`;
  if (figure.bars) {
    const { value, colour, low, high } = boxes.at(-1);
    return [{ text: row }, { text: value + (high > low ? span(low, high, 4) : ''), colour }];
  }
  const lines = boxes.map(({ value, colour, left, right }) => {
    const hasSpan = xAxis.kind !== 'categories' && left < right;
    return { text: value + (hasSpan ? span(left, right, 6) : ''), colour };
  });
  return [{ text: [row, figure.round ? '' : describe(xAxis, x, 9)].filter(Boolean).join(', ') }, ...lines];
}

/** @type {(panelView: PanelView, position: Point) => Reading[]} */
function readPanelView(panelView, position) {
  const nearEnough = 6;
  const pixelOf = (/** @type {number} */ x) => toPixel(panelView, { x, y: 0 }).x;
  const events = panelView.panel.events.filter(({ at }) => Math.abs(pixelOf(at) - pixelOf(position.x)) < nearEnough);
  return [
    ...(panelView.panel.boxes.length > 0 ? readBoxes(panelView, position) : readSeries(panelView, position.x)),
    ...events.map(({ at, label }) => ({ text: `${describe(panelView.figure.x, at, 9)}: ${label}` })),
  ];
}

/**
 * @param {PanelView} panelView
 * @returns {{y: number, xs: number[]}[]} The positions that the arrow keys visit, a row at a time.
 */
function keyboardStops({ figure, panel }) {
  if (panel.boxes.length === 0) {
    const points = panel.seriesList.flatMap((series) => series.points);
    const xs = sortedDistinct([...points.map(({ x }) => x), ...panel.events.map(({ at }) => at)]);
    return xs.length > 0 ? [{ y: figure.y.from, xs }] : [];
  }
  // A bar is visited at its end, a stretch of time at its start, and any other box in its middle.
  const xOf = (/** @type {Box} */ { left, right }) => {
    if (figure.bars) return right;
    return figure.x.kind === 'time' ? left : (left + right) / 2;
  };
  return sortedDistinct(panel.boxes.map(({ middle }) => middle))
    .map((y) => ({ y, xs: sortedDistinct(panel.boxes.filter(({ middle }) => middle === y).map(xOf)) }));
}

