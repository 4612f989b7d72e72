import {
  ActionIcon,
  AppShell,
  Badge,
  Box,
  Burger,
  Group,
  NavLink,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { useDisclosure, useHotkeys } from "@mantine/hooks";
import {
  IconBriefcase,
  IconInbox,
  IconListCheck,
  IconLogout,
  IconMoon,
  IconSun,
  IconUserCircle,
  type Icon,
} from "@tabler/icons-react";
import { Suspense, type ReactNode } from "react";
import { NavLink as Link, Outlet, useMatch, useNavigate } from "react-router";
import { pocketbase } from "../api/client";
import { Draft, useLive } from "../api/live";
import { useSession } from "../api/session";
import { RecentChats } from "../features/chats/RecentChats";
import { DirectoryBanner } from "../features/directory/Banner";
import { useMyDecisions } from "../features/inbox/queries";
import { t } from "../i18n";
import { AdminMenu } from "./AdminMenu";
import { Banners } from "./Banners";

export function Shell() {
  const { me } = useSession();
  const { connected, draft } = useLive(useMatch("/tasks/:id")?.params.id?.replace(/\D/g, "") || undefined);
  const [open, menu] = useDisclosure();
  const waiting = useMyDecisions().data?.pages[0];
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";
  const navigate = useNavigate();
  useHotkeys(
    ["/inbox", "/employees", "/tasks"].map((to, i) => [`alt+${i + 1}`, () => void navigate(to)]),
    [],
  );

  const entry = (to: string, label: string, Symbol: Icon, extra?: ReactNode) => (
    <NavLink
      component={Link}
      to={to}
      label={label}
      leftSection={<Symbol size={17} stroke={1.7} />}
      rightSection={extra}
      onClick={menu.close}
      bdrs="md"
      py={6}
    />
  );
  const brand = (
    <Group gap={8}>
      <img src="/icon.svg" alt="" width={22} />
      <Text fw={600}>Deskhand</Text>
    </Group>
  );
  return (
    <AppShell
      header={{ height: { base: 48, sm: 0 } }}
      navbar={{ width: 220, breakpoint: "sm", collapsed: { mobile: !open } }}
      padding={{ base: "sm", sm: "xl" }}
    >
      <AppShell.Header hiddenFrom="sm">
        <Group h="100%" px="sm">
          <Burger opened={open} onClick={menu.toggle} size="sm" aria-label={t("Menu", "Menu")} />
          {brand}
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="xs" className="quiet">
        <Box p="sm" visibleFrom="sm">
          {brand}
        </Box>
        <AppShell.Section grow style={{ overflowY: "auto" }}>
          {entry(
            "/inbox",
            t("Inbox", "Caixa de entrada"),
            IconInbox,
            !!waiting?.items.length && (
              <Badge variant="filled" size="sm">
                {waiting.items.length}
                {waiting.next && "+"}
              </Badge>
            ),
          )}
          {entry("/employees", t("Employees", "Funcionários"), IconBriefcase)}
          {entry("/tasks", t("Work", "Trabalho"), IconListCheck)}
          <AdminMenu onPick={menu.close} />
          <RecentChats onPick={menu.close} />
        </AppShell.Section>
        <Group gap={2} wrap="nowrap">
          {entry("/profile", me.name, IconUserCircle)}
          <ActionIcon
            variant="subtle"
            color="gray"
            onClick={() => setColorScheme(dark ? "light" : "dark")}
            aria-label={t("Light or dark", "Claro ou escuro")}
          >
            {dark ? <IconSun size={17} /> : <IconMoon size={17} />}
          </ActionIcon>
          <ActionIcon
            variant="subtle"
            color="gray"
            onClick={() => pocketbase.authStore.clear()}
            aria-label={t("Sign out", "Sair")}
          >
            <IconLogout size={17} />
          </ActionIcon>
        </Group>
      </AppShell.Navbar>
      <AppShell.Main>
        <Box maw={920} mx="auto">
          <Banners connected={connected} />
          <DirectoryBanner />
          <Draft value={draft}>
            <Suspense>
              <Outlet />
            </Suspense>
          </Draft>
        </Box>
      </AppShell.Main>
    </AppShell>
  );
}
