// SPDX-License-Identifier: GPL-2.0
// The page's address holds all that the timeline shows, so a link, Reload and Back restore it:
//   t=START,END     a marked stretch, seen with a margin
//   view=START,END  or else the stretch in view
//   at=TIME         the cursor, if a key or a tap has set it
//   bands=0         no lows and highs
//   section=ID      where the page is scrolled to; with nothing else, the address is just #ID
'use strict';

/* A wheel or a held key makes one entry in the history, once it has rested this long. */
const REST_MS = 200;
/* The state of an entry that has been shown. The browser knows how far that was scrolled. */
const SHOWN = 'shown';

/** @type {(...times: number[]) => string} */
const timesText = (...times) => times.map(time => Number(time.toFixed(9))).join();

/**
 * @param {string | null} text
 * @returns {Span | null}
 */
function spanOfText(text) {
	const [start_s, end_s] = (text ?? '').split(',').map(parseFloat);

	return start_s <= end_s && Number.isFinite(end_s - start_s) ? { start_s, end_s } : null;
}

class Address {
	/** @param {Timeline} timeline */
	constructor(timeline) {
		this.timeline = timeline;
		this.timer = 0;
		this.owesEntry = false;
	}

	/** @returns {void} */
	start() {
		addEventListener('hashchange', () => this.follow());
		/* A link to the address that the page has already changes nothing by itself. */
		addEventListener('click', event => {
			if (event.target instanceof Element && event.target.closest('a')?.hash === location.hash)
				this.follow(true);
		});
		this.follow();
	}

	/**
	 * @param {string | null} section
	 * @returns {string}
	 */
	text(section = null) {
		const { view, pinned, extremes } = this.timeline;
		const parts = [
			view.focus ? `t=${timesText(view.focus.start_s, view.focus.end_s)}` :
				!view.isWhole() && `view=${timesText(view.start_s, view.end_s)}`,
			pinned !== null && `at=${timesText(pinned)}`,
			!extremes.checked && 'bands=0',
		].filter(Boolean);

		if (section)
			parts.push(parts.length ? `section=${section}` : section);
		return parts.length ? `#${parts.join('&')}` : '';
	}

	/**
	 * @param {boolean} isNewEntry whether Back should undo the change
	 * @param {string | null} section
	 * @returns {void}
	 */
	record(isNewEntry, section = null) {
		const text = this.text(section), adds = (isNewEntry || this.owesEntry) && text !== location.hash;

		clearTimeout(this.timer);
		this.owesEntry = false;
		history[adds ? 'pushState' : 'replaceState'](SHOWN, '', location.href.split('#')[0] + text);
		/* The menu must not lose the view. */
		document.querySelectorAll('nav a').forEach(link =>
			link.setAttribute('href', this.text(link.getAttribute('data-section'))));
	}

	/**
	 * @param {boolean} isNewEntry
	 * @returns {void}
	 */
	recordSoon(isNewEntry) {
		clearTimeout(this.timer);
		this.owesEntry ||= isNewEntry;
		this.timer = setTimeout(() => this.record(false), REST_MS);
	}

	/**
	 * @param {boolean} isLink it is no entry of the history, so the page must scroll to it
	 * @returns {void}
	 */
	follow(isLink = history.state !== SHOWN) {
		const { timeline } = this, { view, extremes, card } = timeline;
		const parts = new URLSearchParams(location.hash.slice(1));
		const focus = spanOfText(parts.get('t')), shown = spanOfText(parts.get('view')) ?? view.whole;
		const section = document.getElementById(parts.get('section') ?? location.hash.slice(1));
		const pinned = parseFloat(parts.get('at') ?? '');

		this.owesEntry = false;
		extremes.checked = !parts.has('bands') && (extremes.checked || !isLink);
		timeline.pointer = null;
		timeline.pinned = Number.isFinite(pinned) ? pinned : null;
		if (focus)
			view.focusOn(focus);
		else
			view.show(shown.start_s, shown.end_s);
		if (isLink && section)
			section.scrollIntoView();
		else if (isLink && location.hash && Math.abs(timeline.head.getBoundingClientRect().top) > 1)
			card.scrollIntoView();
		this.record(false, section?.id);
	}
}
