// Words for what a node did for one agent, and why.
"use strict";

// meanings is both the legend and the tooltips.
const meanings = {
  running: "The node was ticked and is not done, so it goes on in the next tick.",
  succeeded: "The node ended with success in this tick.",
  failed: "The node ended with failure in this tick.",
  skipped: "Its when did not pass, so the branch did not start.",
  stopped: "It was running, and was canceled before it ended.",
  stopping: "It has been asked to stop, and runs on until it is ready to.",
  holding: "It must not be interrupted now, as under a Commit. A parent that wants it stopped waits.",
  out: "The branch failed, so its Select skips it until its when is seen not to pass, or the Select ends.",
  cooling: "That much is left of its cooldown. Until then its when cannot pass.",
  remembered: "It was not asked in this tick. Its earlier answer stands until the signal that on: names is sent, or the time that every: gives is up.",
  asleep: "Only a signal, a deadline or a report can change what the agent does, so it costs a tick nothing. The total includes agents that are paused or have ended.",
  error: "A leaf returned an error.",
  gone: "The agent has been removed from its batch.",
};

function tag(kind, text = kind) {
  return Object.assign(element("span", `tag ${kind}`, text), { title: meanings[kind] ?? "" });
}

const spaced = (parts) => parts.filter(Boolean).flatMap((part) => [" ", part]);

// stateTags shows what lasts from tick to tick.
function stateTags(mark) {
  return [
    mark.values && tag("values", mark.values),
    mark.holding && tag("holding"),
    mark.out && tag("out"),
    mark.cooling && tag("cooling", `cooling ${mark.cooling.toFixed(1)}s`),
    mark.successes && tag("values", `succeeded ${mark.successes}×`),
  ].filter(Boolean);
}

const endings = (mark) => (mark.results ?? []).filter((result) => result !== "running");

// resultOf returns one word for what became of a node in a tick, or nothing if the tick did not reach it.
function resultOf(mark) {
  if (mark.running) return mark.stopping ? "stopping" : "running";
  if (endings(mark).length > 0) return endings(mark).at(-1);
  if (mark.stopped) return "stopped";
  return mark.answers?.some((answer) => !answer.yes) ? "skipped" : "";
}

// partsOf returns the parts of a node's conditions that were asked. An answer without parts stands for itself.
function partsOf(answer) {
  if (!answer.parts) return [answer];
  return answer.parts.map((part) => ({ ...part, remembered: part.remembered || answer.remembered }));
}

function partItem({ text, yes, values = [], remembered, error }) {
  const said = [error ? `error, ${error}` : yes ? "yes" : "no", ...values].join(", ");
  return element("span", `part ${yes ? "yes" : "no"}`,
    element("bdi", "", text), ": ", element("b", "", element("bdi", "", said)), remembered && " ", remembered && tag("remembered"));
}

const remark = (...words) => element("span", "remark", ...words);
const nodeName = (name) => element("bdi", "named", name);

// stopReason says for whom a node was stopped.
function stopReason(mark) {
  if (!mark.for) return null;
  return mark.for.id === mark.id ? remark("by its own when") : remark(mark.for.above ? "by " : "for ", nodeName(mark.for.name));
}

// failureReason says where a failure began, unless that was at the node itself just now.
function failureReason({ id, out, cause }) {
  if (!cause || (!out && cause.id === id)) return null;
  return remark(out ? `since ${clock(cause.at)}, when ` : "since ", nodeName(cause.name), " failed", cause.error && `: ${cause.error}`);
}

// whyItems tells all of what a tick asked and did at a node, beyond the one word of resultOf.
function whyItems(mark) {
  const earlier = [...(mark.stopped && mark.running ? ["stopped"] : []), ...(mark.results ?? [])];
  return [
    ...(mark.answers ?? []).flatMap(partsOf).map(partItem),
    earlier.length > 1 && remark(earlier.length > 4 ? `ticked ${mark.results.length} times` : earlier.join(", then ")),
    mark.remembered && tag("remembered"),
    stopReason(mark),
    ...stateTags(mark),
    failureReason(mark),
  ];
}

const failedAt = (moment, node) => moment?.errors?.some((error) => error.node === node.name && error.source === node.source);

function leafErrorItem(leafError, note) {
  return element("li", "leafError",
    tag("error"),
    element("span", "message", element("bdi", "where", leafError.node), " ", element("bdi", "", leafError.message)),
    element("span", "note", [note, leafError.source].filter(Boolean).join(" · ")));
}

// innermost returns the marks that pass a test and have no such mark below them. Marks come parents first.
function innermost(marks, test) {
  return marks.filter((mark, k) => {
    if (!test(mark)) return false;
    for (let below = k + 1; marks[below]?.depth > mark.depth; below++) if (test(marks[below])) return false;
    return true;
  });
}

// tips returns the running nodes that have no running child: what the agent is doing.
const tips = (moment) => innermost(moment.marks ?? [], (mark) => mark.running);

// causes returns a line for each node that tells how a change came about, given the change before it.
function causes(change, previous) {
  const marks = change.marks ?? [];
  const before = new Map(previous?.marks?.map((mark) => [mark.id, mark]));
  const ended = new Set(innermost(marks, (mark) => endings(mark).length > 0));
  const held = new Set(innermost(marks, (mark) => mark.holding));
  const lines = [];
  let stoppedDepth = Infinity; // of the stopped node that we are below
  for (const mark of marks) {
    const was = before.get(mark.id) ?? {};
    if (mark.depth <= stoppedDepth) stoppedDepth = Infinity;
    const stopped = (mark.stopped || (mark.stopping && !was.stopping)) && stoppedDepth === Infinity;
    if (stopped) stoppedDepth = mark.depth;
    const started = previous && mark.when && !was.running && mark.answers?.some((answer) => answer.yes) && mark.results;
    const tags = [
      started && !ended.has(mark) && tag("running", "started"),
      stopped && tag(mark.stopped ? "stopped" : "stopping"),
      ended.has(mark) && tag(endings(mark).at(-1)),
      held.has(mark) && !was.holding && tag("holding"),
      mark.out && !was.out && tag("out"),
      mark.cooling && !was.cooling && tag("cooling"),
      was.out && !mark.out && remark("no longer out"),
      was.cooling && !mark.cooling && remark("cooled down"),
    ].filter(Boolean);
    if (tags.length === 0) continue;
    // Only the parts that decided: those that agree with the whole answer.
    const decided = (mark.answers ?? []).filter((answer) => (answer.yes ? started : stopped || ended.has(mark)))
      .flatMap((answer) => partsOf(answer).filter((part) => answer.yes || !part.yes));
    lines.push([nodeName(mark.name), ...spaced([...tags, stopped && decided.length === 0 && stopReason(mark), ...decided.map(partItem)])]);
  }
  // A node whose only mark has run out has no mark now.
  const now = new Set(marks.map((mark) => mark.id));
  for (const was of before.values()) {
    if (!now.has(was.id) && was.cooling && change.state !== "gone") lines.push([nodeName(was.name), " ", remark("cooled down")]);
  }
  for (const error of change.errors ?? []) lines.push([nodeName(error.node), ...spaced([tag("error"), remark(error.message)])]);
  if (change.move) lines.push([remark(`moved from position ${change.move.from} to ${change.move.to}`)]);
  return lines;
}
