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
 * @param {Scene} scene
 * @returns {Scene} A copy without what belongs only to hidden variants.
 */
function shownPart(scene) {
  if (!isShown(scene)) return { ...scene, strokes: [], boxes: [], events: [] };
  return {
    ...scene,
    strokes: scene.strokes.filter(isShown),
    boxes: scene.boxes.filter(isShown),
    events: scene.events.filter(({ variants }) => variants.length === 0 || variants.some((variant) => isShown({ variant }))),
  };
}

/**
 * @param {Stroke} stroke
 * @param {Span} span
 * @returns {number[]} The heights that it reaches in the span, which a line may cross with no dot in it.
 */
function heightsWithin({ dots, width, band }, span) {
  const isJoined = width > 0 || band;
  return dots
    .filter((dot, index) => {
      const previous = isJoined && dots[index - 1] ? dots[index - 1] : dot;
      const next = isJoined && dots[index + 1] ? dots[index + 1] : dot;
      return next.x > span.from && previous.x < span.to;
    })
    .flatMap(({ y, low, high }) => [y, low, high]);
}

/**
 * Shrinks an axis to the values. It keeps zero, so that a small difference looks small, and any gate
 * that is near enough not to flatten them.
 * @param {Axis} axis
 * @param {(number | null)[]} values
 * @param {Limit[]} limits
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
  const { upright } = figure;
  /** @type {(box: Box) => number} */
  const rowOf = (box) => Math.round(box.middle);
  const rows = sortedDistinct(figure.scenes.flatMap((scene) => scene.boxes).map(rowOf));
  /** @type {(box: Box) => Box} */
  const moved = (box) => ({ ...box, middle: box.middle - rowOf(box) + rows.indexOf(rowOf(box)) });
  const count = Math.max(rows.length, 1);
  return {
    ...figure,
    scenes: figure.scenes.map((scene) => ({ ...scene, boxes: scene.boxes.map(moved) })),
    height: figure.round ? figure.height : (figure.height * count) / upright.ticks.length,
    upright: { ...upright, to: count - 0.5, ticks: rows.map((row, index) => [index, describe(upright, row)]) },
  };
}

/**
 * @param {Figure} whole
 * @param {Span | null} zoom
 * @returns {Figure} The figure as it is to be drawn, with its axes fitted to what is left.
 */
function layOut(whole, zoom) {
  const figure = { ...whole, across: { ...whole.across, ...zoom }, scenes: whole.scenes.map(shownPart) };
  if (zoom !== null && whole.across.kind === 'time') figure.across.title += `, zoomed in on part of ${formatNumber(whole.across.to, 6)}`;
  const hidesAny = whole.scenes.some((scene) => ![scene, ...scene.strokes, ...scene.boxes].every(isShown));
  if (figure.bars && hidesAny) {
    const ends = figure.scenes.flatMap((scene) => scene.boxes).flatMap(({ right, low, high }) => [right, low, high]);
    figure.across = fitAxis(figure.across, ends, figure.limits, 0.25);
  }
  if (figure.upright.kind === 'categories') {
    const hidesBoxes = whole.scenes.some((scene) => isShown(scene) && !scene.boxes.every(isShown));
    return hidesBoxes ? closeUpRows(figure) : figure;
  }
  if (hidesAny || (zoom !== null && zoom !== whole.focus)) {
    const heights = figure.scenes.flatMap((scene) => scene.strokes).flatMap((stroke) => heightsWithin(stroke, figure.across));
    figure.upright = fitAxis(figure.upright, heights, figure.limits, 0.04);
  }
  return figure;
}

