// node lint-css.js FILE...: checks style sheets against the grammar of CSS, with css-tree.
'use strict';

const css = require('css-tree');
const fs = require('fs');

// css-tree cannot tell the type of what these functions give, so only the property is checked.
const UNTYPED = /\b(var|min|max|clamp)\(/;

function complain(path, line, text) {
  console.error(`${path}:${line}: ${text}`);
  process.exitCode = 1;
}

function errorIn(declaration) {
  if (declaration.property.startsWith('--')) return null;
  return UNTYPED.test(css.generate(declaration.value))
    ? css.lexer.checkPropertyName(declaration.property)
    : css.lexer.matchDeclaration(declaration).error;
}

for (const path of process.argv.slice(2)) {
  const sheet = css.parse(fs.readFileSync(path, 'utf8'),
    {positions: true, onParseError: error => complain(path, error.line, error.message)});
  for (const declaration of css.findAll(sheet, node => node.type === 'Declaration')) {
    const error = errorIn(declaration);
    if (error) complain(path, declaration.loc.start.line, error.message);
  }
}
