// Building the page. Strings only ever become text nodes, so no name can turn into markup.
/* exported html, svg, fill, section, chooser, toggle, factList, dataTable, tooltip */
'use strict';

// Replaces an element's children. Lists are flattened; null, false and '' are left out.
function fill(element, ...children) {
  element.textContent = '';
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

// An attribute whose value is a function is a listener; one that is false is left out.
function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function section(id, title, controls, ...children) {
  const header = html('header', {}, html('h2', {}, title), html('div', {class: 'tools'}, controls));
  return html('section', {id}, header, children);
}

// A menu that reports the index chosen. With a single choice there is nothing to show.
function chooser(label, choices, selected, choose) {
  const options = choices.map((text, i) => html('option', {selected: i === selected}, text));
  const menu = html('select', {name: label, change: () => choose(menu.selectedIndex)}, options);
  return choices.length > 1 && html('label', {}, label, menu);
}

function toggle(label, set) {
  const box = html('input', {type: 'checkbox', name: label, change: () => set(box.checked)});
  return html('label', {}, box, label);
}

// Pairs without a value are left out.
function factList(pairs) {
  return html('dl', {}, pairs.filter(([, value]) => value).map(
    ([key, value]) => [html('dt', {}, key), html('dd', {}, value)]));
}

// Columns are {title, numeric}, and each row is a list of cells.
function dataTable(columns, rows) {
  const align = i => ({class: columns[i].numeric ? 'number' : false});
  return html('div', {class: 'scrolls'}, html('table', {},
    html('thead', {}, html('tr', {}, columns.map(({title}, i) => html('th', align(i), title)))),
    html('tbody', {}, rows.map(
      cells => html('tr', {}, cells.map((cell, i) => html('td', align(i), cell)))))));
}

const tooltip = {
  element: document.getElementById('tooltip'),

  show(x, y, ...children) {
    const margin = 14;
    const {style} = fill(this.element, children);
    this.element.hidden = false;
    style.left = style.top = '0';
    const {width, height} = this.element.getBoundingClientRect();
    const room = document.documentElement.clientWidth - width - margin;
    const fitsBelow = y + margin + height < window.innerHeight;
    style.left = `${Math.max(0, Math.min(x + margin, room))}px`;
    style.top = `${Math.max(0, fitsBelow ? y + margin : y - 2 * margin - height)}px`;
  },

  hide() {
    this.element.hidden = true;
  },

  // The attributes that give an element a tooltip, made when it is needed.
  on(content) {
    return {
      mousemove: event => this.show(event.clientX, event.clientY, content()),
      mouseleave: () => this.hide(),
    };
  },
};
