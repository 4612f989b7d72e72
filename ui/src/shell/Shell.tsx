import { IconBook2, IconBriefcase, IconGauge, IconInbox, IconListCheck } from "@tabler/icons-react";
import { useMatch } from "react-router";
import { Draft, useLive } from "../api/live";
import { RecentChats } from "../features/chats/RecentChats";
import { ClockBanner } from "../features/governance/ClockBanner";
import { useMyDecisions } from "../features/inbox/queries";
import { owed, useItems } from "../features/mywork/queries";
import { SyncBanner } from "../features/sync/Banner";
import { t } from "../i18n";
import { Banners } from "./Banners";
import { Frame } from "./Frame";

/** A site's navigation. */
export function Shell({ paths }: { paths: string[] }) {
  const { connected, draft } = useLive(useMatch("/tasks/:id")?.params.id?.replace(/\D/g, "") || undefined);
  const lists = [useMyDecisions().data?.pages[0], useItems(owed).data?.pages[0]];
  const waiting = {
    items: lists.flatMap((page): unknown[] => page?.items ?? []),
    next: lists.find((page) => page?.next)?.next ?? null,
  };
  return (
    <Draft value={draft}>
      <Frame
        paths={paths}
        entries={[
          { to: "/inbox", label: t("Inbox", "Caixa de entrada"), Symbol: IconInbox, waiting },
          { to: "/employees", label: t("Employees", "Funcionários"), Symbol: IconBriefcase },
          { to: "/tasks", label: t("Work", "Trabalho"), Symbol: IconListCheck },
          { to: "/cockpit", label: t("Cockpit", "Cockpit"), Symbol: IconGauge },
          { to: "/knowledge", label: t("Knowledge", "Conhecimento"), Symbol: IconBook2 },
        ]}
        below={(onPick) => <RecentChats onPick={onPick} />}
        banners={
          <>
            <Banners connected={connected} />
            <SyncBanner />
            <ClockBanner />
          </>
        }
      />
    </Draft>
  );
}
