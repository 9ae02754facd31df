// SPDX-License-Identifier: GPL-2.0
// Findings, each with its evidence, its advice, and links to its time.
'use strict';

/* A strip has room for this many boxes, so stretches that are closer share one. */
const STRIP_BOXES = 100;
/* As in "overdraw 3.88 > 2.50 (our guess: overdraw)". */
const LIMITS_ORIGIN = /\((our guess|Arm's limit|your limit): ([\w-]+)\)/;
/** @type {('janks' | 'hitches' | 'pauses')[]} Each names a finding, and a list of frames. */
const LATE_KINDS = ['janks', 'hitches', 'pauses'];

/** @type {(id: string) => string | undefined} */
const lateKindOf = id => LATE_KINDS.find(kind => id === kind || id.startsWith(`${kind}-`));

/**
 * The causes of late frames are named without their kind, as "gpu-idle" is for "janks-gpu-idle".
 * @param {string} name
 * @param {string | undefined} kind
 * @returns {Child}
 */
function namedCause(name, kind) {
	const id = [name, `${kind}-${name}`, `janks-${name}`].find(each => MEANINGS.has(each));

	return named(id ?? name, name);
}

/**
 * @param {Advice} finding
 * @returns {Child}
 */
function evidenceOf({ id, evidence }) {
	const parts = evidence.split(LIMITS_ORIGIN);

	return parts.map((part, index) => [
		index % 3 === 0 && withNames(part, word => namedCause(word, lateKindOf(id))),
		index % 3 === 1 && el('small', '(', named(`--threshold ${parts[index + 1]}=N`, part,
			{ meaning: `This limit is ${part}. That option of soctap report sets another.` }), ')')]);
}

/**
 * @param {Advice} finding
 * @param {Child} title
 * @returns {HTMLElement}
 */
function adviceOf(finding, title) {
	return el('div', el('h3', title), ' ', el('code.id', finding.id), el('p.evidence', evidenceOf(finding)),
		adviceList(finding.advice));
}

/** @type {(spans: Span[]) => Span} */
const longestOf = spans => spans.reduce((a, b) => lengthOf(b) > lengthOf(a) ? b : a);

/**
 * @param {Finding} finding
 * @param {TimeBase} base
 * @returns {HTMLElement}
 */
function stripOf({ id, when }, base) {
	const least = lengthOf(base.whole) / STRIP_BOXES;
	/** @type {Span[][]} */
	const groups = [];

	for (const span of when) {
		const group = groups[groups.length - 1];

		if (group && span.end_s - group[0].start_s < least)
			group.push(span);
		else
			groups.push([span]);
	}
	/* The list of the stretches serves the keyboard better than so many boxes would. */
	return el(`div.strip.${lateKindOf(id) ?? 'found'}`, groups.map(group => {
		const span = { start_s: group[0].start_s, end_s: group[group.length - 1].end_s };

		return withAttributes(place(timeLink('a', span), span, base.whole), { tabindex: '-1',
			title: base.describe(span) + (group.length > 1 ? `, ${IN_FULL.format(group.length)} times` : '') });
	}));
}

/**
 * There may be thousands, so the links are made only when they are asked for.
 * @param {Finding} finding
 * @param {TimeBase} base
 * @returns {HTMLElement}
 */
function allStretches({ when, occurrences }, base) {
	const list = el('div.stretches');
	const details = el('details', el('summary', `All ${IN_FULL.format(occurrences)} stretches`,
		when.length < occurrences && `, joined into ${IN_FULL.format(when.length)}`), list);

	details.addEventListener('toggle', () => append(list, when.map(span => timeLink('a', span, base.describe(span)))),
		{ once: true });
	return details;
}

/**
 * @param {Finding} finding
 * @param {TimeBase} base
 * @returns {HTMLElement}
 */
function findingRow(finding, base) {
	const { when } = finding, longest = longestOf(when);
	const title = (finding.confirmed ? '' : 'Unconfirmed: ') + finding.title;
	/** @type {[string, Span][]} */
	const picked = when.length > 3 ? [['first', when[0]], ['longest', longest], ['last', when[when.length - 1]]] :
		when.map(span => ['', span]);

	return el(finding.parent ? 'div.finding.cause' : 'div.finding', adviceOf(finding, timeLink('a', longest, title)),
		el('div.when', stripOf(finding, base),
			el('div.picked', picked.map(([which, span]) =>
				el('span', which && el('span.faint', `${which} `), timeLink('a', span, base.describe(span)))),
			el('span.faint', `${duration(finding.held_s)} in all`)),
			when.length > picked.length && allStretches(finding, base)));
}

/**
 * Each symptom is followed by its causes, in the order that the text report has too.
 * @param {Finding[]} findings
 * @returns {Finding[]}
 */
function inReadingOrder(findings) {
	/** @type {(symptom: Finding) => Finding[]} */
	const withCauses = symptom =>
		[symptom, ...findings.filter(finding => finding.parent === symptom.id).flatMap(withCauses)];

	return findings.filter(finding => !findings.some(other => other.id === finding.parent)).flatMap(withCauses);
}

/**
 * Rules that lack the same thing share a row.
 * @param {ReportData['not_judged']} rules
 * @returns {HTMLElement}
 */
function unjudgedTable(rules) {
	return table([{ title: 'Not judged, because' }, { title: 'Rules', kind: 'wide' }],
		[...new Set(rules.map(rule => rule.why))].map(why => [why, rules.filter(rule => rule.why === why)
			.map((rule, index) => [index > 0 && ', ', el('code', named(rule.id))])]));
}

/**
 * Silence from a rule that had nothing to judge must not pass for good news.
 * @param {ReportData} data
 * @returns {Child}
 */
function noFindings({ any_judged, not_judged }) {
	if (any_judged && !not_judged.length)
		return el('div.card.padded', 'No rule of the diagnosis held.');
	return [el('p.notice.unjudged', any_judged ?
		[el('b', 'Not all could be judged. '), 'None of the rules that could be judged held.'] :
		[el('b', 'No rule could be judged, '), 'so this says nothing of whether all is well.']),
	not_judged.length > 0 && unjudgedTable(not_judged)];
}

/**
 * @param {ReportData} data
 * @param {Finding[]} findings
 * @param {TimeBase | null} base null if there is no timeline to link to
 * @returns {HTMLElement}
 */
function findingsSection(data, findings, base) {
	return section('Findings', !findings.length ? noFindings(data) : [
		el('div.card', inReadingOrder(findings).map(finding => base ? findingRow(finding, base) :
			el(finding.parent ? 'div.finding.timeless.cause' : 'div.finding.timeless',
				adviceOf(finding, (finding.confirmed ? '' : 'Unconfirmed: ') + finding.title)))),
		el('p.caption', base && 'A title or a time leads to the timeline. ', 'A dotted name opens its meaning.'),
		data.not_judged.length > 0 &&
			folded(`${counted(data.not_judged.length, 'rule')} could not be judged`, unjudgedTable(data.not_judged))]);
}
