// A sweep: a result of its completed variants against a parameter, and the table.

const ROWS_AT_A_TIME = 200;
const MOST_SERIES = 16;

const distinct = (column) => [...new Set(column.texts)];
const isNumeric = (column) => column.numbers.every(Number.isFinite);

// Whether the values are spread more evenly on a log scale, and span more than a decade.
function suitsLog(column) {
  const sorted = [...new Set(column.numbers)].sort((a, b) => a - b);
  const low = sorted[0],
    high = sorted.at(-1);
  return (
    isNumeric(column) && low > 0 && high > 10 * low && sorted[(sorted.length - 1) >> 1] < (low + high) / 4
  );
}

// The displacement, else the force, else any result, that differs most between the variants.
function mostTelling(results) {
  const spread = (column) => {
    const [low, high] = extent([column.numbers]);
    return high - low;
  };
  const kinds = [/\.u[xyz]$/, /\.f[xyz]$/, /^elastic$/].map((kind) =>
    best(
      results.filter(({ name }) => kind.test(name)),
      spread,
    ),
  );
  return kinds.find((column) => column && spread(column) > 0) ?? results[0];
}

class SweepPlot {
  constructor(variant, keys, results, completedRows) {
    Object.assign(this, { variant, keys, results, completedRows });
    this.parameters = [...keys, variant];
    this.chart = createPlot(byId("sweep-plot"));
    fillSelect(
      byId("result"),
      results.map(({ name }) => name),
      results.indexOf(mostTelling(results)),
    );
    const richest = best(keys, (key) => isNumeric(key) + distinct(key).length / (variant.texts.length + 1));
    fillSelect(
      byId("parameter"),
      this.parameters.map(({ name }) => name),
      keys.indexOf(richest),
    );
    for (const id of ["result", "series", "log-x", "log-y"]) byId(id).oninput = () => this.plot();
    byId("parameter").oninput = () => this.chooseParameter();
    this.chooseParameter();
  }

  chooseParameter() {
    this.x = this.parameters[byId("parameter").selectedIndex];
    this.splits = this.keys.filter((key) => key !== this.x && distinct(key).length <= MOST_SERIES);
    fillSelect(byId("series"), [...this.splits.map(({ name }) => name), "(all together)"]);
    byId("series").parentElement.hidden = !this.splits.length;
    byId("log-x").checked = suitsLog(this.x);
    byId("log-x").disabled = !isNumeric(this.x);
    this.plot();
  }

  // Points are joined only where nothing else varies between them.
  createSeries(label, rows, y, index) {
    const { x } = this,
      numeric = isNumeric(x);
    const data = rows.map((row) => ({ x: numeric ? x.numbers[row] : x.texts[row], y: y.numbers[row], row }));
    if (numeric) data.sort((a, b) => a.x - b.x);
    const othersAreFixed = this.keys.every(
      (key) => key === x || rows.every((row) => key.texts[row] === key.texts[rows[0]]),
    );
    const colour = colourOf(index);
    return {
      label,
      data,
      showLine: numeric && othersAreFixed,
      pointRadius: rows.length > 300 ? 1.5 : 3.5,
      pointStyle: index < COLOURS.length ? "circle" : "triangle",
      borderWidth: 1.5,
      borderColor: colour,
      backgroundColor: colour,
    };
  }

  plot() {
    const { chart, x, completedRows } = this;
    const y = this.results[byId("result").selectedIndex],
      split = this.splits[byId("series").selectedIndex];
    const rowsWith = (value) => completedRows.filter((row) => !split || split.texts[row] === value);
    chart.data.datasets = (split ? distinct(split) : [""]).map((value, index) =>
      this.createSeries(value, rowsWith(value), y, index),
    );
    byId("log-y").disabled = completedRows.some((row) => y.numbers[row] <= 0);
    const scale = (id) => (byId(id).checked && !byId(id).disabled ? "logarithmic" : "linear");
    const categories = {
      type: "category",
      labels: distinct(x),
      offset: true,
      title: { display: true, text: x.name },
    };
    chart.options.scales = {
      x: isNumeric(x) ? numberAxis(x.name, scale("log-x")) : categories,
      y: numberAxis(y.name, scale("log-y")),
    };
    chart.options.plugins.legend = { display: Boolean(split), labels: { usePointStyle: true, boxHeight: 7 } };
    chart.options.plugins.tooltip.callbacks.label = ({ raw: { row } }) =>
      [this.variant, ...this.keys, y].map(({ name, texts }) => `${name}: ${texts[row]}`);
    chart.update();
  }
}

// `isText` tells the columns that are never rounded.
function showVariants(columns, status, isText) {
  const order = [...status.texts.keys()],
    body = byId("variants").querySelector("tbody");
  const cell = (column, row) => {
    const text = column.texts[row],
      number = column.numbers[row];
    const shown = isText(column) || !Number.isFinite(number) ? text : formatNumber(number, 6);
    return element("td", { title: text, className: column === status ? text : "" }, shown);
  };
  const showMore = () => {
    for (const row of order.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME))
      body.append(element("tr", {}, ...columns.map((column) => cell(column, row))));
    byId("more").hidden = body.rows.length === order.length;
  };
  const headings = columns.map(({ name, texts, numbers }) => {
    const heading = element("th", { scope: "col" }, element("button", { type: "button" }, name));
    heading.onclick = () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const lacks = (row) => !Number.isFinite(numbers[row]);
      order.sort(
        (a, b) =>
          lacks(a) - lacks(b) ||
          sign * (lacks(a) ? texts[a].localeCompare(texts[b]) : numbers[a] - numbers[b]),
      );
      body.replaceChildren();
      showMore();
    };
    return heading;
  });
  byId("variants")
    .querySelector("thead")
    .append(element("tr", {}, ...headings));
  byId("more").onclick = showMore;
  showMore();
}

// The columns are: variant, the keys, status, reason, digest, the results.
function showSweep(columns) {
  byId("sweep").hidden = false;
  const at = columns.findIndex(({ name }) => name === "status");
  const [variant, ...keys] = columns.slice(0, at),
    [status, reason, digest, ...results] = columns.slice(at);
  const completedRows = [...status.texts.keys()].filter((row) => status.texts[row] === "completed");
  const reasons = reason.texts.some(Boolean) ? [reason] : [];
  results.sort((a, b) => b.name.includes(".") - a.name.includes(".")); // probes and reactions first
  showVariants(
    [variant, ...keys, status, ...reasons, ...results, digest],
    status,
    (column) => column === variant || column === digest,
  );
  if (completedRows.length) new SweepPlot(variant, keys, results, completedRows);
  else
    byId("sweep").firstElementChild.replaceChildren("No variant has completed, so there is nothing to plot.");
}
