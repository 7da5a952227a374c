// A stack: the program's own frames with their source, and the rest folded away.

// A frame has its own line. The `site`, which the call is down to, has the lines around it too.
function sourceOf(frame, site) {
  const [first, lines] = site?.lines.length ? [site.first_line, site.lines] : [frame.line, [frame.source]];
  const line = (index, offset) => {
    const style = site && first + offset === frame.line ? 'marked' : '';
    const number = h('span', {}, `${first + offset}`);
    return h('div', {class: style}, number, h(style ? 'mark' : 'code', {}, text(index)));
  };
  return text(frame.source) && h('div', {class: 'source'}, lines.map(line));
}

function frameItem({frame, repeats, site}) {
  const tags = [
    frame.inlined && 'inlined',
    repeats > 1 && counted(repeats, 'time'),
    frame.source_is_newer && 'the source is newer than the binary',
  ];
  const call = h('div', {class: 'call'},
    h('span', {class: 'function', title: text(frame.whole_name)}, text(frame.name) || '??'),
    h('span', {class: 'place', title: text(frame.path)}, text(frame.place)),
    tags.map((tag) => tag && h('span', {class: 'tag'}, tag)));
  return h('li', {class: frame.own ? 'own' : 'library'}, call, sourceOf(frame, site));
}

function foldedFrames(calls, noun) {
  const label = counted(sum(calls, (call) => call.repeats), noun);
  return h('li', {}, fold({class: 'frames'}, label, () => h('ol', {}, calls.map(frameItem))));
}

// Of a run of library frames, the one that matters is the outermost: the call that the program made.
function libraryRun(calls) {
  return calls.length > 2 ? [foldedFrames(calls.slice(0, -1), 'library frame'), frameItem(calls.at(-1))] :
                            calls.map(frameItem);
}

// A recursion is one call, with a count.
function callsOf(stack) {
  const calls = [];
  for (const frame of stack.frames.map((index) => data.frames[index])) {
    if (calls.at(-1)?.frame !== frame) calls.push({frame, repeats: 0});
    ++calls.at(-1).repeats;
  }
  if (stack.site) calls.find(({frame}) => frame === data.frames[stack.site.frame]).site = stack.site;
  return calls;
}

function stackList(index, ownLimit) {
  const stack = data.stacks[index];
  const calls = callsOf(stack);
  const own = [...calls.keys()].filter((place) => calls[place].frame.own).slice(0, ownLimit);
  const items = own.map(
    (place, i) => [libraryRun(calls.slice(i > 0 ? own[i - 1] + 1 : 0, place)), frameItem(calls[place])]);
  if (own.length === 0) items.push(calls.slice(0, ownLimit).map(frameItem));
  const outer = calls.slice(own.length > 0 ? own.at(-1) + 1 : ownLimit);
  const remark = (words) => h('li', {class: 'faint'}, words);
  return h('ol', {class: 'stack'}, items, outer.length > 0 && foldedFrames(outer, 'outer frame'),
    calls.length === 0 && remark('no stack was recorded'),
    stack.truncated && remark('outer frames may be missing'));
}
