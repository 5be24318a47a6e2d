// How much of each true total the samples cover. The words are those of tally stat.
/* global html, dataTable */
/* exported ledgerView */
'use strict';

function ledgerBar(ledger) {
  const parts = ledger.lines.filter(line => line.fraction > 0);
  const whole = Math.max(1, parts.reduce((sum, line) => sum + line.fraction, 0));
  const label = parts.map(line => `${line.term} ${line.share}`).join(', ');
  return parts.length > 0 && html('div', {class: 'bar', role: 'img', 'aria-label': label},
    parts.map(line => html('span',
      {class: `term ${line.term}`, style: `flex-grow: ${1000 * line.fraction / whole}`})),
    // Periods can add up to more than the total; the bar then runs past this mark.
    whole > 1.005 && html('i', {style: `left: ${100 / whole}%`, title: 'true total'}));
}

function ledgerLine(line) {
  return html('tr', {},
    html('th', {scope: 'row'}, html('span', {class: `swatch term ${line.term}`}), line.term),
    html('td', {class: 'number'}, line.size),
    html('td', {class: 'number'}, line.share),
    html('td', {class: 'soft'}, line.cause,
      line.advice && html('span', {class: 'advice'}, line.advice)));
}

function sampledLedger(ledger) {
  return html('article', {class: 'ledger'},
    html('h3', {}, html('span', {class: 'name'}, ledger.event), html('b', {}, ledger.size),
      html('span', {class: 'soft'}, ledger.verdict)),
    ledgerBar(ledger),
    html('table', {}, html('tbody', {}, ledger.lines.map(ledgerLine))),
    ledger.advice && html('p', {}, ledger.advice),
    ledger.warning && html('p', {class: 'warning'}, ledger.warning));
}

function countedLedger(ledger) {
  return html('div', {class: 'total', title: ledger.advice || false},
    html('span', {class: 'name'}, ledger.event), html('b', {}, ledger.size),
    html('span', {class: 'soft'}, ledger.verdict));
}

function ledgerView(ledgers) {
  const MOST_TILES = 12;
  const counted = ledgers.filter(ledger => !ledger.lines.length);
  const columns = [{title: 'Event'}, {title: 'Total', numeric: true}, {title: 'Which is'}];
  return [
    ledgers.filter(ledger => ledger.lines.length).map(sampledLedger),
    counted.length > MOST_TILES
      ? dataTable(columns, counted.map(ledger => [ledger.event, ledger.size, ledger.verdict]))
      : html('div', {class: 'totals'}, counted.map(countedLedger)),
  ];
}
