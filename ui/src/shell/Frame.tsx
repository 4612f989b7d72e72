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
import { IconLogout, IconMoon, IconSun, IconUserCircle, type Icon } from "@tabler/icons-react";
import { Suspense, type ReactNode } from "react";
import { NavLink as Link, Outlet, useNavigate } from "react-router";
import { pocketbase } from "../api/client";
import { useSession } from "../api/session";
import { DirectoryBanner } from "../features/directory/Banner";
import { t } from "../i18n";
import { AdminMenu } from "./AdminMenu";
import { BuildMenu } from "./BuildMenu";

/** waiting is the first page of what waits for the member there. */
export type Entry = { to: string; label: string; Symbol: Icon; waiting?: { items: unknown[]; next: string | null } };

type Props = { paths: string[]; entries: Entry[]; banners: ReactNode; below?: (onPick: () => void) => ReactNode };

/** The menu and the page beside it, at a site and at a hub. Alt and its number goes to an entry. */
export function Frame({ paths, entries, banners, below }: Props) {
  const { me, atHub } = useSession();
  const [open, menu] = useDisclosure();
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";
  const navigate = useNavigate();
  useHotkeys(
    entries.map(({ to }, i) => [`alt+${i + 1}`, () => void navigate(to)]),
    [],
  );

  const entry = ({ to, label, Symbol, waiting }: Entry) => (
    <NavLink
      key={to}
      component={Link}
      to={to}
      label={label}
      leftSection={<Symbol size={17} stroke={1.7} />}
      rightSection={
        !!waiting?.items.length && (
          <Badge variant="filled" size="sm">
            {waiting.items.length}
            {waiting.next && "+"}
          </Badge>
        )
      }
      onClick={menu.close}
      bdrs="md"
      py={6}
    />
  );
  const brand = (
    <Group gap={8}>
      <img src="/icon.svg" alt="" width={22} />
      <Text fw={600}>Deskhand</Text>
      {atHub && <Badge color="gray">Hub</Badge>}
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
          {entries.map(entry)}
          {!atHub && <BuildMenu onPick={menu.close} />}
          <AdminMenu paths={paths} onPick={menu.close} />
          {below?.(menu.close)}
        </AppShell.Section>
        <Group gap={2} wrap="nowrap">
          {entry({ to: "/profile", label: me.name, Symbol: IconUserCircle })}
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
          {banners}
          <DirectoryBanner />
          <Suspense>
            <Outlet />
          </Suspense>
        </Box>
      </AppShell.Main>
    </AppShell>
  );
}
