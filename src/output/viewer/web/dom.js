// Elements, numbers and plots, as all parts of the page show them. Text is never parsed as HTML.

const COLOURS = ["#2a6fbb", "#e07b22", "#2e9a5c", "#c93f4b", "#8661b8", "#1b9fb0", "#a8812b", "#cf62a5"];

const colourOf = (index) => COLOURS[index % COLOURS.length];
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const result = Object.assign(document.createElement(tag), properties);
  result.append(...children);
  return result;
}

function swatch(colour) {
  return element("span", { className: "swatch", style: `background: ${colour}` });
}

function fillSelect(select, names, chosen = 0) {
  select.replaceChildren(...names.map((name) => element("option", {}, name)));
  select.selectedIndex = chosen;
  return select;
}

function showMessage(kind, text) {
  byId("messages").append(element("p", { className: `message ${kind}` }, text));
}

function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const isPlain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return isPlain ? String(rounded) : rounded.toExponential().replace("+", "");
}

const formatCount = (count) => count.toLocaleString("en");

// Keeps the powers of ten, or also their doubles and halves, if that leaves enough.
function thinLogTicks(axis) {
  const choices = [/^1e/, /^[125]e/].map((kept) =>
    axis.ticks.filter(({ value }) => kept.test(value.toExponential())),
  );
  axis.ticks = choices.find((ticks) => ticks.length >= 3) ?? axis.ticks;
}

function numberAxis(title, type = "linear") {
  return {
    type,
    title: { display: Boolean(title), text: title, padding: 0 },
    grid: { color: "#eef1f4" },
    ticks: {
      maxTicksLimit: type === "linear" ? 7 : 100,
      maxRotation: 0,
      includeBounds: false,
      callback: (value) => formatNumber(value, 6),
    },
    afterBuildTicks: type === "linear" ? undefined : thinLogTicks,
  };
}

function createPlot(canvas, plugins = []) {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const options = { animation: false, maintainAspectRatio: false, plugins: { legend: { display: false } } };
  return new Chart(canvas, { type: "scatter", data: { datasets: [] }, options, plugins });
}
