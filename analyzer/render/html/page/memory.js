// Memory over time. Each allocator has a chart and a scale of its own, since a pool's blocks are also the
// heap's.

// In the chart's units, where an interval is 1 wide and the peak is 1 high.
function stairs(shares) {
  return `M0 1${shares.map((share, interval) => `V${1 - share}H${interval + 1}`).join('')}V1`;
}

function memoryChart({name, peak, peak_interval: start, shares, sizes}) {
  const {times, errors} = data.memory;
  const count = shares.length;
  const upright = (x, style) => svg('line', {class: style, x1: x, x2: x, y1: 0, y2: 1});
  const cursor = upright(0, 'cursor');
  const marks = [...new Set(errors.map(([interval]) => interval))].map((x) => upright(x + 0.5, 'moment'));
  const attributes = {class: 'memory-chart', viewBox: `0 0 ${count} 1`, preserveAspectRatio: 'none'};
  const picture = svg('svg', attributes, svg('path', {d: stairs(shares)}), marks, cursor);
  const reading = h('span', {class: 'reading'});
  const show = (interval) => {
    filled(cursor, {x1: interval + 0.5, x2: interval + 0.5});
    reading.textContent = `${text(sizes[interval])} at ${text(times[interval])}`;
    return reading.textContent;
  };
  explorable(picture, {
    label: `Live bytes of ${text(name)} over time`,
    count,
    start,
    rowStep: -1,
    pageStep: -Math.ceil(count / 10),
    placeAt: (x) => Math.floor(x * count),
    show,
  });
  const title = [h('b', {}, text(name)), h('span', {class: 'faint'}, `peak ${text(peak)}`)];
  return h('figure', {}, h('figcaption', {}, title, reading), picture);
}

function memorySection() {
  if (!data.memory) return null;
  const {times, errors, ticks, allocators, processes} = data.memory;
  const axis = h('div', {class: 'axis'}, ticks.map((tick) => h('span', {}, text(tick))));
  const named = errors.slice(0, FINDINGS_NAMED);
  const link = ([interval, index]) => findingLink(index + 1, ` at ${text(times[interval])}`);
  const rest = errors.length > named.length && `and ${withCommas(errors.length - named.length)} more`;
  const legend =
    h('p', {class: 'links'}, 'Dashed lines are errors: ', named.map((each) => [link(each), ' ']), rest);
  const remark =
    ` (live bytes over time${processes > 1 ? `, summed over ${withCommas(processes)} processes` : ''})`;
  return section('Memory', remark, allocators.map(memoryChart), axis, errors.length > 0 && legend);
}
