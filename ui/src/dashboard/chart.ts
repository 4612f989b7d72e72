import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PieController,
  PointElement,
  Tooltip,
} from "chart.js";
import { colours, dataOf, element, matches, numberFormat, type View } from "./page";

/** The type chart of app/formats/report/chart.go. */
interface Data {
  type: "bar" | "line" | "pie";
  horizontal: boolean;
  title: string;
  labels: string[];
  series: { name: string; values: (number | null)[]; shown: string[] }[];
  facets: Record<string, string[]>;
  seriesBy: string;
}

const style = getComputedStyle(document.body);
Chart.register(ArcElement, BarController, BarElement, CategoryScale, Legend, LinearScale);
Chart.register(LineController, LineElement, PieController, PointElement, Tooltip);
Chart.defaults.color = style.getPropertyValue("--muted");
Chart.defaults.font.family = style.fontFamily;

/** Draws a chart over its table, which stays for those who cannot see it. */
export function chartView(card: Element): View {
  const data = dataOf<Data>(card.querySelector("script"));
  const pie = data.type === "pie";
  const labelFacets = new Map(Object.entries(data.facets));
  let rows: number[] = [];
  let series = data.series;

  // A slice's share is of the whole pie, whatever the filters leave of it.
  const values = data.series[0]?.values.map(Number) ?? [];
  const whole = values.reduce((sum, value) => sum + value, 0) || 1;
  const labels = data.labels.map((label, i) => (pie ? `${label} (${Math.round((100 * values[i]!) / whole)}%)` : label));

  const canvas = element("canvas", { role: "img", ariaLabel: data.title });
  const plot = element("div", { className: "plot" }, canvas);
  const height = data.horizontal ? 60 + data.labels.length * (12 + 10 * series.length) : 0;
  plot.style.height = `${Math.max(300, height)}px`;
  const table = card.querySelector(".scroll")!;
  table.removeAttribute("tabindex");
  table.before(plot);

  const labelAxis = {
    grid: { display: false },
    ticks: {
      autoSkip: !data.horizontal,
      autoSkipPadding: data.type === "line" ? 16 : 0,
      maxRotation: data.type === "line" ? 0 : 60,
      callback(_: unknown, i: number) {
        const [label, most] = [data.labels[rows[i] ?? -1] ?? "", Math.floor(plot.clientWidth / 16)];
        return label.length > most ? `${label.slice(0, most - 1)}…` : label;
      },
    },
  };
  const valueAxis = {
    beginAtZero: true,
    border: { display: false },
    grid: { color: style.getPropertyValue("--rule") },
    ticks: { maxTicksLimit: 7, callback: (value: string | number) => numberFormat.format(Number(value)) },
  };
  const chart = new Chart<Data["type"], (number | null)[], string>(canvas, {
    type: data.type,
    data: { datasets: [] },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: data.horizontal ? "y" : "x",
      interaction: pie ? {} : { mode: "index", intersect: false, axis: data.horizontal ? "y" : "x" },
      scales: pie ? {} : data.horizontal ? { x: valueAxis, y: labelAxis } : { x: labelAxis, y: valueAxis },
      plugins: {
        legend: { display: pie || series.length > 1, position: "bottom", labels: { boxWidth: 12 } },
        tooltip: {
          callbacks: {
            label: ({ dataset, datasetIndex, dataIndex }) =>
              `${dataset.label}: ${series[datasetIndex]?.shown[rows[dataIndex] ?? -1]}`,
          },
        },
      },
    },
  });

  const facets = new Map(labelFacets);
  if (data.seriesBy)
    facets.set(
      data.seriesBy,
      series.map(({ name }) => name),
    );
  return {
    card,
    facets,
    narrow(choices) {
      rows = [...data.labels.keys()].filter((row) => matches(labelFacets, choices, row));
      series = data.series.filter(({ name }) => (choices.get(data.seriesBy) ?? name) === name);
      const pick = <T>(values: T[]) => rows.map((row) => values[row] as T);
      chart.data.labels = pick(labels);
      chart.data.datasets = series.map((one) => {
        const colour = colours[data.series.indexOf(one)];
        return {
          label: one.name,
          data: pick(one.values),
          backgroundColor: pie ? pick(colours) : colour,
          borderColor: pie ? style.getPropertyValue("--card") : colour,
          borderWidth: data.type === "bar" ? 0 : 2,
          maxBarThickness: 72,
          pointRadius: rows.length <= 36 || one.values.includes(null) ? 3 : 0,
        };
      });
      chart.update();
      table.querySelectorAll("tr").forEach((row, r) => {
        row.hidden = r > 0 && !rows.includes(r - 1);
        data.series.forEach((one, i) => row.cells[i + 1]?.toggleAttribute("hidden", !series.includes(one)));
      });
    },
  };
}
