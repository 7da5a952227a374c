// The list of findings. Only a page of it is made at a time, and a finding's stacks when it is opened.

const FINDINGS_A_PAGE = 50;

const openFindings = new Set(data.findings[0]?.severity === 'note' ? [] : [0]);
const findingList = h('ol', {id: 'finding-list'});
const findingStatus = h('span', {role: 'status'});
const clearButton = h('button', {click: () => showOnly({})}, 'Clear filters');
const moreFindings = h('div');
let listed;

function findingItem(index) {
  const finding = data.findings[index];
  const summary = h('h3', {}, h('span', {class: 'number'}, `#${index + 1}`), ' ',
    h('span', {class: `badge ${finding.severity}`}, finding.severity), ' ',
    h('span', {class: 'kind'}, finding.kind), ' ', h('span', {class: 'sites'}, text(finding.sites)), ' ',
    h('span', {class: 'extent'}, text(finding.extent)));
  const body = () => {
    // The summary has the heading's first span: the number and the severity.
    const {spans, blocks} = headed(finding.blocks);
    return h('div', {class: 'body'}, h('p', {class: 'faint'}, wordsOf(spans.slice(1))), laidOut(blocks));
  };
  const attributes = {
    id: `finding-${index + 1}`,
    class: 'finding',
    open: openFindings.has(index),
    toggle: ({target}) => target.open ? openFindings.add(index) : openFindings.delete(index),
  };
  return h('li', {}, fold(attributes, summary, body));
}

function listFindings() {
  const {indexes, problem} = applyFilters();
  listed = {indexes, ...paged(findingList, indexes, findingItem, FINDINGS_A_PAGE)};
  refill(moreFindings, listed.more);
  clearButton.hidden = filters.every(({control}) => !control.value);
  const some = clearButton.hidden ? '' : `${withCommas(indexes.length)} of `;
  refill(findingStatus, some + counted(data.findings.length, 'finding'),
    problem && h('span', {class: 'error'}, `. ${problem}`));
}

function showOnly(values) {
  setFilters(values);
  listFindings();
  findingList.closest('section').scrollIntoView();
  findingList.closest('section').focus({preventScroll: true});
}

// Opens a finding and goes to it, whatever hid it.
function revealFinding(index) {
  if (!data.findings[index]) return;
  if (!listed.indexes.includes(index)) showOnly({});
  listed.reach(listed.indexes.indexOf(index));
  openFindings.add(index);
  const item = findingItem(index);
  findingList.children[listed.indexes.indexOf(index)].replaceWith(item);
  item.scrollIntoView();
  item.querySelector('summary').focus({preventScroll: true});
}

function findingsSection() {
  if (data.findings.length === 0) return null;
  listFindings();
  const controls = filters.map(({label, control}) => h('label', {}, h('span', {}, label), control));
  const totals = partsOf(data.leak_totals).map(({spans}) => h('p', {class: 'totals'}, spansOf(spans)));
  const element =
    section('Findings', '', h('div', {class: 'filters', role: 'search', input: listFindings}, controls),
      h('div', {class: 'status'}, findingStatus, clearButton), findingList, moreFindings, totals);
  element.classList.add('flush');
  return element;
}
