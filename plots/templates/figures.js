// The figures that sim/report/page/figure_json.c describes. Both axes are linear: units, logarithms
// and percentiles are already worked into the positions.

/**
 * @typedef {number | null} Variant The index of the variant whose checkbox hides a thing, if any.
 * @typedef {{from: number, to: number}} Span
 *
 * @typedef {object} Axis
 * @property {'linear' | 'time' | 'log' | 'percentile' | 'categories'} kind
 * @property {string} title
 * @property {string} suffix The unit, as it follows a number.
 * @property {number} from
 * @property {number} to
 * @property {[number, string][]} ticks
 *
 * @typedef {object} DataPoint
 * @property {number} x
 * @property {number | null} y Null breaks the line.
 * @property {number | null} low
 * @property {number | null} high
 * @property {boolean} isLowerBound
 *
 * @typedef {object} PlotSeries
 * @property {string | null} label
 * @property {Variant} variant
 * @property {string} colour
 * @property {number} dash An index of DASHES.
 * @property {number} width Of its line; 0 for none.
 * @property {boolean} markers
 * @property {boolean} band Without one, `low` to `high` of a point is a whisker.
 * @property {string} bandColour
 * @property {boolean} area Its band is solid.
 * @property {DataPoint[]} points
 *
 * @typedef {object} Box A bar, a tile or an arc.
 * @property {number} left
 * @property {number} right
 * @property {number} middle Its row, which is a position on the y axis.
 * @property {number} thickness
 * @property {string} colour
 * @property {string} value
 * @property {Variant} variant
 * @property {number | null} low Of a whisker.
 * @property {number | null} high
 *
 * @typedef {{at: number, label: string, variants: number[]}} EventMark With no variants, it always shows.
 * @typedef {{at: number, dash: number}} GateLine The line of a gate.
 * @typedef {{label?: string, variant?: Variant, colour: string, dash?: number, line?: boolean}} LegendEntry
 * @typedef {{variant: Variant, title: string | null, seriesList: PlotSeries[], boxes: Box[], events: EventMark[]}} Panel
 *
 * @typedef {object} Figure
 * @property {string} name
 * @property {boolean} bars
 * @property {boolean} round Its boxes are arcs, and `x` is the fraction of a turn.
 * @property {Span | null} focus The stretch that is in view at first.
 * @property {number} height Of a panel without its axes, in pixels.
 * @property {number} panelsPerRow How many panels stand side by side, if there is room.
 * @property {Axis} x
 * @property {Axis} y
 * @property {Panel[]} panels They share the axes.
 * @property {GateLine[]} limits
 * @property {LegendEntry[]} legend
 */

/**
 * Dots and boxes come as lists, which keeps the page small.
 * @returns {Figure[]}
 */
function loadFigures() {
  /** @type {(list: any[]) => DataPoint} */
  const toPoint = ([x, y, low = y, high = y, isLowerBound = false]) => ({ x, y, low, high, isLowerBound });
  /** @type {(list: any[]) => Box} */
  const toBox = ([left, right, middle, thickness, colour, value, variant = null, low = null, high = null]) =>
    ({ left, right, middle, thickness, colour, value, variant, low, high });
  const figures = JSON.parse(document.getElementById('figures').textContent);
  for (const figure of figures) {
    for (const panel of figure.panels) {
      panel.boxes = panel.boxes.map(toBox);
      for (const series of panel.seriesList) series.points = series.points.map(toPoint);
    }
  }
  return figures;
}

/** @type {(figure: Figure) => boolean} */
const hasTiles = (figure) => !figure.bars && figure.panels.some((panel) => panel.boxes.length > 0);

/** @type {(figure: Figure) => boolean} */
const canZoom = (figure) => !figure.bars && !figure.round && figure.x.kind !== 'categories';

/** @type {(value: number, digits: number) => string} */
const formatNumber = (value, digits) => (value + 0).toLocaleString('en-US', { maximumSignificantDigits: digits });

/**
 * @param {Axis} axis
 * @param {number} position
 * @param {number} [digits] The most significant digits, though a whole number keeps all of its own.
 * @returns {string} The value at that position, with its unit.
 */
function describe(axis, position, digits = 4) {
  switch (axis.kind) {
    case 'categories': return axis.ticks[Math.round(position)]?.[1] ?? '';
    case 'percentile': return `p${formatNumber(100 - 100 * 10 ** -position, 2 + Math.ceil(position))}`;
    case 'log': return formatNumber(10 ** position, 3) + axis.suffix;
    default: return formatNumber(position, Math.max(digits, Math.ceil(Math.log10(Math.abs(position) + 1)))) + axis.suffix;
  }
}

