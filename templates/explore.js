// Lets a reader point at marks, choose specimens and sort tables. Users' text only ever goes in as textContent.
"use strict";
(() => {
  const REACH = 12; // pixels within which a mark is pointed at
  const MOST_NAMED = 6;
  const AT_LIMIT = { y: { v: "< ", "^": "> " }, x: { "<": "< ", ">": "> " } }; // by a hollow mark's shape
  const bar = document.querySelector("search");
  const names = bar ? JSON.parse(bar.dataset.specimens) : [];
  const tip = Object.assign(document.createElement("div"), { className: "tip", role: "tooltip", hidden: true });
  let chosen = new Set();

  function svg(tag, attributes) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  // NaN for a value that is missing or beyond the axis.
  function place(value, { places: [start, end], values, log }) {
    const [at, low, high] = [value ?? NaN, ...values].map(log ? Math.log : Number);
    const fraction = (at - low) / (high - low);
    return fraction > -0.01 && fraction < 1.01 ? start + fraction * (end - start) : NaN;
  }

  function shown(value, axis) {
    if (axis?.dates) return new Date(value * 864e5).toISOString().slice(0, 16).replace("T", " ").replace(" 00:00", "");
    if (!axis?.names.length) return String(value).replace(/^-/, "−");
    return axis.names.reduce((best, name) => (Math.abs(name[0] - value) < Math.abs(best[0] - value) ? name : best))[1];
  }

  function describe({ panel, layer, index, id }) {
    const lines = [/^[\d.]+$/.test(names[id]) ? `Specimen ${names[id]}` : names[id], layer.groupNames?.[layer.groups[index]]];
    for (const side of ["x", "y"]) {
      const axis = panel[side];
      if (!axis || !(axis.label || axis.names.length || axis.dates)) continue;
      const value = (AT_LIMIT[side][layer.hollow] ?? "") + shown(layer[side][index], axis);
      lines.push(axis.label ? `${axis.label}: ${value}` : value);
    }
    for (const [heading, values] of layer.readings) if (values[index] !== null) lines.push(`${heading}: ${shown(values[index])}`);
    return [...new Set(lines)].filter(Boolean);
  }

  class Plot {
    constructor(figure) {
      Object.assign(this, JSON.parse(figure.dataset.marks));
      this.picture = figure.querySelector("picture");
      this.overlay = this.picture.appendChild(svg("svg", { "aria-hidden": true }));
      this.rings = this.overlay.appendChild(svg("g", {}));
      this.pointed = this.overlay.appendChild(svg("circle", { class: "pointed" }));
      this.box = this.overlay.appendChild(svg("rect", { class: "box" }));
      const source = this.picture.querySelector("source");
      this.narrow = source && matchMedia(source.media);
      this.narrow?.addEventListener("change", () => this.locate());
      this.locate();
      this.overlay.addEventListener("pointerdown", (event) => this.press(event));
      this.overlay.addEventListener("pointermove", (event) => this.move(event));
      this.overlay.addEventListener("pointerup", (event) => this.release(event));
      this.overlay.addEventListener("pointercancel", () => (this.start = null));
      this.overlay.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.point(null));
    }

    locate() {
      this.view = this.views[this.narrow?.matches ? 1 : 0];
      this.overlay.setAttribute("viewBox", `0 0 ${this.view.width} ${this.view.height}`);
      this.marks = this.panels.flatMap((panel, at) => {
        const { x, y } = this.view.boxes[at];
        return panel.layers.flatMap((layer) =>
          layer.ids.map((id, index) => ({ panel, layer, index, id, x: place(layer.x[index], x), y: place(layer.y[index], y) })),
        );
      }).filter((mark) => mark.id >= 0 && Number.isFinite(mark.x + mark.y));
      this.show();
    }

    show() {
      const rings = document.createDocumentFragment();
      this.marks.forEach((mark, at) => {
        if (!chosen.has(mark.id)) return;
        const before = this.marks[at - 1];
        const joins = mark.layer.line && before?.layer === mark.layer && before.index === mark.index - 1 && before.id === mark.id;
        if (joins) rings.append(svg("line", { class: "chosen", x1: before.x, y1: before.y, x2: mark.x, y2: mark.y }));
        else rings.append(svg("circle", { class: "chosen", cx: mark.x, cy: mark.y, r: mark.layer.line ? 1 : 4.5 }));
      });
      this.rings.replaceChildren(rings);
    }

    // In the figure's own units, with the length of a pixel.
    pointer(event) {
      const frame = this.overlay.getBoundingClientRect();
      const pixel = this.view.width / frame.width;
      return { x: (event.clientX - frame.left) * pixel, y: (event.clientY - frame.top) * pixel, pixel };
    }

    nearest({ x, y, pixel }) {
      let [best, least] = [null, REACH * pixel];
      for (const mark of this.marks) {
        const distance = Math.hypot(mark.x - x, mark.y - y);
        if (distance <= least) [best, least] = [mark, distance];
      }
      return best;
    }

    point(mark, event) {
      tip.hidden = !mark;
      this.pointed.setAttribute("r", mark ? 5 : 0);
      if (!mark) return;
      this.pointed.setAttribute("cx", mark.x);
      this.pointed.setAttribute("cy", mark.y);
      tip.replaceChildren(...describe(mark).map((line) => Object.assign(document.createElement("div"), { textContent: line })));
      tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
      tip.style.top = `${event.clientY > tip.offsetHeight + 16 ? event.clientY - tip.offsetHeight - 12 : event.clientY + 16}px`;
    }

    // The box that is being dragged, if one is.
    dragged(event) {
      const [from, to] = [this.start, this.pointer(event)];
      if (!from || Math.hypot(to.x - from.x, to.y - from.y) < 5 * to.pixel) return null;
      return { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
    }

    press(event) {
      if (event.button) return;
      this.start = this.pointer(event);
      this.overlay.setPointerCapture(event.pointerId);
    }

    move(event) {
      const box = this.dragged(event);
      for (const [name, value] of Object.entries(box ?? { width: 0 })) this.box.setAttribute(name, value);
      this.point(box ? null : this.nearest(this.pointer(event)), event);
    }

    release(event) {
      if (!this.start) return;
      const [box, mark] = [this.dragged(event), this.nearest(this.pointer(event))];
      const ids = new Set(box && !event.shiftKey ? [] : chosen);
      if (box) {
        const inside = ({ x, y }) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
        for (const { id } of this.marks.filter(inside)) ids.add(id);
      } else if (!mark) ids.clear();
      else if (!ids.delete(mark.id)) ids.add(mark.id);
      this.start = null;
      this.move(event);
      find.value = "";
      choose(ids);
    }
  }

  function choose(ids) {
    chosen = ids;
    for (const plot of plots) plot.show();
    const picked = [...chosen].sort((a, b) => a - b).map((id) => names[id]);
    const more = picked.length > MOST_NAMED ? ` and ${picked.length - MOST_NAMED} more` : "";
    const listed = `${picked.length} chosen: ${picked.slice(0, MOST_NAMED).join(", ")}${more}`;
    status.textContent = picked.length ? listed : find.value.trim() ? "No specimen has that name." : hint;
    clear.hidden = !picked.length;
    const wanted = new Set(picked);
    for (const row of document.querySelectorAll("tbody tr")) row.classList.toggle("chosen", wanted.has(row.cells[0].textContent));
  }

  // A whole name finds that specimen alone, so that S1 need not bring S10 with it.
  function matching(query) {
    const folded = names.map((name) => name.toLowerCase());
    const whole = query.trim().toLowerCase();
    const terms = folded.includes(whole) ? [whole] : whole.split(/[,;]/).map((term) => term.trim()).filter(Boolean);
    return new Set(terms.flatMap((term) => {
      const exact = [term, `row ${term}`].find((name) => folded.includes(name));
      return folded.flatMap((name, id) => ((exact ? name === exact : name.includes(term)) ? [id] : []));
    }));
  }

  // The number that a cell starts with, as in "−1.2 × 10⁻⁵", "1,250" or "<0.5".
  function quantity(text) {
    const digits = text.replace(/ ?× 10(?=[⁻⁰¹²³⁴-⁹])/, "e").replace(/10(?=⁻)/, "1e").normalize("NFKC");
    const value = parseFloat(digits.replace(/−/g, "-").replace(/^[<>≤≥] ?|,/g, ""));
    return value - (text.startsWith("<") ? Math.abs(value) * 1e-9 : 0);
  }

  function sort(heading) {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const isNumeric = heading.classList.contains("number");
    const keyed = [...body.rows].map((row) => {
      const text = row.cells[heading.cellIndex].textContent;
      return { row, text, value: quantity(text), isBlank: isNumeric ? Number.isNaN(quantity(text)) : text === "–" };
    });
    const order = (a, b) => (isNumeric ? a.value - b.value : a.text.localeCompare(b.text, "en", { numeric: true }));
    body.append(...keyed.sort((a, b) => a.isBlank - b.isBlank || sign * order(a, b)).map(({ row }) => row));
  }

  for (const heading of document.querySelectorAll("thead th")) {
    if (heading.closest("table").tBodies[0]?.rows.length < 2) continue;
    heading.tabIndex = 0;
    heading.addEventListener("click", () => sort(heading));
    heading.addEventListener("keydown", (event) => event.key === "Enter" && sort(heading));
  }
  if (!bar) return;

  const [find, status, clear] = bar.children;
  const hint = status.textContent;
  const plots = [...document.querySelectorAll("figure[data-marks]")].map((figure) => new Plot(figure));
  const reset = () => {
    find.value = "";
    choose(new Set());
  };
  document.body.append(tip);
  bar.hidden = false;
  find.addEventListener("input", () => choose(matching(find.value)));
  clear.addEventListener("click", reset);
  addEventListener("keydown", (event) => event.key === "Escape" && reset());
  addEventListener("scroll", () => (tip.hidden = true));
})();
