// What was run, where, and how it was measured.
/* global html, factList, dataTable, format */
/* exported runView, runNotes, runTitle */
'use strict';

// The two sides of a comparison number their runs separately.
function runTitle(run, withFile) {
  const labels = run.labels.map(pair => pair.join('=')).join(', ');
  return `${withFile ? `${run.file}, run` : 'Run'} ${run.number}${labels && `: ${labels}`}` +
    (run.status === 'complete' ? '' : ` (${run.status})`);
}

function attrTable(events) {
  const withAttrs = events.filter(event => event.granted || event.requested);
  const fields = new Set(withAttrs.flatMap(
    event => Object.keys({...event.granted, ...event.requested})));
  const cell = ({granted, requested}, field) => {
    const [got, asked] = [granted, requested].map(attr => attr && (attr[field] || '0'));
    if (got && asked && got !== asked) return [got, html('p', {class: 'soft'}, `asked: ${asked}`)];
    return got || html('span', {class: 'soft'}, `asked: ${asked}`);
  };
  const columns = [{title: 'Field'}, ...withAttrs.map(({name}) => ({title: name, numeric: true}))];
  return withAttrs.length > 0 && html('details', {},
    html('summary', {}, 'The perf_event_attr of each event'),
    dataTable(columns,
      [...fields].map(field => [field, ...withAttrs.map(event => cell(event, field))])));
}

function runNotes(run) {
  return run.notes.map(([, text]) => html('p', {class: 'warning'}, `Note: ${text}`));
}

function runView(run) {
  const size = (value, unit) => value !== null && format.amount(value, unit);
  const column = (title, pairs) =>
    pairs.length > 0 && html('div', {}, html('h3', {}, title), factList(pairs));
  return [
    html('div', {class: 'facts'},
      column('Run', [
        ['command', run.command && html('code', {}, run.command)],
        ['started', run.started],
        ['status', run.status + (run.exit_code === null ? '' : `, exit code ${run.exit_code}`)],
        ['wall time', size(run.wall_ns, 'ns')],
        ['user time', size(run.user_ns, 'ns')],
        ['system time', size(run.system_ns, 'ns')],
        ['peak memory', size(run.max_rss_bytes, 'bytes')],
        ['file', run.file],
        ['run ID', run.id],
        ...run.labels.map(([key, value]) => [`label ${key}`, value]),
      ]),
      column('Machine and recorder', run.facts)),
    attrTable(run.events),
  ];
}
