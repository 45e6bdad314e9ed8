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
  const options = {
    type: 'linear',
    display: !figure.round,
    min: axis.from,
    max: axis.to,
    reverse: isUpright && axis.kind === 'categories',
    title: { display: axis.title !== '', text: axis.title, color },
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

/** @type {(stroke: Stroke) => object[]} */
function datasetsOf(stroke) {
  const colour = visibleColour(stroke.colour);
  /** @type {(height: 'y' | 'low' | 'high', style: object) => object} */
  const line = (height, style) => ({ data: stroke.dots.map((dot) => ({ x: dot.x, y: dot[height] ?? NaN })), pointRadius: 0, ...style });
  const datasets = [];
  if (stroke.band) {
    const edge = { order: 1, borderWidth: stroke.area ? 0 : 0.9, borderColor: `${colour}a0` };
    datasets.push(line('low', edge), line('high', { ...edge, fill: '-1', backgroundColor: stroke.area ? colour : `${colour}24` }));
  }
  if (stroke.width > 0 || (stroke.markers && !stroke.band)) {
    datasets.push(line('y', {
      order: -1 / (1 + stroke.width), // A thinner line is drawn over a thicker one.
      showLine: stroke.width > 0,
      borderColor: colour,
      backgroundColor: colour,
      borderWidth: stroke.width,
      borderDash: DASHES[stroke.dash],
      pointRadius: stroke.markers ? 3.5 : 0,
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
  // The rings' names stand in the hole, in the order in which they lie above it.
  Object.assign(context, { fillStyle: '#222222', textAlign: 'center' });
  const { ticks } = panel.figure.upright;
  for (const [row, name] of ticks) {
    const label = shorten(context, name, 1.7 * rings.hole);
    context.fillText(label, rings.x, rings.y + LINE_HEIGHT * ((ticks.length - 1) / 2 - row));
  }
}

/** @type {(panel: Panel, box: Box, colour: string) => void} */
function drawBox(panel, { left, right, middle, thickness }, colour) {
  const from = toPixel(panel, { x: left, y: middle - thickness / 2 });
  const to = toPixel(panel, { x: right, y: middle + thickness / 2 });
  panel.chart.ctx.fillStyle = colour;
  // The overlap hides the seams between tiles, and a mere instant still shows.
  panel.chart.ctx.fillRect(from.x, from.y, Math.max(to.x - from.x + 0.7, 1.5), to.y - from.y);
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
  const [ink, paper] = [themeColour('ink'), themeColour('paper')];
  for (const box of panel.scene.boxes) {
    const pixelAt = (/** @type {number} */ x) => toPixel(panel, { x, y: box.middle });
    drawBox(panel, box, visibleColour(box.colour));
    if (box.high > box.low) drawLine(context, pixelAt(box.low), pixelAt(box.high), ink);
    const end = pixelAt(Math.max(box.left, box.right, box.high ?? box.right));
    context.fillStyle = paper;
    context.fillRect(end.x + 3, end.y - 6, context.measureText(box.value).width + 4, 12);
    context.fillStyle = ink;
    context.fillText(box.value, end.x + 5, end.y);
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
    drawLine(context, { x, y: area.top }, { x, y: area.bottom }, '#808080', [3, 4]);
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
  drawLimits(panel);
  drawWhiskers(panel);
  if (figure.round) drawArcs(panel);
  else if (figure.bars) drawBars(panel);
  else if (hasTiles(figure)) drawTiles(panel);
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

/** @type {(panel: Panel) => void} */
function drawPanel({ figure, scene, element, chart }) {
  element.hidden = !isShown(scene);
  if (element.hidden) return;
  // The same in each scene, so that those side by side line up.
  const lanes = Math.min(Math.max(...figure.scenes.map((each) => eventsInView(figure, each).length)), EVENT_LANES);
  const headroom = 4 + LINE_HEIGHT * lanes;
  chart.canvas.parentElement.style.height = `${figure.height + headroom + (figure.round ? 0 : AXIS_HEIGHT)}px`;
  chart.data.datasets = scene.strokes.flatMap(datasetsOf);
  chart.options.layout = { padding: { top: headroom, right: figure.bars ? 24 : 6 } };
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

