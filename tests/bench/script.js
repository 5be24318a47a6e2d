// Something for node to work on for a few seconds: JSON, regular expressions, sorting, recursion.
'use strict';

function tree(depth) {
    if (depth === 0) {
        return { name: `leaf ${Math.random().toString(36).slice(2)}` };
    }
    return { depth, children: [tree(depth - 1), tree(depth - 1)] };
}

function names(node) {
    return node.children ? node.children.flatMap(names) : [node.name];
}

function commonestPair(words) {
    const counts = new Map();
    for (const pair of words.join(' ').match(/[a-z]{2}/g)) {
        counts.set(pair, (counts.get(pair) || 0) + 1);
    }
    return [...counts].sort((a, b) => b[1] - a[1])[0][0];
}

const seconds = Number(process.argv[2] || 6);
while (process.cpuUsage().user < seconds * 1e6) {
    commonestPair(names(JSON.parse(JSON.stringify(tree(12)))).sort());
}
