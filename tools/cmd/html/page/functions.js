// The sortable table of functions.
/* global html, fill, format */
/* exported FunctionTable, nameCell */
'use strict';

function nameCell(name) {
  const LETTERS = 120;
  const short = format.shortName(name, LETTERS);
  return html('span', {title: name},
    short.length > 2 * LETTERS ? `${short.slice(0, 2 * LETTERS)}…` : short);
}

function errorBar(row, widest) {
  const at = fraction => `${100 * fraction / widest}%`;
  return html('div', {class: 'errorbar', 'aria-hidden': 'true'},
    html('span', {style: `width: ${at(row.share)}`}),
    html('i', {style: `left: ${at(row.low)}; width: ${at(row.high - row.low)}`}));
}

class FunctionTable {
  constructor(profile, frames) {
    const rows = profile.functions.map(
      ([frame, samples, sampled, inclusive, share, low, high]) =>
        ({...frames[frame], samples, sampled, inclusive, share, low, high}));
    const widest = rows.reduce((most, row) => Math.max(most, row.high), 0);
    const whole = profile.sampled || profile.samples;
    const amount = row => format.amount(row.sampled * profile.scale, profile.unit);
    const module = row => format.module(row.module);
    // A column with `key` sorts by it: numbers downwards at first, and text upwards.
    this.columns = [
      {title: 'Function', className: 'name long', key: row => row.name,
        cell: row => [nameCell(row.name),
          row.isUnnamed && html('span', {class: 'soft'}, ' all its unnamed code')]},
      {title: 'Module', className: 'soft module', key: module,
        cell: row => html('span', {title: row.module}, module(row))},
      {title: 'Self', className: 'number', key: row => row.share,
        cell: row => format.percent(row.share)},
      {title: '', className: 'picture', cell: row => errorBar(row, widest)},
      {title: '95% interval', className: 'number soft',
        cell: row => format.interval(row.low, row.high)},
      {title: 'Samples', className: 'number', key: row => row.samples,
        cell: row => format.count(row.samples)},
      {title: profile.event, className: 'number', key: row => row.sampled,
        cell: row => profile.sampled ? amount(row) : 'unknown'},
      {title: 'Inclusive', className: 'number', key: row => row.inclusive,
        cell: row => format.percent(row.inclusive / whole)},
    ];
    Object.assign(this, {rows, matcher: null, shown: 15});
    this.body = html('tbody');
    this.foot = html('p', {class: 'under'});
    this.more = html('button', {click: () => this.showMore()}, 'Show more');
    this.tally = html('span', {class: 'soft'});
    this.leftOut = profile.function_count - rows.length;
    this.headers = this.columns.map(column => html('th', {class: column.className, scope: 'col'},
      column.key ? html('button', {click: () => this.sort(column)}, column.title) : column.title));
    const table = html('table', {class: 'functions'},
      html('thead', {}, html('tr', {}, this.headers)), this.body);
    this.element = html('div', {}, html('div', {class: 'scrolls'}, table),
      fill(this.foot, this.tally, this.more));
    this.sort(this.columns[2]);
  }

  sort(column) {
    const isNumber = column.className === 'number';
    this.descending = column === this.sortedBy ? !this.descending : isNumber;
    this.sortedBy = column;
    const direction = this.descending ? -1 : 1;
    const {key} = column;
    this.rows.sort((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))));
    for (const header of this.headers) header.removeAttribute('aria-sort');
    this.headers[this.columns.indexOf(column)].setAttribute('aria-sort',
      this.descending ? 'descending' : 'ascending');
    this.draw();
  }

  search(matcher) {
    this.matcher = matcher;
    this.draw();
  }

  showMore() {
    this.shown *= 4;
    this.draw();
  }

  draw() {
    const rows = this.matcher ? this.rows.filter(row => this.matcher(row.name)) : this.rows;
    const shown = rows.slice(0, this.shown);
    fill(this.body, shown.map(row => html('tr', {},
      this.columns.map(column => html('td', {class: column.className}, column.cell(row))))));
    this.more.hidden = shown.length === rows.length;
    fill(this.tally, !this.more.hidden && `${format.count(shown.length)} of `,
      format.counted(rows.length, this.matcher ? 'matching function' : 'function'), '.',
      this.leftOut > 0 && ` The ${format.count(this.leftOut)} smallest are left out of this ` +
        'page; tally report has them all.');
  }
}
