// SPDX-License-Identifier: GPL-2.0
// Lanes and charts under one ruler, which zoom together.
'use strict';

const PIXELS_PER_TICK = 75;
const PIXELS_PER_DIGIT = 9;
/* Charts further than this from the screen wait to be drawn until they come near. */
const NEAR_PIXELS = 1500;

class Timeline {
	/**
	 * @param {TimeBase} base
	 * @param {ChartModel[]} charts
	 * @param {LaneModel[]} lanes
	 * @param {Span[]} late the frames to shade
	 * @param {FrameLane | null} frames
	 */
	constructor(base, charts, lanes, late, frames = null) {
		this.base = base;
		this.late = late;
		this.frames = frames;
		this.view = new View(base.whole, () => this.draw());
		this.address = new Address(this);
		/** @type {number | null} the mouse's place over the charts, as a share of their width */
		this.pointer = null;
		/** @type {number | null} the time at which a key or a tap has left the cursor */
		this.pinned = null;
		this.charts = charts.map(model => new Chart(model));
		this.lanes = [...frames ? [frames] : [], ...lanes.filter(lane => lane.items.length).map(model => new Lane(model))];
		/** @type {Set<Chart>} */
		this.stale = new Set();
		this.range = el('output');
		this.heading = el('span');
		this.unpin = button('×', 'Back to the means (Esc)', () => this.pin(null));
		this.ruler = el('div.track.ruler');
		this.extremes = Object.assign(document.createElement('input'), { type: 'checkbox', checked: true });
		this.cursor = el('div.cursor');
		this.focus = el('div.focus');
		this.dragged = withAttributes(el('div.dragged'), { hidden: '' });
		this.caption = el('p.caption');
		this.head = el('div.head', this.tools(), el('div.row.time', el('div.label', this.heading, this.unpin), this.ruler));
		this.card = el('div.card.timeline', el('div.top', this.head, el('div.lanes', this.lanes.map(lane => lane.element))),
			el('div.charts', this.charts.map((chart, i) => [
				chart.model.subject !== charts[i - 1]?.subject && el('div.subject', chart.model.subject),
				chart.element]), el('div.overlay', this.focus, this.dragged, this.cursor)));
	}

	/** @returns {HTMLElement} */
	tools() {
		const view = this.view;
		/** @type {(text: string, title: string, change: () => void) => HTMLElement} */
		const tool = (text, title, change) => button(text, title, () => this.act(change));

		return el('div.tools', this.range,
			tool('+', 'Zoom in (W)', () => this.zoom(1 / 2)),
			tool('−', 'Zoom out (S)', () => this.zoom(2)),
			tool('‹', 'Earlier (A)', () => view.pan(-PAN_SHARE)),
			tool('›', 'Later (D)', () => view.pan(PAN_SHARE)),
			tool('All', 'Show all', () => view.reset()),
			el('label', this.extremes, ' Lows and highs'),
			el('span.faint', 'Drag to zoom · Shift and drag to pan · double-click for all · ← → read values'));
	}

	/**
	 * Once it is on the page.
	 * @returns {void}
	 */
	start() {
		const draw = () => this.draw();

		for (const follow of [followDrags, followHover, followWheel, followViewKeys, followCursorKeys])
			follow(this);
		this.extremes.addEventListener('change', () => this.act(draw));
		addEventListener(THEME_CHANGED, draw);
		addEventListener('resize', draw);
		addEventListener('scroll', () => this.drawCharts(NEAR_PIXELS));
		addEventListener('beforeprint', () => this.drawCharts(Infinity));
		this.address.start();
	}

	/**
	 * Makes a change that Back undoes.
	 * @param {() => void} change
	 * @returns {void}
	 */
	act(change) {
		change();
		this.address.record(true);
	}

	/**
	 * The cursor keeps its place, if there is one.
	 * @param {number} factor of the view's length
	 * @returns {void}
	 */
	zoom(factor) {
		this.view.scale(factor, this.cursorTime() ?? undefined);
	}

	/**
	 * @param {MouseEvent} event
	 * @returns {number}
	 */
	shareAt(event) {
		const box = this.ruler.getBoundingClientRect();

		return (event.clientX - box.left) / box.width;
	}

	/** @returns {number | null} */
	cursorTime() {
		return this.pointer === null ? this.pinned : this.view.timeAt(this.pointer);
	}

	/**
	 * @param {number | null} share
	 * @returns {void}
	 */
	point(share) {
		if (share === this.pointer)
			return;
		this.pointer = share;
		this.read();
	}

	/**
	 * The view follows a cursor that leaves it.
	 * @param {number | null} time
	 * @returns {void}
	 */
	pin(time) {
		const { view } = this;

		this.pointer = null;
		this.pinned = time === null ? null : clamp(time, view.whole.start_s, view.whole.end_s - 1e-6);
		if (this.pinned !== null && !view.has(this.pinned))
			view.pan((this.pinned - middleOf(view)) / lengthOf(view));
		this.read();
		this.address.recordSoon(false);
	}

	/**
	 * The means are of whole rows of the sums, so the heading names the stretch that those cover.
	 * @param {Span} stretch
	 * @returns {string}
	 */
	describeMeans(stretch) {
		const rows = [...Sums.ofPlots.values()].map(sums => sums.rowsOf(stretch)).filter(lengthOf);

		return `means of ${this.base.describe({ start_s: Math.min(...rows.map(each => each.start_s)),
			end_s: Math.max(...rows.map(each => each.end_s)) })}`;
	}

	/**
	 * Brings the cursor and the legends up to date.
	 * @returns {void}
	 */
	read() {
		const { view } = this, time = this.cursorTime();
		const stretch = view.focus && lengthOf(view.focus) && overlaps(view.focus, view) ? view.focus : view;
		const heading = time === null ? this.describeMeans(stretch) :
			`values at ${this.base.convert(time).toFixed(decimalsFor(lengthOf(view) / this.ruler.clientWidth))} s`;

		this.heading.textContent = heading;
		this.unpin.hidden = this.pinned === null;
		this.cursor.hidden = time === null;
		place(this.cursor, { start_s: time ?? 0, end_s: time ?? 0 }, view);
		this.charts.forEach(chart => chart.read({ time, stretch, heading }));
	}

	/**
	 * They are round on the clock that is shown.
	 * @returns {{time: number, label: string}[]}
	 */
	ticks() {
		const { view, base } = this, origin = base.convert(view.start_s);
		const pixels = PIXELS_PER_TICK + PIXELS_PER_DIGIT * origin.toFixed(0).length;
		const step = roundStep(lengthOf(view) * pixels / Math.max(this.ruler.clientWidth, pixels));
		const first = view.start_s + Math.ceil(origin / step - 1e-6) * step - origin;

		return Array.from({ length: Math.floor((view.end_s - first) / step) + 1 }, (_, i) => ({
			time: first + i * step,
			label: `${Math.abs(base.convert(first + i * step)).toFixed(decimalsFor(step))} s`,
		}));
	}

	/** @returns {void} */
	draw() {
		const { view, base } = this;
		const clock = base.clock.name === 'relative' ? '' : `, ${base.clock.name} time`;

		this.range.textContent = `${base.describe(view)} (${duration(lengthOf(view))})${clock}`;
		this.ruler.replaceChildren(...this.ticks().map(tick => withAttributes(el('span', tick.label),
			{ style: `left: ${100 * (tick.time - view.start_s) / lengthOf(view)}%` })));
		/* A label that the edge cuts would read as another number. */
		if (this.ruler.scrollWidth > this.ruler.clientWidth)
			this.ruler.lastElementChild?.remove();
		place(this.focus, view.focus ?? view, view).hidden = !view.focus;
		this.lanes.forEach(lane => lane.draw(view, base));
		if (this.pinned !== null && !view.has(this.pinned))
			this.pinned = null;
		const width = this.ruler.clientWidth;

		this.charts.forEach(chart => chart.model.lines.forEach(line => line.fitTo(view, width)));
		this.read();
		this.stale = new Set(this.charts);
		this.drawCharts(NEAR_PIXELS);
	}

	/**
	 * @param {number} pixels from the screen
	 * @returns {void}
	 */
	drawCharts(pixels) {
		const marked = this.frames?.marked ?? [];
		const scene = { view: this.view, late: this.late.filter(frame => overlaps(frame, this.view)),
			extremes: this.extremes.checked,
			ticks: marked.length ? marked.map(frame => frame.end_s) : this.ticks().map(tick => tick.time) };
		const near = [...this.stale].filter(chart =>
			Math.abs(chart.element.getBoundingClientRect().top - innerHeight / 2) < innerHeight / 2 + pixels);

		for (const chart of near) {
			chart.draw(scene);
			this.stale.delete(chart);
		}
		if (near.length)
			this.explain(near.flatMap(chart => chart.model.lines));
	}

	/**
	 * @param {Line[]} lines
	 * @returns {void}
	 */
	explain(lines) {
		/** @type {(lengths: number[]) => string} */
		const each = lengths => [...new Set(lengths)].sort((a, b) => a - b).map(duration).join(' or ');

		this.caption.textContent =
			'Legends give the means of the marked stretch, or else of the view. Point, tap, or use the arrow keys ' +
			`for the values at a moment. Lines are the means of each ${each(lines.map(line => line.steps[line.level]))}. ` +
			`Bands span the lowest and highest ${each(lines.map(line => line.grain))} in that. ` +
			'Hatched time was not counted, or not in detail. A line also breaks where a ratio has nothing to divide by.';
	}
}

/**
 * @param {Timeline} timeline
 * @param {Plot[]} plots
 * @returns {HTMLElement}
 */
function timelineSection(timeline, plots) {
	/** @type {(key: 'marks_left_out' | 'marks_lost' | 'gaps_left_out', noun: string, fate: string) => Child} */
	const note = (key, noun, fate) => {
		const count = plots.reduce((sum, plot) => sum + plot[key], 0);

		return count > 0 && el('p.caption', `${counted(count, noun)} ${fate}.`);
	};

	if (!timeline.charts.length)
		return section('Timeline', el('div.card.padded', 'No metric has values over time.'));
	return section('Timeline', timeline.card, timeline.caption,
		note('marks_left_out', 'mark', 'of the commonest texts had no room here; give --from and --to'),
		note('marks_lost', 'mark', 'got lost in the recording'),
		note('gaps_left_out', 'short gap', 'had no room here; give --from and --to'));
}
