// SPDX-License-Identifier: GPL-2.0
// One row of the timeline: its legend, and a dygraph with each line's means over its extremes.
'use strict';

/* Above and below the scale, so that a line at either end of it is drawn whole. */
const SCALE_PADDING = 0.05;
const BAND_OPACITY = 0.1;
const MOST_SHARE = 105;
/* Of the height, for a gap that leaves some of the lines counted. */
const PARTIAL_GAP_SHARE = 0.15;
const HATCH_PIXELS = 6;
/* Late frames that are closer than this on average would tint the whole chart, so only their lanes show them. */
const LEAST_LATE_PIXELS = 6;

/** @typedef {{view: View, ticks: number[], late: Span[], extremes: boolean}} Scene */

/** @type {(name: string) => string} */
const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/* An axis and a legend have no room for a unit that is a word, so the title has it. */
const WORDY_UNIT = / ?\b[a-z]{4,}(\/[a-z]+)?$|\/frame$/;

/**
 * Round values from below @low to above @high.
 * @param {number} low
 * @param {number} high
 * @returns {number[]}
 */
function scaleAround(low, high) {
	/* Rounding in the counts must not add a tick above 100%. */
	const tolerance = 0.02;
	const step = roundStep((high > low ? high - low : 1) / (3 + tolerance));
	const first = Math.floor(low / step + tolerance);
	const count = Math.max(Math.ceil(high / step - tolerance) - first, 1) + 1;

	return Array.from({ length: count }, (_, i) => (first + i) * step);
}

/**
 * @param {ChartModel} model
 * @returns {boolean}
 */
function needsUnit({ title, unit }) {
	const word = /[a-z]{4,}/.exec(quantity(0, unit))?.[0];

	return word !== undefined && !title.toLowerCase().includes(word);
}

class Chart {
	/** @param {ChartModel} model */
	constructor(model) {
		this.model = model;
		this.readings = model.lines.map(() => el('b'));
		this.canvas = el('div.graph');
		this.scale = el('div');
		/* To a screen reader it is a slider, whose position is the cursor's and whose text is the legend. */
		this.track = withAttributes(el('div.track', this.canvas, this.scale),
			{ tabindex: '0', role: 'slider', 'aria-label': model.title || model.unit });
		this.element = el('div.row.chart', el('div.label', el('h3', named(model.title),
			needsUnit(model) && el('small.faint', ` ${model.unit}`)),
			model.lines.map((line, i) => el('div.key',
				withAttributes(el('i'), { style: `background: var(--line-${i})` }),
				el('span.faint', named(line.name)), this.readings[i]))), this.track);
		/** @type {Dygraph | null} */
		this.graph = null;
	}

	/**
	 * The legend gives the values at the cursor, or else the means of the stretch.
	 * @param {{time: number | null, stretch: Span, heading: string}} place
	 * @returns {void}
	 */
	read({ time, stretch, heading }) {
		const texts = this.model.lines.map((line, i) => {
			const { value, isExact } = time === null ? line.meanOver(stretch) :
				{ value: line.bandAt(time)?.[1], isExact: true };
			const text = (isExact ? '' : '≈ ') + quantity(value, this.model.unit);

			this.readings[i].textContent = text.replace(WORDY_UNIT, '');
			return `${line.name} ${text}`;
		});

		this.track.setAttribute('aria-valuetext', `${heading}: ${texts.join(', ')}`);
	}

	/**
	 * @param {Scene} scene
	 * @returns {{times: number[], bands: ([number, number, number] | null)[][]}}
	 */
	sample({ view, extremes }) {
		const lines = this.model.lines;
		const times = [...new Set(lines.flatMap(line => line.edgesIn(view)))].sort((a, b) => a - b);

		return { times, bands: times.map(time => lines.map(line => {
			const band = line.bandAt(time);

			return band && !extremes ? [band[1], band[1], band[1]] : band;
		})) };
	}

	/**
	 * @param {Scene} scene
	 * @returns {void}
	 */
	draw(scene) {
		const { times, bands } = this.sample(scene), { lines, unit } = this.model;
		const values = bands.slice(0, -1).flat(2).filter(value => value !== null).map(Number);
		const lowest = values.reduce((a, b) => Math.min(a, b), unit === '°C' ? values[0] ?? 0 : 0);
		const highest = values.reduce((a, b) => Math.max(a, b), lowest);
		/* A share overshoots for a moment when the clock has changed between its readings. */
		const isShare = unit === 'percent' && bands.flat().every(band => !band || band[1] < MOST_SHARE);
		const ticks = scaleAround(lowest, isShare ? Math.min(highest, 100) : highest);
		const padding = SCALE_PADDING * (ticks[ticks.length - 1] - ticks[0]);
		const range = [ticks[0] - padding, ticks[ticks.length - 1] + padding];
		/* The highs are also a line of their own, as a band one pixel wide would not be seen. */
		const rows = times.map((time, i) =>
			[time, ...bands[i].map(band => band && [band[2], band[2], band[2]]), ...bands[i]]);
		const options = {
			dateWindow: [scene.view.start_s, scene.view.end_s],
			valueRange: range,
			series: Object.fromEntries(lines.flatMap((_, i) => [
				[`high ${i}`, { color: `${colour(`line-${i}`)}70`, strokeWidth: 1, fillAlpha: 0 }],
				[`mean ${i}`, { color: colour(`line-${i}`), strokeWidth: 1.5 }]])),
			/** @type {(context: CanvasRenderingContext2D, area: {w: number, h: number}, graph: Dygraph) => void} */
			underlayCallback: (context, area, graph) =>
				this.drawBackground(context, area, graph, scene, ticks),
		};

		this.scale.replaceChildren(...ticks.map(tick => withAttributes(
			el('span.scale', quantity(tick, unit, FEWEST_DIGITS).replace(WORDY_UNIT, '')),
			{ style: `top: ${100 * (range[1] - tick) / (range[1] - range[0])}%` })));
		this.graph?.resize(this.track.clientWidth, this.track.clientHeight);
		this.graph?.updateOptions({ ...options, file: rows });
		this.graph ??= new Dygraph(this.canvas, rows, {
			...options,
			width: this.track.clientWidth,
			height: this.track.clientHeight,
			labels: ['time', ...['high', 'mean'].flatMap(part => lines.map((_, i) => `${part} ${i}`))],
			customBars: true,
			stepPlot: true,
			fillAlpha: BAND_OPACITY / lines.length,
			drawAxis: false,
			drawGrid: false,
			rightGap: 0,
			legend: 'never',
			interactionModel: {},
		});
	}

	/**
	 * @param {CanvasRenderingContext2D} context
	 * @param {{w: number, h: number}} area
	 * @param {Dygraph} graph
	 * @param {Scene} scene
	 * @param {number[]} ticks
	 * @returns {void}
	 */
	drawBackground(context, area, graph, scene, ticks) {
		const lines = this.model.lines;
		const gaps = lines.flatMap(line => line.gaps).filter(gap => overlaps(gap, scene.view));
		/** @type {(spans: Span[], fill: string | CanvasPattern, share?: number) => void} */
		const shade = (spans, fill, share = 1) => {
			context.beginPath();
			for (const span of spans.filter(each => overlaps(each, scene.view))) {
				const [left, right] = [span.start_s, span.end_s].map(time =>
					clamp(graph.toDomXCoord(time), 0, area.w));

				context.rect(left, (1 - share) * area.h, Math.max(right - left, 1), area.h);
			}
			context.fillStyle = fill;
			context.fill();
		};

		context.fillStyle = colour('rule');
		for (const tick of ticks)
			context.fillRect(0, Math.round(graph.toDomYCoord(tick)), area.w, 1);
		context.fillStyle = colour('well');
		for (const tick of scene.ticks)
			context.fillRect(Math.round(graph.toDomXCoord(tick)), 0, 1, area.h);
		if (scene.late.length * LEAST_LATE_PIXELS <= area.w)
			shade(scene.late, `${colour('bad')}1c`);
		shade(gaps, hatching(context), PARTIAL_GAP_SHARE);
		shade(gaps.filter(gap => lines.every(line => line.gaps.some(own => overlaps(own, gap)))),
			hatching(context));
	}
}

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {CanvasPattern | string}
 */
function hatching(context) {
	const tile = Object.assign(document.createElement('canvas'), { width: HATCH_PIXELS, height: HATCH_PIXELS });
	const pen = tile.getContext('2d') ?? context;

	pen.strokeStyle = `${colour('faint')}80`;
	pen.stroke(new Path2D(`M0 ${HATCH_PIXELS}L${HATCH_PIXELS} 0`));
	return context.createPattern(tile, 'repeat') ?? colour('rule');
}
