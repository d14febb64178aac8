// The left of the page: the nodes with their counts, the chosen node, and the errors of leaves.
"use strict";

const statuses = ["success", "running", "failure"];

class TreeView {
  rows = [];
  chosen = null; // the id of a node

  // ask sends a wish to the program.
  constructor(ask) {
    this.ask = ask;
    $("filter").oninput = () => this.filter();
  }

  setRows(nodes) {
    this.rows = nodes.map((node) => this.makeRow(node));
    $("rows").replaceChildren(...this.rows.map((row) => row.line));
    this.filter();
    this.showChosen();
  }

  makeRow(node) {
    const segments = statuses.map((status) => element("i", `segment ${status}`));
    const numbers = statuses.map((status) => element("td", `count ${status}`));
    const tags = element("span", "tags");
    const name = indented(element("button", "node", element("span", "guides"), nodeLabel(node), tags), node.depth);
    const source = element("td", "source", node.source);
    source.title = `${node.source}  ${node.text}`;
    const line = element("tr", "",
      element("td", "name", name), element("td", "share", element("div", "bar", ...segments)), ...numbers, source);
    line.onclick = () => this.choose(node.id);
    return { node, line, segments, numbers, tags };
  }

  // filter shows the nodes that match, under their ancestors.
  filter() {
    const wanted = $("filter").value.toLowerCase();
    let shownDepth = 0;
    for (const { node, line } of this.rows.toReversed()) {
      line.hidden = node.depth >= shownDepth && !`${plainLabel(node)} ${node.source}`.toLowerCase().includes(wanted);
      if (!line.hidden) shownDepth = node.depth;
    }
  }

  choose(id) {
    this.chosen = id;
    this.showChosen();
    if (id !== null) this.ask({ find: id });
  }

  // reveal chooses a node that may be out of sight.
  reveal(id) {
    this.choose(id);
    $("rows").querySelector(".chosen")?.scrollIntoView({ block: "center" });
  }

  showChosen() {
    const chosen = this.rows.find((row) => row.node.id === this.chosen);
    for (const row of this.rows) row.line.classList.toggle("chosen", row === chosen);
    $("node-hint").hidden = Boolean(chosen);
    $("node-details").hidden = !chosen;
    setText($("node-source"), chosen?.node.source ?? "");
    setText($("node-text"), chosen ? chosen.node.text || plainLabel(chosen.node) : "");
  }

  show(state) {
    const counts = state.counts ?? [];
    const sum = (three) => three[0] + three[1] + three[2];
    const longest = counts.reduce((most, three) => Math.max(most, sum(three)), 1);
    this.rows.forEach((row, k) => {
      row.line.classList.toggle("idle", sum(counts[k]) === 0);
      counts[k].forEach((count, status) => {
        setText(row.numbers[status], count ? grouped(count) : "·");
        row.numbers[status].classList.toggle("none", !count);
        row.segments[status].hidden = !count;
        row.segments[status].style.width = `${(100 * count) / longest}%`;
      });
    });
    this.showFound(state);
    $("faults").hidden = !state.faults;
    fill($("fault-list"), state.faults ?? [], (faults) =>
      faults.map((fault) => leafErrorItem(fault, `${plural(fault.times, "time")}, last at ${clock(fault.now)}`)));
  }

  showFound({ search, single }) {
    const hint = (text) => element("span", "hint", text);
    fill($("found"), [single, search?.node === this.chosen ? search : null], ([, found]) => {
      if (single) return [];
      if (!found?.agents) return [hint(found?.done ? "No agent was running it. Click it to look again." : "Looking for agents…")];
      return [hint("Follow one that was running it:"), ...found.agents.map(({ name, pin }) => button("chip", name, () => this.ask({ pin })))];
    });
  }

  // markAgent shows on the nodes what one agent does, or did.
  markAgent(moment) {
    // After a reload an id may be another node's. In a plugged tree it cannot, but names there may differ in their numbers.
    const key = ({ id, name }) => (id.includes("/") ? id : `${id} ${name}`);
    const marks = new Map(moment?.marks?.map((mark) => [key(mark), mark]));
    for (const { node, line, tags } of this.rows) {
      const mark = marks.get(key(node)) ?? {};
      const failed = moment?.errors?.some((error) => error.node === node.name && error.source === node.source);
      line.classList.toggle("runs", Boolean(mark.running));
      fill(tags, [mark, failed], () => [...markTags(mark), failed && tag("error")]);
    }
  }
}
