// SPDX-License-Identifier: GPL-2.0
// The page of soctap compare for a folder. Rows are made a batch at a time, and details when opened.
'use strict';

const FIRST_KERNELS = 10;
const FIRST_LAUNCHES = 50;
const MORE_ROWS = 200;
const MOST_TITLE_LENGTH = 80;

/** @type {(us: number | null) => string} */
const microseconds = us => us === null ? NO_VALUE : duration(us / 1e6);
/** @type {(percent: number | null) => string} */
const plainPercent = percent => percent === null ? NO_VALUE : `${percent.toFixed(1)} %`;
/** @type {(count: number, kind?: string) => string} */
const launchCount = (count, kind = '') => `${IN_FULL.format(count)} ${kind}launch${count === 1 ? '' : 'es'}`;
/** @type {(text: string) => string} */
const sentence = text => /[.!?]$/.test(text) ? text : `${text}.`;

/** @type {(first: string, last: Column) => Column[]} */
const rankedColumns = (first, last) => [{ title: first }, ...numberColumns('Share'), { title: '' },
	...numberColumns('Total', 'Count', 'Measured', 'Predicted', 'Error'), { title: 'Bottleneck' }, last];

/** @type {(item: Ranked) => Child[]} */
const rankedCells = item => [el('b', plainPercent(item.share_pct)), shareBar(item.share_pct ?? 0),
	microseconds(item.total_us), IN_FULL.format(item.count), microseconds(item.measured_us),
	microseconds(item.predicted_us), el('b', signedPercent(item.error_pct)), item.bottleneck ?? NO_VALUE];

/**
 * A table of the @first items, with a button that adds more.
 * @template T
 * @param {Column[]} columns
 * @param {T[]} items
 * @param {number} first
 * @param {(item: T) => Child[]} cellsOf
 * @returns {HTMLElement}
 */
function rankedTable(columns, items, first, cellsOf) {
	/** @type {(from: number, to: number) => HTMLElement} */
	const tableOf = (from, to) => {
		const part = table(columns, items.slice(from, to).map(cellsOf));

		part.querySelectorAll('tr').forEach(row => row.classList.add('rank'));
		return part;
	};
	const card = tableOf(0, first), count = el('span.faint');
	let shown = first;
	const update = () => {
		count.textContent = ` ${IN_FULL.format(shown)} of ${IN_FULL.format(items.length)} are shown`;
		footer.hidden = shown >= items.length;
	};
	const footer = el('p', button('Show more', 'Show more rows', () => {
		const rows = [...tableOf(shown, shown += MORE_ROWS).querySelectorAll('tbody tr')];

		card.querySelector('tbody')?.append(...rows);
		rows[0].querySelector('button')?.focus();
		update();
	}), count);

	update();
	return el('div', card, footer);
}

/**
 * @param {LaunchesData} data
 * @param {RankedLaunch} launch
 * @param {LaunchDetails} details
 * @returns {Child}
 */
function launchDetails(data, launch, { gpu, findings, lines, notes, rows, no_counts }) {
	const facts = launch.why ? [gpu.name] : [...gpuFacts(gpu), `profile ${gpu.profile}`];
	const lacking = launch.advice ?? no_counts;

	return [el('p.faint', [launch.kernel, ...facts].join(' · ')),
		findings.length > 0 && [el('h3', 'Findings'), findingsCard(findings)],
		!!lines?.length && [el('h3', 'Costly lines'), linesTable(lines)],
		rows.length > 0 && [el('h3', 'Predicted and measured'), comparedTable(rows.map(([name, predicted, measured, error_pct, why]) =>
			[name, { ...data.row_kinds[name], predicted, measured, error_pct, why: predicted === null ? null : why }]))],
		el('p.caption', launch.timed > 0 && `The time is the median of ${launchCount(launch.timed)}. `,
			lacking ? `Counts are missing: ${sentence(lacking)}` :
				'The counts are of one launch, which ran alone on a rested GPU.'),
		!!notes?.length && [el('h3', 'Notes'), notesCard(notes)]];
}

/**
 * @param {LaunchesData} data
 * @param {RankedLaunch} launch
 * @returns {HTMLElement} the button that opens the launch, in a row below its own
 */
function launchOpener(data, launch) {
	const opener = withAttributes(el('button.opener', launch.manifest ?? launch.kernel), { 'aria-expanded': 'false' });

	opener.addEventListener('click', () => {
		const row = /** @type {HTMLElement} */ (opener.closest('tr')), opens = opener.ariaExpanded === 'false';

		opener.ariaExpanded = `${opens}`;
		if (!opens) {
			row.nextElementSibling?.remove();
			return;
		}
		row.after(el('tr.opened', withAttributes(el('td', el('div',
			launch.why && el('p.notice', `Not predicted: ${sentence(launch.why)}`),
			launch.warning && el('p.notice', sentence(launch.warning)),
			launch.details ? launchDetails(data, launch, launch.details) :
				el('p', 'The page has no room for this launch. To see it: ', el('code', data.one_launch)))),
		{ colspan: `${row.children.length}` })));
	});
	return opener;
}

/** @type {(launch: RankedLaunch) => string} */
const sizesOf = ({ global, local }) => global ? [global, local].flatMap(sizes => sizes?.join('×') ?? []).join(' in groups of ') :
	'its other launches';

/**
 * @param {LaunchesData} data
 * @returns {{element: HTMLElement, show: (kernel?: string) => void}} shows one kernel's launches, or all
 */
function launchList(data) {
	const element = el('div'), columns = rankedColumns('Launch', { title: 'Suggests' });
	/** @type {(launch: RankedLaunch) => Child[]} */
	const cellsOf = launch => [[launchOpener(data, launch), ' ', el('small.faint', sizesOf(launch))], ...rankedCells(launch),
		launch.why ? el('span.faint', launch.has_source ? 'not predicted' : 'no source') :
			[launch.finding ?? NO_VALUE, launch.warning && [' ', el('span.bad', 'edited')]]];
	/** @type {(kernel?: string) => void} */
	const show = kernel => {
		const launches = data.launches.filter(each => kernel === undefined || each.kernel === kernel);

		element.replaceChildren();
		append(element, [kernel !== undefined && el('p', 'Only those of ', el('b', kernel), ' ',
			button('Show all', 'Show all launches', () => showAndFocus())),
		rankedTable(columns, launches, FIRST_LAUNCHES, cellsOf)]);
	};
	/** @type {(kernel?: string) => void} */
	const showAndFocus = kernel => {
		show(kernel);
		element.parentElement?.scrollIntoView();
		element.querySelector('tbody')?.querySelector('button')?.focus({ preventScroll: true });
	};

	show();
	return { element, show: showAndFocus };
}

/**
 * @param {RankedKernel[]} kernels
 * @param {(kernel: string) => void} showLaunches
 * @returns {HTMLElement}
 */
function kernelsSection(kernels, showLaunches) {
	return section('Kernels', rankedTable(rankedColumns('Kernel', { title: 'Distinct', kind: 'number' }), kernels, FIRST_KERNELS,
		item => [button(item.kernel, `Show the launches of ${item.kernel}`, () => showLaunches(item.kernel)),
			...rankedCells(item), IN_FULL.format(item.distinct)]),
	el('p.caption', 'Measured and predicted are for one launch, on average. The bottleneck is that of the costliest launch.'));
}

/**
 * @param {LaunchesData} data
 * @returns {(string | false)[]}
 */
function programNotices({ devices, launches, exit_status }) {
	const remedy = launches.find(launch => !launch.has_source)?.why;

	return [!launches.length && 'The program launched no kernel.',
		!!exit_status && `The program ended with exit status ${exit_status}.`,
		...devices.map(device => device.forced && `The profile ${device.profile} is for another GPU than ${device.name}.`),
		!!remedy && `Some kernels are not predicted: ${sentence(remedy)}`];
}

/**
 * @param {LaunchesData} data
 * @returns {void}
 */
function showLaunches(data) {
	const list = launchList(data), { program, kernels } = data;

	showPage({
		title: `Kernels of ${program.length > MOST_TITLE_LENGTH ? `${program.slice(0, MOST_TITLE_LENGTH)}…` : program}`,
		facts: [`${microseconds(data.total_us)} in ${launchCount(data.count)} (${IN_FULL.format(data.distinct)} distinct) ` +
			`of ${counted(kernels.length, 'kernel')}.` + (!data.compared ? '' :
			` The error is ${plainPercent(data.mean_error_pct)} on average and ${plainPercent(data.weighted_error_pct)} ` +
			`weighted by time, over ${launchCount(data.compared, 'distinct ')} with ${plainPercent(data.compared_pct)} of the time.`),
		...data.devices.map(({ name, profile, checked_against }) =>
			`${name} · ${profile ? `The profile ${profile} was checked against ${checked_against}.` : 'not simulated'}`)],
		emulated: data.emulated,
		notices: programNotices(data),
	}, [kernels.length < data.distinct && kernelsSection(kernels, list.show),
		data.distinct > 0 && section('Launches', list.element,
			el('p.caption', 'For one launch in a terminal: ', el('code', data.one_launch)))]);
}

showLaunches(pageData());
