import { chartView } from "./chart";
import { addFilters } from "./filters";
import { tableView } from "./table";

addFilters([
  ...[...document.querySelectorAll("[data-chart]")].map(chartView),
  ...[...document.querySelectorAll("[data-table]")].map(tableView),
  ...[...document.querySelectorAll("[data-values]")].map((card) => ({ card, facets: new Map(), narrow() {} })),
]);
