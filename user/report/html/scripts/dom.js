// SPDX-License-Identifier: GPL-2.0
// Elements are made only here, and strings become only text nodes, so no data is ever markup.
'use strict';

/**
 * @param {string} selector a tag and its classes, such as "div.card.padded"
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function el(selector, ...children) {
	const [tag, ...classes] = selector.split('.');
	const element = document.createElement(tag);

	element.classList.add(...classes);
	append(element, children);
	return element;
}

/**
 * @param {HTMLElement} parent
 * @param {Child} child
 * @returns {void}
 */
function append(parent, child) {
	if (Array.isArray(child))
		child.forEach(each => append(parent, each));
	else if (child)
		parent.append(child);
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string>} attributes
 * @returns {HTMLElement}
 */
function withAttributes(element, attributes) {
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, value);
	return element;
}

/**
 * @param {string} text
 * @param {string} title
 * @param {() => void} action
 * @returns {HTMLElement}
 */
function button(text, title, action) {
	const element = withAttributes(el('button', text), { title, 'aria-label': title });

	element.addEventListener('click', action);
	return element;
}

/**
 * The timeline zooms to the span in the address.
 * @param {string} selector
 * @param {Span} span
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function timeLink(selector, span, ...children) {
	return withAttributes(el(selector, children), { href: `#t=${span.start_s},${span.end_s}` });
}

/**
 * Sets a box's edges to where @span lies in @whole, and cuts off what lies far outside.
 * @param {HTMLElement} box
 * @param {Span} span
 * @param {Span} whole
 * @returns {HTMLElement}
 */
function place(box, span, whole) {
	const [left, right] = [span.start_s, span.end_s].map(time =>
		clamp(100 * (time - whole.start_s) / lengthOf(whole), -0.2, 100.2));

	box.style.left = `${left}%`;
	box.style.width = `${right - left}%`;
	return box;
}

/** @type {any} */
let parsedData;

/** @returns {any} */
function pageData() {
	return parsedData ??= JSON.parse(document.getElementById('data')?.textContent ?? '');
}
