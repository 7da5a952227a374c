// Puts the page together.

function themeButton() {
  const root = document.documentElement;
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  const isDark = () => root.style.colorScheme ? root.style.colorScheme === 'dark' : prefersDark.matches;
  const button = h('button', {}, 'Dark');
  const update = () => button.setAttribute('aria-pressed', isDark());
  button.addEventListener('click', () => {
    root.style.colorScheme = isDark() ? 'light' : 'dark';
    update();
  });
  prefersDark.addEventListener('change', update);
  update();
  return button;
}

function navigation(sections) {
  const links = new Map();
  for (const element of sections) {
    const title = element.getAttribute('aria-label');
    if (links.has(title)) continue;
    element.id = `about-${title.toLowerCase().replace(/\W+/g, '-')}`;
    links.set(title, h('a', {href: `#${element.id}`}, title));
  }
  return h('header', {}, h('b', {}, 'whofreed'), h('nav', {'aria-label': 'Sections'}, [...links.values()]),
    themeButton());
}

function runLine({command, host, started_at_ms: startedAt}) {
  const time = new Date(startedAt).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'long'});
  return h('p', {class: 'run'}, h('code', {}, text(command)), h('span', {}, text(host)),
    startedAt > 0 && h('span', {}, time));
}

// The heading's first span is the command's name.
function verdict() {
  const {spans, blocks} = headed(data.verdict);
  document.title = wordsOf(spans);
  return h('div', {id: 'verdict'}, h('h1', {}, spansOf(spans.slice(1))), data.run && runLine(data.run),
    laidOut(blocks));
}

function followHash() {
  const [, number] = /^#finding-(\d+)$/.exec(location.hash) ?? [];
  if (number) revealFinding(number - 1);
}

function showPage() {
  const background = partsOf(data.background).map(partSection);
  const sections =
    [findingsSection(), ranksSection(), threadsSection(), memorySection(), ...background].filter(Boolean);
  document.getElementById('plain').replaceWith(navigation(sections), h('main', {}, verdict(), sections));
  addEventListener('hashchange', followHash);
  // A link to where the page already is changes nothing, though a filter may since have hidden the finding.
  addEventListener('click', ({target}) => target.closest('a')?.hash === location.hash && followHash());
  followHash();
}

showPage();
