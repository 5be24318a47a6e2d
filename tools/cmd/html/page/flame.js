// A flame graph that can be zoomed and searched, by mouse or keyboard.
/* global html, fill, format, tooltip */
/* exported FlameGraph, nameMatcher, searchBox */
'use strict';

// Text is looked for as it is, in any case; /text/ is a regular expression. Null for no search.
function nameMatcher(query) {
  const pattern = /^\/(.+)\/$/.exec(query);
  if (pattern) {
    try {
      const expression = new RegExp(pattern[1]);
      return name => expression.test(name);
    } catch (unfinished) {
      return () => false;
    }
  }
  const wanted = query.toLowerCase();
  return query ? name => name.toLowerCase().includes(wanted) : null;
}

function searchBox(search) {
  const box = html('input', {
    type: 'search', placeholder: 'Search: text or /regex/', 'aria-label': 'Search functions',
    spellcheck: 'false', input: () => search(nameMatcher(box.value)),
  });
  return box;
}

class FlameGraph {
  // `look(node)` gives {text, className, tone}, and `describe(node)` the content of a tooltip.
  constructor(look, describe) {
    Object.assign(this, {look, describe, matcher: null, cells: new Map()});
    this.canvas = html('div', {class: 'frames'});
    this.view = html('div', {
      class: 'flame', tabindex: 0, role: 'application', 'aria-label': 'Flame graph',
      click: event => this.withNodeAt(event, node => this.zoom(node)),
      mousemove: event => this.withNodeAt(event,
        node => tooltip.show(event.clientX, event.clientY, describe(node))),
      mouseleave: () => tooltip.hide(),
      blur: () => tooltip.hide(),
      keydown: event => this.press(event),
    }, this.canvas);
    this.found = html('output', {class: 'found'});
    this.spoken = html('div', {class: 'spoken', 'aria-live': 'polite'});
    const key = name => html('kbd', {}, name);
    const hint = html('span', {class: 'soft'}, 'Click a frame to zoom, or use the arrow keys ',
      'and ', key('Enter'), '. ', key('Esc'), ' zooms out, ', key('/'), ' searches.');
    this.element = html('div', {}, this.view, html('p', {class: 'under'}, hint, this.found),
      this.spoken);
    // Drawing changes the height, which must not happen while the browser reports sizes.
    new ResizeObserver(() => requestAnimationFrame(() => {
      if (this.view.clientWidth !== this.drawnWidth) this.draw();
    })).observe(this.view);
  }

  show(tree) {
    this.tree = tree;
    this.root = this.cursor = 0;
    this.search(this.matcher);
  }

  search(matcher) {
    this.matcher = matcher;
    this.matching = new Set(matcher
      ? this.tree.frames.filter(({kind, name}) => !/root|merged/.test(kind) && matcher(name)) : []);
    const {weight, mayBeMore} = this.tree.search(frame => this.matching.has(frame));
    const share = format.percent(weight / this.tree.weight[0] || 0);
    const none = mayBeMore ? 'No match outside the merged frames' : 'No match';
    const some = `Matches ${mayBeMore ? 'at least ' : ''}${share} of the whole graph`;
    fill(this.found, matcher && (weight ? some : none));
    this.view.classList.toggle('searching', Boolean(matcher));
    this.draw();
  }

  zoom(node) {
    this.root = this.cursor = node;
    tooltip.hide();
    this.draw();
  }

  withNodeAt(event, action) {
    if (event.target.dataset.node) action(Number(event.target.dataset.node));
    else tooltip.hide();
  }

  cell(node, left, width, extraClass) {
    const NARROWEST_TEXT = 28;
    const {text, className, tone} = this.look(node);
    const cell = document.createElement('div');
    const match = this.matching.has(this.tree.frame(node)) ? 'match' : '';
    cell.className = `frame ${className} ${match} ${extraClass}`;
    cell.style.cssText = `left:${100 * left}%;width:${100 * width}%;` +
      `--depth:${this.tree.depth[node]};--tone:${tone}`;
    cell.dataset.node = node;
    if (width * this.drawnWidth >= NARROWEST_TEXT) cell.textContent = text;
    this.cells.set(node, cell);
    return cell;
  }

  draw() {
    const MOST_CELLS = 4000;
    const {tree, root} = this;
    this.drawnWidth = this.view.clientWidth;
    if (!this.drawnWidth) return;
    const whole = tree.weight[root] || 1;
    let nodes = tree.heavyNodes(root, whole / this.drawnWidth);
    for (let pixels = 2; nodes.length > MOST_CELLS && pixels < 32; pixels *= 1.5) {
      nodes = tree.heavyNodes(root, pixels * whole / this.drawnWidth);
    }
    if (!nodes.includes(this.cursor) && this.cursor > root) nodes.push(this.cursor);

    this.cells.clear();
    fill(this.canvas, tree.ancestors(root).map(node => this.cell(node, 0, 1, 'ancestor')),
      nodes.map(node => this.cell(node, (tree.start[node] - tree.start[root]) / whole,
        tree.weight[node] / whole, '')));
    const deepest = nodes.reduce((depth, node) => Math.max(depth, tree.depth[node]), 0);
    this.canvas.style.setProperty('--depth', deepest + 1);
    this.cells.get(this.cursor).classList.add('cursor');
  }

  // Where a key takes the cursor, or undefined.
  step(key) {
    const {tree, cursor, root} = this;
    if (key === 'ArrowUp') return tree.parent[cursor];
    if (cursor < root) {
      const path = [...tree.ancestors(root), root];
      return key === 'ArrowDown' ? path[tree.depth[cursor] + 1] : undefined;
    }
    if (key === 'ArrowDown') {
      return tree.children(cursor).sort((a, b) => tree.weight[b] - tree.weight[a])[0];
    }
    const row = tree.heavyNodes(root, Number.MIN_VALUE).filter(
      node => tree.depth[node] === tree.depth[cursor]);
    return row[row.indexOf(cursor) + (key === 'ArrowLeft' ? -1 : 1)];
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Enter' || event.key === ' ') this.zoom(this.cursor);
    else if (event.key === 'Escape') this.zoom(0);
    else if (event.key.startsWith('Arrow')) this.moveTo(this.step(event.key));
    else return;
    event.preventDefault();
  }

  moveTo(node = this.cursor) {
    this.cells.get(this.cursor).classList.remove('cursor');
    this.cursor = node;
    if (!this.cells.has(node)) this.draw();
    const cell = this.cells.get(node);
    cell.classList.add('cursor');
    cell.scrollIntoView({block: 'nearest'});
    const {left, bottom} = cell.getBoundingClientRect();
    tooltip.show(left, bottom - 8, this.describe(node));
    fill(this.spoken, this.describe(node));
  }
}
