// The task list, with its search, filters and sorting.

const PAGE_SIZE = 500; // rows
const getVerdict = (task, property) => task.verdicts.find((entry) => entry.property === property)?.verdict;
const ALL_COLUMNS = [
  { title: "Task", className: "name", getValue: (task) => task.name },
  { title: "Kind", className: "kind", getValue: (task) => task.kind },
  ...PROPERTIES.map((property, index) => ({
    title: ["Assert", "Except."][index],
    tooltip: property,
    className: "badge",
    getValue: (task) => getVerdict(task, property),
    format: createVerdictBadge,
  })),
  { title: "Quality", className: "number quality", getValue: (task) => task.quality, format: (score) => score.toFixed(2) },
  {
    title: "ΔE",
    className: "number energy",
    getValue: (task) => task.energy,
    format: (energy) => (Math.abs(energy) < 1e5 ? energy.toFixed(Math.abs(energy) < 10 ? 3 : 1) : energy.toExponential(1)),
  },
];

class TaskList {
  tasks = [];
  #columns = ALL_COLUMNS.filter(({ getValue }) => allTasks.some((task) => getValue(task) !== undefined));
  #rows = new Map();
  #sortColumn = null;
  #sortDirection = 1;
  #selectedTask = null;
  #predicates = new Map();
  #rejections;
  #openTask;
  #onChange;

  constructor(rejections, openTask, onChange) {
    [this.#rejections, this.#openTask, this.#onChange] = [rejections, openTask, onChange];
    const kinds = [...new Set(allTasks.map((task) => task.kind).filter(Boolean))].sort();
    const verdictFilters = PROPERTIES.flatMap((property) =>
      [true, false].map((verdict) => [`${property} ${verdict}`, (task) => getVerdict(task, property) === verdict]),
    );
    const groupFilters = groups.toReversed().map((group) => [group.name, (task) => task.group === group]);
    this.#addFilter("group-filter", "All groups", groupFilters).selectedIndex = 1;
    this.#addFilter("verdict-filter", "All verdicts", verdictFilters.filter(([, matches]) => allTasks.some(matches)));
    this.#addFilter("kind-filter", "All kinds", kinds.map((kind) => [kind, (task) => task.kind === kind]));
    getElement("search").oninput = () => this.#applyFilters();
    getElement("search").onkeydown = ({ key }) => {
      if (key === "Enter" && this.tasks.length) openTask(this.tasks[0]);
    };
    getElement("show-more").onclick = () => this.#appendRows(this.#rows.size + PAGE_SIZE);
    getElement("show-other-groups").onclick = () => {
      getElement("group-filter").selectedIndex = 0;
      this.#applyFilters();
    };
    this.#renderHeader();
    this.#applyFilters();
  }

  // Only the selected row is a tab stop, so Tab leaves the list; the arrow keys move within it.
  selectTask(task) {
    const hadFocus = getElement("task-list").tBodies[0].contains(document.activeElement);
    this.#selectedTask = task;
    this.#appendRows(this.tasks.indexOf(task) + 1);
    const tabStopTask = this.#rows.has(task) ? task : this.tasks[0];
    for (const [rowTask, row] of this.#rows) {
      row.ariaCurrent = rowTask === task ? "true" : null;
      for (const control of row.querySelectorAll("a, input")) control.tabIndex = rowTask === tabStopTask ? 0 : -1;
    }
    const row = this.#rows.get(task);
    if (row) scrollWithin(getElement("list-viewport"), row, row.offsetHeight * 2, row.offsetHeight);
    if (row && hadFocus) row.querySelector("a").focus({ preventScroll: true });
  }

  updateRejection(task) {
    const checkbox = this.#rows.get(task)?.querySelector("input");
    if (checkbox) checkbox.checked = this.#rejections.has(task);
  }

  #addFilter(id, defaultLabel, filters) {
    const menu = getElement(id);
    menu.append(new Option(defaultLabel), ...filters.map(([label]) => new Option(label)));
    menu.hidden = !filters.length;
    menu.onchange = () => this.#applyFilters();
    this.#predicates.set(id, (task) => !menu.selectedIndex || filters[menu.selectedIndex - 1][1](task));
    return menu;
  }

  #renderHeader() {
    const cells = this.#columns.map((column) => {
      const button = createElement("button", { title: `Sort by ${column.tooltip ?? column.title}` }, column.title);
      const cell = createElement("th", { className: column.className }, button);
      button.onclick = () => {
        this.#sortDirection = this.#sortColumn === column ? -this.#sortDirection : 1;
        this.#sortColumn = column;
        for (const other of cells) other.ariaSort = null;
        cell.ariaSort = this.#sortDirection > 0 ? "ascending" : "descending";
        this.#applyFilters();
      };
      return cell;
    });
    const markCell = createElement("th", { className: "mark" }, groups.at(-1).isChosen ? "Reject" : "");
    getElement("task-list").tHead.rows[0].append(...cells, markCell);
  }

  // A search without a match in the selected group lists the matches of all groups.
  #applyFilters() {
    const words = getElement("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const containsWords = (task) => {
      const text = `${task.name} ${task.location ?? ""}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const matches = allTasks
      .filter(this.#predicates.get("verdict-filter"))
      .filter(this.#predicates.get("kind-filter"))
      .filter(containsWords);
    const groupMatches = matches.filter(this.#predicates.get("group-filter"));
    const isFallback = words.length > 0 && !groupMatches.length && matches.length > 0;
    this.tasks = isFallback ? matches : groupMatches;
    if (this.#sortColumn) this.tasks.sort((first, second) => this.#compareTasks(first, second));
    const otherCount = words.length ? matches.length - this.tasks.length : 0;
    const otherButton = getElement("show-other-groups");
    otherButton.hidden = !otherCount;
    otherButton.textContent = `${otherCount} more in other groups`;
    getElement("list-status").textContent =
      `${this.tasks.length.toLocaleString("en")} listed${isFallback ? ", all in other groups" : ""}`;
    this.#rows.clear();
    getElement("task-list").tBodies[0].replaceChildren();
    this.#appendRows(PAGE_SIZE);
    this.selectTask(this.#selectedTask);
    getElement("list-viewport").scrollTop = 0;
    this.#onChange(this.tasks);
  }

  // Missing values come last in both directions.
  #compareTasks(first, second) {
    const [left, right] = [first, second].map(this.#sortColumn.getValue);
    if (left === undefined || right === undefined) return (left === undefined) - (right === undefined);
    return this.#sortDirection * (typeof left === "string" ? left.localeCompare(right, "en") : left - right);
  }

  #appendRows(rowCount) {
    for (const task of this.tasks.slice(this.#rows.size, rowCount)) {
      this.#rows.set(task, getElement("task-list").tBodies[0].appendChild(this.#createRow(task)));
    }
    getElement("show-more").hidden = this.#rows.size === this.tasks.length;
  }

  #createRow(task) {
    const cells = this.#columns.map(({ className, getValue, format = String }) => {
      const value = getValue(task);
      return createElement("td", { className }, value === undefined ? "" : format(value));
    });
    const link = Object.assign(createTaskLink(task, this.#openTask), { tabIndex: -1 });
    cells[0].replaceChildren(createElement("i", { style: `background: ${task.group.color}`, title: task.group.name }), link);
    const checkbox = createElement("input", {
      type: "checkbox",
      tabIndex: -1,
      ariaLabel: `Reject ${task.name}`,
      checked: this.#rejections.has(task),
      onchange: () => this.#rejections.setRejected(task, checkbox.checked),
    });
    const markCell = createElement("td", { className: "mark" }, task.group.isChosen ? createElement("label", {}, checkbox) : "");
    const onclick = ({ target }) => {
      if (target.closest("a, .mark")) return;
      link.focus({ preventScroll: true });
      this.#openTask(task);
    };
    return createElement("tr", { onclick }, ...cells, markCell);
  }
}
