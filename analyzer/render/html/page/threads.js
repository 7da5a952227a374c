// Who allocates and who frees: a matrix of threads, whose cells open onto the code sites.

const THREADS_SHOWN = 16;
const SITES_A_PAGE = 20;
const OTHER_THREADS = 0;  // also the trace's number for threads that it does not tell apart

const COMPACT_FORMAT = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3});
const compact = (number) => number < 100000 ? withCommas(number) : COMPACT_FORMAT.format(number);
const isHandoff = (site) => data.findings[site.finding].kind === 'cross-thread-free';
const isError = (site) => data.findings[site.finding].severity === 'error';
const threadTitle = (id) =>
  id === OTHER_THREADS ? 'other threads' : `thread ${id} ${threadNames.get(id)}`.trim();

// Those with errors, and then those that pass on most blocks.
function shownThreads() {
  const weights = new Map();
  for (const site of data.site_pairs) {
    for (const [owner, freer, count] of site.pairs) {
      for (const id of [owner, freer])
        weights.set(id, (weights.get(id) ?? 0) + count + (isError(site) ? 2 ** 48 : 0));
    }
  }
  const hasOthers = weights.delete(OTHER_THREADS) || weights.size > THREADS_SHOWN;
  const ids = [...weights.keys()]
                .sort((a, b) => weights.get(b) - weights.get(a))
                .slice(0, THREADS_SHOWN)
                .sort((a, b) => a - b);
  return hasOthers ? [...ids, OTHER_THREADS] : ids;
}

// By owner and freer: the count of each of the cell's sites, and their sums.
function matrixCells(ids) {
  const cells =
    ids.map((owner) => ids.map((freer) => ({owner, freer, sites: new Map(), handoffs: 0, errors: 0})));
  const placeOf = (id) => ids.indexOf(ids.includes(id) ? id : OTHER_THREADS);
  for (const site of data.site_pairs) {
    for (const [owner, freer, count] of site.pairs) {
      const cell = cells[placeOf(owner)][placeOf(freer)];
      if (isHandoff(site)) cell.handoffs += count;
      if (isError(site) && !cell.sites.has(site)) ++cell.errors;
      cell.sites.set(site, (cell.sites.get(site) ?? 0) + count);
    }
  }
  return cells;
}

const cellTitle = ({owner, freer}) => `Allocated by ${threadTitle(owner)}, freed by ${threadTitle(freer)}`;

function siteTable(cell) {
  const row = ([site, count]) => {
    const {kind, severity} = data.findings[site.finding];
    return h('tr', {},
      h('td', {}, findingLink(site.finding + 1), ' ',
        h('span', {class: severity === 'note' ? '' : severity}, kind)),
      h('td', {}, withCommas(count)), h('td', {}, h('code', {}, text(site.allocated))),
      h('td', {}, h('code', {}, text(site.freed))));
  };
  const sites =
    [...cell.sites].sort(([a, aCount], [b, bCount]) => isError(b) - isError(a) || bCount - aCount);
  const body = h('tbody');
  const {more} = paged(body, sites, row, SITES_A_PAGE);
  const titles = h('tr', {},
    ['finding', 'times', 'allocated in', 'freed in'].map((title) => h('th', {scope: 'col'}, title)));
  return [
    h('h3', {}, cellTitle(cell)),
    scroller('Code sites', h('table', {class: 'site-table'}, h('thead', {}, titles), body)), more
  ];
}

// The matrix is one stop of the Tab key. Arrows go up, down, left and right among its buttons.
function moveInMatrix(event) {
  const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  if (event.key === 'ArrowUp' || event.key === 'ArrowDown')
    buttons.sort((a, b) => a.parentNode.cellIndex - b.parentNode.cellIndex);
  const next = buttons[buttons.indexOf(event.target) + step];
  next?.focus();
  next?.click();
}

function matrixCell(cell, most, open) {
  const ownFrees = cell.owner === cell.freer && data.threads.find(({id}) => id === cell.owner)?.own_frees;
  const count = cell.handoffs || ownFrees || 0;
  const content = [
    count > 0 && compact(count),
    cell.errors > 0 && h('span', {class: 'badge error'}, counted(cell.errors, 'error'))
  ];
  const attributes = {class: cell.owner === cell.freer && 'diagonal'};
  if (cell.sites.size === 0) return h('td', attributes, content);
  const label = `${cellTitle(cell)}: ${counted(count, 'block')}, ${counted(cell.errors, 'error')}`;
  cell.button = h('button',
    {'tabindex': -1, 'title': label, 'aria-label': label, 'aria-pressed': 'false', 'click': () => open(cell)},
    content);
  cell.button.style.setProperty(
    '--heat', `${cell.handoffs > 0 ? 8 + 34 * Math.log1p(cell.handoffs) / Math.log1p(most) : 0}%`);
  return h('td', attributes, cell.button);
}

function threadsSection() {
  const ids = shownThreads();
  if (ids.length < 2) return null;
  const cells = matrixCells(ids);
  const ranked = cells.flat()
                   .filter((cell) => cell.sites.size > 0)
                   .sort((a, b) => b.errors - a.errors || b.handoffs - a.handoffs);
  const most = Math.max(...ranked.map((cell) => cell.handoffs));
  const sites = h('div', {class: 'cell-sites'});
  const open = (chosen) => {
    for (const cell of ranked)
      filled(cell.button, {'tabindex': cell === chosen ? 0 : -1, 'aria-pressed': `${cell === chosen}`});
    refill(sites, siteTable(chosen));
  };
  const header = (id, scope) => h('th', {scope, title: threadTitle(id)},
    id === OTHER_THREADS ? 'others' : [h('b', {}, `${id}`), ' ', h('span', {}, threadNames.get(id))]);
  const corner =
    h('td', {class: 'corner'}, h('div', {}, 'freed by \u2192'), h('div', {}, 'allocated by \u2193'));
  const matrix = h('table',
    {'class': 'matrix', 'aria-label': 'Blocks by allocating and freeing thread', 'keydown': moveInMatrix},
    h('thead', {}, h('tr', {}, corner, ids.map((id) => header(id, 'col')))),
    h('tbody', {},
      cells.map(
        (row, i) => h('tr', {}, header(ids[i], 'row'), row.map((cell) => matrixCell(cell, most, open))))));
  open(ranked[0]);
  return section('Threads', ' (who allocates, who frees)',
    h('p', {class: 'faint'},
      'The blocks of the findings, and on the diagonal those that a thread freed itself. ',
      'Choose a cell to see its code.'),
    h('div', {class: 'scroller'}, matrix), sites);
}
