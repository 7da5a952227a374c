// A job as a grid, with a cell for each rank. A run of like cells is one dashed line, so any size is quick.

const STANDINGS = [
  'first-failure', 'failure', 'consequence', 'unknown', 'interrupted', 'running', 'normal', 'missing',
  'left-out'
];
const MARKS = {
  error: 'has an error',
  warning: 'has a warning'
};
const GRIDS_SHOWN = 20;

const LARGEST_CELL = 36;
const SMALLEST_CELL = 5;
const SMALLEST_NUMBERED_CELL = 26;

const inWords = (standing) => standing.replace('-', ' ');

// For each rank: its standing, the worst severity of its findings, and how its process ended.
function ranksOf(job) {
  const standings = Array(job.size).fill('left-out');
  const marks = Array(job.size).fill('');
  const processes = new Map();
  const fill = (array, value, rankSet) =>
    data.rank_sets[rankSet].forEach(([first, last]) => array.fill(value, first, last + 1));
  fill(standings, 'missing', job.missing);
  for (const end of job.ends.toReversed()) {
    for (const [rank, host, pid] of end.processes) {
      standings[rank] = end.standing;
      processes.set(rank, {end, host, pid});
    }
  }
  for (const severity of Object.keys(MARKS).reverse()) {
    const findings = job.findings.filter(([index]) => data.findings[index].severity === severity);
    for (const rankSet of new Set(findings.map(([, each]) => each))) fill(marks, severity, rankSet);
  }
  return {standings, marks, processes};
}

// Rows are a power of two long, as nodes and sockets usually are.
function gridShape(size) {
  const width = Math.max(Math.min(innerWidth, 1200) - 120, 200);
  const wanted = Math.max(16, 2 ** Math.ceil(Math.log2(Math.sqrt(4 * size))));
  const columns = Math.min(size, wanted, 2 ** Math.floor(Math.log2(width / SMALLEST_CELL)));
  return {
    columns,
    rows: Math.ceil(size / columns),
    cell: Math.min(LARGEST_CELL, Math.floor(width / columns))
  };
}

function cornerOf(rank, {columns, cell}) {
  return {x: rank % columns * cell, y: Math.floor(rank / columns) * cell};
}

// For each value, a line along its runs of cells. It has a dash of `length` in each, at `x` and `y`.
function dashedRuns(values, shape, {style, x, y, length, width}) {
  const paths = new Map();
  for (let first = 0, end = 1; first < values.length; first = end++) {
    while (end % shape.columns !== 0 && values[end] === values[first]) ++end;
    const corner = cornerOf(first, shape);
    const run = `M${corner.x + x} ${corner.y + y}h${(end - first) * shape.cell - 0.5}`;
    if (values[first]) paths.set(values[first], (paths.get(values[first]) ?? '') + run);
  }
  const stroke = {'stroke-width': width, 'stroke-dasharray': `${length} ${shape.cell - length}`};
  return [...paths].map(([value, d]) => svg('path', {d, class: style + value, ...stroke}));
}

function gridPicture({standings, marks}, shape) {
  const side = shape.cell - (shape.cell > 12 ? 2 : 1);
  const middle = side / 2;
  const isNumbered = shape.cell >= SMALLEST_NUMBERED_CELL;
  const square = (inset) => ({x: inset, y: middle, length: side - 2 * inset, width: side - 2 * inset});
  const cells = dashedRuns(standings, shape, {style: 'cells ', ...square(0)});
  const missing = standings.map((standing) => standing === 'missing' && 'hollow');
  const holes = dashedRuns(missing, shape, {style: 'cells ', ...square(side > 12 ? 2 : 1)});
  const dot = isNumbered ? {x: side - 6, y: 6, width: 7} : {x: middle, y: middle, width: 0.45 * side};
  const dots = dashedRuns(marks, shape, {style: 'dots has-', length: 0, ...dot});
  const number = (standing, rank) => {
    const {x, y} = cornerOf(rank, shape);
    return svg('text', {class: standing, x: x + middle, y: y + middle + 6}, `${rank}`);
  };
  const [width, height] = [shape.columns * shape.cell, shape.rows * shape.cell];
  const attributes = {class: 'rank-grid', width, viewBox: `0 0 ${width} ${height}`};
  return svg('svg', attributes, cells, holes, dots, isNumbered && standings.map(number));
}

function gridLegend({standings, marks}) {
  const entry = (values, value, swatch, label) => {
    const count = sum(values, (each) => each === value);
    return count > 0 && h('li', {}, h('span', {class: swatch}), `${label} `, h('b', {}, withCommas(count)));
  };
  return h('ul', {class: 'legend'},
    STANDINGS.map((standing) => entry(standings, standing, `swatch ${standing}`, inWords(standing))),
    Object.entries(MARKS).map(([mark, label]) => entry(marks, mark, `swatch has-${mark}`, label)));
}

function rankDetails(job, {standings, processes}, rank) {
  const process = processes.get(rank);
  const findings =
    job.findings.filter(([, rankSet]) => hasRankIn(rankSet, [[rank, rank]])).map(([index]) => index);
  const title = h('p', {}, h('b', {}, `Rank ${rank}: ${inWords(standings[rank])}. `),
    process && `Pid ${process.pid} on ${text(process.host)}. `);
  if (!process) return [title];
  const links = findings.slice(0, FINDINGS_NAMED)
                  .map((index) => [findingLink(index + 1, ` ${data.findings[index].kind}`), ' ']);
  const filter = h(
    'button', {click: () => showOnly({Rank: rank})}, `Filter by this rank (${withCommas(findings.length)})`);
  return [
    title, h('p', {}, `${text(process.end.summary)} `),
    h('p', {class: 'links'}, findings.length > 0 ? [links, filter] : 'No findings.')
  ];
}

function rankGrid(job) {
  const ranks = ranksOf(job);
  const shape = gridShape(job.size);
  const {columns, rows, cell} = shape;
  const cursor = svg('rect', {class: 'cursor', width: cell + 1, height: cell + 1, rx: 2});
  const picture = filled(gridPicture(ranks, shape), {}, [cursor]);
  const details = h('div', {class: 'rank-details'});
  const show = (rank) => {
    const {x, y} = cornerOf(rank, shape);
    filled(cursor, {x: x - 1.5, y: y - 1.5});
    if (picture.matches(':focus-visible:not(:hover)')) cursor.scrollIntoView({block: 'nearest'});
    return refill(details, rankDetails(job, ranks, rank)).textContent;
  };
  const telling = [
    ranks.standings.indexOf('first-failure'), ranks.marks.indexOf('error'),
    ranks.standings.indexOf('missing'), 0
  ];
  explorable(picture, {
    label: `Grid of ${counted(job.size, 'rank')}`,
    count: job.size,
    start: telling.find((rank) => rank >= 0),
    rowStep: columns,
    pageStep: 10 * columns,
    placeAt: (x, y) => Math.floor(y * rows) * columns + Math.floor(x * columns),
    show,
  });
  const caption = `${counted(job.size, 'rank')}${rows > 1 ? `, ${columns} a row` : ''}`;
  return h('figure', {}, h('figcaption', {}, h('span', {class: 'faint'}, caption), gridLegend(ranks)),
    h('div', {class: 'grid-frame'}, picture), details);
}

function ranksSection() {
  const parts = partsOf(data.rank_ends);
  if (parts.length === 0) return null;
  const grids = data.jobs.filter((job) => job.size > 1).slice(0, GRIDS_SHOWN).map(rankGrid);
  const told = parts.map(({spans,
    blocks}) => [parts.length > 1 && spans.length > 0 && h('h3', {}, spansOf(spans)), laidOut(blocks)]);
  return section('Ranks', parts.length === 1 && wordsOf(parts[0].spans.slice(1)), told, grids);
}
