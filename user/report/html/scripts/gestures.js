// SPDX-License-Identifier: GPL-2.0
// The pointer, the wheel and the keys on a timeline.
'use strict';

/* A shorter drag is a click or a tap. */
const LEAST_DRAG_PIXELS = 5;
const LEAST_TOUCH_DRAG_PIXELS = 16;
const WHEEL_PIXELS_TO_DOUBLE = 200;
const PAN_SHARE = 0.25;
/* Of the view, for an arrow key where no frames are marked, and with Shift. */
const CURSOR_SHARE = 0.01;
const FAST_CURSOR_SHARE = 0.1;

/** @type {(event: Event, selector: string) => boolean} */
const isWithin = (event, selector) => event.target instanceof Element && !!event.target.closest(selector);

/**
 * @param {Timeline} timeline
 * @returns {void}
 */
function followDrags(timeline) {
	const { view, card, dragged } = timeline;
	/** @type {{x: number, time: number, pans: boolean, hasMoved: boolean} | null} */
	let grip = null;
	/** @type {(event: MouseEvent) => Span} */
	const spanTo = event => {
		const ends = [grip?.time ?? 0, view.timeAt(clamp(timeline.shareAt(event), 0, 1))];

		return { start_s: Math.min(...ends), end_s: Math.max(...ends) };
	};

	card.addEventListener('pointerdown', event => {
		if (!event.button && isWithin(event, '.track'))
			grip = { x: event.clientX, time: view.timeAt(timeline.shareAt(event)), pans: event.shiftKey, hasMoved: false };
	});
	card.addEventListener('pointermove', event => {
		if (!grip)
			return;
		grip.hasMoved ||= Math.abs(event.clientX - grip.x) >=
			(event.pointerType === 'mouse' ? LEAST_DRAG_PIXELS : LEAST_TOUCH_DRAG_PIXELS);
		if (!grip.hasMoved)
			return;
		card.setPointerCapture(event.pointerId);
		if (grip.pans)
			view.pan((grip.time - view.timeAt(timeline.shareAt(event))) / lengthOf(view));
		else
			place(dragged, spanTo(event), view).hidden = false;
	});
	addEventListener('pointerup', event => {
		if (!dragged.hidden)
			view.show(spanTo(event).start_s, spanTo(event).end_s);
		if (grip?.hasMoved) {
			/* The legends give the means of what was chosen, until the pointer moves again. */
			timeline.point(null);
			timeline.address.record(true);
		} else if (grip && event.pointerType !== 'mouse' && isWithin(event, '.chart')) {
			timeline.pin(grip.time);
		}
	});
	for (const end of ['pointerup', 'pointercancel'])
		addEventListener(end, () => {
			grip = null;
			dragged.hidden = true;
		});
	card.addEventListener('dblclick', event => {
		if (isWithin(event, '.track'))
			timeline.act(() => view.reset());
	});
}

/**
 * A finger cannot hover, so followDrags() pins the cursor where it taps.
 * @param {Timeline} timeline
 * @returns {void}
 */
function followHover(timeline) {
	timeline.card.addEventListener('pointermove', event => {
		const share = timeline.shareAt(event), isOver = event.buttons > 0 || isWithin(event, '.charts, .ruler');

		if (event.pointerType === 'mouse')
			timeline.point(isOver && share >= 0 && share <= 1 ? share : null);
	});
	timeline.card.addEventListener('pointerleave', () => timeline.point(null));
}

/**
 * A plain wheel is left to scroll the page. A touchpad's pinch comes as one with Ctrl.
 * @param {Timeline} timeline
 * @returns {void}
 */
function followWheel(timeline) {
	const { view, card } = timeline;

	card.addEventListener('wheel', event => {
		if (event.ctrlKey || event.metaKey)
			view.scale(2 ** (event.deltaY / WHEEL_PIXELS_TO_DOUBLE), view.timeAt(timeline.shareAt(event)));
		else if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
			view.pan(event.deltaX / timeline.ruler.clientWidth);
		else
			return;
		timeline.address.recordSoon(true);
		event.preventDefault();
	}, { passive: false });
}

/**
 * The keys of Perfetto, and of most other trace viewers.
 * @param {Timeline} timeline
 * @returns {void}
 */
function followViewKeys(timeline) {
	const { view, address } = timeline;
	/** @type {Record<string, (() => void) | undefined>} */
	const actions = {
		KeyW: () => timeline.zoom(1 / 2),
		KeyS: () => timeline.zoom(2),
		KeyA: () => view.pan(-PAN_SHARE),
		KeyD: () => view.pan(PAN_SHARE),
	};

	addEventListener('keydown', event => {
		const action = actions[event.code];

		if (!action || event.ctrlKey || event.metaKey || event.altKey)
			return;
		action();
		if (event.repeat)
			address.recordSoon(false);
		else
			address.record(true);
	});
}

/**
 * Moves the cursor to the middle of the next frame if frames are marked, or else by a share of the view.
 * @param {Timeline} timeline
 * @param {number} direction -1 or 1
 * @param {boolean} isFast
 * @returns {void}
 */
function stepCursor(timeline, direction, isFast) {
	const { view, frames } = timeline, now = timeline.cursorTime();
	const frame = now !== null && !isFast && frames?.marked.length ? frames.at(now) : undefined;
	const next = frame && frames?.at(middleOf(frame) + direction * (lengthOf(frame) / 2 + 1e-5));
	const step = direction * (isFast ? FAST_CURSOR_SHARE : CURSOR_SHARE) * lengthOf(view);

	timeline.pin(next ? middleOf(next) : now === null ? middleOf(view) : now + step);
}

/**
 * These act while a chart has the focus.
 * @param {Timeline} timeline
 * @returns {void}
 */
function followCursorKeys(timeline) {
	const { view, card } = timeline;
	/** @type {Record<string, ((event: KeyboardEvent) => void) | undefined>} */
	const actions = {
		ArrowLeft: event => stepCursor(timeline, -1, event.shiftKey),
		ArrowRight: event => stepCursor(timeline, 1, event.shiftKey),
		Home: () => timeline.pin(view.timeAt(CURSOR_SHARE / 2)),
		End: () => timeline.pin(view.timeAt(1 - CURSOR_SHARE / 2)),
		Escape: () => timeline.pin(null),
		Enter: () => {
			const frame = timeline.frames?.at(timeline.cursorTime() ?? NaN);

			timeline.pin(null);
			if (frame)
				timeline.act(() => view.focusOn(frame));
		},
	};

	card.addEventListener('keydown', event => {
		const action = actions[event.key];

		if (!action || !isWithin(event, '.chart .track') || event.ctrlKey || event.metaKey || event.altKey)
			return;
		action(event);
		event.preventDefault();
	});
}
