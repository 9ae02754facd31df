// SPDX-License-Identifier: GPL-2.0
// The app's frames: a lane that marks each, the histogram of their times, and the late ones' tables.
'use strict';

/* Frames are marked once they are this wide on average. */
const LEAST_FRAME_PIXELS = 5;
const FRAME_TEXT_PIXELS = 30;
const OPEN_LATE_FRAMES = 10;
/* The frame times of common rates come first, as they get the room first. */
const HISTOGRAM_TICKS_MS = [16.7, 8.3, 33.3, 100, 1000, 50, 200, 500, 11.1, 25, 4, 2, 1, 2e3, 5e3, 1e4, 1e5];
const HISTOGRAM_TICK_PIXELS = 56;
const HISTOGRAM_COUNT_PIXELS = 30;
const FRAME_FIGURES = ['fps', 'fps_1pct_low', 'frame_time_p50', 'frame_time_p99', 'frame_time_max', 'hitches', 'janks'];
const LATE_NOUNS = { janks: 'jank', hitches: 'hitch', pauses: 'pause' };

class FrameLane {
	/**
	 * @param {Frames} frames
	 * @param {Span[]} late
	 */
	constructor({ list, left_out }, late) {
		this.frames = unpackStretches(list);
		this.isCut = left_out > 0;
		this.lateEnds = new Set(late.map(endInMicroseconds));
		/** @type {Span[]} */
		this.marked = [];
		this.track = el('div.track');
		this.element = el('div.row.lane.frames', el('div.label', 'frames'), this.track);
	}

	/**
	 * @param {number} time
	 * @returns {Span | undefined}
	 */
	at(time) {
		const frame = this.frames[this.countUntil(time)];

		return frame?.start_s <= time ? frame : undefined;
	}

	/**
	 * @param {number} time
	 * @returns {number} how many frames have ended by then
	 */
	countUntil(time) {
		return countWhile(this.frames, frame => frame.end_s <= time);
	}

	/**
	 * @param {View} view
	 * @param {TimeBase} base
	 * @returns {void}
	 */
	draw(view, base) {
		const width = this.track.clientWidth, first = this.countUntil(view.start_s);
		const end = countWhile(this.frames, frame => frame.start_s < view.end_s);
		const hasRoom = (end - first) * LEAST_FRAME_PIXELS <= width;

		this.marked = hasRoom ? this.frames.slice(first, end) : [];
		this.track.replaceChildren(...this.marked.map(frame => {
			const text = quantity(1000 * lengthOf(frame), 'ms'), pixels = width * lengthOf(frame) / lengthOf(view);
			const box = timeLink(this.lateEnds.has(endInMicroseconds(frame)) ? 'a.frame.late' : 'a.frame', frame,
				pixels >= 2 * FRAME_TEXT_PIXELS ? text : pixels >= FRAME_TEXT_PIXELS && text.replace(' ms', ''));

			return withAttributes(place(box, frame, view),
				{ title: `A frame of ${text}\n${base.describe(frame)}`, draggable: 'false', tabindex: '-1' });
		}));
		if (!hasRoom)
			this.track.append(el('span.faint', 'zoom in to see each frame'));
		else if (this.isCut && first === this.frames.length)
			this.track.append(el('span.faint', 'these frames had no room here; give --from and --to'));
	}
}

/** Where frames are marked, the frame time and the rate are those of each frame, and not of a step. */
class FrameLine extends Line {
	/**
	 * @param {PackedLine} packed
	 * @param {PackedChart} chart
	 * @param {ReportData} data
	 * @param {FrameLane} lane
	 */
	constructor(packed, chart, data, lane) {
		super(packed, chart, data);
		this.lane = lane;
	}

	/**
	 * @param {Span} view
	 * @returns {number[]}
	 */
	edgesIn(view) {
		return [...super.edgesIn(view), ...this.lane.marked.flatMap(frame => [frame.start_s, frame.end_s])];
	}

	/**
	 * @param {number} time
	 * @returns {[number, number, number] | null}
	 */
	bandAt(time) {
		const frame = this.lane.marked.length ? this.lane.at(time) : undefined;

		/* The page's first frame may be cut short by its start. */
		if (!frame || frame.start_s <= this.whole.start_s + 1e-6)
			return super.bandAt(time);
		const value = this.name === 'fps' ? 1 / lengthOf(frame) : 1000 * lengthOf(frame);

		return [value, value, value];
	}
}

/** @type {(span: Span) => number} */
const endInMicroseconds = span => Math.round(1e6 * span.end_s);

/**
 * Keeps each of @items, in their order, that is no closer than @least to one that is kept.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} positionOf
 * @param {number} least
 * @returns {T[]}
 */
function spacedOut(items, positionOf, least) {
	return items.reduce((kept, item) => kept.some(other => Math.abs(positionOf(other) - positionOf(item)) < least) ?
		kept : [...kept, item], /** @type {T[]} */ ([]));
}

/**
 * Both scales are logarithmic, so that one long frame shows beside thousands of short ones.
 * @param {HTMLElement} area
 * @param {FrameBar[]} bars the shortest first
 * @returns {void}
 */
function drawHistogram(area, bars) {
	/** @type {(seconds: number) => number} */
	const scaled = seconds => Math.log2(Math.max(seconds, 0.25e-3));
	const whole = { start_s: scaled(bars[0].length_s) - 0.6, end_s: scaled(bars[bars.length - 1].length_s) + 0.6 };
	/** @type {(seconds: number) => number} */
	const pixelOf = seconds => area.clientWidth * (scaled(seconds) - whole.start_s) / lengthOf(whole);
	const tallest = [...bars].sort((a, b) => b.count - a.count);
	const labelled = spacedOut(tallest, bar => pixelOf(bar.length_s), HISTOGRAM_COUNT_PIXELS);
	const ticks = HISTOGRAM_TICKS_MS.map(ms => ms / 1000).filter(tick =>
		Math.abs(pixelOf(tick) - area.clientWidth / 2) < (area.clientWidth - HISTOGRAM_TICK_PIXELS / 2) / 2);

	area.replaceChildren(...spacedOut(ticks, pixelOf, HISTOGRAM_TICK_PIXELS).map(tick =>
		withAttributes(el('span.tick', el('span', duration(tick))), { style: `left: ${pixelOf(tick)}px` })),
	...bars.map(bar => {
		const text = `${counted(bar.count, 'frame')} of ${duration(bar.length_s)}` +
			(bar.late ? `, ${IN_FULL.format(bar.late)} late` : '');
		const box = timeLink(2 * bar.late >= bar.count ? 'a.late' : 'a', bar,
			labelled.includes(bar) && el('span', IN_FULL.format(bar.count)));

		withAttributes(box, { title: text, 'aria-label': text });
		box.style.height = `${100 * Math.log(2 * bar.count) / Math.log(2 * tallest[0].count)}%`;
		return place(box, { start_s: scaled(bar.length_s - bar.width_s / 2), end_s: scaled(bar.length_s + bar.width_s / 2) },
			whole);
	}));
}

/**
 * @param {ReportData} data
 * @returns {HTMLElement | false}
 */
function framesSection({ frames, metrics }) {
	const bars = [...frames.bars].sort((a, b) => a.length_s - b.length_s), area = el('div.histogram');

	if (!bars.length)
		return false;
	new ResizeObserver(() => drawHistogram(area, bars)).observe(area);
	return section('Frames', el('div.card.pacing',
		el('div', FRAME_FIGURES.filter(name => name in metrics).map(name =>
			el('div.figure', el('span.faint', named(name)), el('b', quantity(metrics[name].value, metrics[name].unit))))),
		area),
	el('p.caption', `How many of the ${counted(bars.reduce((sum, bar) => sum + bar.count, 0), 'frame')} took each time, ` +
		'on logarithmic scales. Red bars are mostly of late frames. A bar leads to its longest frame.'));
}

/**
 * Past the longest, which the page has in full, only the finding's stretches tell of late frames.
 * @param {'janks' | 'hitches' | 'pauses'} kind
 * @param {Listing<LateFrame>} frames
 * @param {Finding[]} findings
 * @returns {LaneModel}
 */
function lateLane(kind, { list, left_out }, findings) {
	const noun = LATE_NOUNS[kind], known = new Set(list.map(endInMicroseconds));
	const others = left_out ? findings.find(finding => finding.id === kind)?.when ?? [] : [];

	return { name: kind, items: [
		...list.map(frame => {
			const text = [quantity(frame.frame_time_ms, 'ms'), frame.cause].filter(Boolean).join(', ');

			return { ...frame, kind: noun, text, detail: `A ${kind === 'janks' && frame.big ? 'big ' : ''}${noun}: ${text}` };
		}),
		...others.filter(span => !known.has(endInMicroseconds(span))).map(span =>
			({ ...span, kind: noun, text: duration(lengthOf(span)), detail: `A ${noun}` }))] };
}

/**
 * @param {'janks' | 'hitches' | 'pauses'} kind
 * @param {Listing<LateFrame>} frames the longest first
 * @param {TimeBase} base
 * @returns {HTMLElement | false}
 */
function lateSection(kind, { list, left_out }, base) {
	/** @type {(frames: LateFrame[]) => HTMLElement} */
	const tableOf = frames => table(
		[{ title: 'When' }, ...numberColumns('Frame time', ...kind === 'hitches' ? ['Late by'] : [], 'GPU busy'),
			{ title: 'Cause' }, { title: 'Rules that held', kind: 'wide' }],
		frames.map(frame => [timeLink('a', frame, base.describe(frame)),
			el(frame.big ? 'span.bad' : 'span', quantity(frame.frame_time_ms, 'ms')),
			...kind === 'hitches' ? [quantity(frame.late_ms, 'ms')] : [], quantity(frame.gpu_util, 'percent'),
			frame.cause && el('code', namedCause(frame.cause, kind), frame.cpu_cause && [', ', namedCause(frame.cpu_cause, kind)]),
			frame.rules.length > 0 && el('span.faint', withNames(frame.rules.join(', ')))]));
	const rest = folded(`${IN_FULL.format(list.length - OPEN_LATE_FRAMES)} more`, null);

	rest.addEventListener('toggle', () => rest.append(tableOf(list.slice(OPEN_LATE_FRAMES))), { once: true });
	return list.length > 0 && section(kind[0].toUpperCase() + kind.slice(1), tableOf(list.slice(0, OPEN_LATE_FRAMES)),
		el('p.caption', 'The longest come first. ', list.some(frame => frame.big) && 'Big janks are red. ',
			left_out > 0 && `The ${IN_FULL.format(left_out)} shortest had no room in this table.`),
		list.length > OPEN_LATE_FRAMES && rest);
}
