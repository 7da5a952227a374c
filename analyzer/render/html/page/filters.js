// The controls that choose among the findings.

const threadNames = new Map(data.threads.map(({id, name}) => [id, text(name)]));

// [first, last] pairs for "0,4-7"; null if it is no such list. A range that is still being typed is open.
function parseRanks(list) {
  const items = list.replace(/\s*-\s*/g, '-')
                  .split(/[\s,]+/)
                  .filter(Boolean)
                  .map((item) => /^(\d+)(?:-(\d*))?$/.exec(item));
  if (items.includes(null)) return null;
  const ranges = items.map(([, first, last = first]) => [Number(first), Number(last || Infinity)]);
  return ranges.some(([first, last]) => first > last) ? null : ranges;
}

function hasRankIn(rankSet, ranges) {
  return data.rank_sets[rankSet].some(
    ([from, to]) => ranges.some(([first, last]) => from <= last && first <= to));
}

// A filter is a `control`, and a function that makes a `test` of findings from its value.
function choiceFilter(label, valuesOf, nameOf = String, order = () => 0) {
  const counts = new Map();
  for (const value of data.findings.flatMap(valuesOf)) counts.set(value, (counts.get(value) ?? 0) + 1);
  const values = [...counts.keys()].sort(order);
  const options =
    values.map((value, i) => h('option', {value: i}, `${nameOf(value)} (${withCommas(counts.get(value))})`));
  const control = h('select', {}, h('option', {value: ''}, 'all'), options);
  return {label, control, test: (chosen) => (finding) => valuesOf(finding).includes(values[chosen])};
}

function rankFilter() {
  const test = (list) => {
    const ranges = parseRanks(list);
    return ranges && ((finding) => hasRankIn(finding.ranks, ranges));
  };
  return {
    label: 'Rank',
    control: h('input', {placeholder: '0,4-7'}),
    test,
    advice: 'Write ranks like 0,4-7.'
  };
}

// Findings share most of their texts and stacks, so each of those is searched once.
function searchFilter() {
  const test = (words) => {
    const needle = words.toLowerCase();
    const inText = data.texts.map((each) => each.toLowerCase().includes(needle));
    const inFrame = data.frames.map((frame) => inText[frame.whole_name] || inText[frame.name] ||
        inText[frame.place] || inText[frame.source]);
    const inStack = data.stacks.map((stack) => stack.frames.some((frame) => inFrame[frame]));
    const inBlock = ([type, first, second]) => (type === 'stack' && inStack[first]) ||
      (type === 'paragraph' && inText[second]) ||
      (type === 'line' && second.some(([index]) => inText[index]));
    return (finding) => finding.blocks.some(inBlock);
  };
  return {
    label: 'Search',
    control: h('input', {type: 'search', placeholder: 'function, file or address'}),
    test
  };
}

const filters = [
  choiceFilter('Severity', (finding) => [finding.severity]),
  choiceFilter('Kind', (finding) => [finding.kind]),
  ...(data.jobs.length > 0 ? [rankFilter()] : []),
  choiceFilter(
    'Thread', (finding) => finding.threads, (id) => `${id} ${threadNames.get(id)}`, (a, b) => a - b),
  choiceFilter('Allocator', (finding) => [finding.allocator], text),
  searchFilter(),
];

// The indexes of the findings that pass, and advice on any value that could not be used.
function applyFilters() {
  let indexes = [...data.findings.keys()];
  let problem = '';
  for (const {control, test, advice} of filters) {
    const value = control.value.trim();
    const passes = value ? test(value) : () => true;
    control.setAttribute('aria-invalid', !passes);
    if (passes)
      indexes = indexes.filter((index) => passes(data.findings[index]));
    else
      problem = advice;
  }
  return {indexes, problem};
}

// Clears all filters but those that `values` has, by their labels.
function setFilters(values) {
  for (const {label, control} of filters) control.value = values[label] ?? '';
}
