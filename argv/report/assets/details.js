// The verdicts, evidence and origin of the open task.

// Each space is marked by CSS, so it is countable and still copied as a space.
function createLiteral(text) {
  const segments = text.split(/( )/).map((part) => (part === " " ? createElement("span", { className: "space" }, part) : part));
  return createElement("code", { className: "input-literal" }, ...segments);
}

function createLineButton(task, lineNumber) {
  if (!lineNumber) return "";
  return createElement("button", { className: "line-link", onclick: () => showSource(task, 0, lineNumber) }, `line ${lineNumber}`);
}

function createEvidence(task, { verdict, summary, inputs = [], failure, failureLine }) {
  const inputItems = inputs.map(([target, literal, lineNumber]) =>
    createElement("li", {}, createElement("code", {}, `${target} = `), createLiteral(literal), createLineButton(task, lineNumber)),
  );
  return [
    createVerdictBadge(verdict),
    ` ${summary}`,
    inputItems.length ? createElement("ol", {}, ...inputItems) : "",
    failure ? createElement("div", {}, failure, createLineButton(task, failureLine)) : "",
  ];
}

function createCodeLines(lines) {
  return lines.flatMap((line) => {
    const [code, remark] = [line].flat();
    const remarkElement = remark ? createElement("span", { className: "remark" }, remark) : "";
    return [createElement("code", { className: "code-line" }, code), remarkElement];
  });
}

function showDetails(task) {
  const createEntry = (name, ...content) => [createElement("dt", {}, name), createElement("dd", {}, ...content)];
  const editFacts = task.isEdited && !task.verdicts.length ? [["Edited", "It has no verdict until `argv label` decides it again."]] : [];
  const facts = [...editFacts, ...task.propertyFacts, ...task.selectionFacts, ...task.originFacts];
  getElement("task-name").textContent = task.name;
  getElement("facts").replaceChildren(
    ...task.verdicts.flatMap((entry) => createEntry(entry.property, ...createEvidence(task, entry))),
    ...facts.flatMap(([name, value]) => createEntry(name, ...(Array.isArray(value) ? createCodeLines(value) : [value]))),
  );
  getElement("facts").scrollTop = getElement("details").scrollTop = 0;
  showSource(task);
}
