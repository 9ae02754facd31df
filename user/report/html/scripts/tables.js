// SPDX-License-Identifier: GPL-2.0
// Tables, and those that more than one page has.
'use strict';

/** @type {(...titles: string[]) => Column[]} */
const numberColumns = (...titles) => titles.map(title => ({ title, kind: 'number' }));

/**
 * On a narrow screen a row wraps, and each cell then shows its column's title.
 * @param {Column[]} columns
 * @param {(Child[] | string)[]} rows a string is a heading
 * @returns {HTMLElement}
 */
function table(columns, rows) {
	/** @type {(tag: string, index: number, content: Child) => HTMLElement} */
	const cell = (tag, index, content) => withAttributes(
		el(columns[index].kind ? `${tag}.${columns[index].kind}` : tag, content), { 'data-title': columns[index].title });

	return el('div.card.table', el('table',
		el('thead', el('tr', columns.map((column, index) => cell('th', index, column.title)))),
		el('tbody', rows.map(row => el('tr', typeof row === 'string' ?
			withAttributes(el('th', row), { colspan: `${columns.length}` }) :
			row.map((content, index) => cell('td', index, content)))))));
}

/**
 * A row for each metric, under its subject.
 * @param {Record<string, Term>} glossary
 * @param {string[]} names
 * @param {(name: string) => Child[]} cellsOf
 * @returns {(Child[] | string)[]}
 */
function metricRows(glossary, names, cellsOf) {
	const sorted = [...names].sort((a, b) => glossary[a].rank - glossary[b].rank);

	return sorted.flatMap((name, index) => {
		const subject = glossary[name].subject;
		const row = [el('code', named(name)), ...cellsOf(name)];

		return index && glossary[sorted[index - 1]].subject === subject ? [row] : [subject, row];
	});
}

/**
 * @param {Term} term
 * @param {string | undefined} why it lacks a value
 * @returns {Child}
 */
function explanation(term, why) {
	return [term.formula ? el('details', el('summary', term.meaning), formulaOf(term)) : el('span.faint', term.meaning),
	why && el('div', `No value: ${why}.`)];
}

/**
 * @param {Budget[]} budgets
 * @returns {HTMLElement | false}
 */
function budgetsSection(budgets) {
	return budgets.length > 0 && section('Budgets', table(
		[{ title: 'Budget' }, { title: 'Verdict' }, { title: 'Values', kind: 'wide' }],
		budgets.map(budget => [
			el('code', withNames(budget.budget)),
			budget.holds ? el('span.good', 'holds') :
				el('span.bad', budget.holds === null ? `not judged: ${budget.why}` : 'broken'),
			Object.entries(budget.values)
				.map(([term, value]) => `${term} is ${quantity(value.value, value.unit)}`).join(', '),
		])));
}

/**
 * A bar to either side of 0, which is full at @most.
 * @param {number | null} percent
 * @param {number} most
 * @returns {Child}
 */
function signedBar(percent, most) {
	return percent !== null && el('div.bar', place(el('i'),
		{ start_s: Math.min(percent, 0), end_s: Math.max(percent, 0) }, { start_s: -most, end_s: most }));
}
