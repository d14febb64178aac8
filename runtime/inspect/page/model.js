// What the page knows and wants of each tree. Nothing here touches the document.
"use strict";

const maxChanges = 500;

// Following is the agent that the page follows in one tree.
class Following {
  choices = 0; // how often the user has chosen
  pending = null; // a choice that no tick has answered yet
  note = ""; // about the last answer
  refused = false;

  timeline = null;
  changes = [];
  frozen = null; // while scrubbing: the changes as they stood, and which is shown
  confirmed = false; // the program's last answer had this agent
  lost = false; // the program no longer knows it

  // choose asks for an agent by text, by pin or by both. The one that is followed stays until the other is found.
  choose({ agent = "", pin = "" }, inAddress = false) {
    Object.assign(this, { pending: { agent, pin, inAddress }, choices: this.choices + 1, note: "", refused: false });
  }

  // chooseTyped keeps to the agent in the title if that is what was typed, even if it has moved.
  chooseTyped(agent) {
    const same = this.confirmed && this.timeline.position >= 0 && agent === this.timeline.address;
    this.choose({ agent, pin: same ? this.timeline.pin : "" });
  }

  stop() {
    Object.assign(this, new Following(), { choices: this.choices + 1 });
  }

  // place is the agent as the address has it.
  get place() {
    if (this.pending?.inAddress) return { agent: this.pending.agent, pin: this.pending.pin };
    return { agent: this.timeline?.address ?? "", pin: this.timeline?.pin ?? "" };
  }

  set place({ agent, pin }) {
    if (agent === this.place.agent && pin === this.place.pin) return;
    if (agent) this.choose({ agent, pin }, true);
    else this.stop();
  }

  get query() {
    const { agent, pin } = this.pending ?? { agent: "", pin: this.timeline?.pin ?? "" };
    return { agent, pin, choice: this.choices, timeline: this.timeline?.pin ?? "", since: this.changes.at(-1)?.number ?? 0 };
  }

  // behind is true while a long history is still on its way.
  get behind() {
    return this.confirmed && this.changes.at(-1)?.number < this.timeline.current.number;
  }

  // take adds what a tick has seen, and returns the pending choice if that is now answered.
  take(sight, single) {
    const { answer, timeline } = sight ?? {};
    const answered = answer?.number === this.choices;
    const settled = answered ? this.pending : null;
    if (settled) Object.assign(this, { pending: null, note: answer.note ?? "", refused: Boolean(answer.refused) });
    if (timeline && timeline.pin !== this.timeline?.pin && (single || (settled && !answer.refused))) {
      Object.assign(this, { timeline, changes: [], frozen: null });
    }
    this.confirmed = Boolean(timeline) && timeline.pin === this.timeline?.pin;
    if (this.confirmed) {
      this.timeline = timeline;
      const joins = timeline.changes[0]?.number === this.changes.at(-1)?.number + 1;
      if (timeline.changes.length > 0) this.changes = [...(joins ? this.changes : []), ...timeline.changes].slice(-maxChanges);
    }
    if (answered || this.confirmed) this.lost = Boolean(this.timeline) && !this.confirmed;
    return settled;
  }

  get shownChanges() {
    return this.frozen?.changes ?? this.changes;
  }

  get moment() {
    return this.frozen ? this.frozen.changes[this.frozen.index] : this.timeline?.current;
  }

  scrubTo(index) {
    this.frozen = { changes: this.shownChanges, index };
  }
}

// Tree is one tab. It is kept while another is shown.
class Tree {
  state = {}; // the program's last answer
  connected = false; // which was to the last request
  rows = [];
  node = ""; // the id of the chosen one
  round = 0; // how often the user has chosen one
  filter = "";
  following = new Following();

  constructor(name) {
    this.name = name;
  }

  chooseNode(id) {
    this.node = id;
    this.round++;
  }

  // place is all that the address keeps.
  get place() {
    return { tree: this.name, node: this.node, ...(this.state.single ? {} : this.following.place), filter: this.filter };
  }

  set place({ node = "", agent = "", pin = "", filter = "" }) {
    if (node !== this.node) this.chooseNode(node);
    if (!this.state.single) this.following.place = { agent, pin };
    this.filter = filter;
  }

  get query() {
    return { tree: this.name, layout: this.state.layout ?? "", node: this.node, round: this.round, ...this.following.query };
  }

  // found is the agents at the chosen node, once the program has looked.
  get found() {
    const found = this.state.sight?.found;
    return found?.node === this.node && found.round === this.round ? found : null;
  }

  // take returns the choice of an agent that this state answers, if any.
  take(state) {
    if (state.layout !== this.state.layout) this.rows = state.rows ?? [];
    Object.assign(this, { state, connected: true });
    return this.following.take(state.sight, state.single);
  }

  disconnect() {
    this.connected = this.following.confirmed = false;
  }
}
