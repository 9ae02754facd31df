// SPDX-License-Identifier: GPL-2.0
// The page of soctap report.
'use strict';

const NEARLY_ALL_PCT = 99;

/**
 * @param {ReportData} data
 * @param {Finding[]} findings
 * @param {TimeBase} base
 * @returns {Timeline}
 */
function timelineOf(data, findings, base) {
	const lateLanes = LATE_KINDS.map(kind => lateLane(kind, data[kind], findings));
	/* A pause may be a still screen, so it is not shown as late. */
	const late = lateLanes.filter(lane => lane.name !== 'pauses').flatMap(lane => lane.items);
	const found = findings.filter(finding => !finding.parent && !lateKindOf(finding.id)).flatMap(finding =>
		finding.when.map(span => ({ ...span, kind: 'found', text: finding.id, detail: finding.title })));
	const frames = data.frames.list ? new FrameLane(data.frames, late) : null;
	const charts = data.plot.charts.map(chart => ({ ...chart, title: chart.title ?? '',
		lines: chart.lines.map(line => frames && ['fps', 'frame_time'].includes(line.name) ?
			new FrameLine(line, chart, data, frames) : new Line(line, chart, data)) }));

	return new Timeline(base, charts, [...lateLanes, { name: 'findings', items: found }, ...captureLanes(data)], late,
		frames);
}

/**
 * @param {ReportData} data
 * @param {boolean} hasWindows
 * @returns {HTMLElement}
 */
function metricsSection({ metrics, glossary, window_s }, hasWindows) {
	const names = Object.keys(metrics), lacking = names.filter(name => metrics[name].value === null);
	/** @type {(some: string[]) => HTMLElement} */
	const tableOf = some => table(
		[{ title: 'Metric' }, ...numberColumns(...hasWindows ? ['Overall', 'p95', 'Peak'] : ['Value']),
			{ title: 'Meaning', kind: 'wide' }],
		metricRows(glossary, some, name => {
			const { value, p95, peak, unit, why, counted_pct, is_total } = metrics[name];

			return [[el('b', quantity(value, unit)), is_total && unit !== 'frames' && el('span.faint', ' in all'),
				value !== null && counted_pct < NEARLY_ALL_PCT && el('div.bad', `${counted_pct} % counted`)],
			...hasWindows ? [quantity(p95, unit), quantity(peak, unit)] : [], explanation(glossary[name], why)];
		}));

	if (lacking.length === names.length)
		return section('Metrics', tableOf(names));
	return section('Metrics', tableOf(names.filter(name => !lacking.includes(name))),
		el('p.caption', hasWindows ? `p95 and the peak are of windows of ${duration(window_s)}.` :
			'There is only one total for the whole time, so there is no timeline, and no peak.'),
		lacking.length > 0 && folded(`${counted(lacking.length, 'metric')} with no value`, tableOf(lacking)));
}

/**
 * @param {ReportData} data
 * @returns {HTMLElement | false}
 */
function regionsSection({ regions, regions_left_out, metrics, glossary }) {
	const names = Object.keys(metrics);

	return regions.length > 0 && section('Regions', table(
		[{ title: '' }, ...numberColumns(...regions.map(region => region.text))], [
			['Count', ...regions.map(region => IN_FULL.format(region.count) +
				(region.unmatched ? `, and ${IN_FULL.format(region.unmatched)} unmatched` : ''))],
			['Time in all', ...regions.map(region => duration(region.duration_s))],
			...metricRows(glossary, names.filter(name => metrics[name].value !== null), name =>
				regions.map(region => quantity(region.values[names.indexOf(name)], metrics[name].unit))),
		]), el('p.caption', 'A region has no value where it is too short for its samples or readings. ',
		regions_left_out > 0 && `${counted(regions_left_out, 'region')} had no room.`));
}

/**
 * @param {ReportData} data
 * @returns {HTMLElement}
 */
function captureSection({ capture, counters }) {
	const gpu = capture.gpu;
	const facts = [capture.origin, capture.kernel && `Linux ${capture.kernel}`, gpu?.driver,
		gpu && `${counted(gpu.l2_slices, 'L2 slice')}, with a bus of ${gpu.bus_bytes} bytes`,
		`${capture.bytes_per_beat} bytes a DSU beat, ${capture.beat_basis}`];

	return section('Sources', table(
		[{ title: 'Source' }, ...numberColumns('Samples', 'Lost', 'Counted'), { title: 'Not counted', kind: 'wide' }],
		capture.sources.map(source => [el('code', source.name), IN_FULL.format(source.samples),
			IN_FULL.format(source.lost), duration(source.counted_s), [
				Object.entries(source.gaps_s).map(([why, seconds]) => el('div', `${duration(seconds)}: ${why}`)),
				source.scaled_from > 0 &&
					`Scaled up from ${quantity(100 * source.scaled_from, 'percent')} of the time`]])),
	el('p.caption', facts.filter(Boolean).join(' · ')),
	folded(counted(counters.list.length + counters.left_out, 'raw counter'), table(
		[{ title: 'Counter' }, ...numberColumns('Total'), { title: 'By core or slice', kind: 'wide' }],
		counters.list.map(({ name, counts, counted_s }) => [el('code', named(name)),
			counted_s ? IN_FULL.format(counts.reduce((a, b) => a + b, 0)) : NO_VALUE,
			counted_s > 0 && counts.length > 1 && counts.map(count => IN_FULL.format(count)).join(' · ')]))));
}

/**
 * @param {ReportData} data
 * @returns {void}
 */
function showReport(data) {
	const { capture, plot, launches } = data, base = new TimeBase(plot, data.clock);
	const findings = data.findings.map(finding => ({ ...finding, when: unpackStretches(finding.when) }));
	/* The clocks and sensors of a recording may have a series, though its counters have none. */
	const hasSeries = capture.sources.some(source => source.samples > 1);
	const timeline = hasSeries ? timelineOf(data, findings, base) : null;
	const opening = timeline ?
		[findingsSection(data, findings, base), budgetsSection(data.budgets), framesSection(data),
			timelineSection(timeline, [plot]), metricsSection(data, true)] :
		[metricsSection(data, false), budgetsSection(data.budgets), findingsSection(data, findings, null)];
	const file = capture.file === '-' ? 'Standard input' : capture.file;

	showPage({
		title: capture.app || file,
		facts: [(capture.app && `${file} · `) + describeCapture(capture), ...launches ?
			[`${launches.kernel} on ${launches.device}: ${duration(launches.time_us / 1e6)}, ` +
			 `the median of ${IN_FULL.format(launches.count)} launches`] : []],
		emulated: capture.emulated,
		notices: [damageNotice(capture)],
	}, [...opening, ...LATE_KINDS.map(kind => lateSection(kind, data[kind], base)),
		regionsSection(data), captureSection(data)]);
	if (timeline?.charts.length)
		timeline.start();
}

showReport(pageData());
