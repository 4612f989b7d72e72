// The parts of PocketBase's dashboard that its extensions can reach, and that ours uses.

type Link = { href: string; icon: string; label: string };
type Values = Record<string, unknown>;
export type Collection = { name: string };
type Saving = { originalRecord: Values; payload: Values };

type Dashboard = {
  app: {
    store: {
      title: string;
      headerLinks: Link[];
      creditLinks: Link[];
      settingsNavGroups: Record<string, Link[]>;
      activeCollection?: Collection;
    };
    routes: Record<"superuserOnly" | "guestOnly", (path: string, page: () => HTMLElement) => void>;
    modals: { openRecordUpsert: (collection: Collection, record?: Values, settings?: unknown) => void };
    fieldTypes: { text: { onrecordsave?: (saving: Saving) => void } };
  };
  watch: (effect: () => void) => void;
};

export const { app, watch } = window as unknown as Dashboard;
