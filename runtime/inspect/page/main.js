// Asks the program for its state, again and again, and hands each answer to the views.
"use strict";

const pollMs = 150;
const retryMs = 600;
const patienceMs = 3000; // after this, a program is taken for stopped, or for no longer ticking

class Page {
  wanted = new URLSearchParams(location.hash.slice(1)).get("tree"); // kept while the program lacks it
  state = {};
  wishes = {};
  viewers = new Map(); // by tree
  lastTickAt = 0;
  wake = () => {};

  constructor() {
    const ask = (wish) => {
      if ("position" in wish) delete this.wishes.pin; // or the older wish would win
      Object.assign(this.wishes, wish);
      this.wake();
    };
    this.tree = new TreeView(ask);
    this.agent = new AgentView(ask, this.tree);
  }

  async run() {
    for (;;) {
      const answered = await this.poll();
      if (answered && Object.keys(this.wishes).length > 0) continue;
      await new Promise((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, answered ? pollMs : retryMs);
      });
    }
  }

  async poll() {
    const query = new URLSearchParams({
      state: "", tree: this.wanted ?? "", viewer: this.viewers.get(this.wanted ?? this.state.tree) ?? this.state.viewer ?? "",
      layout: this.state.layout ?? "", ...this.agent.known, ...this.wishes,
    });
    const sent = this.wishes;
    this.wishes = {};
    let state;
    try {
      const response = await fetch(`?${query}`, { signal: AbortSignal.timeout(patienceMs) });
      if (response.status === 429) return this.showLink("offline", await response.text());
      state = await response.json();
    } catch {
      if (query.get("tree") === (this.wanted ?? "")) this.wishes = { ...sent, ...this.wishes };
      return this.showLink("offline", "The program does not answer. This is what it last sent; the page will pick up when it is back.");
    }
    this.show(state);
    return true;
  }

  show(state) {
    const last = this.state;
    this.state = state;
    if (!state.trees?.includes(this.wanted)) this.viewers.delete(this.wanted);
    this.viewers.set(state.tree, state.viewer);
    if (state.tree !== last.tree) {
      this.agent.reset();
      this.tree.choose(null);
    } else if (state.viewer !== last.viewer) {
      this.agent.lost = true;
      this.tree.choose(this.tree.chosen); // the agents that were found there are lost too
    } else if (state.ticks !== last.ticks) {
      this.lastTickAt = performance.now();
    }
    if (state.layout !== last.layout) this.tree.setRows(state.rows ?? []);
    document.body.classList.toggle("single", state.single);
    this.tree.show(state);
    this.agent.show(state);
    this.showHeader(state);
  }

  showHeader({ trees = [], tree, single, agents, ticks, now }) {
    document.title = tree ? `${tree} · btgen inspector` : "btgen inspector";
    fill($("trees"), [trees, tree], () => trees.map((name) => {
      const tab = button("tab", name, () => this.open(name));
      tab.ariaCurrent = String(name === tree);
      return tab;
    }));
    const facts = [trees.length > 0 && !single && plural(agents, "agent"), ticks > 0 && clock(now)];
    setText($("summary"), facts.filter(Boolean).join(" · "));
    const ticking = this.lastTickAt > 0 && performance.now() - this.lastTickAt < patienceMs;
    this.showLink(ticking ? "live" : "not ticking", trees.length > 0 ? "" : "The program has not given the inspector a tree yet.");
  }

  showLink(link, notice) {
    setText($("link"), link);
    $("link").className = `tag ${link.replace(" ", "-")}`;
    document.body.classList.toggle("offline", link === "offline");
    setText($("notice"), notice);
    $("notice").hidden = !notice;
  }

  open(name) {
    this.wanted = name;
    this.wishes = {};
    history.replaceState(null, "", `#${new URLSearchParams({ tree: name })}`);
    this.wake();
  }
}

new Page().run();
