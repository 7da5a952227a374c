// A stack: the program's own frames with their source, and the rest folded away.

function frameItem({frame, repeats}) {
  const tag = (words) => h('span', {class: 'tag'}, ` ${words}`);
  const name = h('span', {class: 'function', title: text(frame.whole_name)}, text(frame.name) || '??');
  const call = h('div', {class: 'call'},
    h('span', {}, name, frame.inlined && tag('inlined'), repeats > 1 && tag(counted(repeats, 'time'))),
    h('span', {class: 'place', title: text(frame.path)}, text(frame.place)));
  const source = text(frame.source) &&
    h('div', {class: 'source'}, h('span', {class: 'faint'}, `${frame.line}`),
      h('code', {}, text(frame.source)));
  return h('li', {class: frame.own ? 'own' : 'library'}, call, source);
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
