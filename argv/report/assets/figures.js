// The map and the histogram of ΔE.

const FONT = { family: getComputedStyle(document.body).fontFamily, size: 13, color: "#1f2933" };
const LEGEND = { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "constant", font: { size: 12 } };
const IS_TOUCH_SCREEN = matchMedia("(pointer: coarse)").matches;
const HIT_RADIUS = IS_TOUCH_SCREEN ? 16 : 8; // pixels

// Plotly parses a subset of HTML in its labels.
function escapeLabel(text) {
  return text.replace(/[&<>%]/g, (character) => `&#${character.charCodeAt(0)};`);
}

// Plotly sizes its SVG in pixels; the viewBox lets the print stylesheet scale it to the paper.
async function drawFigure(figure, traces, layout, buttons) {
  const config = {
    displaylogo: false,
    displayModeBar: true,
    responsive: true,
    showTips: false,
    modeBarButtons: [buttons],
    toImageButtonOptions: { format: "svg", filename: `argv-${figure.id}`, width: 800, height: 560 },
  };
  const setViewBoxes = () => {
    for (const svg of figure.querySelectorAll(".main-svg")) {
      svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    }
  };
  const defaults = { font: FONT, legend: LEGEND, showlegend: true, modebar: { orientation: "v" } };
  await Plotly.newPlot(figure, traces, { ...defaults, ...layout }, config);
  setViewBoxes();
  figure.on("plotly_afterplot", setViewBoxes);
}

function drawHistogram() {
  const traces = groups
    .filter((group) => group.histogram.length)
    .map(({ name, histogram, color }) => ({
      type: "scatter",
      mode: "lines",
      name: escapeLabel(name),
      x: [bins[0], ...bins],
      y: [0, ...histogram, 0],
      line: { color, shape: "hv" },
      fill: "tozeroy",
      fillcolor: `${color}26`,
      hoverinfo: "skip",
    }));
  const layout = {
    dragmode: false,
    margin: { l: 56, r: 30, t: 10, b: 48 },
    xaxis: { title: { text: `ΔE to ${escapeLabel(groups[0].name)} (lower is farther)` } },
    yaxis: { title: { text: "Fraction of the group" }, tickformat: ".0%" },
  };
  return drawFigure(getElement("energy"), traces, layout, ["toImage"]);
}

// Plotly's hit testing prefers small markers, so the map has its own. The selection ring is an HTML
// overlay, which keeps it out of exported figures.
class TaskMap {
  #figure = getElement("map");
  #selectedTask = null;

  // `onClick` receives the tasks at the pointer, in order of precedence.
  async draw(onClick) {
    const traces = groups.map((group) => ({
      type: "scatter",
      mode: "markers",
      name: `${escapeLabel(group.name)} (${group.tasks.length.toLocaleString("en")})`,
      x: group.tasks.map((task) => task.x),
      y: group.tasks.map((task) => task.y),
      hoverinfo: "none",
      marker: group.isChosen
        ? { color: group.color, size: 10, symbol: "diamond", line: { color: "#fff", width: 1 } }
        : { color: group.color, size: group.tasks.length > 2000 ? 3 : 5, opacity: 0.7 },
    }));
    const layout = {
      hovermode: "closest",
      dragmode: IS_TOUCH_SCREEN ? false : "zoom",
      margin: { l: 0, r: 30, t: 10, b: 0 },
      xaxis: { visible: false },
      yaxis: { visible: false },
    };
    await drawFigure(this.#figure, traces, layout, ["zoomIn2d", "pan2d", "zoom2d", "autoScale2d", "toImage"]);
    this.#figure.on("plotly_afterplot", () => this.#positionRing());
    this.#figure.on("plotly_click", ({ event }) => onClick(this.#findTasksAt(event)));
    const caption = getElement("map-caption");
    const defaultCaption = caption.textContent;
    this.#figure.onpointermove = this.#figure.onpointerleave = (event) => {
      const [first, ...others] = this.#findTasksAt(event);
      const suffix = others.length ? ` and ${others.length} more` : "";
      caption.textContent = first ? `${first.name} (${first.group.name})${suffix}` : defaultCaption;
    };
  }

  selectTask(task) {
    this.#selectedTask = task;
    this.#positionRing();
  }

  // Return a function from a task to its viewport coordinates, or to null if the map does not show it.
  #createProjection() {
    const area = this.#figure.querySelector(".nsewdrag").getBoundingClientRect();
    const { xaxis, yaxis } = this.#figure.layout;
    const hiddenGroups = groups.filter((_, index) => this.#figure.data[index].visible === "legendonly");
    const normalize = (value, { range: [low, high] }) => (value - low) / (high - low);
    return (task) => {
      const [x, y] = [normalize(task.x, xaxis), normalize(task.y, yaxis)];
      if (Math.min(x, y) < 0 || Math.max(x, y) > 1 || hiddenGroups.includes(task.group)) return null;
      return { x: area.left + x * area.width, y: area.bottom - y * area.height };
    };
  }

  #findTasksAt({ clientX, clientY }) {
    const project = this.#createProjection();
    const getDistance = (point) => (point ? Math.hypot(point.x - clientX, point.y - clientY) : Infinity);
    return allTasks
      .map((task) => ({ task, distance: getDistance(project(task)) }))
      .filter(({ distance }) => distance <= HIT_RADIUS)
      .sort((first, second) => second.task.group.isChosen - first.task.group.isChosen || first.distance - second.distance)
      .map(({ task }) => task);
  }

  #positionRing() {
    const ring = getElement("selection-ring");
    const point = this.#selectedTask && this.#createProjection()(this.#selectedTask);
    ring.hidden = !point;
    if (!point) return;
    const card = ring.parentElement;
    const origin = card.getBoundingClientRect();
    ring.style.left = `${point.x - origin.left - card.clientLeft}px`;
    ring.style.top = `${point.y - origin.top - card.clientTop}px`;
  }
}
