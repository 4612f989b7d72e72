import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useSyncExternalStore } from "react";
import { Navigate, Route, Routes, useMatch } from "react-router";
import { api, must, pocketbase, queries } from "../api/client";
import { Session } from "../api/session";
import { Loaded } from "../components/Loaded";
import { setLanguage } from "../i18n";
import { hubPages } from "./hubPages";
import { HubShell } from "./HubShell";
import { Shell } from "./Shell";

const Setup = lazy(() => import("../features/account/Setup"));
const SignIn = lazy(() => import("../features/account/SignIn"));

const pages = Object.entries({
  inbox: lazy(() => import("../features/inbox/Inbox")),
  employees: lazy(() => import("../features/employees/Employees")),
  "org-chart": lazy(() => import("../features/handoffs/OrgChart")),
  hire: lazy(() => import("../features/employees/Hire")),
  "employees/:slug": lazy(() => import("../features/employees/Employee")),
  tasks: lazy(() => import("../features/tasks/Tasks")),
  "tasks/:id": lazy(() => import("../features/tasks/Task")),
  cockpit: lazy(() => import("../features/standing/Cockpit")),
  "standing/:id": lazy(() => import("../features/standing/StandingTask")),
  knowledge: lazy(() => import("../features/knowledge/Knowledge")),
  "knowledge/sources/:name": lazy(() => import("../features/knowledge/Source")),
  "knowledge/documents/:id": lazy(() => import("../features/knowledge/Document")),
  "queues/:slug": lazy(() => import("../features/queues/Queue")),
  "work-items/:id": lazy(() => import("../features/mywork/Item")),
  "projects/:id": lazy(() => import("../features/projects/Project")),
  calculators: lazy(() => import("../features/calculators/Calculators")),
  "calculators/:name": lazy(() => import("../features/calculators/Calculator")),
  "new-calculator": lazy(() => import("../features/calculators/NewCalculator")),
  "memos/:id": lazy(() => import("../features/memos/Memo")),
  watchers: lazy(() => import("../features/watchers/Watchers")),
  "watchers/:id": lazy(() => import("../features/watchers/Watcher")),
  "new-playbook": lazy(() => import("../features/playbooks/Editor")),
  "playbooks/:name": lazy(() => import("../features/playbooks/Playbook")),
  "playbooks/:name/edit": lazy(() => import("../features/playbooks/Editor")),
  "playbook-runs/:id": lazy(() => import("../features/playbooks/Run")),
  "meetings/:id": lazy(() => import("../features/meetings/Meeting")),
  extraction: lazy(() => import("../features/extraction/Schemas")),
  "extraction/new": lazy(() => import("../features/extraction/SchemaEditor")),
  "extraction/schemas/:name": lazy(() => import("../features/extraction/SchemaEditor")),
  "tasks/:id/extractions/:extraction": lazy(() => import("../features/extraction/FieldCheck")),
  "batches/:id": lazy(() => import("../features/extraction/Batch")),
  templates: lazy(() => import("../features/outreach/Templates")),
  "templates/:name": lazy(() => import("../features/outreach/Template")),
  "new-template": lazy(() => import("../features/outreach/Template")),
  profile: lazy(() => import("../features/account/Profile")),
  "admin/models": lazy(() => import("../features/admin/Models")),
  "admin/tools": lazy(() => import("../features/admin/Tools")),
  "admin/deliverables": lazy(() => import("../features/studio/Brand")),
  "admin/mail": lazy(() => import("../features/notices/Mail")),
  "admin/mailboxes": lazy(() => import("../features/outreach/Mailboxes")),
  "admin/whatsapp": lazy(() => import("../features/outreach/WhatsApp")),
  "admin/roles": lazy(() => import("../features/policy/StartingRoles")),
  "admin/floor": lazy(() => import("../features/admin/Floor")),
  "admin/governance": lazy(() => import("../features/governance/Governance")),
  "admin/governance/requests/:id": lazy(() => import("../features/governance/Request")),
  "admin/people": lazy(() => import("../features/organisation/People")),
  "admin/workspaces": lazy(() => import("../features/organisation/Workspaces")),
  "admin/signin": lazy(() => import("../features/signin/Options")),
  "admin/dashboard": lazy(() => import("../features/signin/Dashboard")),
  "admin/directory": lazy(() => import("../features/directory/Directory")),
  "admin/hub": lazy(() => import("../features/sync/Hub")),
  "admin/site": lazy(() => import("../features/admin/Site")),
  "admin/calendar": lazy(() => import("../features/schedules/Calendar")),
  "admin/meetings": lazy(() => import("../features/meetings/Settings")),
  "admin/audit": lazy(() => import("../features/admin/Audit")),
});

const signedInAs = () => (pocketbase.authStore.isValid ? pocketbase.authStore.record?.id : undefined);

const onSignIn = (notify: () => void) => {
  let last = signedInAs();
  return pocketbase.authStore.onChange(() => {
    if (last !== signedInAs()) queries.clear(); // nothing of one member's is shown to the next
    last = signedInAs();
    notify();
  });
};

export function App() {
  const member = useSyncExternalStore(onSignIn, signedInAs);
  const link = useMatch("/link"); // an invitation or a reset, which may be for someone else
  return <Suspense>{member && !link ? <Inside key={member} /> : <Outside />}</Suspense>;
}

function Outside() {
  const setup = useQuery({
    queryKey: ["setup"],
    async queryFn() {
      const state = await must(api.GET("/api/setup"));
      if (!state.needed) setLanguage(state.language);
      return state;
    },
  });
  return <Loaded query={setup}>{({ needed, hub }) => (needed ? <Setup atHub={hub} /> : <SignIn />)}</Loaded>;
}

function Inside() {
  const me = useQuery({ queryKey: ["member", "me"], queryFn: () => must(api.GET("/api/me")) });
  const settings = useQuery({ queryKey: ["site"], queryFn: () => must(api.GET("/api/site")) });
  const server = useQuery({ queryKey: ["server"], queryFn: () => must(api.GET("/api/setup")), staleTime: "static" });
  useEffect(() => {
    pocketbase
      .collection("users")
      .authRefresh()
      .catch(() => {}); // a token that is no longer good is refused by the API as well
  }, []);
  if (!me.data || !settings.data || !server.data) {
    const missing = [me, settings].find(({ data }) => !data) ?? server;
    return <Loaded query={{ ...missing, data: undefined }}>{() => null}</Loaded>;
  }

  const language = me.data.language || settings.data.language || "en";
  setLanguage(language);
  const atHub = server.data.hub;
  const served = atHub ? hubPages : pages;
  const paths = served.map(([path]) => path);
  return (
    <Session key={language} value={{ me: me.data, site: settings.data, atHub }}>
      <Routes>
        <Route element={atHub ? <HubShell paths={paths} /> : <Shell paths={paths} />}>
          {served.map(([path, Page]) => (
            <Route key={path} path={path} element={<Page />} />
          ))}
          <Route path="*" element={<Navigate to={atHub ? "/fleet" : "/inbox"} replace />} />
        </Route>
      </Routes>
    </Session>
  );
}
