// What changed between a baseline and a candidate: tables, and a differential flame graph.
/* global html, fill, section, chooser, toggle, factList, format, Tree, FlameGraph, searchBox */
/* global frameHeading, frameText, mergedNotice, nameCell */
/* exported comparisonSections */
'use strict';

const VERDICT_MARKS = {increased: '▲ ', decreased: '▼ '};

// The interval against a line at no change. All rows share a scale, which stops at doubling.
function changeBar(row, reach) {
  const at = change => 50 + 50 * Math.max(-1, Math.min(1, change / reach));
  const [low, middle, high] = row.range.map(change => at(change === null ? Infinity : change));
  return row.range.length > 0 && html('div', {class: 'errorbar change', 'aria-hidden': 'true'},
    html('i', {style: `left: ${low}%; width: ${high - low}%`}),
    html('b', {style: `left: ${middle}%`}));
}

function changeTable(title, rows) {
  const reach = Math.min(1, Math.max(0.01, ...rows.flatMap(row => row.range.map(Math.abs))));
  const cell = (className, content) => html('td', {class: className}, content);
  const heading = text => html('th', {class: 'number'}, text);
  return html('div', {class: 'scrolls'}, html('table', {class: 'changes'},
    html('thead', {}, html('tr', {}, html('th', {}, title),
      ['Baseline', 'Candidate', 'Change'].map(heading), html('th', {class: 'picture'}),
      ['95% interval', 'p'].map(heading), html('th', {}, 'Verdict'))),
    html('tbody', {}, rows.map(row => html('tr', {class: row.verdict},
      cell('name long', nameCell(row.name || row.metric)),
      [row.before, row.after].map(text => cell('number', text)),
      cell('number size', row.change),
      cell('picture', changeBar(row, reach)),
      [row.interval, row.p].map(text => cell('number soft', text)),
      cell('verdict', (VERDICT_MARKS[row.verdict] || '') + row.words))))));
}

function changedFunctions(rows) {
  const FIRST_ROWS = 15;
  const body = html('div');
  const events = [...new Set(rows.map(row => row.metric))];
  function show(index, all) {
    const own = rows.filter(row => row.metric === events[index]);
    const shown = own.filter((row, i) => all || i < FIRST_ROWS || row.verdict in VERDICT_MARKS);
    fill(body, changeTable(`Own ${events[index]}`, shown),
      shown.length < own.length && html('p', {class: 'under'},
        html('span', {class: 'soft'}, `${format.count(shown.length)} of `,
          format.counted(own.length, 'function'), ', by size of change.'),
        html('button', {click: () => show(index, true)}, 'Show all')));
  }
  show(0, false);
  return section('functions', 'Functions', chooser('Event', events, 0, show), body);
}

// A node's mean cost per run on each side, and whether they differ by more than sampling would.
function nodeChange(source, columns, node) {
  const DEVIATIONS = 3; // a graph makes hundreds of comparisons at once
  const sides = [[columns.baseline, source.baseline_runs], [columns, source.runs]];
  const [before, after] = sides.map(([side, runs]) => side.sampled[node] * source.scale / runs);
  // Were nothing changed, each side would see the larger cost in samples of its mean period.
  const variance = sides.reduce((sum, [side, runs]) => sum +
    Math.max(before, after) * source.scale * side.sampled[0] / side.samples[0] / runs, 0);
  return {before, after, isClear: Math.abs(after - before) > DEVIATIONS * Math.sqrt(variance)};
}

function differentialSection(sources, frames) {
  const state = {source: sources[0], bottomUp: false, byBaseline: false};
  const notices = html('div');
  const changeAt = node => nodeChange(state.source, graph.tree.columns, node);

  function look(node) {
    const {before, after, isClear} = changeAt(node);
    const name = frameText(graph.tree.frame(node));
    if (!isClear) return {text: name, className: 'same', tone: 0};
    // Doubling and halving get the full colour.
    const tone = Math.min(1, Math.abs(Math.log2(after / before)));
    return after > before ? {text: name, mark: '▲ ', className: 'more', tone}
      : {text: name, mark: '▼ ', className: 'less', tone};
  }

  function describe(node) {
    const {before, after, isClear} = changeAt(node);
    const {columns} = graph.tree;
    const side = (amount, {samples}) => `${format.amount(amount, state.source.unit)} a run ` +
      `(${format.counted(samples[node], 'sample')} in all)`;
    const change = before ? format.change(after / before - 1) : 'new';
    return [frameHeading(graph.tree.frame(node)), factList([
      ['Baseline', side(before, columns.baseline)],
      ['Candidate', side(after, columns)],
      ['Change', isClear ? change : `${change}, within sampling noise`],
    ])];
  }

  const graph = new FlameGraph(look, describe);
  function update(change) {
    const {source, bottomUp, byBaseline} = Object.assign(state, change);
    const columns = bottomUp ? source.up : source.down;
    graph.show(new Tree(columns, frames, (byBaseline ? columns.baseline : columns).sampled, false));
    fill(notices, mergedNotice(columns));
  }
  update({});

  const key = (className, text) => html('span', {}, html('span', {class: `swatch ${className}`}),
    text);
  return section('flame', 'Differential flame graph', [
    chooser('Event', sources.map(({event}) => event), 0, i => update({source: sources[i]})),
    chooser('Widths of', ['the candidate', 'the baseline'], 0, i => update({byBaseline: i === 1})),
    toggle('Bottom-up', on => update({bottomUp: on})),
    searchBox(matcher => graph.search(matcher)),
  ], html('p', {class: 'under caption'},
    html('span', {}, 'Means per run. Only the tables allow for variation between runs.'),
    html('span', {class: 'key soft'}, key('more', '▲ more'), key('less', '▼ less'),
      key('same', 'within sampling noise'))),
  graph.element, notices);
}

function comparisonSections(comparison, frames) {
  const [baseline, candidate] = comparison.sides.map(
    side => [html('code', {}, side.name), ` (${format.counted(side.runs, 'run')})`]);
  return [
    section('comparison', 'What changed', [],
      html('p', {class: 'caption'}, 'Medians of the baseline ', baseline, ' and the candidate ',
        candidate, '. p is from a rank test, corrected for the number of rows.'),
      changeTable('Metric', comparison.totals),
      [...new Set(comparison.warnings)].map(
        text => html('p', {class: 'warning'}, `Note: ${text}.`))),
    comparison.trees.length > 0 && differentialSection(comparison.trees, frames),
    comparison.functions.length > 0 && changedFunctions(comparison.functions),
  ];
}
