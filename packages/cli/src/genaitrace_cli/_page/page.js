
const ROW_HEIGHT = 32;
const DEEPEST_INDENT = 12;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const waterfall = byId("waterfall");
let rows = [];
let selected = null;

// All of the page is built here. `append` takes strings as text, so nothing from a trace is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""));
const asCode = (value) => element("pre", "", asText(parsed(value)));
const table = (tag, cells) => element("tr", "", cells.map((cell) => element(tag, "", cell)));

function showOverview() {
  byId("summary").textContent = data.summary;
  const labels = ["Calls", "Tokens in", "Tokens out", "Cost"].filter((label, index) => data.total[index]);
  const figure = (label, index) => element("div", "", element("b", "", data.total[index]), label);
  byId("totals").append(...labels.map(figure));
  if (data.models.length) byId("models").append(table("th", ["Model", ...labels]));
  for (const model of data.models) byId("models").append(table("td", model.slice(0, labels.length + 1)));
  for (const warning of data.warnings) byId("warnings").append(element("p", "remark warning", warning));
}

function listRows() {
  const query = byId("filter").value.trim().toLowerCase();
  const matches = (step) => [step.name, step.service, ...step.remarks.flat()].join(" ").toLowerCase().includes(query);
  rows = [];
  for (const trace of data.traces) {
    if (query && !trace.id.includes(query) && !trace.steps.some(matches)) continue;
    rows.push({ trace });
    for (const step of trace.steps) rows.push({ trace, step });
  }
  byId("rows").style.height = `${rows.length * ROW_HEIGHT}px`;
  drawRows();
}

function drawRows() {
  const first = Math.max(Math.floor(waterfall.scrollTop / ROW_HEIGHT) - 10, 0);
  const visible = rows.slice(first, first + Math.ceil(waterfall.clientHeight / ROW_HEIGHT) + 20);
  byId("rows").style.paddingTop = `${first * ROW_HEIGHT}px`;
  byId("rows").replaceChildren(...visible.map((row) => (row.step ? stepRow(row) : traceRow(row))));
  if (!rows.length) byId("rows").append(element("p", "empty", "No spans."));
}

const numbers = (cells) => cells.map((cell) => element("span", "", cell));

function traceRow({ trace }) {
  const title = element("span", "name", `Trace ${trace.id.slice(0, 8)}`, element("small", "", trace.service));
  const started = element("span", "started", new Date(trace.start).toLocaleString());
  return element("div", "row trace", title, started, numbers(trace.cells));
}

function stepRow(row) {
  const { trace, step } = row;
  const flags = step.remarks.map(([text, tone]) => element("span", `flag ${tone}`, text[0]));
  const marks = step.marks.map((mark) => element("span", "mark", mark));
  const label = element("span", "label", step.name);
  const name = element("span", "name", element("i", "dot"), label, flags, marks);
  name.title = [step.name, step.note, ...step.remarks.map(([text]) => text)].filter(Boolean).join("\n");
  name.style.paddingLeft = `${Math.min(step.depth, DEEPEST_INDENT) * 16}px`;
  const bar = element("i", "bar");
  bar.style.left = `${(100 * step.offset) / (trace.duration || 1)}%`;
  bar.style.width = `${(100 * step.duration) / (trace.duration || 1)}%`;
  const node = element("div", `row step ${step.tone}`, name, element("span", "track", bar), numbers(step.cells));
  node.setAttribute("role", "option");
  node.setAttribute("aria-selected", step === selected);
  node.addEventListener("click", () => select(row));
  return node;
}

function select({ trace, step }) {
  selected = step;
  drawRows();
  const [time, input, output, cost] = step.cells;
  const facts = [time, input && `${input} in`, output && `${output} out`, cost, step.note].filter(Boolean);
  const identity = { trace: trace.id, span: step.id, kind: step.kind, service: step.service, scope: step.scope };
  const section = (title, ...body) => element("section", "", element("h3", "", title), ...body);
  const messages = conversation(step);
  const details = byId("details");
  details.replaceChildren(
    element(
      "div",
      "",
      element("h2", step.tone, element("i", "dot"), step.name),
      element("div", "facts", numbers(facts)),
      step.remarks.map(([text, tone]) => element("p", `remark ${tone}`, text)),
      messages.length && section("Conversation", messages.map(bubble)),
      section("Attributes", pairs(step.attributes)),
      step.events.length && section("Events", step.events.map(eventDetails)),
      section("Span", pairs(identity)),
    ),
  );
  details.scrollTop = 0;
}

function bubble({ role, parts }) {
  const node = element("article", "message", element("h4", "", role), parts.map(messagePart));
  node.dataset.role = role;
  return node;
}

function messagePart(part) {
  if (!isObject(part)) return element("p", "", asText(part));
  const labelled = (label, body) => element("div", "part", element("small", "", label), body);
  const { type, id, ...rest } = part;
  const suffix = id ? ` · ${asText(id)}` : "";
  switch (type) {
    case "text":
      return element("p", "", asText(part.content ?? part.text));
    case "value":
      return asCode(part.content);
    case "reasoning":
      return labelled("reasoning", element("p", "reasoning", asText(part.content)));
    case "tool_call":
      return labelled(`calls ${asText(part.name)}${suffix}`, asCode(part.arguments));
    case "tool_call_response":
      return labelled(`result${suffix}`, asCode(part.response ?? part.result));
    default:
      return labelled(asText(type) + suffix, asCode(rest));
  }
}

function pairs(attributes) {
  const entries = Object.entries(attributes).flatMap(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const folded = () => element("details", "", element("summary", "", `${text.length} characters`), asCode(value));
    return [element("dt", "", key), element("dd", "", text.length > 120 ? folded() : text)];
  });
  return element("dl", "", entries);
}

function eventDetails({ name, attributes, body }) {
  return element("details", "", element("summary", "", name), pairs(attributes), body != null && asCode(body));
}

function moveSelection(event) {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!direction) return;
  event.preventDefault();
  let index = rows.findIndex((row) => row.step === selected) + direction;
  if (rows[index] && !rows[index].step) index += direction;
  if (!rows[index]) return;
  const top = index * ROW_HEIGHT;
  waterfall.scrollTop = Math.min(Math.max(waterfall.scrollTop, top + ROW_HEIGHT - waterfall.clientHeight), top);
  select(rows[index]);
}

showOverview();
listRows();
byId("filter").addEventListener("input", listRows);
waterfall.addEventListener("scroll", drawRows);
waterfall.addEventListener("keydown", moveSelection);
window.addEventListener("resize", drawRows);

// Open on the first trace's failure if it has one, else on its last and so fullest conversation.
const opening = rows.slice(1, 200).filter((row) => row.step && row.trace === data.traces[0]);
const firstShown =
  opening.findLast(({ step }) => step.tone === "error") ??
  opening.findLast(({ step }) => step.tone === "model" && conversation(step).length) ??
  opening[0];
if (firstShown) select(firstShown);
