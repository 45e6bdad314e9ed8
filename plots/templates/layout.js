// What is left of a figure once variants are hidden and it is zoomed. Nothing here touches the page.

/** @type {Set<Variant>} */
const hiddenVariants = new Set();

/** @type {(thing: {variant?: Variant}) => boolean} */
const isShown = (thing) => !hiddenVariants.has(thing.variant);

/** @type {(span: Span, position: number) => boolean} */
const covers = (span, position) => position >= span.from && position <= span.to;

/** @type {(values: number[]) => number[]} */
const sortedDistinct = (values) => [...new Set(values)].sort((a, b) => a - b);

/**
 * @param {Panel} panel
 * @returns {Panel} A copy without what belongs only to hidden variants.
 */
function shownPart(panel) {
  if (!isShown(panel)) return { ...panel, seriesList: [], boxes: [], events: [] };
  return {
    ...panel,
    seriesList: panel.seriesList.filter(isShown),
    boxes: panel.boxes.filter(isShown),
    events: panel.events.filter(({ variants }) => variants.length === 0 || variants.some((variant) => isShown({ variant }))),
  };
}

/**
 * @param {PlotSeries} series
 * @param {Span} span
 * @returns {number[]} The heights that it reaches in the span, which a line may cross with no point in it.
 */
function heightsWithin({ points, width, band }, span) {
  const isJoined = width > 0 || band;
  return points
    .filter((point, index) => {
      const previous = isJoined && points[index - 1] ? points[index - 1] : point;
      const next = isJoined && points[index + 1] ? points[index + 1] : point;
      return next.x > span.from && previous.x < span.to;
    })
    .flatMap(({ y, low, high }) => [y, low, high]);
}

/**
 * Shrinks an axis to the values. It keeps zero, so that a small difference looks small, and any gate
 * that is near enough not to flatten them.
 * @param {Axis} axis
 * @param {(number | null)[]} values
 * @param {GateLine[]} limits
 * @param {number} room Above the highest value, as a share of the axis.
 * @returns {Axis}
 */
function fitAxis(axis, values, limits, room) {
  const farthestGate = 4;
  const known = sortedDistinct(values.filter((value) => value !== null));
  if (known.length === 0) return axis;
  let [low, high] = [known[0], known.at(-1)];
  const near = axis.kind === 'log'
    ? { from: low - Math.log10(farthestGate), to: high + Math.log10(farthestGate) }
    : { from: -Infinity, to: high * farthestGate };
  const gates = limits.map(({ at }) => at).filter((at) => covers(near, at));
  low = Math.min(low, ...gates);
  high = Math.max(high, ...gates);
  if (axis.kind === 'log') {
    // Its ticks are fixed, so it reaches out to one on each side.
    low = axis.ticks.findLast(([at]) => at < low)?.[0] ?? axis.from;
    high = axis.ticks.find(([at]) => at > high)?.[0] ?? axis.to;
  } else if (axis.from <= 0) {
    low = Math.min(low, 0);
  }
  if (high <= low) return axis;
  return { ...axis, from: Math.max(axis.from, low - 0.02 * (high - low)), to: Math.min(axis.to, high + room * (high - low)) };
}

/**
 * Drops the rows that have no box, and moves the others together.
 * @param {Figure} figure
 * @returns {Figure}
 */
function closeUpRows(figure) {
  const { y: yAxis } = figure;
  /** @type {(box: Box) => number} */
  const rowOf = (box) => Math.round(box.middle);
  const rows = sortedDistinct(figure.panels.flatMap((panel) => panel.boxes).map(rowOf));
  /** @type {(box: Box) => Box} */
  const moved = (box) => ({ ...box, middle: box.middle - rowOf(box) + rows.indexOf(rowOf(box)) });
  const count = Math.max(rows.length, 1);
  return {
    ...figure,
    panels: figure.panels.map((panel) => ({ ...panel, boxes: panel.boxes.map(moved) })),
    height: figure.round ? figure.height : (figure.height * count) / yAxis.ticks.length,
    y: { ...yAxis, to: count - 0.5, ticks: rows.map((row, index) => [index, describe(yAxis, row)]) },
  };
}

/**
 * @param {Figure} whole
 * @param {Span | null} zoom
 * @returns {Figure} The figure as it is to be drawn, with its axes fitted to what is left.
 */
function layOut(whole, zoom) {
  const figure = { ...whole, x: { ...whole.x, ...zoom }, panels: whole.panels.map(shownPart) };
  if (zoom !== null && whole.x.kind === 'time') figure.x.title += `, zoomed in on part of ${formatNumber(whole.x.to, 6)}`;
  const hidesAny = whole.panels.some((panel) => ![panel, ...panel.seriesList, ...panel.boxes].every(isShown));
  if (figure.bars && hidesAny) {
    const ends = figure.panels.flatMap((panel) => panel.boxes).flatMap(({ right, low, high }) => [right, low, high]);
    figure.x = fitAxis(figure.x, ends, figure.limits, 0.25);
  }
  if (figure.y.kind === 'categories') {
    const hidesBoxes = whole.panels.some((panel) => isShown(panel) && !panel.boxes.every(isShown));
    return hidesBoxes ? closeUpRows(figure) : figure;
  }
  if (hidesAny || (zoom !== null && zoom !== whole.focus)) {
    const heights = figure.panels.flatMap((panel) => panel.seriesList).flatMap((series) => heightsWithin(series, figure.x));
    figure.y = fitAxis(figure.y, heights, figure.limits, 0.04);
  }
  return figure;
}

