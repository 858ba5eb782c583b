#pragma once

#include <string_view>

namespace heddle {

inline constexpr std::string_view kPageStyle = R"css(
:root { color-scheme: light dark; --ink: #1c2430; --dim: #5b6778; --paper: #fff; --panel: #eef3fb;
  --line: #47618c; --bad: #b3261e; --odd: #8a5a00; --lit: #d9480f; --glow: #ffe8d9 }
@media (prefers-color-scheme: dark) { :root { --ink: #e3e8f0; --dim: #9aa7ba; --paper: #14181f;
  --panel: #202938; --line: #86a3d6; --bad: #ff8a80; --odd: #f0b95a; --lit: #ffa368; --glow: #4a2c17 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  margin: 0 auto; padding: 0 24px 48px; max-width: 1500px }
section { border-top: 1px solid var(--line); margin-top: 28px }
h2 { margin: 14px 0 6px } h3 { margin: 18px 0 6px } h4, article p { margin: 4px 0; font-weight: normal }
small, dt, summary { color: var(--dim) } dd { margin: 0 } small { white-space: nowrap }
#offline { color: var(--bad) }
.facts { display: flex; flex-wrap: wrap; gap: 4px 28px; margin: 0 }
.details { margin: 6px 0 0 } .details div { display: grid; grid-template-columns: 5.5em 1fr }
.columns { display: flex; flex-wrap: wrap; gap: 0 32px; align-items: flex-start }
.columns > div { flex: 1 1 420px; min-width: 0; overflow-wrap: anywhere }
figure { flex: 0 1 auto; margin: 16px 0 0; max-width: 100%; max-height: 95vh; overflow: auto; cursor: zoom-in }
@media (min-width: 1100px) { figure:not(.full) { max-width: 58%; position: sticky; top: 0 } }
figure svg { max-width: 100%; height: auto } figure.full svg { max-width: none } figure.full { cursor: zoom-out }
svg .graph > polygon, svg .graph > text { display: none } svg text { fill: var(--ink) }
svg .node path, svg .node ellipse { stroke: var(--line); fill: var(--panel) }
svg .node path[fill=none] { fill: none }
svg .edge path { stroke: var(--line) } svg .edge polygon { stroke: var(--line); fill: var(--line) }
svg .lit path, svg .lit polygon { stroke: var(--lit); stroke-width: 2.2 }
svg .edge.lit polygon { fill: var(--lit) } svg .node.last path:not([fill=none]) { fill: var(--glow) }
svg.focused .edge:not(.near) { opacity: 0.12 }
.finding { border-left: 4px solid var(--odd); background: var(--panel); padding: 6px 12px 10px;
  margin: 10px 0; cursor: pointer } .finding b { color: var(--odd) }
.violation, .leak { border-color: var(--bad) } .violation b, .leak b { color: var(--bad) }
.chosen { outline: 2px solid var(--lit) }
pre { overflow-x: auto; margin: 4px 0; font-size: 13px } pre.edges { white-space: pre-wrap } mark { background: var(--glow); color: inherit }
ul { padding-left: 20px; margin: 0 0 14px } td, th { text-align: left; vertical-align: top; padding: 2px 14px 2px 0 }
)css";

inline constexpr std::string_view kPageScript = R"js(
function choose(finding) {
  const section = finding.closest('section');
  for (const one of section.querySelectorAll('.lit, .chosen')) one.classList.remove('lit', 'last', 'chosen');
  finding.classList.add('chosen');
  const parts = finding.dataset.path.split(' ').filter(Boolean).map(name => section.querySelector('.' + name));
  for (const part of parts) part?.classList.add('lit');
  parts.at(-1)?.classList.add('last');
}
function chooseFirst() {
  for (const section of document.querySelectorAll('section')) {
    const finding = section.querySelector('.finding');
    if (finding && !section.querySelector('.chosen')) choose(finding);
  }
}
addEventListener('focusin', event => event.target.matches?.('.finding') && choose(event.target));
addEventListener('click', event => event.target.closest('figure')?.classList.toggle('full'));
// Pointing at a state shows only its own arrows.
addEventListener('mouseover', event => {
  const state = event.target.closest('.node')?.classList[1]?.slice(1), svg = event.target.closest('svg');
  const own = new RegExp(`^s(${state}_\\d+|\\d+_${state})$`);
  svg?.classList.toggle('focused', state != null);
  for (const edge of svg?.querySelectorAll('.edge') ?? []) edge.classList.toggle('near', [...edge.classList].some(name => own.test(name)));
});
chooseFirst();

// Only the parts that have changed are replaced, so what the reader has opened stays open.
const parts = page => [...page.querySelectorAll('main > p, h2, .facts, figure, .columns > div')];
let shown = [];
async function refresh() {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), 'text/html');
  const fresh = parts(page), old = parts(document), texts = fresh.map(part => part.outerHTML);
  if (fresh.length != old.length) document.querySelector('main').replaceWith(page.querySelector('main'));
  else old.forEach((part, i) => texts[i] != shown[i] && part.replaceWith(fresh[i]));
  shown = texts;
  chooseFirst();
}
const note = document.getElementById('offline');
if ('live' in document.body.dataset) {
  setInterval(() => refresh().then(() => note.hidden = true, () => note.hidden = false), 2000);
}
)js";

}  // namespace heddle
