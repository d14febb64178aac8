// What all parts of the page are made of. Names from the program only ever become text nodes.
"use strict";

const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// fill replaces an element's children only when what they show has changed, so that text stays selected.
const filledWith = new WeakMap();
function fill(target, data, children) {
  const key = JSON.stringify(data);
  if (filledWith.get(target) === key) return;
  filledWith.set(target, key);
  target.replaceChildren(...children(data).filter(Boolean));
}

// showEach gives a list a child for each item. It reuses the children, so that they keep the focus and a click is not lost.
function showEach(list, items, make, update) {
  const hadFocus = list.contains(document.activeElement);
  while (list.children.length > items.length) list.lastChild.remove();
  items.forEach((item, k) => update(list.children[k] ?? list.appendChild(make()), item));
  if (hadFocus && !list.contains(document.activeElement)) buttonsOf(list).at(-1)?.focus({ preventScroll: true });
}

const buttonsOf = (list) => [...list.querySelectorAll("button")].filter((button) => button.checkVisibility());

// withArrowKeys lets the keyboard move through a long list of buttons.
function withArrowKeys(list, moved = () => {}) {
  list.onkeydown = (event) => {
    const buttons = buttonsOf(list);
    const at = buttons.indexOf(event.target);
    const next = buttons[{ ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key]];
    if (!next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
    moved(next);
  };
}

const grouped = new Intl.NumberFormat("en-US").format;
const plural = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

// clock writes the game's time, which some programs take from the calendar.
function clock(seconds) {
  if (seconds > 1e9) return new Date(seconds * 1000).toISOString().slice(11, 22);
  return `${seconds.toFixed(2)}s`;
}

const plainLabel = (node) => (node.when ? `${node.when} => ${node.name}` : node.name);

// nodeLabel shows a node as it is written. bdi keeps right-to-left names from reordering their neighbours.
function nodeLabel(node) {
  return element("span", "label",
    node.plugged && element("bdi", "plugged", node.plugged), node.plugged && " ",
    node.when && element("bdi", "when", node.when), node.when && " ",
    element("span", "target", node.when && element("span", "arrow", "=>\u00a0"), element("bdi", "", node.name)));
}

function indented(target, depth) {
  target.style.setProperty("--depth", Math.min(depth, 20));
  return target;
}
