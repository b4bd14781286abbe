"use strict";

// A step's captured content as messages, { role, parts }, in the shape of the current conventions.
function conversation(step) {
  // Content may be on the span, on its events, or on both. The span's value wins.
  const attributes = Object.assign(Object.create(null), ...step.events.map((e) => e.attributes), step.attributes);
  const readings = [currentMessages(attributes), indexedMessages(attributes), eventMessages(step)];
  return readings.find((messages) => messages.length) ?? plainValues(attributes);
}

const isObject = (value) => value !== null && typeof value === "object";
const asList = (value) => (value == null ? [] : Array.isArray(value) ? value : [value]);

function parsed(value) {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    // Long integers, such as ids, keep their digits.
    return JSON.parse(value, (key, item, context) =>
      typeof item === "number" && context && JSON.rawJSON ? JSON.rawJSON(context.source) : item,
    );
  } catch {
    return value;
  }
}

function currentMessages(attributes) {
  const list = (key, role) => asList(parsed(attributes[key])).map((item) => message(item, role));
  const instructions = asList(parsed(attributes["gen_ai.system_instructions"]));
  return [
    ...(instructions.length ? [{ role: "system", parts: instructions }] : []),
    ...list("gen_ai.input.messages", "user"),
    ...list("gen_ai.prompt", "user"),
    ...list("gen_ai.output.messages", "assistant"),
    ...list("gen_ai.completion", "assistant"),
  ];
}

// OpenLLMetry and OpenInference spread messages over attributes such as gen_ai.prompt.0.content.
function indexedMessages(attributes) {
  const prefixes = [
    ["gen_ai.prompt.", "user"],
    ["llm.input_messages.", "user"],
    ["gen_ai.completion.", "assistant"],
    ["llm.output_messages.", "assistant"],
  ];
  return prefixes.flatMap(([prefix, role]) => {
    const tree = Object.create(null);
    for (const [key, value] of Object.entries(attributes)) {
      if (!key.startsWith(prefix) || !/^\d+\./.test(key.slice(prefix.length))) continue;
      const path = key.slice(prefix.length).split(".");
      const leaf = path.pop();
      let node = tree;
      for (const name of path) node = isObject(node[name]) ? node[name] : (node[name] = Object.create(null));
      node[leaf] = value;
    }
    return Object.values(tree).map((item) => message(item.message ?? item, role));
  });
}

function plainValues(attributes) {
  const roles = {
    "gen_ai.tool.call.arguments": "arguments",
    "gen_ai.tool.call.result": "result",
    "gen_ai.retrieval.query.text": "query",
    "gen_ai.retrieval.documents": "documents",
    "gen_ai.memory.query.text": "query",
    "gen_ai.memory.records": "records",
    "traceloop.entity.input": "input",
    "traceloop.entity.output": "output",
    "input.value": "input",
    "output.value": "output",
  };
  return Object.entries(roles)
    .filter(([key]) => key in attributes)
    .map(([key, role]) => ({ role, parts: [{ type: "value", content: attributes[key] }] }));
}

// Older conventions send one event for each message.
function eventMessages(step) {
  return step.events.flatMap((event) => {
    const body = parsed(event.body) ?? event.attributes;
    if (event.name === "gen_ai.choice") return [message(parsed(body.message) ?? body, "assistant")];
    const role = /^gen_ai\.(\w+)\.message$/.exec(event.name)?.[1];
    return role ? [message(body, role)] : [];
  });
}

function message(item, usualRole) {
  if (!isObject(item)) return { role: usualRole, parts: [item] };
  const role = typeof item.role === "string" ? item.role : usualRole;
  if (item.parts) return { role, parts: asList(item.parts) };
  const contents = Object.values(item.contents ?? {}).map((part) => part?.message_content ?? part);
  const calls = Object.values(item.tool_calls ?? {}).map((entry) => {
    const call = entry?.tool_call ?? entry;
    return { ...(call?.function ?? call), id: call?.id, type: "tool_call" };
  });
  return { role, parts: [...asList(item.content), ...contents, ...calls] };
}
