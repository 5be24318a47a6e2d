// A call tree as the page holds it: columns with a row per node, parents before their children.
/* exported Tree */
'use strict';

class Tree {
  // `weights` is the column that decides widths. Without `withGaps`, gaps weigh nothing.
  constructor(columns, frames, weights, withGaps) {
    this.columns = columns;
    this.frames = frames;
    this.depth = columns.depth;
    this.size = columns.depth.length;
    this.weight = Float64Array.from(weights);
    this.parent = new Int32Array(this.size);
    this.start = new Float64Array(this.size);
    this.end = new Int32Array(this.size).fill(this.size); // the first node after its descendants

    const path = [0];
    const filled = new Float64Array(this.size);
    for (let node = 1; node < this.size; node++) {
      while (path.length > this.depth[node]) this.end[path.pop()] = node;
      const parent = this.parent[node] = path[path.length - 1];
      if (!withGaps && this.frame(node).isGap) this.weight[node] = 0;
      this.start[node] = this.start[parent] + filled[parent];
      filled[parent] += this.weight[node];
      path.push(node);
    }
    this.weight[0] = filled[0];
  }

  frame(node) {
    return this.frames[this.columns.frame[node]];
  }

  // Those that have any width.
  children(node) {
    const found = [];
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) {
      if (this.weight[child] > 0) found.push(child);
    }
    return found;
  }

  ancestors(node) {
    const found = [];
    while (node) found.push(node = this.parent[node]);
    return found.reverse();
  }

  // A piece is {node, start, weight}. With a `count`, it is that many siblings from `node` on.
  pieceOf(node) {
    return {node, start: this.start[node], weight: this.weight[node]};
  }

  // What lies below a piece, or within one that stands for several. Neighbours lighter than `least`
  // are joined, because leaving them out would make their parent look as if it did their work.
  piecesOf(top, least, deepest) {
    const pieces = [];
    const parents = [top.count ? this.parent[top.node] : top.node];
    while (parents.length) {
      let joined = null;
      for (const child of this.children(parents.pop())) {
        const piece = this.pieceOf(child);
        if (piece.start < top.start || piece.start >= top.start + top.weight) continue;
        if (piece.weight >= least || this.frame(child).isGap) {
          pieces.push(piece);
          if (this.depth[child] < deepest) parents.push(child);
          joined = null;
        } else if (joined) {
          joined.weight += piece.weight;
          joined.count++;
        } else {
          pieces.push(joined = {...piece, count: 1});
        }
      }
    }
    return pieces.filter(piece => piece.weight >= least || !piece.count);
  }

  // Whether any frame within a piece matches.
  holds({node, count}, matches) {
    let end = node;
    for (let left = count; left; end = this.end[end]) left -= this.weight[end] > 0;
    for (let at = node; at < end; at++) {
      if (matches(this.frame(at))) return true;
    }
    return false;
  }

  // A stack counts once, however many of its frames match. Merged frames may hide more.
  search(matches) {
    let weight = 0;
    let mayBeMore = false;
    for (let node = 1; node < this.size;) {
      if (matches(this.frame(node))) {
        weight += this.weight[node];
        node = this.end[node];
      } else {
        mayBeMore = mayBeMore || this.frame(node).kind === 'merged';
        node++;
      }
    }
    return {weight, mayBeMore};
  }
}
