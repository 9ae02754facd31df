// SPDX-License-Identifier: GPL-2.0
// The page of soctap diff.
'use strict';

const SIDE_NAMES = ['A', 'B'];
/* The change at which a bar is full. */
const FULL_CHANGE_PCT = 50;
const TIME_MEANINGS = {
	launch: 'The median time of a launch of the kernel.',
	region: 'The mean time of an occurrence of the region.',
};

/**
 * @typedef {Change & {effect: 'better' | 'worse' | null}} JudgedChange
 * @typedef {{id: string, parent: string | null, title: string, held_pct: number}} SideFinding
 * @typedef {Omit<DiffData, 'metrics'> & {
 *   verdict: string, reason: string, region: string | null, metrics: Record<string, JudgedChange>,
 *   findings: {came: SideFinding[], went: SideFinding[]},
 *   time: JudgedChange & {of: 'launch' | 'region', a_counts: number[], b_counts: number[]} | null,
 * }} JudgedDiff
 */

/**
 * A chart for each metric, with a line for the first run of each side that has it.
 * @param {DiffData} data
 * @returns {ChartModel[]}
 */
function pairedCharts({ sides, glossary }) {
	/** @type {Map<string, ChartModel>} */
	const charts = new Map();

	sides.forEach(side => side.plot.charts.forEach(chart => chart.lines.forEach(line => {
		const paired = charts.get(line.name) ?? { ...chart, title: line.name, lines: [] };

		paired.lines.push(new Line(line, chart, side, side.runs[0].label));
		charts.set(line.name, paired);
	})));
	return [...charts.values()].sort((a, b) =>
		(glossary[a.title]?.rank ?? Number.MAX_VALUE) - (glossary[b.title]?.rank ?? Number.MAX_VALUE));
}

/**
 * @param {string} first the title of the first column
 * @param {(Child[] | string)[]} rows
 * @returns {HTMLElement}
 */
function comparedTable(first, rows) {
	return table([{ title: first }, ...numberColumns(...SIDE_NAMES, 'Change', 'Noise'), { title: '' },
		{ title: 'Meaning', kind: 'wide' }], rows);
}

/**
 * The effect is given in a word too, for those who cannot tell the colours apart.
 * @param {JudgedChange} row
 * @returns {Child[]}
 */
function changeCells(row) {
	const kind = row.effect ? { better: 'b.good', worse: 'b.bad' }[row.effect] : row.exceeds_noise ? 'b' : 'span.faint';

	return [el(kind, signedPercent(row.change_pct), row.effect && ` ${row.effect}`),
		el('span.faint', signedPercent(row.noise_pct).replace('+', '±')),
		row.exceeds_noise && signedBar(row.change_pct, FULL_CHANGE_PCT)];
}

/**
 * @param {JudgedDiff} data
 * @param {string[]} names
 * @returns {HTMLElement}
 */
function changesTable({ metrics, glossary }, names) {
	return comparedTable('Metric', metricRows(glossary, names, name => {
		const row = metrics[name];

		return [quantity(row.a, row.unit), quantity(row.b, row.unit), ...changeCells(row),
			[explanation(glossary[name], undefined), row.why && el('div', `Not judged: ${row.why}.`)]];
	}));
}

/**
 * @param {JudgedDiff} data
 * @returns {HTMLElement | false}
 */
function timeSection({ time, region }) {
	/** @type {(counts: number[]) => string} */
	const listed = counts => counts.map(count => IN_FULL.format(count)).join(', ');

	return time !== null && section('Time', comparedTable('Of', [[region ?? 'a launch',
		...[time.a, time.b].map(ms => duration((ms ?? 0) / 1000)), ...changeCells(time),
		el('span.faint', `${TIME_MEANINGS[time.of]} A has ${listed(time.a_counts)}, and B has ${listed(time.b_counts)}.`)]]),
	region !== null && el('p.caption', 'Totals, such as bytes and joules, are for the mean occurrence too.'));
}

/**
 * A cause goes without saying if its symptom came or went too.
 * @param {SideFinding[]} findings
 * @param {string} fate
 * @param {string} side
 * @returns {HTMLElement[]}
 */
function fatedFindings(findings, fate, side) {
	return findings.filter(finding => !findings.some(other => other.id === finding.parent)).map(finding =>
		el('div.finding.timeless', el('div', el(fate === 'came' ? 'span.bad' : 'span.good', fate), ' ',
			el('h3', finding.title), ' ', el('code.id', finding.id), ' ',
			el('span.faint', `${quantity(finding.held_pct, 'percent')} of ${side}'s time`))));
}

/**
 * @param {JudgedDiff} data
 * @returns {HTMLElement}
 */
function verdictSection({ verdict, reason, findings }) {
	const rows = [...fatedFindings(findings.came, 'came', 'B'), ...fatedFindings(findings.went, 'went', 'A')];
	const kind = ['better', 'worse'].includes(verdict) ? `p.verdict.${verdict}` : 'p.verdict';

	return section('Verdict', el(kind, el('b', `${verdict}: `), withNames(reason), '.'),
		rows.length > 0 && [el('p.caption', 'The findings that only one side has:'), el('div.card', rows)]);
}

/** @type {(verdict: string) => string} */
const titleOf = verdict => ({
	better: 'B is better than A',
	worse: 'B is worse than A',
	mixed: 'B is better in one way, and worse in another',
	'no change': 'No change from A to B',
})[verdict] ?? 'The change cannot be judged';

/**
 * @param {JudgedDiff} data
 * @returns {void}
 */
function showDiff(data) {
	const { sides, changed, metrics } = data, plots = sides.map(side => side.plot);
	const whole = { start_s: Math.min(...plots.map(plot => plot.start_s)),
		end_s: Math.max(...plots.map(plot => plot.end_s)) };
	const timeline = new Timeline(new TimeBase(whole), pairedCharts(data),
		sides.flatMap(side => captureLanes(side, `${side.runs[0].label}'s `)), []);
	const others = Object.keys(metrics).filter(name => !changed.includes(name));
	const valued = others.filter(name => metrics[name].a !== null || metrics[name].b !== null);
	const empty = others.filter(name => !valued.includes(name));
	// Only a first run names its device and GPU. A caution says if another's differ.
	const runs = sides.flatMap(({ capture, runs: own }) =>
		own.map((run, index) => ({ ...capture, ...run, ...index ? { device: '', gpu: null } : {} })));

	showPage({
		title: titleOf(data.verdict) + (data.region === null ? '' : `, in the region “${data.region}”`),
		facts: runs.map(run => `${run.label}: ${run.file} · ${describeCapture(run)}`),
		emulated: data.emulated,
		notices: [...runs.map(damageNotice), ...data.cautions.map(text => `Caution: ${text}.`)],
	}, [verdictSection(data), timeSection(data), changed.length > 0 && section('Changes', changesTable(data, changed)),
		budgetsSection(data.budgets), timeline.charts.length > 0 && timelineSection(timeline, plots),
		others.length > 0 && section('Others', valued.length > 0 && changesTable(data, valued),
			empty.length > 0 && folded(`${counted(empty.length, 'metric')} with no value`, changesTable(data, empty)))]);
	if (timeline.charts.length)
		timeline.start();
}

showDiff(pageData());
