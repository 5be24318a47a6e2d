// The frame that the small charts share: a title, a scale from zero, and labels along the foot.
/* global html, svg, format */
/* exported Chart */
'use strict';

const ROUND_STEPS = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10, 12];

class Chart {
  constructor(title, unit, highest) {
    Object.assign(this, {title, unit, left: 50, right: 288, top: 20, bottom: 116});
    // The top is a round number in the unit in which it will be shown.
    const base = unit === 'bytes' ? 1024 ** Math.floor(Math.log2(highest || 1) / 10) : 1;
    const power = base * 10 ** Math.floor(Math.log10((highest || 1) / base));
    this.ceiling = power * ROUND_STEPS.find(step => step * power >= highest);
  }

  // `fraction` runs from 0 at the left to 1 at the right.
  x(fraction) {
    return this.left + fraction * (this.right - this.left);
  }

  y(value) {
    return this.bottom - value / this.ceiling * (this.bottom - this.top);
  }

  footLabel(fraction, text, anchor = 'middle') {
    return svg('text', {x: this.x(fraction), y: this.bottom + 16, 'text-anchor': anchor}, text);
  }

  // `summary` stands beside the title, and is what a screen reader gets of the picture.
  figure(summary, ...marks) {
    const grid = [0, this.ceiling / 2, this.ceiling].map(value => [
      svg('path', {class: 'grid', d: `M${this.left} ${this.y(value)}H${this.right}`}),
      svg('text', {x: this.left - 6, y: this.y(value) + 4, 'text-anchor': 'end'},
        format.brief(value, this.unit)),
    ]);
    return html('figure', {},
      html('figcaption', {}, html('span', {class: 'name'}, this.title),
        html('span', {class: 'soft'}, summary)),
      svg('svg', {viewBox: '0 0 290 136', role: 'img', 'aria-label': `${this.title}: ${summary}`},
        grid, marks));
  }
}
