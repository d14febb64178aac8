// The right of the page: the agent that is followed, and its history.
"use strict";

const maxChanges = 500;

// tips returns the running nodes that have no running child: what the agent is doing.
function tips(moment) {
  const running = (moment.marks ?? []).filter((mark) => mark.running);
  return running.filter((mark, k) => !(running[k + 1]?.depth > mark.depth));
}

class AgentView {
  timeline = null;
  lost = false; // the program no longer follows the agent for us
  changes = [];
  frozen = null; // while scrubbing: the changes as they stood, and which is shown

  constructor(ask, tree) {
    this.tree = tree;
    $("pick").onsubmit = (event) => {
      event.preventDefault();
      ask({ position: $("position").valueAsNumber });
    };
    $("scrub").oninput = () => this.scrubTo($("scrub").valueAsNumber);
    $("live").onclick = () => {
      this.frozen = null;
      this.draw();
    };
  }

  // known tells the program which changes it need not send again.
  get known() {
    return this.timeline && !this.lost ? { timeline: this.timeline.pin, since: this.timeline.current.number } : {};
  }

  reset() {
    Object.assign(this, { timeline: null, lost: false, changes: [], frozen: null });
  }

  show({ timeline, single, waiting }) {
    if (timeline) {
      if (this.lost || timeline.pin !== this.timeline?.pin) this.reset();
      this.timeline = timeline;
      this.changes = [...this.changes, ...timeline.changes].slice(-maxChanges);
    }
    $("pick").hidden = single;
    let hint = "";
    if (waiting || (single && !this.timeline)) hint = "Waiting for the next tick.";
    else if (!this.timeline) hint = "Give an agent's position, or click a node to find agents there.";
    else if (this.lost) hint = "The connection was lost, so this agent is no longer followed.";
    else if (!this.timeline.name && this.timeline.current.state === "gone") hint = "There is no such agent. It may have just died.";
    setText($("agent-hint"), hint);
    this.draw();
  }

  scrubTo(index) {
    this.frozen = { changes: this.frozen?.changes ?? this.changes, index };
    this.draw();
    $("changes").querySelector(".shown").scrollIntoView({ block: "nearest" });
  }

  draw() {
    const known = Boolean(this.timeline && (this.timeline.name || this.timeline.position >= 0));
    const moment = this.frozen ? this.frozen.changes[this.frozen.index] : this.timeline?.current;
    $("agent-details").hidden = $("history").hidden = !known;
    this.tree.markAgent(moment);
    if (known) {
      this.drawMoment(moment);
      this.drawHistory();
    }
  }

  drawMoment(moment) {
    const { name, position } = this.timeline;
    const marks = moment.marks ?? [];
    const where = position >= 0 && name !== String(position) && !$("pick").hidden ? `position ${position} · ` : "";
    setText($("agent-name"), name === String(position) || /^\d+$/.test(name) ? `Agent ${name}` : name);
    fill($("agent-state"), moment.state, (state) => [tag(state)]);
    setText($("agent-when"), `${where}${this.frozen ? "as it was at" : "at"} ${clock(moment.now)}`);
    fill($("path"), marks.filter((mark) => mark.running), (path) => {
      const last = new Set(tips({ marks: path }));
      return path.map((mark) => {
        const item = element("li", last.has(mark) ? "tip" : "", nodeLabel(mark), ...markTags(mark));
        item.onclick = () => this.tree.reveal(mark.id);
        return indented(item, mark.depth);
      });
    });
    fill($("aside"), marks.filter((mark) => !mark.running), (rest) =>
      rest.map((mark) => element("li", "", ...markTags(mark), nodeLabel(mark))));
    fill($("leafErrors"), moment.errors ?? [], (errors) => errors.map((error) => leafErrorItem(error)));
  }

  drawHistory() {
    const changes = this.frozen?.changes ?? this.changes;
    const shown = this.frozen?.index ?? changes.length - 1;
    Object.assign($("scrub"), { max: changes.length - 1, value: shown });
    $("live").disabled = !this.frozen;
    setText($("history-place"), this.frozen ? `change ${shown + 1} of ${changes.length}` : plural(changes.length, "change"));

    // The newest is on top. Items are kept from one drawing to the next, and only the ends change.
    const list = $("changes");
    const wanted = new Set(changes);
    for (const item of [...list.children]) if (!wanted.has(item.change)) item.remove();
    for (const change of changes.slice(list.children.length)) list.prepend(this.changeItem(change));
    for (const item of list.children) item.classList.toggle("shown", item.change === changes[shown]);
  }

  changeItem(change) {
    const kinds = ["holding", "out", "cooling"].filter((kind) => change.marks?.some((mark) => mark[kind]));
    const item = element("li", "",
      element("span", "time", clock(change.now)),
      element("bdi", "label", tips(change).map((mark) => mark.name).join(" + ")),
      change.state !== "running" && tag(change.state),
      ...kinds.map((kind) => tag(kind)),
      change.errors && tag("error"));
    const onclick = () => this.scrubTo((this.frozen?.changes ?? this.changes).indexOf(change));
    return Object.assign(item, { change, onclick });
  }
}
