// SPDX-License-Identifier: GPL-2.0
// The parts of one launch's comparison, for its own page and for that of a program's launches.
'use strict';

/* The error at which a bar is full. */
const FULL_ERROR_PCT = 100;

/**
 * @param {ComparedRow} row
 * @param {number | null} value
 * @returns {string}
 */
function comparedValue(row, value) {
	if (value === null)
		return 'missing';
	return row.unit === 'us' ? duration(value / 1e6) :
		quantity(Math.round(value), row.unit === 'bytes' ? 'B' : '', FEWEST_DIGITS);
}

/**
 * @param {[name: string, row: ComparedRow][]} rows
 * @returns {HTMLElement}
 */
function comparedTable(rows) {
	return table(
		[{ title: 'For one launch' }, ...numberColumns('Predicted', 'Measured', 'Error'), { title: '' },
			{ title: 'Meaning', kind: 'wide' }],
		rows.map(([name, row]) => [row.label, comparedValue(row, row.predicted),
			comparedValue(row, row.measured), el('b', signedPercent(row.error_pct)),
			signedBar(row.error_pct, FULL_ERROR_PCT),
			[el('span.faint', name.startsWith('Mali') && [el('code', named(name)), ' '], row.meaning),
				row.why && el('div', `Not compared: ${row.why}.`)]]));
}

/** @type {(percent: number) => HTMLElement} */
const shareBar = percent =>
	el('div.bar.share', place(el('i'), { start_s: 0, end_s: percent }, { start_s: 0, end_s: 100 }));

/** @type {(lines: CostlyLine[]) => Child} */
const linesTable = lines => [table(
	[{ title: 'Line' }, ...numberColumns('Share'), { title: '' }, { title: 'Source', kind: 'wide' }],
	lines.map(({ file, line, pct, text }) =>
		[el('code', `${file}:${line}`), el('b', `${pct.toFixed(1)} %`), shareBar(pct), el('code', text)])),
el('p.caption', 'The shares are the simulator\'s prediction, since no counter tells of a line.')];

/** @type {(findings: Advice[]) => HTMLElement} */
const findingsCard = findings =>
	el('div.card', findings.map(finding => el('div.finding.timeless', adviceOf(finding, finding.title))));

/** @type {(notes: string[]) => HTMLElement} */
const notesCard = notes => el('div.card.padded', el('ul', notes.map(note => el('li', note))));

/** @type {(gpu: SimulatedGpu) => string[]} */
const gpuFacts = gpu => [gpu.name, counted(gpu.cores, 'core'), `${gpu.mhz} MHz${gpu.mhz_known ? '' : ' (assumed)'}`];
