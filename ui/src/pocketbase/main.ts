// Takes out of PocketBase's dashboard what the server would refuse. It is a courtesy: the rules are the server's.
import { app, watch } from "./app";
import styles from "./styles.css?inline";

document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));
watch(() => void (document.body.dataset.collection = app.store.activeCollection?.name ?? ""));

app.store.headerLinks = [
  ...app.store.headerLinks.filter(({ href }) => href !== "#/logs"),
  { href: "/", icon: "ri-external-link-line", label: "Deskhand" },
];
app.store.creditLinks = [];
app.store.settingsNavGroups = {
  System: [
    { href: "#/settings", icon: "ri-home-gear-line", label: "Application" },
    { href: "/admin/mail", icon: "ri-send-plane-2-line", label: "Mail, in Deskhand" },
  ],
};

/** The page that a bookmark of a closed one leads to. */
const closed = (text: string, href: string, label: string) => () => {
  const page = Object.assign(document.createElement("div"), { className: "page closed" });
  page.append(
    Object.assign(document.createElement("p"), { textContent: text }),
    Object.assign(document.createElement("a"), { href, className: "btn", textContent: label }),
  );
  return page;
};

app.routes.guestOnly(
  "#/request-password-reset",
  closed("The dashboard takes your Deskhand password. Another admin can have it reset.", "#/login", "Back"),
);
app.routes.superuserOnly(
  "#/logs",
  closed("The request log is off.", "#/collections?collection=audit_log", "See the audit log"),
);
app.routes.superuserOnly("#/settings/mail", closed("Mail is set up in Deskhand.", "/admin/mail", "Set up mail"));
for (const page of ["storage", "backups", "crons", "export-collections", "import-collections", "sql"]) {
  app.routes.superuserOnly(
    `#/settings/${page}`,
    closed("Deskhand keeps this part of PocketBase closed.", "#/settings", "Back"),
  );
}

// A new member is active, as in the API.
const openForm = app.modals.openRecordUpsert;
app.modals.openRecordUpsert = (collection, record, settings) =>
  openForm(collection, record ?? (collection.name === "users" ? { active: true } : undefined), settings);

// A form sends only what was changed in it, so one that was left open undoes nobody else's edit.
// The id is a text field, so this runs for every collection.
app.fieldTypes.text.onrecordsave = ({ originalRecord, payload }) => {
  if (!originalRecord.id) return;
  for (const [name, value] of Object.entries(payload)) {
    if (JSON.stringify(value) === JSON.stringify(originalRecord[name])) delete payload[name];
  }
};
