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
  // `look(node)` gives {text, mark, className, tone}, and `describe(node)` a tooltip's content.
  constructor(look, describe) {
    Object.assign(this, {look, describe, matcher: null, pieces: new Map()});
    this.canvas = html('div', {class: 'frames'});
    this.deeper = html('p', {class: 'soft'}, 'Zoom in on a frame to see any that lie deeper.');
    this.view = html('div', {
      class: 'flame', tabindex: 0, role: 'application', 'aria-label': 'Flame graph',
      click: event => this.withPieceAt(event, piece => this.zoom(piece)),
      mousemove: event => this.withPieceAt(event,
        piece => tooltip.show(event.clientX, event.clientY, this.explain(piece))),
      mouseleave: () => tooltip.hide(),
      blur: () => tooltip.hide(),
      keydown: event => this.press(event),
    }, this.canvas, this.deeper);
    this.found = html('output', {class: 'found'});
    this.spoken = html('div', {class: 'spoken', 'aria-live': 'polite'});
    const key = name => html('kbd', {}, name);
    const hint = html('span', {class: 'soft'}, 'Click a frame to zoom, or use the arrow keys ',
      'and ', key('Enter'), '. ', key('Esc'), ' zooms out, ', key('/'), ' searches.');
    this.element = html('div', {}, this.view, html('p', {class: 'under'}, hint, this.found),
      this.spoken);
    // Drawing changes the height, which must not happen while the browser reports sizes.
    new ResizeObserver(() => requestAnimationFrame(() => {
      if (this.view.offsetWidth !== this.drawnWidth) this.draw();
    })).observe(this.view);
  }

  show(tree) {
    this.tree = tree;
    this.top = tree.pieceOf(0);
    this.cursor = 0;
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

  zoom(piece) {
    this.top = piece;
    this.cursor = piece.node;
    tooltip.hide();
    this.draw();
    this.view.scrollTop = this.cursorCell.offsetTop - this.view.clientHeight / 3;
  }

  withPieceAt(event, action) {
    if (this.pieces.has(event.target)) action(this.pieces.get(event.target));
    else tooltip.hide();
  }

  explain(piece) {
    if (!piece.count) return this.describe(piece.node);
    return [html('b', {}, `${format.count(piece.count)} frames too narrow to draw`),
      html('p', {}, `Together ${format.percent(piece.weight / this.tree.weight[0])}. `,
        'Zoom in to see them.')];
  }

  cell(piece) {
    const LETTER_WIDTH = 6.8;
    const {tree, top} = this;
    const matches = frame => this.matching.has(frame);
    const {text, mark = '', className, tone} = piece.count
      ? {text: `${format.count(piece.count)} narrow frames`, className: 'narrow', tone: 0}
      : this.look(piece.node);
    const depth = tree.depth[piece.node];
    const isAncestor = depth < tree.depth[top.node];
    const left = isAncestor ? 0 : (piece.start - top.start) / top.weight || 0;
    const width = isAncestor || piece === top ? 1 : piece.weight / top.weight;

    const cell = document.createElement('div');
    cell.className = `frame ${className}${isAncestor ? ' ancestor' : ''}`;
    cell.style.cssText =
      `left:${100 * left}%;width:${100 * width}%;--depth:${depth};--tone:${tone}`;
    const letters = width * this.drawnWidth / LETTER_WIDTH;
    if (letters >= 6) cell.textContent = mark + format.shortName(text, letters - mark.length);
    if (this.matcher) {
      cell.classList.toggle('match',
        piece.count ? tree.holds(piece, matches) : matches(tree.frame(piece.node)));
    }
    this.pieces.set(cell, piece);
    return cell;
  }

  draw() {
    const MOST_CELLS = 3000;
    const MOST_ROWS = 200;
    const {tree, top} = this;
    this.drawnWidth = this.view.offsetWidth;
    if (!this.drawnWidth) return;
    // Zooming into joined frames must part them, however many and however alike they are.
    const most = top.count ? tree.weight[top.node] : Infinity;
    const lastRow = tree.depth[top.node] + MOST_ROWS;
    let below;
    for (let pixels = 2; !below || below.length > MOST_CELLS && pixels < 32; pixels *= 1.5) {
      below = tree.piecesOf(top, Math.min(most, pixels * top.weight / this.drawnWidth), lastRow);
    }
    const above = tree.ancestors(top.node).map(node => tree.pieceOf(node));
    const pieces = [...above, ...top.count ? [] : [top], ...below];

    this.pieces.clear();
    fill(this.canvas, pieces.map(piece => this.cell(piece)));
    const deepest = pieces.reduce((depth, {node}) => Math.max(depth, tree.depth[node]), 0);
    this.canvas.style.setProperty('--depth', deepest + 1);
    this.deeper.hidden = deepest < lastRow;
    this.placeCursor(this.cursor);
  }

  placeCursor(node) {
    const cells = [...this.pieces.keys()];
    if (this.cursorCell) this.cursorCell.classList.remove('cursor');
    this.cursorCell = cells.find(cell => this.pieces.get(cell).node === node) || cells[0];
    this.cursorCell.classList.add('cursor');
    this.cursor = this.pieces.get(this.cursorCell).node;
  }

  // The drawn node to which an arrow key leads, or undefined.
  step(key) {
    const {tree, cursor} = this;
    if (key === 'ArrowUp') return tree.parent[cursor];
    const drawn = [...this.pieces.values()].map(({node}) => node).sort((a, b) => a - b);
    if (key === 'ArrowDown') return drawn.find(node => node && tree.parent[node] === cursor);
    const row = drawn.filter(node => tree.depth[node] === tree.depth[cursor]);
    return row[row.indexOf(cursor) + (key === 'ArrowLeft' ? -1 : 1)];
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !this.cursorCell) return;
    if (event.key === 'Enter' || event.key === ' ') this.zoom(this.pieces.get(this.cursorCell));
    else if (event.key === 'Escape') this.zoom(this.tree.pieceOf(0));
    else if (event.key.startsWith('Arrow')) this.moveTo(this.step(event.key));
    else return;
    event.preventDefault();
  }

  moveTo(node = this.cursor) {
    this.placeCursor(node);
    this.cursorCell.scrollIntoView({block: 'nearest'});
    const piece = this.pieces.get(this.cursorCell);
    const {left, bottom} = this.cursorCell.getBoundingClientRect();
    tooltip.show(left, bottom - 8, this.explain(piece));
    fill(this.spoken, this.explain(piece));
  }
}
