// The source viewer, with syntax highlighting.

const JAVA_TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
    /(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b(?:\d[\w.]*|true|false|null)\b)/,
    /(?<nondet>\bVerifier\.\w+)/,
    /(?<keyword>\b(?:abstract|assert|boolean|break|byte|case|catch|char|class|continue|default|do|double|else|enum|extends|final|finally|float|for|if|implements|import|instanceof|int|interface|long|new|package|private|protected|public|return|short|static|super|switch|synchronized|this|throws?|try|void|while)\b)/,
  ].map((pattern) => pattern.source).join("|"),
  "g",
);

function createSourceLines(source) {
  const lines = [createElement("div")];
  const appendToken = (text, className) =>
    text.split("\n").forEach((segment, index) => {
      if (index) lines.push(createElement("div"));
      if (segment) lines.at(-1).append(className ? createElement("span", { className }, segment) : segment);
      if (className === "keyword" && segment === "assert") lines.at(-1).className = "assertion";
    });
  let offset = 0;
  for (const match of source.matchAll(JAVA_TOKEN)) {
    appendToken(source.slice(offset, match.index));
    appendToken(match[0], Object.keys(match.groups).find((name) => match.groups[name]));
    offset = match.index + match[0].length;
  }
  appendToken(source.slice(offset));
  return lines;
}

// Line numbers refer to Main.java. Without `lineNumber`, scroll to the failure or the first assertion.
function showSource(task, fileIndex = 0, lineNumber = null) {
  const [viewer, menu] = [getElement("source"), getElement("file-menu")];
  menu.replaceChildren(...task.files.map(([path]) => new Option(path)));
  menu.selectedIndex = fileIndex;
  menu.hidden = task.files.length < 2;
  menu.onchange = () => showSource(task, menu.selectedIndex);
  viewer.hidden = !task.files.length;
  if (viewer.hidden) {
    getElement("source-legend").textContent = "Only the statistics of this task are stored, not its source.";
    return;
  }
  const [path, sourceIndex] = task.files[fileIndex];
  const lines = createSourceLines(sources[sourceIndex].trimEnd());
  if (path === "Main.java") {
    for (const number of task.executedLines ?? []) lines[number - 1]?.classList.add("executed");
    for (const { failureLine } of task.verdicts) lines[failureLine - 1]?.classList.add("failure");
    lines[lineNumber - 1]?.classList.add("target");
  }
  viewer.replaceChildren(...lines);
  const legend = ["assertion", "failure", "executed"].filter((name) => viewer.querySelector(`.${name}`));
  getElement("source-legend").replaceChildren(...legend.map((name) => createElement("span", { className: name }, name)));
  const selectors = [".target", ".failure", ".assertion", "div:has(.keyword)"];
  const focusLine = selectors.map((selector) => viewer.querySelector(selector)).find(Boolean);
  viewer.scrollTo(0, focusLine ? focusLine.offsetTop - viewer.clientHeight / 2 : 0);
  if (lineNumber) viewer.scrollIntoView({ block: "nearest" });
}
