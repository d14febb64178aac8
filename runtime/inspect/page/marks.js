// Words for what a node did for one agent, and why.
"use strict";

// meanings is both the legend and the tooltips.
const meanings = {
  running: "The node was ticked and is not done, so it goes on in the next tick.",
  succeeded: "The node ended with success in this tick.",
  failed: "The node ended with failure in this tick.",
  skipped: "Its when was asked, and the branch did not run: the when did not pass, the branch is out, or another came first.",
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
  return mark.answers && !mark.results ? "skipped" : "";
}

const remark = (...words) => element("span", "remark", ...words);
const nodeName = (name) => element("bdi", "named", name);

function partItem({ text, yes, values, remembered, error }) {
  const said = error ? `error, ${error}` : [yes ? "yes" : "no", values?.join(" and ")].filter(Boolean).join(", ");
  return element("span", `part ${yes ? "yes" : "no"}`,
    element("bdi", "", text), ": ", element("b", "", element("bdi", "", said)), ...spaced([remembered && tag("remembered")]));
}

// partItems shows the parts of a condition that were asked, and the whole where those do not say it all.
function partItems(answer) {
  const parts = answer.parts ?? [];
  const told = parts.length > 0 && !answer.error && (!answer.remembered || parts.some((part) => part.remembered));
  return [...parts, ...(told ? [] : [answer])].map(partItem);
}

// answerItems leaves out an asking that went just as the one before.
function answerItems(answers = []) {
  return answers.filter((answer, k) => JSON.stringify(answer) !== JSON.stringify(answers[k - 1]))
    .flatMap((answer, k) => [k > 0 && remark("then"), ...partItems(answer)]);
}

// stopReason says what stopped a node. lead comes first, for where no tag beside it says that it was stopped.
function stopReason({ id, when, for: reason }, lead = "") {
  if (!reason) return null;
  return reason.id === id && reason.name === when ? remark("by its when") : remark(lead, "by ", nodeName(reason.name));
}

// failureReason says where a failure began, unless that was at the node itself just now.
function failureReason({ id, out, cause }) {
  if (!cause || (!out && cause.id === id)) return null;
  const words = out ? [`since ${clock(cause.at)}, when `, nodeName(cause.name), " failed"] : ["failed at ", nodeName(cause.name)];
  return remark(...words, cause.error && `: ${cause.error}`);
}

// whyItems tells all of what a tick asked and did at a node, beyond the one word of resultOf.
function whyItems(mark) {
  const results = mark.results ?? [];
  return [
    ...answerItems(mark.answers),
    results.length > 1 && remark(results.length > 3 ? `ticked many times, and ${results.at(-1)} last` : results.join(", then ")),
    mark.remembered && tag("remembered"),
    mark.stopped && resultOf(mark) !== "stopped" && tag("stopped"),
    stopReason(mark, mark.stopped ? "stopped " : "asked to stop "),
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
