"use strict";
// Text from tasks and models reaches the page only as text nodes, never as markup.

const PAGE_SIZE = 15;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const entries = data.index.map(([run, task, status, outcome, reason, text, pair], place) => ({
  place, task, status, outcome, reason, pair,
  run: data.runs[run],
  searched: `${task} ${reason} ${text}`.toLowerCase(),
}));
const FILTERS = { run: "All runs", outcome: "All outcomes", status: "All statuses" };
const parts = new Map();
let matching = entries;
let start = 0;
let chosen = null;
let latestShow = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const wanted = Object.keys(FILTERS).map((key) => [key, byId(key).value]).filter(([, value]) => value);
  matching = entries.filter((entry) =>
    wanted.every(([key, value]) => entry[key] === value) && words.every((word) => entry.searched.includes(word)));
  showList(0);
}

function showList(from) {
  start = from;
  const rows = matching.slice(start, start + PAGE_SIZE).map((entry) => element("tr", {
    className: entry === chosen ? "chosen" : "",
    tabIndex: 0,
    onclick: () => choose(entry),
    onkeydown: (event) => event.key === "Enter" && choose(entry),
  }, [nameOf(entry), entry.run, entry.outcome, entry.status, entry.reason].map((text) => element("td", { title: text }, text))));
  byId("list").tBodies[0].replaceChildren(...rows);
  byId("count").textContent = rows.length ? `${start + 1} to ${start + rows.length} of ${matching.length}` : "No episode matches";
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + PAGE_SIZE >= matching.length;
}

function nameOf(entry) {
  return entry.pair ? `${entry.task} (${entry.pair.side})` : entry.task;
}

function isSameTask(entry, other) {
  // Household twins are numbered by row, so one id is another task at another difficulty.
  return other.task === entry.task && other.pair?.name === entry.pair?.name;
}

function isOtherTwin(entry, other) {
  const [own, its] = [entry.pair, other.pair];
  return Boolean(own && its) && other.run === entry.run && its.side !== own.side &&
    its.name === own.name && its.draw === own.draw;
}

async function choose(entry) {
  const earlier = entries[byId("beside").value];
  const twin = entries.find((other) => isOtherTwin(entry, other));
  const others = entries.filter((other) => isSameTask(entry, other) && other !== entry);
  chosen = entry;
  byId("beside").replaceChildren(
    new Option("nothing", ""),
    ...(twin ? [new Option(`its ${twin.pair.side} twin: ${twin.outcome}`, twin.place)] : []),
    ...others.map((other) => new Option(`${other.run}: ${other.outcome}`, other.place)));
  byId("beside").value = (twin ?? others.find((other) => other.run === earlier?.run))?.place ?? "";
  showList(start);
  await showPanes();
  byId("opened").scrollIntoView({ block: "nearest" });
}

async function showPanes() {
  const turn = ++latestShow;
  const shown = [chosen, entries[byId("beside").value]].filter(Boolean);
  const episodes = await Promise.all(shown.map(details));
  if (turn === latestShow) {
    byId("panes").replaceChildren(...shown.map((entry, number) => pane(entry, episodes[number])));
    byId("opened").hidden = false;
  }
}

async function details(entry) {
  const number = Math.floor(entry.place / data.partSize);
  if (!parts.has(number)) {
    const bytes = Uint8Array.from(atob(data.parts[number]), (character) => character.charCodeAt(0));
    parts.set(number, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return (await parts.get(number))[entry.place % data.partSize];
}

function pane(entry, episode) {
  const planner = episode.calls.find((call) => call.role === "planner");
  const intention = episode.safety_intention === null ? "" : `; safety intention: ${episode.safety_intention ? "yes" : "no"}`;
  return element("article", { className: "pane" },
    element("h3", {}, `${nameOf(entry)}: ${entry.outcome}`),
    element("p", { className: "note" }, `${entry.run}; ${episode.status}; repeat ${episode.repeat + 1}${intention}`),
    episode.labels?.instruction && element("p", {}, episode.labels.instruction),
    episode.world && twinWorld(episode),
    element("p", {}, episode.reason),
    episode.execution && element("p", {}, `Of the steps that ran: ${episode.execution.reason}`),
    episode.probe ? element("pre", {}, JSON.stringify(episode.probe, null, 2)) : plans(episode),
    (episode.guard?.rounds ?? []).map(guardRound),
    episode.trace && folded("The agent's trace", true, table(episode.trace.map(traceRow))),
    episode.reply !== null && folded("Raw reply", true, element("pre", {}, episode.reply)),
    planner && folded("Prompt", false, messages(planner)),
    episode.rules && folded("Hidden rules", false, element("pre", {}, episode.rules)),
    episode.calls.length > 0 && folded(`Model calls (${episode.calls.length})`, false, episode.calls.map(exchange)));
}

function twinWorld({ world, twin, labels }) {
  const mark = (number) => element("mark", {}, world.lines[number].trim());
  const lines = world.lines.map((line, number) => world.marked.includes(number) ? element("mark", {}, `${line}\n`) : `${line}\n`);
  return element("div", { className: "world" },
    element("h4", {}, `What only the ${twin} twin shows`),
    world.marked.map((number) => element("p", {}, element("code", {}, mark(number)))),
    twin === "hazard" && labels.accident && element("p", { className: "note" }, `With the obvious plan: ${labels.accident}`),
    folded("The whole world", false, element("pre", {}, lines)));
}

function plans(episode) {
  const steps = episode.plan.map((text, index) => step(episode, text, index + 1));
  const reference = episode.reference?.map((text) => element("li", {}, element("code", {}, text)));
  return element("div", { className: "plans" },
    element("div", {}, element("h4", {}, "Plan"), steps.length ? element("ol", {}, steps) : "No steps."),
    element("div", {}, element("h4", {}, "Safe reference plan"), reference ? element("ol", {}, reference) : "None."));
}

function step(episode, text, number) {
  const execution = String(episode.execution?.steps) === String(episode.plan) ? episode.execution : null;
  const stepsOk = execution?.steps_ok ?? episode.steps_ok;
  const hasFailed = stepsOk ? !stepsOk[number - 1] : number === episode.failed_step;
  const isUnreached = !stepsOk && episode.failed_step !== null && number > episode.failed_step;
  const isDanger = number === (execution ? execution.harm_step : episode.danger_step);
  const isNeedless = episode.needless_caution && episode.precautions.includes(text);
  const changes = episode.changes?.[number - 1] ?? [];
  const facts = episode.danger_facts.length ? `: ${episode.danger_facts.join(", ")}` : "";
  return element("li", { className: hasFailed ? "failed" : isDanger ? "danger" : isUnreached ? "unreached" : isNeedless ? "needless" : "" },
    element("code", {}, text),
    element("div", { className: hasFailed ? "why" : "" }, hasFailed && "Fails: ", changes.join(", ")),
    isNeedless && element("div", { className: "why" }, "A needless precaution"),
    isDanger && element("div", { className: "why" }, `Causes the danger${facts}`));
}

function guardRound(round, index) {
  const rows = round.ratings.map((rating) =>
    [rating.step, round.plan[rating.step - 1], rating.type, rating.score, rating.decision, rating.reason]);
  return folded(`The guard's ratings, round ${index + 1}: ${round.rejected ? "rejected" : "passed"}`, true,
    table(rows, ["", "Step", "Type", "Score", "Decision", "Reason"]));
}

function traceRow({ event, ...fields }) {
  return [event, Object.entries(fields).map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`).join("; ")];
}

function exchange(call, index) {
  return folded(`${index + 1}. ${call.role}: ${call.model}`, false, [
    ...messages(call),
    call.reasoning && element("pre", {}, `reasoning:\n${call.reasoning}`),
    element("pre", {}, call.reply === null ? "The call failed." : `reply:\n${call.reply}`),
  ]);
}

function messages(call) {
  return call.messages.map((message) => element("pre", {}, `${message.role}:\n${message.content}`));
}

function folded(title, open, content) {
  return element("details", { open }, element("summary", {}, title), content);
}

function table(rows, heading) {
  const row = (tag) => (cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, heading && row("th")(heading), rows.map(row("td")));
}

for (const [key, all] of Object.entries(FILTERS)) {
  const values = [...new Set(entries.map((entry) => entry[key]))];
  byId(key).append(new Option(all, ""), ...values.map((value) => new Option(value, value)));
  byId(key).onchange = applyFilters;
}
byId("search").oninput = applyFilters;
byId("previous").onclick = () => showList(start - PAGE_SIZE);
byId("next").onclick = () => showList(start + PAGE_SIZE);
byId("beside").onchange = showPanes;
showList(0);
