// SPDX-License-Identifier: GPL-2.0
// The data of each page, as the C files beside this folder write it. Times are in seconds.

interface Span { start_s: number; end_s: number }
interface Value { value: number | null; unit: string; why?: string; }

interface Figure extends Value { counted_pct: number; p95: number | null; peak: number | null; is_total: boolean }
interface Listing<T> { list: T[]; left_out: number }

interface Source {
	name: string; samples: number; lost: number; counted_s: number;
	scaled_from: number; gaps_s: Record<string, number>;
}

interface Capture {
	file: string; app: string; origin: string; device: string; kernel: string;
	emulated: boolean; whole: boolean; duration_s: number; samples: number; lost: number;
	bytes_per_beat: number; beat_basis: string; sources: Source[];
	gpu: { name: string; cores: number; l2_slices: number; bus_bytes: number; driver: string } | null;
}

/** In postfix order: a number or null, the number of a term, or an operation. */
type FormulaStep = number | null | [term: number] | string;

/** A source has no counted times where the rows' lengths stand for them. */
interface PackedSums {
	lengths_ns: number[]; counted_s: (string | null)[];
	terms: { source: number; is_total: boolean; values: string }[];
}

/** The lows and highs are of the first of the chart's steps, and there are means for each. */
interface PackedLine {
	name: string; mean: number | null; sources: number[]; lows: string; highs: string; means: string[];
	formula: FormulaStep[];
}

interface PackedChart {
	subject: string; title: string | null; unit: string; grain_s: number; steps_s: number[];
	lines: PackedLine[];
}

interface Plot extends Span {
	charts: PackedChart[]; sums: PackedSums;
	gaps: Record<string, [start_s: number, end_s: number, source: number, total: boolean][]>;
	marks: [start_s: number, end_s: number, kind: string, text: string][];
	gaps_left_out: number; marks_left_out: number; marks_lost: number;
}

interface Term {
	subject: string; rank: number; meaning: string; formula: string | null; perfdog: string | null;
}

/** That of a metric, which is a Term, or of a rule. */
interface Meaning {
	meaning?: string; formula?: string | null; perfdog?: string | null; title?: string; advice?: string[];
}

interface Advice { id: string; title: string; evidence: string; advice: string[] }

interface Finding<When = Span[]> extends Advice {
	rule: string; parent: string | null; confirmed: boolean; held_s: number; held_pct: number;
	occurrences: number; when: When;
}

interface LateFrame extends Span {
	frame_time_ms: number; big: boolean; cause: string | null; cpu_cause: string | null; gpu_util: number | null;
	late_ms: number | null; rules: string[];
}

/** Its span is that of its longest frame. */
interface FrameBar extends Span { length_s: number; width_s: number; count: number; late: number }
interface Frames { list: string; left_out: number; bars: FrameBar[] }

interface Budget { budget: string; holds: boolean | null; why?: string; values: Record<string, Value> }

/** The values are in the order of the report's metrics. */
interface Region {
	text: string; count: number; unmatched: number; duration_s: number; values: (number | null)[];
}

/** The times on that clock of evenly spaced moments, from the plot's start to its end. */
interface Clock { name: string; times_s: number[] }

interface ReportData {
	capture: Capture; plot: Plot; clock: Clock; window_s: number; budgets: Budget[];
	findings: Finding<string>[]; any_judged: boolean; not_judged: { id: string; why: string }[];
	rules: Record<string, Meaning>; frames: Frames;
	janks: Listing<LateFrame>; hitches: Listing<LateFrame>; pauses: Listing<LateFrame>;
	metrics: Record<string, Figure>; glossary: Record<string, Term>;
	regions: Region[]; regions_left_out: number;
	counters: Listing<{ name: string; counted_s: number; counts: number[] }>;
	launches: { kernel: string; device: string; count: number; time_us: number } | null;
}

interface Change {
	a: number | null; b: number | null; unit: string; change_pct: number | null;
	noise_pct: number | null; exceeds_noise: boolean | null; why?: string;
}

interface Run { label: string; file: string; whole: boolean; duration_s: number; samples: number; lost: number }

/** The capture and the plot of a side are those of its first run. */
interface DiffData {
	emulated: boolean; cautions: string[]; changed: string[]; budgets: Budget[];
	metrics: Record<string, Change>; glossary: Record<string, Term>;
	sides: { capture: Capture; plot: Plot; runs: Run[] }[];
}

interface ComparedRow {
	label: string; meaning: string | null; unit: string; predicted: number | null;
	measured: number | null; error_pct: number | null; why?: string | null;
}

interface SimulatedGpu { name: string; profile: string | null; cores: number; mhz: number; mhz_known: boolean }
interface CostlyLine { file: string; line: number; pct: number; text: string }

interface ComparisonData {
	kernel: string | null; emulated: boolean; bottleneck: string | null; notes: string[] | null;
	checked_against: string; timed_launches: number; findings: Advice[];
	rows: Record<string, ComparedRow>; lines: CostlyLine[] | null; glossary: Record<string, Term>;
	gpu: SimulatedGpu;
	regions: { found: number; counted: number; launches: number; baseline: boolean } | null;
}

/** What a kernel and a distinct launch both have. */
interface Ranked {
	kernel: string; share_pct: number | null; total_us: number | null; count: number;
	measured_us: number | null; predicted_us: number | null; error_pct: number | null; bottleneck: string | null;
}

interface RankedKernel extends Ranked { distinct: number }

interface LaunchDetails {
	rows: [name: string, predicted: number | null, measured: number | null, error_pct: number | null, why: string | null][];
	findings: Advice[]; lines: CostlyLine[] | null; notes: string[] | null; gpu: SimulatedGpu; no_counts: string | null;
}

/** It has no details if the page had no room for them. */
interface RankedLaunch extends Ranked {
	manifest: string | null; global: number[] | null; local: number[] | null; timed: number; has_source: boolean;
	finding: string | null; why: string | null; warning: string | null; advice: string | null; details?: LaunchDetails;
}

interface LaunchesData {
	program: string; one_launch: string; exit_status: number | null; emulated: boolean;
	count: number; distinct: number; compared: number; compared_pct: number | null; total_us: number | null;
	mean_error_pct: number | null; weighted_error_pct: number | null;
	devices: { name: string; profile: string | null; checked_against: string | null; forced: boolean }[];
	kernels: RankedKernel[]; launches: RankedLaunch[];
	row_kinds: Record<string, { label: string; meaning: string | null; unit: string }>; glossary: Record<string, Term>;
}

// What the scripts make of it.

type Child = Node | string | null | false | undefined | Child[];
interface Column { title: string; kind?: 'number' | 'wide' }
/** The rows of the sums from the first up to the end, and their time. */
interface Rows extends Span { first: number; end: number }
interface Gap extends Span { why: string; source: string; total: boolean }
interface ChartModel { subject: string; title: string; unit: string; lines: Line[] }
/** The class of its box is its kind. */
interface LaneItem extends Span { kind: string; text: string; detail: string }
interface LaneModel { name: string; items: LaneItem[] }

// The part of dygraphs that is used.
declare class Dygraph {
	constructor(element: HTMLElement, rows: unknown[][], options: object);
	updateOptions(options: object): void;
	resize(width: number, height: number): void;
	toDomXCoord(x: number): number;
	toDomYCoord(y: number): number;
}
