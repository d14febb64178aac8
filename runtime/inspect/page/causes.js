// How one change of an agent came about, in a few lines.
"use strict";

// events returns the tags for what a tick did at each node, as far as that tells how a change came about.
function events(marks, before, first) {
  const ended = new Set(innermost(marks, (mark) => endings(mark).length > 0));
  let stoppedDepth = Infinity; // of the stopped node that we are below
  return marks.map((mark) => {
    const was = before.get(mark.id) ?? {};
    if (mark.depth <= stoppedDepth) stoppedDepth = Infinity;
    const stopped = (mark.stopped || (mark.stopping && !was.stopping)) && stoppedDepth === Infinity;
    if (stopped) stoppedDepth = mark.depth;
    const started = !first && mark.when && mark.results && !was.running && !ended.has(mark);
    const tags = [
      stopped && tag(mark.stopped ? "stopped" : "stopping"),
      started && element("span", "tag running", "started"),
      ended.has(mark) && tag(endings(mark).at(-1)),
    ].filter(Boolean);
    // Answers say nothing of why a branch ended by itself, nor of why another stopped it.
    const decided = started || (stopped ? mark.for?.id === mark.id : !was.running || !mark.when);
    return tags.length === 0 ? [] : [...tags, ...(decided && mark.answers ? answerItems(mark.answers) : [stopped && stopReason(mark)])];
  });
}

// causes returns a line for each node that has a part in a change, given the change before it.
function causes(change, previous) {
  const marks = change.marks ?? [];
  const before = new Map(previous?.marks?.map((mark) => [mark.id, mark]));
  const held = new Set(innermost(marks, (mark) => mark.holding));
  const happened = change.explained === change.now ? events(marks, before, !previous) : [];
  const lines = marks.map((mark, k) => {
    const was = before.get(mark.id) ?? {};
    before.delete(mark.id);
    return [mark.name, [
      ...(happened[k] ?? []),
      mark.values && mark.values !== was.values && tag("values", mark.values),
      held.has(mark) && !was.holding && tag("holding"),
      mark.out && !was.out && tag("out"),
      mark.cooling && !was.cooling && tag("cooling"),
      was.out && !mark.out && remark("no longer out"),
      was.cooling && !mark.cooling && remark("cooled down"),
    ]];
  });
  // What is left has no mark now.
  if (change.state === "running") lines.push(...[...before.values()].map((was) => [was.name, [was.cooling && remark("cooled down")]]));
  lines.push(...(change.errors ?? []).map((error) => [error.node, [tag("error"), remark(error.message)]]));
  return [
    ...lines.filter(([, items]) => items.some(Boolean)).map(([name, items]) => [nodeName(name), ...spaced(items)]),
    change.move && [remark(`moved from position ${change.move.from} to ${change.move.to}`)],
  ].filter(Boolean);
}
