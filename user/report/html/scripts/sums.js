// SPDX-License-Identifier: GPL-2.0
// A metric's value over any stretch. As in the tool, the counts are added up first and the formula
// comes last, because the mean of a ratio's means is not its mean. plot/sums.h describes the table.
'use strict';

/** @type {Record<string, ((left: number, right: number) => number) | undefined>} */
const OPERATIONS = {
	'+': (left, right) => left + right,
	'-': (left, right) => left - right,
	'*': (left, right) => left * right,
	'/': (left, right) => right ? left / right : NaN,
	min: Math.min,
	max: Math.max,
	either: (left, right) => Number.isNaN(left) ? right : left,
};

class Sums {
	/** @type {Map<Plot, Sums>} */
	static ofPlots = new Map();

	/**
	 * All the lines of a plot share one.
	 * @param {Plot} plot
	 * @returns {Sums}
	 */
	static of(plot) {
		const sums = Sums.ofPlots.get(plot) ?? new Sums(plot);

		Sums.ofPlots.set(plot, sums);
		return sums;
	}

	/** @param {Plot} plot */
	constructor({ start_s, sums }) {
		const lengths = Float32Array.from(sums.lengths_ns, ns => ns / 1e9);
		const counted = sums.counted_s.map(packed => packed === null ? lengths : unpackValues(packed));
		let elapsed_ns = 0;

		this.edges = [0, ...sums.lengths_ns].map(ns => start_s + (elapsed_ns += ns) / 1e9);
		this.terms = sums.terms.map(term =>
			({ isTotal: term.is_total, values: unpackValues(term.values), weights: counted[term.source] }));
	}

	/**
	 * The rows from the edge nearest to one end of @span to that nearest to the other, or else the
	 * one that holds it.
	 * @param {Span} span
	 * @returns {Rows}
	 */
	rowsOf(span) {
		const edges = this.edges;
		/** @type {(time: number) => number} */
		const rowAt = time => clamp(countWhile(edges, edge => edge <= time) - 1, 0, edges.length - 2);
		let [first, end] = [span.start_s, span.end_s].map(time => {
			const row = rowAt(time);

			return time - edges[row] <= edges[row + 1] - time ? row : row + 1;
		});

		if (first === end && overlaps(span, { start_s: edges[0], end_s: edges[edges.length - 1] })) {
			first = rowAt(middleOf(span));
			end = first + 1;
		}
		return { first, end, start_s: edges[first], end_s: edges[end] };
	}

	/**
	 * A row that was counted and yet has no value is taken to be like the others.
	 * @param {number} number
	 * @param {Rows} rows
	 * @returns {number}
	 */
	termOver(number, { first, end }) {
		const { isTotal, values, weights } = this.terms[number];
		let sum = 0, known = 0, counted = 0;

		for (let row = first; row < end; row++) {
			counted += weights[row];
			if (Number.isNaN(values[row]))
				continue;
			sum += isTotal ? values[row] : values[row] * weights[row];
			known += weights[row];
		}
		return known ? sum * (isTotal ? counted : 1) / known : NaN;
	}

	/**
	 * @param {FormulaStep[]} formula
	 * @param {Rows} rows
	 * @returns {number} NaN if it has no value
	 */
	evaluate(formula, rows) {
		/** @type {number[]} */
		const stack = [];

		for (const step of formula) {
			if (typeof step === 'string') {
				const [left, right] = stack.splice(-2);

				stack.push(OPERATIONS[step]?.(left, right) ?? NaN);
			} else {
				stack.push(Array.isArray(step) ? this.termOver(step[0], rows) : step ?? NaN);
			}
		}
		return stack[0];
	}
}
