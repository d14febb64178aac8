// The changes of the agent that is followed, each with its causes.
"use strict";

const maxCauses = 5;

class HistoryView {
  items = new Map(); // by change

  constructor(page) {
    this.page = page;
    $("scrub").oninput = () => {
      this.scrubTo($("scrub").valueAsNumber);
      $("changes").querySelector(".shown").scrollIntoView({ block: "nearest" });
    };
    $("live").onclick = () => {
      page.tree.following.frozen = null;
      page.draw();
      $("changes").scrollTop = 0;
    };
    withArrowKeys($("changes"), (button) => button.click());
  }

  scrubTo(index) {
    this.page.tree.following.scrubTo(index);
    this.page.draw();
  }

  draw({ following }) {
    const { timeline, frozen, shownChanges: changes } = following;
    const shown = frozen?.index ?? changes.length - 1;
    $("history").hidden = !timeline;
    Object.assign($("scrub"), { max: changes.length - 1, value: shown });
    // A button that is disabled would drop the focus.
    $("live").ariaDisabled = String(!frozen);
    setText($("live"), following.confirmed && timeline.current.state !== "gone" ? "Live" : "Latest");
    const newer = frozen ? timeline.current.number - changes.at(-1).number : 0;
    setText($("history-place"), frozen
      ? `change ${shown + 1} of ${changes.length}${newer ? `, and ${grouped(newer)} since` : ""}`
      : plural(changes.length, "change"));
    this.drawList(changes, changes[shown]);
  }

  // The newest is on top. Items are kept from one drawing to the next, and only the ends change.
  drawList(changes, shown) {
    const list = $("changes");
    const hadFocus = list.contains(document.activeElement);
    const wanted = new Set(changes);
    for (const [change, item] of this.items) {
      if (wanted.has(change)) continue;
      item.remove();
      this.items.delete(change);
    }
    changes.forEach((change, k) => {
      if (!this.items.has(change)) this.items.set(change, list.insertBefore(this.makeItem(change, changes[k - 1]), list.firstChild));
    });
    for (const item of [list.querySelector(".shown"), this.items.get(shown)].filter(Boolean)) {
      const isShown = item === this.items.get(shown);
      item.classList.toggle("shown", isShown);
      item.firstChild.ariaCurrent = isShown ? "true" : null;
    }
    if (hadFocus && !list.contains(document.activeElement)) buttonsOf(list).at(-1)?.focus({ preventScroll: true });
  }

  makeItem(change, previous) {
    const lines = causes(change, previous);
    if (lines.length > maxCauses) lines.splice(maxCauses - 1, Infinity, [remark(`and ${lines.length - maxCauses + 1} more`)]);
    if (change.number === 1) lines.push([remark("first seen")]);
    const doing = tips(change).map((mark) => mark.name).join(" + ");
    const button = element("button", "line",
      element("span", "time", clock(change.now)),
      element("span", "doing", doing && element("bdi", "label", doing), ...spaced([change.state !== "running" && tag(change.state)])),
      ...lines.map((line) => element("span", "cause", ...line)));
    button.onclick = () => this.scrubTo(this.page.tree.following.shownChanges.indexOf(change));
    return element("li", "", button);
  }
}
