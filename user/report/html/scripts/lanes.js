// SPDX-License-Identifier: GPL-2.0
// The rows above the charts: late frames, findings, regions, marks and gaps.
'use strict';

const LANE_ROWS = 3;
const LANE_ROW_PIXELS = 19;
/* Of items that begin closer than this, only the first is drawn. */
const LEAST_PIXELS = 3;
const LEAST_TEXT_PIXELS = 48;

/**
 * @param {{capture: Capture, plot: Plot}} side
 * @param {string} prefix of the lanes' names
 * @returns {LaneModel[]}
 */
function captureLanes({ capture, plot }, prefix = '') {
	const shown = new Set(plot.charts.flatMap(chart => chart.lines.flatMap(line => line.sources)));
	const marks = plot.marks.map(([start_s, end_s, kind, text]) => ({
		start_s, end_s, text, kind: end_s > start_s ? 'region' : 'mark',
		detail: end_s > start_s || kind === 'instant' ? text : `${text} (an unmatched ${kind})`,
	}));

	return [
		{ name: `${prefix}regions`, items: marks.filter(mark => mark.kind === 'region') },
		{ name: `${prefix}marks`, items: marks.filter(mark => mark.kind === 'mark') },
		{ name: `${prefix}gaps`, items: gapsOf(capture, plot, source => shown.has(source)).map(gap => ({
			...gap, kind: 'gap', text: `${gap.source}: ${gap.why}`,
			detail: `${gap.source}${gap.total ? '' : ', for a part of this time'}: ${gap.why}`,
		})) },
	];
}

class Lane {
	/** @param {LaneModel} model */
	constructor(model) {
		/** @type {LaneItem[][]} An item takes the first row that is free, or else shares the last. */
		this.rows = [];
		for (const item of [...model.items].sort((a, b) => a.start_s - b.start_s)) {
			const free = this.rows.findIndex(row => row[row.length - 1].end_s <= item.start_s);

			(this.rows[free < 0 ? Math.min(this.rows.length, LANE_ROWS - 1) : free] ??= []).push(item);
		}
		this.track = el('div.track');
		this.track.style.height = `${LANE_ROW_PIXELS * this.rows.length}px`;
		this.element = el('div.row.lane', el('div.label', model.name), this.track);
	}

	/**
	 * @param {View} view
	 * @param {TimeBase} base
	 * @returns {void}
	 */
	draw(view, base) {
		const pixel = lengthOf(view) / this.track.clientWidth;

		this.track.replaceChildren(...this.rows.flatMap((row, index) => {
			let drawnUntil = -Infinity;
			const items = row.filter(item => overlaps(item, view) && item.end_s >= drawnUntil &&
				(drawnUntil = Math.max(item.end_s, item.start_s + LEAST_PIXELS * pixel)));

			return items.map((item, i) => {
				/* An instant's text runs on to the next. */
				const end_s = lengthOf(item) ? item.end_s : items[i + 1]?.start_s ?? view.end_s;
				const hasRoom = end_s - item.start_s >= LEAST_TEXT_PIXELS * pixel;
				const box = timeLink(`a.${item.kind}`, item, hasRoom && item.text);

				withAttributes(box, { title: `${item.detail}\n${base.describe(item)}`, draggable: 'false' });
				place(box, { start_s: item.start_s, end_s }, view).style.top = `${LANE_ROW_PIXELS * index}px`;
				if (!lengthOf(item))
					box.style.maxWidth = 'fit-content';
				return box;
			});
		}));
	}
}
