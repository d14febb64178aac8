// The table of nodes: their counts, and what the followed agent did at each.
"use strict";

const statuses = ["success", "running", "failure"];

// searchable drops case and spaces, so that neither has to be typed exactly.
const searchable = (text) => text.toLowerCase().replace(/\s+/g, "");

class TreeView {
  rows = [];
  drawn = {}; // what the rows show, so that a large tree is redrawn only where it must be

  constructor(page) {
    this.page = page;
    $("filter").oninput = () => page.setFilter($("filter").value);
    $("unfilter").onclick = () => {
      page.setFilter("");
      $("filter").focus();
    };
    withArrowKeys($("rows"));
    addEventListener("resize", () => this.fit());
  }

  draw({ rows, filter, node, state, following }) {
    const next = { rows, filter, node, counts: state.counts, moment: following.moment };
    const changed = (part) => rows !== this.drawn.rows || next[part] !== this.drawn[part];
    // Following an agent gives each when another line, which would push the chosen row away.
    const keepsInView = Boolean(next.moment) !== Boolean(this.drawn.moment) && this.chosenInView();
    if (changed("rows")) this.setRows(rows);
    if (changed("filter")) this.drawFilter(filter);
    if (changed("counts")) this.drawCounts(next.counts ?? []);
    if (changed("moment")) this.drawAgent(next.moment);
    if (changed("node")) this.drawChosen(node);
    this.drawn = next;
    this.fit();
    if (keepsInView) this.scrollToChosen();
  }

  // fit leaves the names about 300 pixels beside the other columns, or else a line of their own.
  fit() {
    $("tree").classList.toggle("stacked", innerWidth < (this.drawn.moment ? 720 : 560));
  }

  // setRows keeps the rows that are still there, since a plugged tree comes and goes at any time.
  setRows(nodes) {
    const old = new Map(this.rows.map((row) => [row.key, row]));
    this.rows = nodes.map((node) => old.get(JSON.stringify(node)) ?? this.makeRow(node));
    const kept = new Set(this.rows);
    for (const row of old.values()) if (!kept.has(row)) row.line.remove();
    let next = $("rows").firstChild;
    for (const { line } of this.rows) {
      if (line === next) next = next.nextSibling;
      else $("rows").insertBefore(line, next);
    }
  }

  makeRow(node) {
    const segments = statuses.map((status) => element("i", `segment ${status}`));
    const numbers = statuses.map((status) => element("td", `count ${status}`));
    const notes = element("span", "notes");
    const result = element("td", "result");
    const button = element("button", "node", nodeLabel(node), notes);
    const source = Object.assign(element("td", "source", node.source), { title: `${node.source}  ${node.text}` });
    const line = element("tr", node.when ? "guarded" : "",
      indented(element("td", "name", button), node.depth), result, element("td", "share", element("div", "bar", ...segments)), ...numbers, source);
    line.onclick = () => this.page.chooseNode(node.id);
    const texts = [node.plugged ?? "", plainLabel(node), node.source, node.text].map(searchable);
    return { node, key: JSON.stringify(node), texts, line, button, segments, numbers, notes, result };
  }

  // drawFilter shows the nodes that match, under their ancestors.
  drawFilter(filter) {
    if ($("filter").value !== filter) $("filter").value = filter;
    const wanted = searchable(filter);
    let shownDepth = 0;
    for (const { node, line, texts } of this.rows.toReversed()) {
      line.hidden = node.depth >= shownDepth && !texts.some((text) => text.includes(wanted));
      if (!line.hidden) shownDepth = node.depth;
    }
    $("no-match").hidden = !wanted || this.rows.length === 0 || this.rows.some((row) => !row.line.hidden);
    setText($("no-match-text"), `No node has “${filter.trim()}” in its name, its when or its source line.`);
  }

  drawChosen(id) {
    const before = $("rows").querySelector(".chosen");
    for (const { node, line, button } of this.rows) {
      line.classList.toggle("chosen", node.id === id);
      button.ariaCurrent = node.id === id ? "true" : null;
    }
    if ($("rows").querySelector(".chosen") !== before) this.scrollToChosen();
  }

  chosenInView() {
    const row = $("rows").querySelector(".chosen")?.getBoundingClientRect();
    return Boolean(row) && row.bottom > $("filter").getBoundingClientRect().bottom + 10 && row.top < $("tree").getBoundingClientRect().bottom;
  }

  // scrollToChosen moves only the table, and only if it must.
  scrollToChosen() {
    const line = $("rows").querySelector(".chosen:not([hidden])");
    if (line && !this.chosenInView()) $("tree").scrollTop += line.getBoundingClientRect().top - $("tree").getBoundingClientRect().top - $("tree").clientHeight / 2;
  }

  // reveal brings the chosen row into view, and reports whether the filter allows that.
  reveal() {
    const line = $("rows").querySelector(".chosen");
    line?.scrollIntoView({ block: "center" });
    return !line?.hidden;
  }

  drawCounts(counts) {
    const sum = (three) => three[0] + three[1] + three[2];
    const longest = counts.reduce((most, three) => Math.max(most, sum(three)), 1);
    this.rows.forEach((row, k) => {
      const key = `${counts[k]} ${sum(counts[k]) && longest}`;
      if (row.counted === key) return;
      row.counted = key;
      row.line.classList.toggle("idle", sum(counts[k]) === 0);
      counts[k].forEach((count, status) => {
        setText(row.numbers[status], count ? grouped(count) : "·");
        row.numbers[status].classList.toggle("none", !count);
        row.segments[status].hidden = !count;
        row.segments[status].style.width = `${(100 * count) / longest}%`;
      });
    });
    $("tree").style.setProperty("--digits", Math.max(grouped(longest).length, 7));
  }

  // drawAgent shows on the nodes what one agent does or did, and why.
  drawAgent(moment) {
    // After a reload an id may be another node's. In a plugged tree it cannot, but names there may differ in their numbers.
    const key = ({ id, name }) => (id.includes("/") ? id : `${id} ${name}`);
    const marks = new Map(moment?.marks?.map((mark) => [key(mark), mark]));
    $("tree").classList.toggle("following", Boolean(moment));
    for (const { node, line, notes, result } of this.rows) {
      const mark = marks.get(key(node)) ?? {};
      const failed = failedAt(moment, node);
      line.classList.toggle("runs", Boolean(mark.running));
      fill(result, resultOf(mark), (word) => [word && tag(word)]);
      fill(notes, [mark, failed], () => spaced([...whyItems(mark), (failed || mark.error) && tag("error"), mark.error && remark(mark.error)]));
    }
  }
}
