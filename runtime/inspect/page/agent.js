// The agent that is followed: who it is, how it is now, and what it ran at the moment that is shown.
"use strict";

const titleOf = ({ name }) => (/^\d+$/.test(name) ? `Agent ${name}` : name);

class AgentView {
  constructor(page) {
    this.page = page;
    $("pick").onsubmit = (event) => {
      event.preventDefault();
      const typed = $("who").value.trim();
      if (typed) page.change(({ following }) => following.chooseTyped(typed));
    };
    $("refollow").onclick = () => {
      page.change(({ following }) => following.choose({ agent: following.timeline.address }));
      $("who").focus();
    };
    $("unfollow").onclick = () => {
      page.change(({ following }) => following.stop(), "push");
      $("who").focus();
    };
    withArrowKeys($("path"));
  }

  draw({ following, state, connected }) {
    const { timeline, moment } = following;
    $("pick").hidden = Boolean(state.single);
    $("unfollow").hidden = Boolean(state.single) || !timeline;
    $("refollow").hidden = !following.lost || !connected || Boolean(state.single);
    $("agent-details").hidden = !timeline;
    document.body.classList.toggle("unconfirmed", !following.confirmed);
    setText($("agent-hint"), this.hint(following, state.single, connected));
    $("agent-hint").classList.toggle("refusal", following.refused);
    if (!timeline) return;

    const seen = timeline.current.state;
    setText($("agent-name"), titleOf(timeline));
    fill($("agent-state"), [seen, timeline.current.asleep, following.confirmed], () =>
      (following.confirmed || seen === "gone" ? [tag(seen), ...spaced([timeline.current.asleep && tag("asleep")])] : [tag("unknown", `last seen ${seen}`)]));
    setText($("agent-where"), state.single ? "" : this.where(timeline));
    setText($("agent-news"), this.news(following));
    const past = following.frozen || !following.confirmed;
    fill($("agent-when"), [past, moment.now, moment.state, seen], () =>
      [`${past ? "as it was at" : "at"} ${clock(moment.now)}`, ...spaced([following.frozen && moment.state !== seen && tag(moment.state)])]);
    setText($("result-heading"), following.frozen ? `At ${clock(moment.explained ?? moment.now)}` : "This agent");
    this.drawMoment(moment);
  }

  hint({ pending, note, refused, timeline }, single, connected) {
    if (pending && !connected) return "Waiting for the program to be back.";
    if (pending || (single && !timeline)) return "Waiting for the next tick.";
    if (refused && timeline) return `${note} This is still ${titleOf(timeline)}.`;
    return note || (timeline ? "" : "Give an agent's id, name or position, or click a node to find agents there.");
  }

  // where gives the ways to find the agent that its title does not.
  where({ name, id, position }) {
    return [id && name !== `id ${id}` && `id ${id}`, position >= 0 && name !== String(position) && `position ${position}`].filter(Boolean).join(" · ");
  }

  news({ lost, timeline: { current, move } }) {
    if (current.state === "gone") return `It was gone by ${clock(current.now)}. Its history is kept.`;
    if (lost) return "The program no longer follows it: it may have restarted. This is what it last sent.";
    return move ? `At ${clock(move.at)} it moved from position ${move.from} to ${move.to}, since another agent was removed.` : "";
  }

  drawMoment(moment) {
    const marks = moment.marks ?? [];
    const last = new Set(tips(moment));
    const showNodes = (list, nodes) => showEach(list, nodes, () => element("li", "", element("button", "line")), (item, mark) => {
      item.classList.toggle("tip", last.has(mark));
      item.firstChild.onclick = () => this.page.revealNode(mark.id);
      fill(indented(item.firstChild, mark.running ? mark.depth : 0), mark, () => [nodeLabel(mark), ...spaced(stateTags(mark))]);
    });
    showNodes($("path"), marks.filter((mark) => mark.running));
    showNodes($("aside"), marks.filter((mark) => !mark.running && stateTags(mark).length > 0));
    fill($("leafErrors"), moment.errors ?? [], (errors) => errors.map((error) => leafErrorItem(error)));
  }
}
