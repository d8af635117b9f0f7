// The tasks that the reviewer marked, and their export as a `--reject` file.

class Rejections {
  #storageKey = `argv-rejections:${location.pathname}`;
  #notes = new Map();
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    const storedNotes = JSON.parse(this.#accessStorage((storage) => storage.getItem(this.#storageKey)) ?? "[]");
    this.#notes = new Map(storedNotes.filter(([id]) => tasksById.get(id)?.group.isChosen));
    getElement("save-rejections").onclick = () => this.#saveFile();
    this.#updateButton();
  }

  has(task) {
    return this.#notes.has(task.id);
  }

  getNote(task) {
    return this.#notes.get(task.id) ?? "";
  }

  setRejected(task, isRejected, note = "") {
    if (isRejected) this.#notes.set(task.id, note);
    else this.#notes.delete(task.id);
    this.#accessStorage((storage) => storage.setItem(this.#storageKey, JSON.stringify([...this.#notes])));
    this.#updateButton();
    this.#onChange(task);
  }

  // A browser may deny storage to local files. The marks then last until the page is closed.
  #accessStorage(operation) {
    try {
      return operation(localStorage);
    } catch {
      return null;
    }
  }

  #updateButton() {
    const button = getElement("save-rejections");
    button.hidden = !groups.some((group) => group.isChosen);
    button.disabled = !this.#notes.size;
    button.textContent = `Save ${this.#notes.size} rejection${this.#notes.size === 1 ? "" : "s"}`;
  }

  // The earlier rejections come first: a file without them would bring those tasks back.
  #saveFile() {
    const newLines = [...this.#notes].map(([name, note]) => (note.trim() ? `${name} # ${note.trim()}` : name));
    const text = [...earlierRejections, ...newLines].map((line) => `${line}\n`).join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    createElement("a", { href, download: "reject.txt" }).click();
    getElement("save-hint").hidden = false;
  }
}
