// Counter rates over one run, with losses and throttling marked.
/* global html, svg, factList, format, tooltip, Chart */
/* exported timelineView */
'use strict';

function intervalsOf(run, event) {
  return run.checkpoints.map((end, i) => {
    const start = i ? run.checkpoints[i - 1] : 0;
    const count = event.counts[i];
    const rate = count === null || end <= start ? null : count / (end - start) * 1e9;
    return {start, end, count, rate, lost: event.lost[i], throttles: event.throttles[i]};
  });
}

function describeInterval(event, {start, end, count, lost, throttles}) {
  return [html('b', {}, `${format.brief(start, 'ns')} to ${format.brief(end, 'ns')}`), factList([
    [event.name, count === null ? 'unknown' : format.amount(count, event.unit)],
    ['Samples lost', lost && format.count(lost)],
    ['Times throttled', throttles && format.count(throttles)],
  ])];
}

function rateChart(run, event) {
  const intervals = intervalsOf(run, event);
  const length = run.checkpoints[run.checkpoints.length - 1];
  // The last interval can be too brief for its rate to mean anything, and would set the scale.
  const isTelling = ({start, end, rate}) =>
    rate !== null && end - start >= length / intervals.length / 10;
  const highest = Math.max(0, ...intervals.filter(isTelling).map(({rate}) => rate));
  const chart = new Chart(event.name, event.unit, highest);
  const marks = intervals.map((interval, i) => {
    const [from, to] = [chart.x(interval.start / length), chart.x(interval.end / length)];
    const middle = (from + to) / 2;
    const half = Math.max(1.5, Math.min(4, (to - from) / 2));
    const y = chart.y(interval.rate);
    const yBefore = i && isTelling(intervals[i - 1]) ? chart.y(intervals[i - 1].rate) : y;
    const path = (className, d) => svg('path', {class: className, d});
    return svg('g', {class: 'hover', ...tooltip.on(() => describeInterval(event, interval))},
      path('target', `M${from} 0H${to}V${chart.bottom}H${from}`),
      isTelling(interval) && [
        path('area', `M${from} ${y}H${to}V${chart.bottom}H${from}`),
        path('line', `M${from} ${yBefore}V${y}H${to}`)],
      interval.lost > 0 && path('loss', `M${middle - half} 3h${2 * half}l${-half} 7z`),
      interval.throttles > 0 &&
        path('throttle', `M${middle - half} 12h${2 * half}v5H${middle - half}`));
  });
  const summary = `peak ${format.brief(highest, event.unit)} a second` +
    (event.caveat && ` (${event.caveat})`);
  return chart.figure(summary, marks, chart.footLabel(0, '0', 'start'),
    chart.footLabel(0.5, format.brief(length / 2, 'ns')),
    chart.footLabel(1, format.brief(length, 'ns'), 'end'));
}

function timelineView(run) {
  const events = run.events.filter(event => event.counts.some(count => count !== null));
  if (run.checkpoints.length < 2 || !events.length) {
    return html('p', {class: 'soft'}, 'This run has too few counter readings to show rates over ',
      'time. tally record -I 100 takes ten a second.');
  }
  const has = column => events.some(event => event[column].some(Boolean));
  return [
    html('p', {class: 'key soft'},
      has('lost') && html('span', {}, html('b', {class: 'loss'}, '▼'), ' samples were lost'),
      has('throttles') &&
        html('span', {}, html('b', {class: 'throttle'}, '■'), ' sampling was throttled')),
    html('div', {class: 'charts'}, events.map(event => rateChart(run, event))),
  ];
}
