// SPDX-License-Identifier: GPL-2.0
// Each name of a metric, a counter or a rule is a button, which opens its meaning beside it.
'use strict';

/* A name, or a call such as "rate(bus_access)". */
const NAME = /([A-Za-z][\w-]*(?:\(\w+\))?)/;
/* Where prose has "overdraw" or "stutter", it means the ordinary word. */
const ORDINARY_WORD = /^[a-z]+$/;
const MEANING_MARGIN_PIXELS = 8;

/** @type {Map<string, Meaning>} */
const MEANINGS = new Map([...Object.entries(pageData().rules ?? {}), ...Object.entries(pageData().glossary ?? {})]);

/**
 * A button for a name that has a meaning, and else just the text.
 * @param {string} name
 * @param {string} text
 * @param {Meaning | undefined} entry
 * @returns {HTMLElement | string}
 */
function named(name, text = name, entry = MEANINGS.get(name)) {
	const meaning = entry?.meaning ?? entry?.title;

	if (!entry || !meaning)
		return text;
	const element = withAttributes(el('button.name', text), { title: meaning, 'aria-haspopup': 'dialog' });

	element.addEventListener('click', () => showMeaning(element, name, entry));
	return element;
}

/**
 * @param {string} text
 * @param {(word: string) => Child} linkOf
 * @returns {Child}
 */
function withNames(text, linkOf = named) {
	return text.split(NAME).map((part, index) => index % 2 ? linkOf(part) : part);
}

/** @type {(text: string) => Child} */
const proseWithNames = text => withNames(text, word => ORDINARY_WORD.test(word) ? word : named(word));

/** @type {(advice: string[]) => Child} */
const adviceList = advice => advice.length > 0 && el('ul.advice', advice.map(text => el('li', proseWithNames(text))));

/** @type {(entry: Meaning) => Child} */
const formulaOf = ({ formula, perfdog }) => [formula && el('p', el('code', '= ', withNames(formula))),
	perfdog && el('p.faint', `PerfDog calls it ${perfdog}.`)];

/**
 * @param {HTMLElement} opener
 * @returns {HTMLElement}
 */
function openMeanings(opener) {
	const panel = withAttributes(el('div.card.meanings'), { role: 'dialog', 'aria-label': 'Meaning', tabindex: '-1' });
	const close = () => {
		panel.remove();
		opener.focus({ preventScroll: true });
	};

	document.querySelector('.meanings')?.remove();
	panel.append(button('×', 'Close', close));
	panel.addEventListener('keydown', event => event.key === 'Escape' && close());
	document.body.append(panel);
	const box = opener.getBoundingClientRect();

	panel.style.left = `${scrollX + clamp(box.left, MEANING_MARGIN_PIXELS,
		document.documentElement.clientWidth - panel.offsetWidth - MEANING_MARGIN_PIXELS)}px`;
	panel.style.top = `${scrollY + box.bottom + MEANING_MARGIN_PIXELS}px`;
	return panel;
}

/**
 * A name within a meaning adds its own below, so the way from a metric to its counters stays in sight.
 * @param {HTMLElement} opener
 * @param {string} name
 * @param {Meaning} entry
 * @returns {void}
 */
function showMeaning(opener, name, entry) {
	const within = opener.closest('.meaning'), panel = within?.parentElement ?? openMeanings(opener);

	while (within?.nextSibling)
		within.nextSibling.remove();
	panel.append(el('div.meaning', el('code', el('b', name)), el('p', proseWithNames(entry.meaning ?? entry.title ?? '')),
		formulaOf(entry), adviceList(entry.advice ?? [])));
	panel.focus({ preventScroll: true });
	panel.scrollIntoView({ block: 'nearest' });
}

addEventListener('pointerdown', event => {
	if (!(event.target instanceof Element && event.target.closest('.meanings')))
		document.querySelector('.meanings')?.remove();
});
