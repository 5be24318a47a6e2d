// Each metric across the runs of an archive, grouped by a label.
/* global html, svg, fill, section, chooser, factList, dataTable, format, tooltip, Chart */
/* exported archiveSection */
'use strict';

const MOST_DOTS = 1000;

function median(values) {
  const sorted = Float64Array.from(values).sort();
  const middle = (sorted.length - 1) / 2;
  return sorted.length ? (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2 : null;
}

// Lists of positions in the archive, by name, in the order first seen.
function groupRuns(archive, label) {
  const groups = new Map();
  archive.numbers.forEach((number, run) => {
    const value = label ? label.values[run] : String(number);
    const name = value === null ? '(none)' : value;
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(run);
  });
  return [...groups];
}

// A failed or partial run measured something else, so it stays out of medians.
function isSound(archive, metric, run) {
  return metric.values[run] !== null && archive.statuses[run] === 'complete' &&
    metric.kinds[run] !== '>';
}

function groupMedian(archive, metric, runs) {
  return median(runs.filter(run => isSound(archive, metric, run)).map(run => metric.values[run]));
}

function runDot(archive, metric, run, x, y) {
  const QUALIFIERS = {'=': '', '~': 'an estimated ', '>': 'at least '};
  const attributes = tooltip.on(() => [html('b', {}, `Run ${archive.numbers[run]}`), factList([
    [metric.name, QUALIFIERS[metric.kinds[run]] + format.amount(metric.values[run], metric.unit)],
    ['Status', archive.statuses[run]],
    ...archive.labels.map(label => [label.key, label.values[run]]),
  ])]);
  return isSound(archive, metric, run)
    ? svg('circle', {class: 'dot', cx: x, cy: y, r: 2.6, ...attributes})
    : svg('path', {class: 'cross', d: `M${x - 3} ${y - 3}l6 6m0 -6l-6 6`, ...attributes});
}

function metricChart(archive, metric, groups) {
  const MOST_LABELS = 4;
  const highest = metric.values.reduce((most, value) => Math.max(most, value), 0);
  const chart = new Chart(metric.name, metric.unit, highest);
  const slot = (chart.right - chart.left) / groups.length;
  const labelEvery = Math.ceil(groups.length / MOST_LABELS);
  const letters = Math.floor(slot * labelEvery / 7);
  const hasDots = archive.numbers.length <= MOST_DOTS;
  const line = [];
  const marks = groups.map(([name, runs], i) => {
    const place = (i + 0.5) / groups.length;
    const middle = groupMedian(archive, metric, runs);
    const spread = Math.min(slot / 2, 5 * runs.length);
    const x = k => chart.x(place) + spread * ((k + 0.5) / runs.length - 0.5);
    if (middle !== null) line.push(`${chart.x(place)},${chart.y(middle)}`);
    return [
      hasDots && runs.map((run, k) => metric.values[run] !== null &&
        runDot(archive, metric, run, x(k), chart.y(metric.values[run]))),
      i % labelEvery === 0 &&
        chart.footLabel(place, name.length > letters ? `${name.slice(0, letters - 1)}…` : name),
    ];
  });
  const [first, last] = [groups[0], groups[groups.length - 1]].map(
    ([, runs]) => groupMedian(archive, metric, runs));
  const size = value => value === null ? 'unknown' : format.brief(value, metric.unit);
  const summary = (groups.length > 1 ? `${size(first)} → ` : '') + size(last) +
    (metric.kinds.includes('~') ? ' (estimated)' : '');
  return chart.figure(summary, svg('polyline', {class: 'trend', points: line.join(' ')}), marks);
}

function medianTable(archive, title, groups) {
  const columns = [{title}, {title: 'Runs', numeric: true},
    ...archive.metrics.map(metric => ({title: metric.name, numeric: true}))];
  return dataTable(columns, groups.map(([name, runs]) => [name, format.count(runs.length),
    ...archive.metrics.map(metric => {
      const value = groupMedian(archive, metric, runs);
      return value === null ? '' : format.amount(value, metric.unit);
    })]));
}

function archiveSection(archive) {
  const body = html('div');
  const labels = [...archive.labels, null];
  const titles = labels.map(label => label ? label.key : 'run');

  function groupBy(index) {
    const groups = groupRuns(archive, labels[index]);
    const table = html('div');
    const hasUnsound = archive.statuses.some(status => status !== 'complete') ||
      archive.metrics.some(metric => metric.kinds.includes('>'));
    fill(body,
      html('p', {class: 'key soft'},
        archive.numbers.length <= MOST_DOTS && html('span', {}, '● a run'),
        html('span', {}, `— the median for each ${titles[index]}`),
        hasUnsound && html('span', {}, '✕ a failed or partial run, left out of the medians')),
      html('div', {class: 'charts'},
        archive.metrics.map(metric => metricChart(archive, metric, groups))),
      html('details', {toggle: () => fill(table, medianTable(archive, titles[index], groups))},
        html('summary', {}, 'The medians as a table'), table));
  }

  const first = labels.findIndex(label => !label || new Set(label.values).size > 1);
  groupBy(first);
  return section('archive', 'Across runs', chooser('By', titles, first, groupBy), body);
}
