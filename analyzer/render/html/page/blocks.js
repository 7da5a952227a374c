// Lays out the text report's words. block_page.h says what a block is.

const FINDINGS_NAMED = 6;  // by links, in a line

const wordsOf = (spans) => spans.map(([index]) => text(index)).join('');
const depthOf = (indent) => indent > 2 ? 'deep' : '';
const findingLink = (number, ...label) => h('a', {href: `#finding-${number}`}, `#${number}`, label);

function spansOf(spans) {
  return spans.map(([index, style]) => text(index) && h('span', {class: style}, text(index)));
}

// Only after the words that the report leads up to them with: a thread may be called "worker #3".
function withLinks(sentence) {
  const linked = (list) => list.split(/#(\d+)/).map((part, i) => i % 2 ? findingLink(part) : part);
  return sentence.split(/(?<=[Ss]ee |subject of )(#\d+(?:(?:,| and) #\d+)*)/)
    .map((part, i) => i % 2 ? linked(part) : part);
}

// Each takes its block's arguments, and then the blocks that remain, of which it may use up some.
const LAYOUTS = {
  gap: () => h('div', {class: 'gap'}),
  stack: (index, ownLimit) => stackList(index, ownLimit),

  line(indent, spans, rest) {
    if (spans.length === 1 && spans[0][1] === 'place') return h('pre', {class: 'command'}, wordsOf(spans));
    if (rest[0]?.[0] !== 'stack') return h('div', {class: `line ${depthOf(indent)}`}, spansOf(spans));
    return h('div', {class: 'event'}, h('h4', {}, spansOf(spans)), nextElement(rest));
  },

  paragraph(indent, sentence, lead) {
    const isItem = text(lead[0]) === '- ';
    return h('p', {class: `${depthOf(indent)} ${isItem ? 'item' : ''}`}, !isItem && spansOf([lead]),
      withLinks(text(sentence)));
  },

  // A line among the rows names those below it.
  table(title, columns, rest) {
    const rows = [];
    while (rest[0]?.[0] === 'row' || (rest[0]?.[0] === 'line' && rest[1]?.[0] === 'row')) {
      const [type, indent, label, cells] = rest.shift();
      rows.push(type === 'line' ? h('tr', {}, h('th', {colspan: columns.length + 1}, spansOf(label))) :
                                  h('tr', {}, h('th', {scope: 'row', class: depthOf(indent)}, text(label)),
                                    cells.map((cell) => h('td', {}, text(cell)))));
    }
    const titles = h('tr', {}, h('td'), columns.map((column) => h('th', {scope: 'col'}, text(column))));
    return scroller(
      text(title), h('table', {class: 'figures'}, h('thead', {}, titles), h('tbody', {}, rows)));
  },

  bar(label, share, value, remark) {
    const bar = h('div');
    bar.style.width = `${100 * share}%`;
    return h('div', {class: 'bar'}, h('span', {}, text(label)), h('div', {}, bar), h('span', {}, text(value)),
      h('span', {class: 'faint'}, text(remark)));
  },
};

function nextElement(blocks) {
  const [type, ...values] = blocks.shift();
  return LAYOUTS[type](...values, blocks);
}

function laidOut(blocks) {
  const rest = [...blocks];
  const elements = [];
  while (rest.length > 0) elements.push(nextElement(rest));
  return elements;
}

// A part: the `spans` of the first line, and all `blocks` below it.
function headed(blocks) {
  const first = blocks.findIndex(([type]) => type === 'line');
  return {spans: blocks[first][2], blocks: blocks.slice(first + 1)};
}

// One part for each heading.
function partsOf(blocks) {
  const parts = [];
  for (const block of blocks) {
    if (block[0] === 'line' && block[1] === 0) {
      parts.push({spans: block[2], blocks: []});
    } else if (block[0] === 'table') {
      parts.push({spans: [[block[1], '']], blocks: [block]});
    } else if (parts.length > 0) {
      parts.at(-1).blocks.push(block);
    } else if (block[0] !== 'gap') {
      parts.push({spans: [], blocks: [block]});
    }
  }
  return parts;
}

function partSection({spans, blocks}) {
  // A table's title has its remark in it.
  const [, title, remark] = /^(.*?)( \(.*)?$/.exec(wordsOf(spans.slice(0, 1)));
  return section(title, (remark ?? '') + wordsOf(spans.slice(1)),
    blocks.some(([type]) => type !== 'gap') && laidOut(blocks));
}
