// Where one event's samples fell: its flame graph and its table of functions.
/* global html, fill, section, chooser, toggle, factList, format */
/* global Tree, FlameGraph, searchBox, FunctionTable */
/* exported profileSections, frameHeading, mergedNotice, frameText */
'use strict';

const FRAME_MEANINGS = {
  kernel: 'in the kernel',
  jit: 'compiled at run time',
  thread: 'the threads of this name',
  truncated: 'the outer callers were not recorded',
  damaged: 'damage to the file took what was here',
  merged: 'frames too small to keep in this page',
  lost: 'events whose samples were lost; where they fell is unknown',
  throttled: 'events while the kernel paused sampling; where they fell is unknown',
  multiplexed: 'events while the counter was lent out; where they fell is unknown',
  unsampled: 'events that no sample stands for; where they fell is unknown',
};

function frameText({name, kind}) {
  return kind === 'kernel' && !name.startsWith('[') ? `${name} [k]` : name;
}

function frameHeading(frame) {
  const about = [frame.module, frame.isUnnamed && 'code without a name', FRAME_MEANINGS[frame.kind]]
    .filter(Boolean).join(', ');
  return [html('b', {class: 'name'}, frame.name), about && html('p', {class: 'soft'}, about)];
}

// From 0 to 1, and the same for a name wherever it appears.
function toneOf(name) {
  let hash = 7;
  for (const character of name.slice(-40)) hash = (hash * 31 + character.codePointAt(0)) % 1009;
  return hash / 1009;
}

function mergedNotice(columns) {
  return columns.merged > 0 && html('p', {class: 'soft merged-notice'},
    'To keep this page small, the tiniest branches (', format.count(columns.merged), ' of them)',
    ' were merged into frames named [smaller frames]. Every width is still exact.');
}

function describeNode(profile, tree, node, withGaps) {
  const frame = tree.frame(node);
  const amount = value => profile.sampled
    ? format.amount(value * profile.scale, profile.unit) : 'unknown';
  const own = tree.children(node).reduce((rest, child) => rest - tree.weight[child],
    tree.weight[node]);
  const share = weight => format.percent(weight / tree.weight[0]);
  const hasOwn = tree.columns === profile.down && frame.isCode && own > 0;
  return [frameHeading(frame), factList([
    ['Samples', frame.isGap ? 'none' : format.count(tree.columns.samples[node])],
    [profile.event, amount(tree.weight[node])],
    ['Share', `${share(tree.weight[node])} of ${withGaps ? profile.whole : 'what was sampled'}`],
    ['Self', hasOwn && share(own)],
  ])];
}

function frameClass(frame) {
  return frame.isUnnamed ? `${frame.kind} unnamed` : frame.kind;
}

function flameKey(tree) {
  const NAMES = {
    code: 'user code', kernel: 'kernel [k]', jit: 'JIT', 'code unnamed': '[unnamed]',
    thread: 'thread, or narrow frames',
  };
  const kinds = new Set(tree.columns.frame.map(index => frameClass(tree.frames[index])));
  return Object.keys(NAMES).filter(kind => kinds.has(kind)).map(
    kind => html('span', {}, html('span', {class: `swatch ${kind}`}), NAMES[kind]));
}

function profileSections(profiles, frames) {
  const state = {profile: profiles[0], bottomUp: false, withGaps: false, matcher: null};
  const notices = html('div');
  const caption = html('p', {class: 'under caption'});
  const tableHolder = html('div');
  const gapSwitch = toggle('Add the gaps', on => update({withGaps: on}));
  let table;

  const graph = new FlameGraph(node => {
    const frame = graph.tree.frame(node);
    return {text: frameText(frame), className: frameClass(frame), tone: toneOf(frame.name)};
  }, node => describeNode(state.profile, graph.tree, node, state.withGaps));

  function update(change) {
    const {profile} = Object.assign(state, change);
    const box = gapSwitch.control;
    box.disabled = Boolean(profile.no_gaps);
    gapSwitch.title = profile.no_gaps;
    box.checked = state.withGaps = state.withGaps && !box.disabled;

    const columns = state.bottomUp ? profile.up : profile.down;
    const weights = profile.sampled ? columns.sampled : columns.samples;
    graph.show(new Tree(columns, frames, weights, state.withGaps));
    const width = format.amount(graph.tree.weight[0] * profile.scale, profile.unit);
    const samples = format.counted(profile.samples, 'sample');
    fill(caption, html('span', {}, 'The full width is ', profile.sampled
      ? [html('b', {}, width), ` ${profile.unit ? 'of ' : ''}${profile.event}: `,
        state.withGaps ? profile.whole : `what the ${samples} stand for`]
      : samples, profile.runs > 1 && `, over ${format.counted(profile.runs, 'run')}`, '.'),
    html('span', {class: 'key soft'}, flameKey(graph.tree)));
    fill(notices, profile.warnings.map(text => html('p', {class: 'warning'}, text)),
      mergedNotice(columns));
    if (change.profile) {
      table = new FunctionTable(profile, frames);
      table.search(state.matcher);
      fill(tableHolder, table.element);
    }
  }

  const controls = [
    chooser('Event', profiles.map(profile => profile.event), 0,
      index => update({profile: profiles[index]})),
    toggle('Bottom-up', on => update({bottomUp: on})),
    gapSwitch,
    searchBox(matcher => {
      state.matcher = matcher;
      graph.search(matcher);
      table.search(matcher);
    }),
  ];
  update({profile: profiles[0]});
  return [
    section('flame', 'Flame graph', controls, caption, graph.element, notices),
    section('functions', 'Functions', [], tableHolder),
  ];
}
