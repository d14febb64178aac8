// What both halves of the page are made of. Names from the program only ever become text nodes.
"use strict";

const $ = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, text, onclick) {
  return Object.assign(element("button", className, text), { onclick });
}

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// fill replaces an element's children only when what they show has changed,
// so that they keep the focus and the selection, and a click is not lost.
const filledWith = new WeakMap();
function fill(target, data, children) {
  const key = JSON.stringify(data);
  if (filledWith.get(target) === key) return;
  filledWith.set(target, key);
  target.replaceChildren(...children(data).filter(Boolean));
}

const grouped = new Intl.NumberFormat("en-US").format;
const plural = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;

// clock writes the game's time, which some programs take from the calendar.
function clock(seconds) {
  if (seconds > 1e9) return new Date(seconds * 1000).toISOString().slice(11, 22);
  return `${seconds.toFixed(2)}s`;
}

const tag = (kind, text = kind) => element("span", `tag ${kind}`, text);

function markTags(mark) {
  return [
    mark.values && tag("values", mark.values),
    mark.holding && tag("holding"),
    mark.out && tag("out"),
    mark.cooling && tag("cooling", `cooling ${mark.cooling.toFixed(1)}s`),
    mark.successes && tag("values", `succeeded ${mark.successes}×`),
  ].filter(Boolean);
}

const plainLabel = (node) => (node.when ? `${node.when} => ${node.name}` : node.name);

// nodeLabel shows a node as it is written. bdi keeps right-to-left names from reordering their neighbours.
function nodeLabel(node) {
  const label = element("span", "label parts",
    node.plugged && element("bdi", "plugged", node.plugged),
    node.when && element("bdi", "when", node.when),
    node.when && element("span", "arrow", "=>"),
    element("bdi", "", node.name));
  label.title = plainLabel(node);
  return label;
}

function indented(target, depth) {
  target.style.setProperty("--depth", Math.min(depth, 20));
  return target;
}

function leafErrorItem(leafError, note) {
  return element("li", "leafError",
    tag("error"),
    element("span", "message", element("bdi", "where", leafError.node), " ", element("bdi", "", leafError.message)),
    element("span", "note", [note, leafError.source].filter(Boolean).join(" · ")));
}
