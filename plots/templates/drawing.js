// Draws a scene. Chart.js draws the axes, lines and bands, and a plugin adds boxes, gates and events.

/**
 * @typedef {object} Panel One scene on the page.
 * @property {Figure} figure As it is laid out now, which `scene` is too.
 * @property {Scene} scene
 * @property {HTMLElement} element
 * @property {any} chart Its Chart.js chart.
 *
 * @typedef {{x: number, y: number}} Point In the axes' positions, or in pixels of the canvas.
 */

const DASHES = [[], [7, 5], [2, 4], [9, 4, 2, 4]];
const LINE_HEIGHT = 15;
const LETTER_WIDTH = 6;
const THINNEST_BOX = 1.5;
const AXIS_HEIGHT = 56;
const EVENT_LANES = 3;

/** A tile's shade is its value, so it keeps it in every theme, and a dark page has a light plate behind it. */
const colourIn = (/** @type {Figure} */ figure, /** @type {string} */ colour) => (hasTiles(figure) ? colour : visibleColour(colour));

// Between positions and pixels

/** @type {(panel: Panel) => {x: number, y: number, hole: number, step: number}} The centre, and the radii. */
function ringsOf({ chart: { chartArea: area }, figure }) {
  const radius = Math.min(area.width, area.height) / 2;
  const hole = 0.4 * radius;
  const step = (radius - hole) / figure.upright.ticks.length;
  return { x: area.left + area.width / 2, y: area.top + area.height / 2, hole, step };
}

/** @type {(panel: Panel, position: Point) => Point} */
function toPixel(panel, { x, y }) {
  const { scales } = panel.chart;
  if (!panel.figure.round) return { x: scales.x.getPixelForValue(x), y: scales.y.getPixelForValue(y) };
  const rings = ringsOf(panel);
  const radius = rings.hole + (y + 0.5) * rings.step;
  const angle = 2 * Math.PI * x / panel.figure.across.to;
  return { x: rings.x + radius * Math.sin(angle), y: rings.y - radius * Math.cos(angle) };
}

/** @type {(panel: Panel, pixel: Point) => Point} */
function toPosition(panel, { x, y }) {
  const { scales } = panel.chart;
  if (!panel.figure.round) return { x: scales.x.getValueForPixel(x), y: scales.y.getValueForPixel(y) };
  const rings = ringsOf(panel);
  const turn = (Math.atan2(x - rings.x, rings.y - y) / (2 * Math.PI) + 1) % 1;
  return { x: turn * panel.figure.across.to, y: (Math.hypot(x - rings.x, y - rings.y) - rings.hole) / rings.step - 0.5 };
}

// What Chart.js draws

/** @type {(figure: Figure, axis: Axis) => object} */
function scaleOptions(figure, axis) {
  const isUpright = axis === figure.upright;
  const color = themeColour('ink');
  // Its unit then goes on a second line.
  const isTooLong = isUpright && LETTER_WIDTH * axis.title.length > figure.height;
  const options = {
    type: 'linear',
    display: !figure.round,
    min: axis.from,
    max: axis.to,
    reverse: isUpright && axis.kind === 'categories',
    title: { display: axis.title !== '', text: isTooLong ? axis.title.split(/ (?=\()/) : axis.title, color },
    grid: { display: axis.kind !== 'categories', color: themeColour('grid'), borderColor: themeColour('grid') },
    ticks: { color, maxRotation: 0, includeBounds: false, maxTicksLimit: 9, callback: (/** @type {number} */ at) => formatNumber(at, 8) },
  };
  if (axis.kind === 'linear' || axis.kind === 'time') return options;
  const labels = new Map(axis.ticks.filter(([at]) => covers(axis, at)));
  return {
    ...options,
    afterBuildTicks: (/** @type {any} */ scale) => { scale.ticks = [...labels.keys()].map((value) => ({ value })); },
    ticks: { color, maxRotation: 0, autoSkipPadding: isUpright ? 0 : 8, callback: (/** @type {number} */ at) => labels.get(at) },
  };
}

/** @type {(stroke: Stroke, index: number) => object[]} */
function datasetsOf(stroke, index) {
  const colour = visibleColour(stroke.colour);
  /** @type {(height: 'y' | 'low' | 'high', style: object) => object} */
  const line = (height, style) => ({ data: stroke.dots.map((dot) => ({ x: dot.x, y: dot[height] ?? NaN })), pointRadius: 0, ...style });
  const datasets = [];
  if (stroke.band) {
    const shade = visibleColour(stroke.bandColour);
    // A spike may be narrower than a pixel, so it has an edge, and each area lies over the one before.
    const hasHeight = (/** @type {number} */ at) => stroke.dots[at].high > stroke.dots[at].low;
    const areaEdge = (/** @type {any} */ { p0DataIndex, p1DataIndex }) => (hasHeight(p0DataIndex) || hasHeight(p1DataIndex) ? shade : 'transparent');
    const edge = stroke.area
      ? { order: -index, borderWidth: 0.9, segment: { borderColor: areaEdge } }
      : { order: 1, borderWidth: 0.9, borderColor: `${shade}48` };
    datasets.push(line('low', edge), line('high', { ...edge, fill: '-1', backgroundColor: stroke.area ? shade : `${shade}33` }));
  }
  if (stroke.width > 0 || (stroke.markers && !stroke.band)) {
    datasets.push(line('y', {
      order: -1 / (1 + stroke.width), // A thinner line is drawn over a thicker one.
      showLine: stroke.width > 0,
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: stroke.width,
      borderDash: DASHES[stroke.dash],
      ...(stroke.markers && {
        pointStyle: stroke.dots.map((dot) => (dot.isLowerBound ? 'triangle' : 'circle')),
        pointRadius: stroke.dots.map((dot) => (dot.isLowerBound ? 6 : 3.5)),
      }),
    }));
  }
  return datasets;
}

// What the plugin draws

/** @type {(context: CanvasRenderingContext2D, from: Point, to: Point, colour: string, dash?: number[]) => void} */
function drawLine(context, from, to, colour, dash = []) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 1.3 });
  context.setLineDash(dash);
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  context.stroke();
}

/**
 * On a patch of the page's colour, so that it can be read over lines and arcs.
 * @type {(context: CanvasRenderingContext2D, text: string, start: Point) => void}
 */
function drawLabel(context, text, { x, y }) {
  context.fillStyle = themeColour('paper');
  context.fillRect(x - 2, y - 7, context.measureText(text).width + 4, 14);
  context.fillStyle = themeColour('ink');
  context.fillText(text, x, y);
}

/** @type {(panel: Panel) => void} */
function drawArcs(panel) {
  const context = panel.chart.ctx;
  const rings = ringsOf(panel);
  const angleOf = (/** @type {number} */ at) => 2 * Math.PI * (at / panel.figure.across.to - 0.25);
  context.fillStyle = themeColour('plate');
  context.arc(rings.x, rings.y, rings.hole + rings.step * panel.figure.upright.ticks.length, 0, 2 * Math.PI);
  context.fill();
  for (const box of panel.scene.boxes) {
    Object.assign(context, { strokeStyle: box.colour, lineWidth: box.thickness * rings.step });
    context.beginPath();
    context.arc(rings.x, rings.y, rings.hole + (box.middle + 0.5) * rings.step, angleOf(box.left), angleOf(box.right));
    context.stroke();
  }
  for (const [row, name] of panel.figure.upright.ticks.filter((tick) => tick[1] !== '')) {
    const { x, y } = toPixel(panel, { x: 0, y: row });
    drawLabel(context, name, { x: x - context.measureText(name).width / 2, y });
  }
}

/** @type {(panel: Panel, box: Box, colour: string) => void} */
function drawBox(panel, { left, right, middle, thickness }, colour) {
  const from = toPixel(panel, { x: left, y: middle - thickness / 2 });
  const to = toPixel(panel, { x: right, y: middle + thickness / 2 });
  panel.chart.ctx.fillStyle = colour;
  // Separate points have a gap between them, and stretches of time overlap so that no seam shows.
  const overlap = panel.figure.across.kind === 'categories' && to.x - from.x > 8 ? -2 : 0.7;
  panel.chart.ctx.fillRect(from.x, from.y, Math.max(to.x - from.x + overlap, THINNEST_BOX), to.y - from.y);
}

/** @type {(panel: Panel) => void} */
function drawTiles(panel) {
  const { ctx: context, chartArea: area } = panel.chart;
  context.fillStyle = themeColour('plate');
  if (isDark()) context.fillRect(area.left, area.top, area.width, area.height);
  for (const box of panel.scene.boxes) drawBox(panel, box, box.colour);
}

/** @type {(panel: Panel) => void} */
function drawBars(panel) {
  const context = panel.chart.ctx;
  for (const box of panel.scene.boxes) drawBox(panel, box, visibleColour(box.colour));
  drawLimits(panel);
  for (const box of panel.scene.boxes) {
    const pixelAt = (/** @type {number} */ x) => toPixel(panel, { x, y: box.middle });
    if (box.high > box.low) drawLine(context, pixelAt(box.low), pixelAt(box.high), themeColour('ink'));
    const end = pixelAt(Math.max(box.left, box.right, box.high ?? box.right));
    // The text moves past any gate whose line it would cover.
    const length = context.measureText(box.value).width + 8;
    const x = panel.figure.limits.map(({ at }) => pixelAt(at).x).reduce((start, gate) => (gate > start && gate < start + length ? gate : start), end.x);
    drawLabel(context, box.value, { x: x + 5, y: end.y });
  }
}

/** @type {(panel: Panel) => void} */
function drawWhiskers(panel) {
  for (const stroke of panel.scene.strokes.filter(({ band }) => !band)) {
    for (const { x, low, high } of stroke.dots.filter((dot) => dot.high > dot.low)) {
      drawLine(panel.chart.ctx, toPixel(panel, { x, y: low }), toPixel(panel, { x, y: high }), visibleColour(stroke.colour));
    }
  }
}

/** @type {(panel: Panel) => void} */
function drawLimits(panel) {
  const { across, upright, bars, limits } = panel.figure;
  for (const { at, dash } of limits.filter((limit) => covers(bars ? across : upright, limit.at))) {
    const from = bars ? { x: at, y: upright.from } : { x: across.from, y: at };
    const to = bars ? { x: at, y: upright.to } : { x: across.to, y: at };
    drawLine(panel.chart.ctx, toPixel(panel, from), toPixel(panel, to), themeColour('ink'), DASHES[dash]);
  }
}

/** @type {(context: CanvasRenderingContext2D, text: string, room: number) => string} */
function shorten(context, text, room) {
  const letters = [...text];
  let shown = text;
  while (context.measureText(shown).width > room && letters.pop()) shown = `${letters.join('')}…`;
  return shown;
}

/** @type {(figure: Figure, scene: Scene) => EventMark[]} */
const eventsInView = (figure, scene) => scene.events.filter(({ at }) => covers(figure.across, at));

/**
 * A label begins at its line, or else ends there, and is cut if neither side has room. It takes the
 * lowest lane that is free, and is left to the tooltip if none is.
 * @param {Panel} panel
 */
function drawEvents(panel) {
  const { ctx: context, chartArea: area, width: edge } = panel.chart;
  const laneEnds = Array(EVENT_LANES).fill(0);
  for (const event of eventsInView(panel.figure, panel.scene)) {
    const { x } = toPixel(panel, { x: event.at, y: 0 });
    drawLine(context, { x, y: area.top }, { x, y: area.bottom }, colourIn(panel.figure, '#333333'), [3, 4]);
    const label = shorten(context, event.label, Math.max(x, edge - x));
    const { width } = context.measureText(label);
    const left = x + width <= edge ? x : x - width;
    const lane = laneEnds.findIndex((end) => left >= end);
    if (lane < 0) continue;
    laneEnds[lane] = left + width + 8;
    context.fillStyle = themeColour('faint');
    context.fillText(label, left, area.top - LINE_HEIGHT * (lane + 0.5));
  }
}

/** @type {(panel: Panel) => void} */
function drawOverlay(panel) {
  const { figure, chart: { ctx: context, chartArea: area, width } } = panel;
  context.save();
  Object.assign(context, { font: `12px ${Chart.defaults.font.family}`, textAlign: 'left', textBaseline: 'middle' });
  context.save();
  context.beginPath();
  context.rect(area.left, area.top, figure.bars ? width : area.width, area.height);
  context.clip();
  context.beginPath();
  if (figure.round) {
    drawArcs(panel);
  } else if (figure.bars) {
    drawBars(panel);
  } else if (hasTiles(figure)) {
    drawTiles(panel);
  } else {
    drawLimits(panel);
    drawWhiskers(panel);
  }
  context.restore();
  drawEvents(panel);
  context.restore();
}

// Panels and legends

/**
 * @param {Element} parent
 * @param {Figure} figure
 * @param {Scene} scene
 * @returns {Panel} It stays empty until drawPanel.
 */
function addPanel(parent, figure, scene) {
  const element = add(parent, 'div');
  if (scene.title !== null) add(element, 'h4', { textContent: scene.title });
  const canvas = add(add(element, 'div', { className: 'plot' }), 'canvas');
  /** @type {Panel} */
  const panel = { figure, scene, element, chart: null };
  panel.chart = new Chart(canvas, {
    type: 'line',
    options: {
      animation: false,
      events: [],
      maintainAspectRatio: false,
      parsing: false,
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
    },
    plugins: [{ id: 'overlay', afterDraw: (/** @type {any} */ chart) => chart.scales.x && panel.chart && drawOverlay(panel) }],
  });
  return panel;
}

/**
 * The axis leaves a fifth of its length for the text after a bar, which a narrow panel must add to.
 * @type {(panel: Panel) => number} In pixels.
 */
function roomForValues({ figure, element }) {
  const longest = Math.max(0, ...figure.scenes.flatMap((scene) => scene.boxes).map(({ value }) => value.length));
  return Math.max(12, (LETTER_WIDTH + 1) * longest - 0.08 * element.clientWidth);
}

/** @type {(panel: Panel) => void} */
function drawPanel(panel) {
  const { figure, scene, element, chart } = panel;
  element.hidden = !isShown(scene);
  if (element.hidden) return;
  // The same in each scene, so that those side by side line up.
  const lanes = Math.min(Math.max(...figure.scenes.map((each) => eventsInView(figure, each).length)), EVENT_LANES);
  const headroom = 4 + LINE_HEIGHT * lanes;
  chart.canvas.parentElement.style.height = `${figure.height + headroom + (figure.round ? 0 : AXIS_HEIGHT)}px`;
  chart.data.datasets = scene.strokes.flatMap(datasetsOf);
  chart.options.layout = { padding: { top: headroom, right: figure.bars ? roomForValues(panel) : 6 } };
  chart.options.scales = { x: scaleOptions(figure, figure.across), y: scaleOptions(figure, figure.upright) };
  chart.update();
}

/** @type {(figure: Figure, entry: LegendEntry) => HTMLCanvasElement} */
function makeSwatch(figure, { colour, dash = 0, line = false }) {
  const [width, height, scale] = [line ? 24 : 11, 11, 2];
  const canvas = Object.assign(document.createElement('canvas'), { className: 'swatch', width: scale * width, height: scale * height });
  canvas.style.width = `${width}px`;
  const context = canvas.getContext('2d');
  context.scale(scale, scale);
  if (hasTiles(figure)) {
    context.fillStyle = themeColour('plate');
    context.fillRect(0, 0, width, height);
    context.setTransform(scale - 2 / width, 0, 0, scale - 2 / height, 1, 1);
  }
  Object.assign(context, { strokeStyle: colourIn(figure, colour), lineWidth: line ? 2.5 : height });
  context.setLineDash(DASHES[dash]);
  context.moveTo(0, height / 2);
  context.lineTo(width, height / 2);
  context.stroke();
  return canvas;
}

/** @type {(element: Element, figure: Figure) => void} */
function drawLegend(element, figure) {
  element.replaceChildren();
  // The gates' entries come last, in the order of their lines.
  const firstGate = figure.legend.length - figure.limits.length;
  figure.legend.forEach((entry, index) => {
    if (!isShown(entry)) return;
    const limit = figure.limits[index - firstGate];
    const isOffScale = limit && !covers(figure.bars ? figure.across : figure.upright, limit.at);
    add(element, 'span').append(makeSwatch(figure, entry), entry.label + (isOffScale ? ' (off the scale)' : ''));
  });
}

