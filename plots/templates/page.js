// What all parts of the page share: making elements, the theme, the tooltip and the reader's choices.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @returns {HTMLElementTagNameMap[Tag]} The new last child of `parent`.
 */
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @type {(value: number, min: number, max: number) => number} */
const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

// The theme

/** @type {() => boolean} */
const isDark = () => getComputedStyle(document.documentElement).colorScheme === 'dark';

/** @type {(name: 'ink' | 'faint' | 'grid' | 'paper' | 'plate') => string} */
const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/**
 * The charts' colours are chosen for white paper. On a dark page, one that is too dark to see is
 * mixed with white, and the darker it is the more, so that black turns nearly white.
 * @param {string} colour As `#rrggbb`, which the result is too.
 */
function visibleColour(colour) {
  if (!isDark()) return colour;
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  const luma = (0.3 * channels[0] + 0.59 * channels[1] + 0.11 * channels[2]) / 255;
  const white = clamp(1 - luma / 0.4, 0, 0.95);
  return `#${channels.map((own) => Math.round(own + (255 - own) * white).toString(16).padStart(2, '0')).join('')}`;
}

// The tooltip

const tip = document.getElementById('tip');

/**
 * @param {(Node | string)[][]} lines The parts of each line.
 * @param {number} left In the window, of the point that it is about.
 * @param {number} top
 */
function showTip(lines, left, top) {
  tip.replaceChildren();
  for (const parts of lines) add(tip, 'div').append(...parts);
  const gap = 14;
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = top + gap + tip.offsetHeight <= clientHeight;
  tip.style.left = `${scrollX + clamp(left + gap, 0, clientWidth - tip.offsetWidth - 2)}px`;
  tip.style.top = `${scrollY + Math.max(0, fitsBelow ? top + gap : top - gap - tip.offsetHeight)}px`;
}

function hideTip() {
  tip.replaceChildren();
}

/** Shows a term's entry in the glossary when it is pointed at, tapped or tabbed to. */
function explainTerms() {
  for (const term of document.querySelectorAll('.term')) {
    const explain = () => {
      const { left, bottom } = term.getBoundingClientRect();
      showTip([[document.getElementById(term.getAttribute('aria-describedby')).textContent]], left, bottom - 10);
    };
    for (const type of ['mouseenter', 'focus', 'click']) term.addEventListener(type, explain);
    for (const type of ['mouseleave', 'blur']) term.addEventListener(type, hideTip);
  }
}

// The reader's choices

/**
 * Keeps a form's inputs in the browser's history, so that they hold after Back or a reload.
 * @param {HTMLFormElement} form
 * @returns {HTMLInputElement[]} The inputs, as they were last left.
 */
function rememberInputs(form) {
  const inputs = [...form.querySelectorAll('input')];
  // After a reload the file may be another run's, to which the old choices do not apply.
  const key = form.textContent;
  history.state?.[key]?.forEach((/** @type {object} */ saved, /** @type {number} */ index) => Object.assign(inputs[index], saved));
  form.addEventListener('change', () => {
    history.replaceState({ ...history.state, [key]: inputs.map(({ checked, value }) => ({ checked, value })) }, '');
  });
  return inputs;
}

