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

  // The node and those of its descendants that weigh at least `least`.
  heavyNodes(root, least) {
    const found = [root];
    for (let node = root + 1; node < this.end[root];) {
      if (this.weight[node] >= least) found.push(node++);
      else node = this.end[node];
    }
    return found;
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
