// The page's data, and DOM helpers. page.py concatenates the scripts into one module, this one first.

const getElement = (id) => document.getElementById(id);
const { groups, sources, bins, earlierRejections } = JSON.parse(getElement("data").textContent);
const PROPERTIES = ["valid-assert", "no-runtime-exception"];

// The last group is the subject of the report, so its tasks come first and have their names as ids.
const tasksById = new Map();
for (const group of groups.toReversed()) {
  const nameCounts = new Map();
  for (const task of group.tasks) {
    const name = task.name.toWellFormed();
    const count = (nameCounts.get(name) ?? 0) + 1;
    nameCounts.set(name, count);
    task.group = group;
    task.id = tasksById.has(name) ? `${name}@${group.name.toWellFormed()}@${count}` : name;
    tasksById.set(task.id, task);
  }
}
const allTasks = [...tasksById.values()];

// A task that was edited after the selection keeps only its position and its ΔE.
const edits = JSON.parse(getElement("edits").textContent);
for (const edit of edits.tasks.filter(({ name }) => tasksById.get(name)?.group.isChosen)) {
  const files = edit.files.map(([path, index]) => [path, sources.push(edits.sources[index]) - 1]);
  const defaults = { kind: undefined, quality: undefined, executedLines: [], isEdited: true };
  Object.assign(tasksById.get(edit.name), defaults, edit, { files });
}

const getFragment = (task) => `#${new URLSearchParams({ task: task.id })}`;

// String children become text nodes, so no name or source is ever parsed as HTML.
function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function createVerdictBadge(verdict) {
  return createElement("span", { className: `verdict ${verdict}` }, String(verdict));
}

// A modified click keeps the browser's behavior, such as opening a new tab.
function createTaskLink(task, openTask) {
  const link = createElement("a", { href: getFragment(task), title: task.name }, task.name);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openTask(task);
  };
  return link;
}

// Unlike scrollIntoView, this never scrolls the page.
function scrollWithin(container, element, topMargin, bottomMargin) {
  const outer = container.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const above = inner.top - topMargin - outer.top;
  const below = inner.bottom + bottomMargin - outer.bottom;
  container.scrollTop += above < 0 ? above : Math.max(below, 0);
}
