// Saves a figure as a PNG, by copying its text and canvases from where the browser has laid them out.

/** Pixels of a saved or printed chart for each of the page's. */
const SHARP_SCALE = 2;

/** @type {(view: FigureView, scale: number | undefined) => void} Undefined is the screen's own. */
function setResolution(view, scale) {
  for (const { chart } of view.panelViews) chart.options.devicePixelRatio = scale;
  drawFigure(view);
}

/**
 * A word at a time, so that the lines break where they do on the page.
 * @param {CanvasRenderingContext2D} context
 * @param {Node} node A text node.
 */
function copyText(context, node) {
  const style = getComputedStyle(node.parentElement);
  Object.assign(context, { font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`, fillStyle: style.color, textBaseline: 'middle' });
  const range = document.createRange();
  /** @type {(start: number, end: number, granularity: 'word' | 'grapheme') => void} */
  const copyPieces = (start, end, granularity) => {
    for (const { segment, index } of new Intl.Segmenter('en', { granularity }).segment(node.textContent.slice(start, end))) {
      range.setStart(node, start + index);
      range.setEnd(node, start + index + segment.length);
      const boxes = range.getClientRects();
      if (boxes.length > 1 && granularity === 'word') copyPieces(range.startOffset, range.endOffset, 'grapheme');
      else if (boxes.length > 0) context.fillText(segment, boxes[boxes.length - 1].left, boxes[boxes.length - 1].top + boxes[0].height / 2);
    }
  };
  copyPieces(0, node.textContent.length, 'word');
}

/** @type {(context: CanvasRenderingContext2D, node: Node) => void} */
function copyNode(context, node) {
  if (node instanceof HTMLElement && node.matches('[hidden], .buttons')) return;
  if (node instanceof Text) {
    copyText(context, node);
  } else if (node instanceof HTMLCanvasElement) {
    const { left, top, width, height } = node.getBoundingClientRect();
    context.drawImage(node, left, top, width, height);
  } else {
    node.childNodes.forEach((child) => copyNode(context, child));
  }
}

/** @type {(view: FigureView) => void} */
function saveFigure(view) {
  const margin = 16;
  setResolution(view, SHARP_SCALE);
  const { left, top, width, height } = view.element.getBoundingClientRect();
  const picture = document.createElement('canvas');
  picture.width = SHARP_SCALE * (width + 2 * margin);
  picture.height = SHARP_SCALE * (height + 2 * margin);
  const context = picture.getContext('2d');
  context.fillStyle = themeColour('paper');
  context.fillRect(0, 0, picture.width, picture.height);
  context.scale(SHARP_SCALE, SHARP_SCALE);
  context.translate(margin - left, margin - top);
  copyNode(context, view.element);
  setResolution(view, undefined);
  Object.assign(document.createElement('a'), { download: `${view.whole.name}.png`, href: picture.toDataURL() }).click();
}

