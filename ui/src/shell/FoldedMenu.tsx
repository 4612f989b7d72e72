import { NavLink } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import { useState } from "react";
import { NavLink as Link, useLocation } from "react-router";

type Props = { label: string; Symbol: Icon; pages: [path: string, label: string][]; onPick: () => void };

/** Pages that stay folded away until they are wanted, or one of them is open. */
export function FoldedMenu({ label, Symbol, pages, onPick }: Props) {
  const { pathname } = useLocation();
  const inside = pages.some(([path]) => `${pathname}/`.startsWith(`${path}/`));
  const [opened, setOpened] = useState<boolean>();
  return (
    pages.length > 0 && (
      <NavLink
        component="button"
        label={label}
        leftSection={<Symbol size={17} stroke={1.7} />}
        opened={opened ?? inside}
        aria-expanded={opened ?? inside}
        onChange={setOpened}
        childrenOffset={29}
        bdrs="md"
        py={6}
      >
        {pages.map(([path, name]) => (
          <NavLink key={path} component={Link} to={path} label={name} onClick={onPick} bdrs="md" py={4} />
        ))}
      </NavLink>
    )
  );
}
