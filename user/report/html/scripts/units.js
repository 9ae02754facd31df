// SPDX-License-Identifier: GPL-2.0
// Numbers and spans of time, and how they are written.
'use strict';

const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P', 'E'];
const THREE_DIGITS = new Intl.NumberFormat('en', { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });
const FEWEST_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const IN_FULL = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const NO_VALUE = '–';

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** @type {(span: Span) => number} */
const lengthOf = span => span.end_s - span.start_s;
/** @type {(span: Span) => number} */
const middleOf = span => (span.start_s + span.end_s) / 2;
/** @type {(a: Span, b: Span) => boolean} */
const overlaps = (a, b) => a.end_s >= b.start_s && a.start_s <= b.end_s;
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${IN_FULL.format(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * How many of @items pass @test, where all that do come first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 * @returns {number}
 */
function countWhile(items, test) {
	let least = 0, most = items.length;

	while (least < most) {
		const middle = Math.floor((least + most) / 2);

		if (test(items[middle]))
			least = middle + 1;
		else
			most = middle;
	}
	return least;
}

/**
 * @param {number | null | undefined} value
 * @param {string} unit
 * @param {Intl.NumberFormat} digits
 * @returns {string}
 */
function quantity(value, unit, digits = THREE_DIGITS) {
	if (value === null || value === undefined || Number.isNaN(value))
		return NO_VALUE;
	const symbol = { percent: '%', ratio: '', bytes: 'B', '1/s': '/s' }[unit] ?? unit;
	const takesPrefix = /^(B|Hz|\/s)/.test(symbol), isPlural = /^[a-z]{3,}s$/.test(symbol);

	if (unit === 'mW' && Math.abs(value) >= 999.5)
		return quantity(value / 1000, 'W', digits);
	if (!value || (!takesPrefix && Math.abs(value) < 1e6 &&
		       (Math.abs(value) >= 1000 || (Number.isInteger(value) && isPlural))))
		return isPlural ? counted(value, symbol.slice(0, -1)) : `${IN_FULL.format(value)} ${symbol}`.trim();
	const scale = clamp(Math.floor(Math.log10(Math.abs(value) / 0.9995) / 3), 0, PREFIXES.length - 1);
	const words = takesPrefix ? [PREFIXES[scale] + symbol] : [PREFIXES[scale], symbol];

	return [digits.format(value / 1000 ** scale), ...words].filter(Boolean).join(' ');
}

/**
 * @param {number} seconds
 * @returns {string}
 */
function duration(seconds) {
	if (seconds < 0.9995e-3)
		return `${FEWEST_DIGITS.format(seconds * 1e6)} µs`;
	if (seconds < 0.9995)
		return `${FEWEST_DIGITS.format(seconds * 1e3)} ms`;
	return seconds < 300 ? `${FEWEST_DIGITS.format(seconds)} s` : `${FEWEST_DIGITS.format(seconds / 60)} min`;
}

/**
 * @param {number | null} percent
 * @returns {string}
 */
function signedPercent(percent) {
	if (percent === null)
		return NO_VALUE;
	return `${Math.abs(percent) < 0.05 ? '' : percent > 0 ? '+' : '−'}${Math.abs(percent).toFixed(1)} %`;
}

/**
 * The first of 1, 2, 5, 10, 20 and so on that is no less than @least.
 * @param {number} least
 * @returns {number}
 */
function roundStep(least) {
	const decade = 10 ** Math.floor(Math.log10(least));

	return decade * ([1, 2, 5].find(digit => digit * decade >= least * (1 - 1e-9)) ?? 10);
}

/** @type {(step: number) => number} */
const decimalsFor = step => clamp(Math.ceil(-Math.log10(step) - 1e-6), 0, 7);

/** Writes a capture's times on the clock of --time. */
class TimeBase {
	/**
	 * @param {Span} whole
	 * @param {Clock} clock
	 */
	constructor(whole, clock = { name: 'relative', times_s: [whole.start_s, whole.end_s] }) {
		this.whole = whole;
		this.clock = clock;
	}

	/**
	 * @param {number} time
	 * @returns {number}
	 */
	convert(time) {
		const times = this.clock.times_s;
		const position = (times.length - 1) * (time - this.whole.start_s) / (lengthOf(this.whole) || 1);
		const index = clamp(Math.floor(position), 0, times.length - 2);

		return times[index] + (position - index) * (times[index + 1] - times[index]);
	}

	/**
	 * @param {Span} span
	 * @returns {string}
	 */
	describe(span) {
		const length = lengthOf(span);
		/* A frame gets milliseconds, as does anything up to half a second. */
		const decimals = length ? decimalsFor(length / (length < 0.05 ? 5 : 50)) : 3;
		const [from, to] = [span.start_s, span.end_s].map(time => this.convert(time).toFixed(decimals));

		return length ? `${from} – ${to} s` : `${from} s`;
	}
}
