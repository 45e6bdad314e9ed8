// A figure on the page, and how the pointer and the keyboard read and zoom it.

/**
 * @typedef {object} FigureView
 * @property {Figure} whole With every variant, and not zoomed.
 * @property {Span | null} zoom
 * @property {HTMLElement} element
 * @property {PanelView[]} panelViews
 * @property {HTMLButtonElement} resetButton
 */

/** @type {FigureView[]} */
const figureViews = [];

/** @type {(view: FigureView) => void} */
function drawFigure(view) {
  const figure = layOut(view.whole, view.zoom);
  drawLegend(view.element.querySelector('.legend'), figure);
  view.panelViews.forEach((panelView, index) => drawPanelView(Object.assign(panelView, { figure, panel: figure.panels[index] })));
  // Only now is it known how wide each panel is.
  for (const { chart, element } of view.panelViews) if (!element.hidden) chart.resize();
  view.resetButton.disabled = view.zoom === null;
}

function drawFigures() {
  figureViews.forEach(drawFigure);
}

/**
 * Charts over time zoom together.
 * @param {FigureView} source
 * @param {Span | null} span It is moved inside the axis. Null shows all of it.
 */
function zoomTo(source, span) {
  const axis = source.whole.x;
  const whole = axis.to - axis.from;
  const width = span ? Math.max(span.to - span.from, whole * 1e-6) : whole;
  const from = span ? clamp(span.from, axis.from, axis.to - width) : axis.from;
  for (const view of figureViews) {
    if (view !== source && !(axis.kind === 'time' && view.whole.x.title === axis.title)) continue;
    view.zoom = width < whole ? { from, to: from + width } : null;
    drawFigure(view);
  }
}

// Reading

/** The mark at the position that is being read. */
const cursor = Object.assign(document.createElement('div'), { id: 'cursor' });

/** @type {(panelView: PanelView, position: Point, pixel: Point) => void} */
function showReading(panelView, position, pixel) {
  const { canvas, chartArea: area } = panelView.chart;
  const lines = readPanelView(panelView, position).map(({ text, colour }) => (colour ? [makeSwatch(panelView.figure, { colour }), text] : [text]));
  const { left, top } = canvas.getBoundingClientRect();
  showTip(lines, left + pixel.x, top + pixel.y);
  const isLine = panelView.panel.boxes.length === 0;
  cursor.className = isLine ? 'line' : 'ring';
  cursor.style.cssText = `left: ${pixel.x}px; top: ${isLine ? area.top : pixel.y}px; ${isLine ? `height: ${area.height}px` : ''}`;
  canvas.after(cursor);
}

function hideReading() {
  hideTip();
  cursor.remove();
}

/** @type {(panelView: PanelView, event: MouseEvent) => void} */
function readAtPointer(panelView, event) {
  const { x: xAxis, round } = panelView.figure;
  const { left, top } = panelView.chart.canvas.getBoundingClientRect();
  const pixel = { x: event.clientX - left, y: event.clientY - top };
  const position = toPosition(panelView, pixel);
  if (xAxis.kind === 'time') {
    // To the digits that one pixel can tell apart.
    const decimals = -Math.floor(Math.log10((xAxis.to - xAxis.from) / panelView.chart.chartArea.width));
    position.x = Number(position.x.toFixed(clamp(decimals, 0, 12)));
  }
  if (round || covers(xAxis, position.x)) showReading(panelView, position, pixel);
  else hideReading();
}

// The pointer

/** @type {(view: FigureView, panelView: PanelView) => void} */
function listenToPointer(view, panelView) {
  const minDrag = 6;
  /** @type {HTMLCanvasElement} */
  const canvas = panelView.chart.canvas;
  const selection = add(canvas.parentElement, 'div', { className: 'selection', hidden: true });
  /** @type {number | null} */
  let start = null;
  const endDrag = () => { start = null; selection.hidden = true; };
  // A tap moves the focus, which hides the tooltip, and its click comes after that.
  canvas.addEventListener('click', (event) => readAtPointer(panelView, event));
  canvas.addEventListener('pointerdown', (event) => {
    if (!canZoom(panelView.figure) || event.button !== 0) return;
    start = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener('pointermove', (event) => {
    readAtPointer(panelView, event);
    if (start === null) return;
    selection.hidden = false;
    Object.assign(selection.style, { left: `${Math.min(start, event.offsetX)}px`, width: `${Math.abs(event.offsetX - start)}px` });
  });
  canvas.addEventListener('pointerup', (event) => {
    if (start !== null && Math.abs(event.offsetX - start) > minDrag) {
      const { x: xAxis } = panelView.figure;
      const [from, to] = [start, event.offsetX].sort((a, b) => a - b)
        .map((x) => clamp(toPosition(panelView, { x, y: 0 }).x, xAxis.from, xAxis.to));
      if (to > from) zoomTo(view, { from, to });
    }
    endDrag();
  });
  canvas.addEventListener('pointercancel', () => { endDrag(); hideReading(); });
  canvas.addEventListener('pointerleave', (event) => { if (event.pointerType === 'mouse') hideReading(); });
  canvas.addEventListener('dblclick', () => view.resetButton.click());
}

// The keyboard

/**
 * @param {PanelView} panelView
 * @param {Point | null} position Null before the first key, which goes to the first stop in view.
 * @param {KeyboardEvent} event
 * @returns {Point | null} Where the key moves to, or null if it is not one that moves.
 */
function moveByKey(panelView, position, { key, shiftKey }) {
  const rows = keyboardStops(panelView);
  const moves = ['ArrowLeft', 'ArrowRight', 'Home', 'End', ...(rows.length > 1 ? ['ArrowUp', 'ArrowDown'] : [])];
  if (rows.length === 0 || !moves.includes(key)) return null;
  const rowNow = position ? Math.max(rows.findIndex(({ y }) => y === position.y), 0) : 0;
  const rowStep = position ? Number(key === 'ArrowDown') - Number(key === 'ArrowUp') : 0;
  const { y, xs } = rows[clamp(rowNow + rowStep, 0, rows.length - 1)];

  const stride = shiftKey ? 10 : 1;
  let index;
  if (key === 'Home') index = 0;
  else if (key === 'End') index = xs.length - 1;
  else if (!position) index = xs.findIndex((x) => x >= panelView.figure.x.from);
  else if (key === 'ArrowLeft') index = xs.findLastIndex((x) => x < position.x) + 1 - stride;
  else index = xs.findLastIndex((x) => x <= position.x) + (key === 'ArrowRight' ? stride : 0);
  return { x: xs[clamp(index, 0, xs.length - 1)], y };
}

/** @type {(view: FigureView, panelView: PanelView) => void} */
function listenToKeyboard(view, panelView) {
  /** @type {HTMLCanvasElement} */
  const canvas = panelView.chart.canvas;
  const title = [view.element.querySelector('h3').textContent, panelView.panel.title].filter(Boolean).join(': ');
  canvas.tabIndex = 0;
  canvas.setAttribute('role', 'application');
  canvas.setAttribute('aria-label', title);
  canvas.setAttribute('aria-describedby', 'hint');
  /** @type {Point | null} */
  let position = null;
  canvas.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { from, to } = panelView.figure.x;
    const showAround = (/** @type {number} */ x, /** @type {number} */ width) => zoomTo(view, { from: x - width / 2, to: x + width / 2 });
    const factor = canZoom(panelView.figure) && { '+': 0.5, '=': 0.5, '-': 2 }[event.key];
    const moved = moveByKey(panelView, position, event);
    if (moved) {
      position = moved;
      if (view.zoom && !covers(view.zoom, position.x)) showAround(position.x, to - from);
    } else if (factor) {
      showAround(position?.x ?? (from + to) / 2, (to - from) * factor);
    } else if (event.key === '0') {
      view.resetButton.click();
    } else {
      return;
    }
    event.preventDefault();
    if (position) showReading(panelView, position, toPixel(panelView, position));
  });
  canvas.addEventListener('blur', () => { position = null; hideReading(); });
}

/** @type {(whole: Figure) => void} */
function addFigure(whole) {
  const element = document.getElementById(`chart-${whole.name}`);
  const grid = element.querySelector('.panels');
  grid.classList.toggle('side-by-side', whole.panelsPerRow > 1);
  const panelViews = whole.panels.map((panel) => addPanelView(grid, whole, panel));
  const buttons = add(element, 'div', { className: 'buttons' });
  const resetButton = add(buttons, 'button', { className: 'reset', textContent: 'Reset zoom', hidden: !canZoom(whole) });
  /** @type {FigureView} */
  const view = { whole, zoom: whole.focus, element, panelViews, resetButton };
  resetButton.addEventListener('click', () => zoomTo(view, null));
  add(buttons, 'button', { className: 'save', textContent: 'Save as PNG' }).addEventListener('click', () => saveFigure(view));
  for (const panelView of panelViews) {
    listenToPointer(view, panelView);
    listenToKeyboard(view, panelView);
  }
  figureViews.push(view);
}

