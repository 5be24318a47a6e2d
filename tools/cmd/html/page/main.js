// Puts the page together from the data that tally html embedded.
/* global html, fill, section, chooser, format, tooltip, ledgerView, profileSections */
/* global timelineView, archiveSection, runView, runNotes, runTitle, comparisonSections */
'use strict';

function framesOf(data) {
  return data.frames.map(([name, module, kind]) => ({
    name, kind, module: data.modules[module],
    isCode: ['code', 'kernel', 'jit'].includes(kind),
    isUnnamed: [`[${format.module(data.modules[module])}]`, data.modules[module]].includes(name),
    isGap: ['lost', 'throttled', 'multiplexed', 'unsampled'].includes(kind),
  }));
}

function pageHeader(data) {
  const run = data.runs[data.runs.length - 1];
  const facts = new Map(run.facts);
  const about = data.run_count > 1 ? [format.counted(data.run_count, 'run')] : [
    run.started && run.started.replace('T', ' ').replace('Z', ' UTC'),
    run.wall_ns !== null && `${format.amount(run.wall_ns, 'ns')} of wall time`,
    facts.get('cpu_model'),
    ...run.labels.map(pair => pair.join('=')),
  ];
  return html('header', {},
    html('h1', {title: data.title}, data.title),
    html('p', {class: 'soft'}, about.filter(Boolean).join(' · ')),
    data.warnings.map(text => html('p', {class: 'warning'}, text)),
    data.run_count === 1 && runNotes(run));
}

function ledgerSection(data) {
  const body = html('div');
  const choices = data.runs.map(run => ({title: runTitle(run), ledgers: run.ledgers}));
  if (data.run_count > 1) {
    choices.unshift({title: `All ${format.count(data.run_count)} runs`, ledgers: data.ledgers});
  }
  const show = index => fill(body, ledgerView(choices[index].ledgers));
  show(0);
  return section('ledger', data.is_filtered ? 'True totals of whole runs' : 'True totals',
    chooser('Of', choices.map(choice => choice.title), 0, show), body);
}

// A section about one run, at first the last.
function runSection(id, title, data, view) {
  const body = html('div');
  const show = index => fill(body, view(data.runs[index]));
  const last = data.runs.length - 1;
  show(last);
  const titles = data.runs.map(run => runTitle(run, data.comparison));
  return section(id, title, chooser('Of', titles, last, show), body);
}

function buildPage(data) {
  const frames = framesOf(data);
  const sections = data.comparison ? comparisonSections(data.comparison, frames) : [
    ledgerSection(data),
    data.run_count > 1 && archiveSection(data.archive),
    data.profiles.length > 0 && profileSections(data.profiles, frames),
    runSection('timeline', 'Over time', data, timelineView),
  ];
  fill(document.getElementById('page'), pageHeader(data), sections,
    runSection('run', 'Details', data,
      run => [data.comparison && ledgerView(run.ledgers), runView(run),
        data.run_count > 1 && runNotes(run)]),
    html('footer', {class: 'soft'}, `Made by tally ${data.version}.`,
      data.runs.length < data.run_count && ` Only the last ${data.runs.length} runs can be ` +
        'looked at one by one; tally html --run N makes a page of any other.'));
}

buildPage(JSON.parse(document.getElementById('data').textContent));

document.addEventListener('keydown', event => {
  const box = document.querySelector('input[type=search]');
  if (event.key === 'Escape') tooltip.hide();
  if (event.key === '/' && box && event.target !== box) {
    box.focus();
    event.preventDefault();
  }
});
