// Numbers as the commands print them, whatever the reader's locale.
/* exported format */
'use strict';

const format = {
  whole: new Intl.NumberFormat('en-US', {maximumFractionDigits: 0}),
  rough: new Intl.NumberFormat('en-US', {maximumSignificantDigits: 3}),
  steady: new Intl.NumberFormat('en-US',
    {minimumSignificantDigits: 3, maximumSignificantDigits: 3}),

  // A double cannot hold the last digits of the largest counts.
  count(value) {
    return (Math.abs(value) > Number.MAX_SAFE_INTEGER ? 'about ' : '') + this.whole.format(value);
  },

  counted(value, noun) {
    return `${this.count(value)} ${noun}${value === 1 ? '' : 's'}`;
  },

  percent(fraction) {
    if (fraction > 0 && fraction < 0.0005) return '<0.1%';
    if (fraction < 1 && fraction >= 0.9995) return '>99.9%';
    return `${(100 * fraction).toFixed(1)}%`;
  },

  change(fraction) {
    const size = Math.abs(100 * fraction).toFixed(1);
    return `${Number(size) === 0 ? '' : fraction < 0 ? '−' : '+'}${size}%`;
  },

  stepped(value, step, units, digits) {
    let unit = 0;
    for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= step;
    return (unit ? digits : this.rough).format(value) + units[unit];
  },

  // At most three digits, for charts.
  brief(value, unit, digits = this.rough) {
    if (value === 0) return '0';
    const [step, units] = {
      ns: [1000, [' ns', ' µs', ' ms', ' s']],
      bytes: [1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB']],
      count: [1000, ['', 'k', 'M', 'G', 'T']],
    }[unit === 'ns' || unit === 'bytes' ? unit : 'count'];
    return this.stepped(value, step, units, digits);
  },

  interval(low, high) {
    return [...new Set([this.percent(low), this.percent(high)])].join(' – ');
  },

  amount(value, unit) {
    if (unit === 'ns' || unit === 'bytes') return this.brief(value, unit, this.steady);
    const isSmallFraction = !Number.isInteger(value) && Math.abs(value) < 100;
    const number = isSmallFraction ? this.rough.format(value) : this.count(value);
    return unit ? `${number} ${unit}` : number;
  },

  // The end of a C++ or Rust name says most, so template arguments and then scopes give way first.
  shortName(name, letters) {
    if (name.length <= letters || name.includes('operator')) return name;
    let depth = 0;
    const bare = name.replace(/[<>]|[^<>]+/g, part => {
      if (part === '<') return depth++ ? '' : '<…>';
      if (part === '>' && depth) depth--;
      else if (!depth) return part;
      return '';
    });
    const scopes = bare.split(/::(?![^(]*\))/);
    let first = 0;
    while (first + 1 < scopes.length && scopes.slice(first).join('::').length >= letters) first++;
    return (first ? '…' : '') + scopes.slice(first).join('::');
  },

  module(path) {
    return path.slice(path.lastIndexOf('/') + 1);
  },
};
