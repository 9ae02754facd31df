// SPDX-License-Identifier: GPL-2.0
// A metric over time, at whichever of its levels suits the zoom.
'use strict';

/* A line whose rows miss its overall value by more than this share does not add up over time. */
const SUMS_TOLERANCE = 0.005;

/**
 * @param {Capture} capture
 * @param {Plot} plot
 * @param {(source: number) => boolean} isWanted
 * @returns {Gap[]}
 */
function gapsOf(capture, plot, isWanted) {
	return Object.entries(plot.gaps).flatMap(([why, gaps]) => gaps.filter(gap => isWanted(gap[2]))
		.map(([start_s, end_s, source, total]) =>
			({ start_s, end_s, why, total, source: capture.sources[source].name })));
}

class Line {
	/**
	 * @param {PackedLine} packed
	 * @param {PackedChart} chart
	 * @param {{capture: Capture, plot: Plot}} side
	 * @param {string} name
	 */
	constructor(packed, chart, { capture, plot }, name = packed.name) {
		this.name = name;
		this.mean = packed.mean;
		this.whole = plot;
		this.steps = chart.steps_s;
		this.grain = chart.grain_s;
		this.gaps = gapsOf(capture, plot, source => packed.sources.includes(source));
		this.lows = unpackValues(packed.lows);
		this.highs = unpackValues(packed.highs);
		this.means = packed.means.map(unpackValues);
		this.level = 0;
		this.sums = Sums.of(plot);
		this.formula = packed.formula;
		/* That of the busiest core does not, since each row may have another busiest. */
		this.addsUp = Math.abs(this.sums.evaluate(this.formula, this.sums.rowsOf(plot)) - Number(this.mean)) <=
			SUMS_TOLERANCE * Math.abs(Number(this.mean));
	}

	/**
	 * @param {Span} span
	 * @returns {{value: number | null, isExact: boolean}}
	 */
	meanOver(span) {
		const rows = this.sums.rowsOf(span);

		if (!rows.first && rows.end === this.sums.edges.length - 1)
			return { value: this.mean, isExact: true };
		/* The tool withholds a value whose evidence is too weak, and the sums must not bring it back. */
		const isKnown = this.means[0].subarray(this.stepAt(rows.start_s, 0), this.stepAt(rows.end_s - 1e-7, 0) + 1)
			.some(mean => !Number.isNaN(mean));
		const value = isKnown ? this.sums.evaluate(this.formula, rows) : NaN;

		return { value, isExact: this.addsUp || Number.isNaN(value) };
	}

	/**
	 * Takes the finest level that has at most @most steps in @view.
	 * @param {Span} view
	 * @param {number} most
	 * @returns {void}
	 */
	fitTo(view, most) {
		const fitting = this.steps.findIndex(step => lengthOf(view) / step <= most);

		this.level = fitting < 0 ? this.steps.length - 1 : fitting;
	}

	/**
	 * @param {Span} view
	 * @returns {number[]} the edges of the steps in it
	 */
	edgesIn(view) {
		const first = this.stepAt(view.start_s), end = this.stepAt(view.end_s) + 1;

		return Array.from({ length: end - first + 1 }, (_, i) => first + i < this.means[this.level].length ?
			this.whole.start_s + (first + i) * this.steps[this.level] : this.whole.end_s);
	}

	/**
	 * The last step takes what is left of the span.
	 * @param {number} time
	 * @param {number} level
	 * @returns {number}
	 */
	stepAt(time, level = this.level) {
		return clamp(Math.floor((time - this.whole.start_s) / this.steps[level] + 1e-6),
			0, this.means[level].length - 1);
	}

	/**
	 * The lowest, the mean and the highest of the step that has @time; null if it has no value.
	 * @param {number} time
	 * @returns {[number, number, number] | null}
	 */
	bandAt(time) {
		const step = this.stepAt(time), means = this.means[this.level], mean = means[step];
		const parts = Math.round(this.steps[this.level] / this.steps[0]);
		const end = step + 1 < means.length ? (step + 1) * parts : this.lows.length;
		let low = mean, high = mean;

		if (Number.isNaN(mean) || time < this.whole.start_s || time >= this.whole.end_s)
			return null;
		for (let i = step * parts; i < end; i++) {
			low = this.lows[i] < low ? this.lows[i] : low;
			high = this.highs[i] > high ? this.highs[i] : high;
		}
		return [low, mean, high];
	}
}
