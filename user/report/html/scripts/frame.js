// SPDX-License-Identifier: GPL-2.0
// What every page has around its sections: the title, the notices and the theme.
'use strict';

const THEME_CHANGED = 'themechange';

/**
 * @param {boolean} isDark
 * @returns {void}
 */
function setTheme(isDark) {
	document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
	dispatchEvent(new Event(THEME_CHANGED));
}

/** @returns {HTMLElement} */
function themeSwitch() {
	const system = matchMedia('(prefers-color-scheme: dark)');

	setTheme(system.matches);
	system.addEventListener('change', () => setTheme(system.matches));
	return withAttributes(button('Light / dark', 'Switch between light and dark',
		() => setTheme(document.documentElement.dataset.theme !== 'dark')), { id: 'theme' });
}

/**
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function section(title, ...children) {
	return withAttributes(el('section', el('h2', title), children), { id: title.toLowerCase().replaceAll(' ', '-') });
}

/** @type {(summary: string, content: Child) => HTMLElement} */
const folded = (summary, content) => el('details.more', el('summary', summary), content);

/**
 * @param {Capture} capture
 * @returns {string}
 */
function describeCapture(capture) {
	const gpu = capture.gpu && `${capture.gpu.name}, ${counted(capture.gpu.cores, 'core')}`;

	return [capture.device, gpu, duration(capture.duration_s), counted(capture.samples, 'sample'),
		`${IN_FULL.format(capture.lost)} lost`].filter(Boolean).join(' · ');
}

/**
 * @param {Capture} capture
 * @returns {string | false}
 */
function damageNotice(capture) {
	return !capture.whole && `${capture.file} is cut or damaged; this is all that is readable.`;
}

/**
 * @param {{title: string, facts: string[], emulated: boolean, notices: (string | false)[]}} head
 * @param {(HTMLElement | false)[]} sections
 * @returns {void}
 */
function showPage(head, sections) {
	const links = sections.map(each =>
		each && withAttributes(el('a', each.querySelector('h2')?.textContent),
			{ href: `#${each.id}`, 'data-section': each.id }));

	document.title = `${head.emulated ? 'EMULATED: ' : ''}${head.title} – soctap`;
	append(document.body, [
		el('header', el('div', el('h1', head.title), head.facts.map(fact => el('div.faint', fact))),
			el('nav', links, themeSwitch())),
		head.emulated && el('p.notice', el('b', 'EMULATED: '),
			'these counts are emulated; they do not come from real hardware.'),
		head.notices.map(notice => notice && el('p.notice', notice)),
		el('main', sections),
	]);
}
