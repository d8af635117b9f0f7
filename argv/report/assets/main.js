// Connects the list, the map and the details. The URL fragment identifies the open task.

let currentTask = null;
let listedTasks = [];
let overlappingTasks = [];

const taskMap = new TaskMap();
const rejections = new Rejections((task) => {
  taskList.updateRejection(task);
  updateControls();
});
const taskList = new TaskList(rejections, openTask, (tasks) => {
  listedTasks = tasks;
  if (currentTask) updateControls();
});

// On a narrow screen the details cover the page while `body` has this class.
const isDetailsOpen = () => document.body.classList.contains("details-open");

// All tasks share one history entry, so the browser's Back button closes the details.
function openTask(task) {
  if (isDetailsOpen()) history.replaceState(history.state, "", getFragment(task));
  else history.pushState({ isOpenedFromPage: true }, "", getFragment(task));
  document.body.classList.add("details-open");
  showTask(task);
}

function closeDetails() {
  if (history.state?.isOpenedFromPage) return history.back();
  history.replaceState(null, "", "#review");
  document.body.classList.remove("details-open");
}

function showTask(task) {
  currentTask = task;
  if (!overlappingTasks.includes(task)) overlappingTasks = [];
  updateControls();
  showOverlaps();
  showDetails(task);
  taskList.selectTask(task);
  taskMap.selectTask(task);
}

function showOverlaps() {
  const links = overlappingTasks.map((task) => {
    const link = createTaskLink(task, openTask);
    link.ariaCurrent = task === currentTask ? "true" : null;
    link.style.borderColor = task.group.color;
    return link;
  });
  const container = getElement("overlaps");
  const hadFocus = container.contains(document.activeElement);
  container.hidden = links.length < 2;
  container.replaceChildren(createElement("small", {}, `${links.length} at this point:`), ...links);
  if (hadFocus) links[overlappingTasks.indexOf(currentTask)]?.focus();
}

function updateControls() {
  const index = listedTasks.indexOf(currentTask);
  getElement("task-position").textContent = index < 0 ? currentTask.group.name : `${index + 1} of ${listedTasks.length}`;
  getElement("previous-task").disabled = index <= 0;
  getElement("next-task").disabled = index === listedTasks.length - 1;
  getElement("rejection").hidden = !currentTask.group.isChosen;
  getElement("is-rejected").checked = rejections.has(currentTask);
  getElement("rejection-note").value = rejections.getNote(currentTask);
}

function openListedTask(index) {
  if (listedTasks[index]) openTask(listedTasks[index]);
}

// Clicking the same point again opens the next task there.
function handleMapClick(tasks) {
  if (!tasks.length) return;
  const isRepeated = tasks.length === overlappingTasks.length && tasks.every((task, index) => task === overlappingTasks[index]);
  overlappingTasks = tasks;
  openTask(tasks[isRepeated ? (tasks.indexOf(currentTask) + 1) % tasks.length : 0]);
}

function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input:not([type=checkbox])")) return;
  const index = listedTasks.indexOf(currentTask);
  const listTargets = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: listedTasks.length - 1 };
  const targets = { j: index + 1, k: index - 1, ...(event.target.closest("#task-list tbody") && listTargets) };
  if (event.key in targets) {
    event.preventDefault();
    openListedTask(targets[event.key]);
  } else if (event.key === "x" && currentTask.group.isChosen) {
    rejections.setRejected(currentTask, !rejections.has(currentTask));
  }
}

function applyFragment() {
  const task = tasksById.get(new URLSearchParams(location.hash.slice(1)).get("task"));
  document.body.classList.toggle("details-open", Boolean(task));
  showTask(task ?? currentTask ?? allTasks[0]);
  if (task) document.querySelector(".explorer").scrollIntoView({ block: "nearest" });
}

function showEditNotice() {
  const links = allTasks.filter((task) => task.isEdited).map((task) => createElement("a", { href: getFragment(task) }, task.name));
  getElement("edit-notice").hidden = !links.length;
  getElement("edit-notice").append(
    "The statistics describe these tasks as they were before you edited them:",
    ...links.flatMap((link) => [" ", link]),
  );
}

showEditNotice();
await Promise.all([taskMap.draw(handleMapClick), drawHistogram()]);
getElement("previous-task").onclick = () => openListedTask(listedTasks.indexOf(currentTask) - 1);
getElement("next-task").onclick = () => openListedTask(listedTasks.indexOf(currentTask) + 1);
getElement("close-details").onclick = closeDetails;
getElement("is-rejected").onchange = ({ target }) => rejections.setRejected(currentTask, target.checked);
getElement("rejection-note").oninput = ({ target }) => rejections.setRejected(currentTask, true, target.value);
addEventListener("keydown", handleKey);
addEventListener("hashchange", applyFragment);
applyFragment();
