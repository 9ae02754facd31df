// SPDX-License-Identifier: GPL-2.0
// The page of soctap compare.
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
 * @param {ComparisonData} data
 * @returns {HTMLElement}
 */
function launchSection({ rows, regions, timed_launches }) {
	return section('Launch', table(
		[{ title: 'For one launch' }, ...numberColumns('Predicted', 'Measured', 'Error'), { title: '' },
			{ title: 'Meaning', kind: 'wide' }],
		Object.entries(rows).map(([name, row]) => [row.label, comparedValue(row, row.predicted),
			comparedValue(row, row.measured), el('b', signedPercent(row.error_pct)),
			signedBar(row.error_pct, FULL_ERROR_PCT),
			[el('span.faint', name.startsWith('Mali') && [el('code', named(name)), ' '], row.meaning),
				row.why && el('div', `Not compared: ${row.why}.`)]])),
	el('p.caption',
		timed_launches > 0 && `The time is the median of ${IN_FULL.format(timed_launches)} launches. `,
		regions && `The counts are the mean of ${counted(regions.counted, 'region')} of the ` +
			`${IN_FULL.format(regions.found)} found${regions.baseline ? ', less the idle baseline' : ''}.`));
}

/**
 * @param {CostlyLine[]} lines
 * @returns {HTMLElement | false}
 */
function linesSection(lines) {
	return lines.length > 0 && section('Costly lines', table(
		[{ title: 'Line' }, ...numberColumns('Share'), { title: '' }, { title: 'Source', kind: 'wide' }],
		lines.map(({ file, line, pct, text }) => [el('code', `${file}:${line}`), el('b', `${pct.toFixed(1)} %`),
			el('div.bar.share', place(el('i'), { start_s: 0, end_s: pct }, { start_s: 0, end_s: 100 })), el('code', text)])),
	el('p.caption', 'The shares are the simulator\'s prediction, since no counter tells of a line.'));
}

/**
 * @param {ComparisonData} data
 * @returns {void}
 */
function showComparison(data) {
	const { gpu, findings, notes } = data;

	showPage({
		title: `${data.kernel}, predicted and measured`,
		facts: [[gpu.name, counted(gpu.cores, 'core'), `${gpu.mhz} MHz${gpu.mhz_known ? '' : ' (assumed)'}`,
			data.bottleneck && `predicted bottleneck: ${data.bottleneck}`].filter(Boolean).join(' · '),
		`The profile ${gpu.profile} was checked against ${data.checked_against}.`],
		emulated: data.emulated,
		notices: [],
	}, [findings.length > 0 && section('Findings', el('div.card', findings.map(finding =>
		el('div.finding.timeless', adviceOf(finding, finding.title))))),
	linesSection(data.lines ?? []), launchSection(data),
	!!notes?.length && section('Notes', el('div.card.padded', el('ul', notes.map(note => el('li', note)))))]);
}

showComparison(pageData());
