// The report's data, and how elements are made. The scripts are joined into one module, in the order of
// embed.cmake. A string only ever becomes a text node or an attribute's value, never markup.

const data = JSON.parse(document.getElementById('data').textContent);
const text = (index) => data.texts[index];

const NUMBER_FORMAT = new Intl.NumberFormat('en-US');
const withCommas = (number) => NUMBER_FORMAT.format(number);
const counted = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? '' : 's'}`;
const sum = (items, weigh) => items.reduce((total, item) => total + weigh(item), 0);



// An attribute that is a function listens to the event of its name. Children that are falsy are left out.
function filled(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function refill(element, ...children) {
  element.replaceChildren();
  return filled(element, {}, children);
}

// A <details> whose content is made when it is first opened. Its `id` is the summary's, which a link can
// focus.
function fold({id, ...attributes}, summary, makeContent) {
  const details = h('details', attributes, h('summary', {id}, summary));
  const fill = () => details.open && details.childElementCount === 1 && filled(details, {}, [makeContent()]);
  details.addEventListener('toggle', fill);
  fill();
  return details;
}

// Fills `list` a page at a time, under a button for more. `reach` shows the items up to an index.
function paged(list, items, makeItem, pageSize) {
  const more = h('button', {class: 'more'});
  const reach = (last) => {
    for (const item of items.slice(list.childElementCount, last + 1)) list.append(makeItem(item));
    const left = items.length - list.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show ${withCommas(Math.min(left, pageSize))} more of ${withCommas(left)}`;
  };
  more.addEventListener('click', () => {
    const next = list.childElementCount;
    reach(next + pageSize - 1);
    list.children[next].querySelector('summary, a').focus();
  });
  list.replaceChildren();
  reach(pageSize - 1);
  return {more, reach};
}

// A keyboard can scroll it too.
function scroller(label, ...children) {
  return h('div', {'class': 'scroller', 'role': 'group', 'tabindex': 0, 'aria-label': label}, children);
}

// Makes a picture a slider over `count` places, for keys, pointers and screen readers alike. `show` marks a
// place and describes it. `placeAt` takes a point as fractions of the picture's width and height.
function explorable(picture, {label, count, start, rowStep, pageStep, placeAt, show}) {
  let chosen;
  const choose = (place) => {
    chosen = Math.max(0, Math.min(count - 1, place));
    filled(picture, {'aria-valuenow': chosen, 'aria-valuetext': show(chosen)});
  };
  const keydown = (event) => {
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -rowStep,
      ArrowDown: rowStep,
      PageUp: -pageStep,
      PageDown: pageStep,
      Home: -count,
      End: count
    };
    if (!(event.key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(chosen + steps[event.key]);
  };
  const pointed = (event) => {
    const box = picture.getBoundingClientRect();
    const place = placeAt((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    return Math.max(0, Math.min(count - 1, place));
  };
  choose(start);
  return filled(picture, {
    'role': 'slider',
    'tabindex': 0,
    'aria-label': label,
    'aria-valuemin': 0,
    'aria-valuemax': count - 1,
    keydown,
    'click': (event) => choose(pointed(event)),
    'pointermove': (event) => show(pointed(event)),
    'pointerleave': () => show(chosen),
  });
}

function section(title, remark, ...content) {
  const heading = h('h2', {}, title, remark && h('span', {class: 'remark'}, remark));
  return h('section', {'aria-label': title, 'tabindex': -1}, heading,
    content.flat().some(Boolean) && h('div', {class: 'card'}, content));
}
