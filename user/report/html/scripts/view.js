// SPDX-License-Identifier: GPL-2.0
// The span of time that all the charts show.
'use strict';

const SHORTEST_VIEW_S = 1e-3;
/* Of a linked span's length, on either side of it. */
const MARGIN = 1;
/* An instant has no length to go by. */
const INSTANT_MARGIN_S = 0.25;

class View {
	/**
	 * @param {Span} whole
	 * @param {() => void} onChange
	 */
	constructor(whole, onChange) {
		this.whole = whole;
		this.onChange = onChange;
		this.start_s = whole.start_s;
		this.end_s = whole.end_s;
		/** @type {Span | null} what a link pointed to, until the view moves on */
		this.focus = null;
	}

	/**
	 * @param {number} start
	 * @param {number} end
	 * @param {Span | null} focus
	 * @returns {void}
	 */
	show(start, end, focus = null) {
		const length = Math.min(Math.max(end - start, SHORTEST_VIEW_S), lengthOf(this.whole));

		this.start_s = clamp((start + end - length) / 2, this.whole.start_s, this.whole.end_s - length);
		this.end_s = this.start_s + length;
		this.focus = focus;
		this.onChange();
	}

	/** @returns {boolean} */
	isWhole() {
		return lengthOf(this) > lengthOf(this.whole) - 1e-9;
	}

	/**
	 * @param {number} time
	 * @returns {boolean}
	 */
	has(time) {
		return time >= this.start_s && time <= this.end_s;
	}

	/** @returns {void} */
	reset() {
		this.show(this.whole.start_s, this.whole.end_s);
	}

	/**
	 * @param {Span} span
	 * @returns {void}
	 */
	focusOn(span) {
		/* A long one gets less, or the view would hardly change. */
		const margin = Math.min(MARGIN * lengthOf(span) || INSTANT_MARGIN_S, lengthOf(this.whole) / 25);

		this.show(span.start_s - margin, span.end_s + margin, span);
	}

	/**
	 * @param {number} factor of the view's length
	 * @param {number} pivot the time that stays in its place
	 * @returns {void}
	 */
	scale(factor, pivot = this.timeAt(0.5)) {
		const allowed = Math.max(factor, SHORTEST_VIEW_S / lengthOf(this));

		this.show(pivot + allowed * (this.start_s - pivot), pivot + allowed * (this.end_s - pivot));
	}

	/**
	 * @param {number} share of the view's length
	 * @returns {void}
	 */
	pan(share) {
		this.show(this.timeAt(share), this.timeAt(1 + share));
	}

	/**
	 * @param {number} share from 0 at the left to 1 at the right
	 * @returns {number}
	 */
	timeAt(share) {
		return this.start_s + share * lengthOf(this);
	}
}
