// Shows the stored results of the point of a sweep that the sliders choose.

/**
 * @typedef {object} Sweep As sim/report/page/sliders.c writes it.
 * @property {string[][]} labels For each slider, its values.
 * @property {Record<string, string[]>} points A text for each row of a card. The key has the index of
 *     the variant and then of each slider's value, as in "1,0,3".
 */

/** @type {Record<string, string>} */
const VERDICT_CLASSES = { pass: 'good', fail: 'bad', overloaded: 'bad', unclear: 'doubt' };

/** @type {(sweep: Sweep, sliders: HTMLInputElement[]) => void} */
function showPoint(sweep, sliders) {
  sliders.forEach((slider, axis) => {
    const label = sweep.labels[axis][slider.valueAsNumber];
    slider.nextElementSibling.textContent = label;
    slider.setAttribute('aria-valuetext', label);
  });
  document.querySelectorAll('.card').forEach((card, variant) => {
    const texts = sweep.points[[variant, ...sliders.map(({ value }) => value)].join()] ?? ['not simulated'];
    card.querySelectorAll('dd').forEach((cell, row) => {
      cell.textContent = texts[row] ?? '-';
      cell.className = VERDICT_CLASSES[texts[row]] ?? '';
    });
  });
}

function startSliders() {
  const form = document.forms.namedItem('sliders');
  if (!form) return;
  /** @type {Sweep} */
  const sweep = JSON.parse(document.getElementById('sweep').textContent);
  const sliders = rememberInputs(form);
  form.addEventListener('input', () => showPoint(sweep, sliders));
  showPoint(sweep, sliders);
  document.getElementById('explorer').hidden = false;
}

