import { lazy } from "react";

/** A hub's pages. None may ask for employees, tasks, decisions, models, tools or the floor, which it does not serve. */
export const hubPages = Object.entries({
  fleet: lazy(() => import("../features/hub/Fleet")),
  "fleet/:site": lazy(() => import("../features/hub/Site")),
  alerts: lazy(() => import("../features/hub/Alerts")),
  search: lazy(() => import("../features/hub/Search")),
  usage: lazy(() => import("../features/hub/Usage")),
  bundles: lazy(() => import("../features/hub/Bundles")),
  keys: lazy(() => import("../features/hub/Keys")),
  notices: lazy(() => import("../features/notices/Notices").then(({ Notices }) => ({ default: Notices }))),
  profile: lazy(() => import("../features/account/Profile")),
  "admin/people": lazy(() => import("../features/organisation/People")),
  "admin/signin": lazy(() => import("../features/signin/Options")),
  "admin/directory": lazy(() => import("../features/directory/Directory")),
  "admin/connections": lazy(() => import("../features/hub/Connections")),
  "admin/mail": lazy(() => import("../features/notices/Mail")),
  "admin/site": lazy(() => import("../features/admin/Site")),
  "admin/audit": lazy(() => import("../features/admin/Audit")),
  "admin/dashboard": lazy(() => import("../features/signin/Dashboard")),
});
