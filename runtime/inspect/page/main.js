// Asks the program for its state, again and again, keeps the address in step, and hands both to the views.
"use strict";

const pollMs = 150;
const retryMs = 600;
const patienceMs = 3000; // after this, a program is taken for stopped, or for no longer ticking

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const newID = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

class Page {
  id = newID();
  names = []; // of the program's trees
  trees = new Map(); // by name
  tree = new Tree(null); // the one that is shown
  problem = ""; // why the last request failed
  contacted = false;
  lastTickAt = -Infinity;
  typing = false; // the last entry of the browser's history was made by the filter
  hurry = false; // the user wants something that the last request did not ask for
  wake = () => {};

  constructor() {
    this.treeView = new TreeView(this);
    this.views = [this.treeView, new NodeView(this), new AgentView(this), new HistoryView(this)];
    $("meanings").append(...Object.entries(meanings).flatMap(([kind, text]) => [element("dt", "", tag(kind)), element("dd", "", text)]));
    $("skip").onclick = () => buttonsOf($("side"))[0]?.focus();
    new ResizeObserver(() => document.documentElement.style.setProperty("--top", `${$("top").offsetHeight}px`)).observe($("top"));
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("pagehide", () => {
      fetch(`?${new URLSearchParams({ leave: "", page: this.id })}`, { keepalive: true }).catch(() => {});
    });
    addEventListener("pageshow", ({ persisted }) => {
      if (persisted) this.id = newID();
    });
    this.followAddress();
  }

  // followAddress shows what the address names. While the program lacks that tree, its first one stands in.
  followAddress() {
    const place = readAddress();
    const name = this.nameFor(place);
    if (name !== undefined) {
      this.show(name);
      if (name === (place.tree ?? name)) this.tree.place = place;
    }
    this.typing = false;
    this.refresh();
  }

  nameFor({ tree }) {
    return this.names.length === 0 || this.names.includes(tree) ? tree : this.names[0];
  }

  show(name) {
    if (name === this.tree.name) return;
    if (!this.trees.has(name)) this.trees.set(name, new Tree(name));
    this.tree.disconnect();
    this.tree = this.trees.get(name);
    this.lastTickAt = -Infinity;
  }

  // writeAddress either pushes an entry onto the browser's history, or replaces the last.
  writeAddress(how) {
    const parts = Object.entries(this.tree.place).filter(([key, value]) => value || key === "tree");
    const hash = `#${new URLSearchParams(parts)}`;
    if (this.tree.name === null || hash === location.hash) return;
    history[`${how}State`](null, "", hash);
    if (how === "push") this.typing = false;
  }

  // change does what the user has asked of the tree that is shown.
  change(edit, how) {
    edit(this.tree);
    if (how) this.writeAddress(how);
    this.refresh();
  }

  chooseNode(id) {
    this.change((tree) => tree.chooseNode(id), "push");
  }

  revealNode(id) {
    this.chooseNode(id);
    if (this.treeView.reveal()) return;
    this.change((tree) => (tree.filter = ""), "replace");
    this.treeView.reveal();
  }

  // setFilter makes one step back of all that is typed in a row.
  setFilter(text) {
    this.change((tree) => (tree.filter = text), this.typing ? "replace" : "push");
    this.typing = true;
  }

  refresh() {
    this.draw();
    this.hurry = true;
    this.wake();
  }

  async run() {
    for (;;) {
      this.hurry = false;
      await this.poll();
      this.draw();
      if (this.hurry || this.tree.following.behind) continue;
      await new Promise((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, this.problem ? retryMs : pollMs);
      });
    }
  }

  async poll() {
    const tree = this.tree;
    const query = new URLSearchParams({ state: "", page: this.id, ...(tree.name === null ? {} : tree.query) });
    let state;
    try {
      const response = await fetch(`?${query}`, { signal: AbortSignal.timeout(patienceMs) });
      this.problem = response.status === 429 ? await response.text() : "";
      if (!this.problem) state = await response.json();
    } catch {
      this.problem = "The program does not answer. This is what it last sent; the page will pick up when it is back.";
    }
    this.contacted = true;
    if (tree !== this.tree) return;
    if (state?.layout) this.take(state);
    else tree.disconnect();
    if (!state) return;
    this.names = state.trees ?? [];
    if (this.names.length > 0 && this.nameFor(readAddress()) !== tree.name) this.followAddress();
  }

  take(state) {
    if (this.tree.connected && state.ticks > this.tree.state.ticks) this.lastTickAt = performance.now();
    const choice = this.tree.take(state);
    if (choice && this.tree.following.timeline) this.writeAddress(choice.inAddress ? "replace" : "push");
  }

  draw() {
    document.body.classList.toggle("single", Boolean(this.tree.state.single));
    document.body.classList.toggle("disconnected", !this.tree.connected);
    this.drawHeader();
    for (const view of this.views) view.draw(this.tree);
  }

  drawHeader() {
    const { name, connected, state: { single, current, agents, asleep, now } } = this.tree;
    document.title = name ? `${name} · btgen inspector` : "btgen inspector";
    showEach($("trees"), this.names, () => element("button", "tab"), (tab, tabName) => {
      setText(tab, tabName);
      tab.ariaCurrent = String(tabName === name);
      tab.onclick = () => this.change(() => this.show(tabName), "push");
    });
    const facts = current ? [!single && plural(agents, "agent"), asleep > 0 && `${grouped(asleep)} asleep`, clock(now)] : [connected && "no tick yet"];
    setText($("summary"), facts.filter(Boolean).join(" · "));

    let link = connected && performance.now() - this.lastTickAt < patienceMs ? "live" : "not ticking";
    if (!this.contacted) link = "connecting";
    if (this.problem) link = "offline";
    setText($("link"), link);
    $("link").className = `tag ${link.replace(" ", "-")}`;
    setText($("notice"), this.notice());
  }

  notice() {
    if (this.problem || !this.contacted) return this.problem;
    if (this.names.length === 0) return "The program has not given the inspector a tree yet.";
    const { tree } = readAddress();
    return tree === undefined || this.names.includes(tree) ? "" : `The program has no tree called “${tree}”. The page will turn to it if it comes.`;
  }
}

new Page().run();
