// SPDX-License-Identifier: GPL-2.0
// The page of soctap compare.
'use strict';

/**
 * @param {ComparisonData} data
 * @returns {HTMLElement}
 */
function launchSection({ rows, regions, timed_launches }) {
	return section('Launch', comparedTable(Object.entries(rows)), el('p.caption',
		timed_launches > 0 && `The time is the median of ${IN_FULL.format(timed_launches)} launches. `,
		regions && `The counts are the mean of ${counted(regions.counted, 'region')} of the ` +
			`${IN_FULL.format(regions.found)} found${regions.baseline ? ', less the idle baseline' : ''}.`));
}

/**
 * @param {ComparisonData} data
 * @returns {void}
 */
function showComparison(data) {
	const { gpu, findings, lines, notes } = data;

	showPage({
		title: `${data.kernel}, predicted and measured`,
		facts: [[...gpuFacts(gpu), data.bottleneck && `predicted bottleneck: ${data.bottleneck}`].filter(Boolean).join(' · '),
			`The profile ${gpu.profile} was checked against ${data.checked_against}.`],
		emulated: data.emulated,
		notices: [],
	}, [findings.length > 0 && section('Findings', findingsCard(findings)),
		!!lines?.length && section('Costly lines', linesTable(lines)), launchSection(data),
		!!notes?.length && section('Notes', notesCard(notes))]);
}

showComparison(pageData());
