import { SegmentedControl } from "@mantine/core";
import { useState } from "react";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { ItemList } from "./ItemList";
import { owed, type ItemFilter } from "./queries";

const listName = words({
  owed: ["To do", "A fazer"],
  done: ["Done by me", "Feito por mim"],
  requested: ["My requests", "Meus pedidos"],
});

const emptyText = words({
  owed: [
    "Nothing is with you. Work from queues, playbooks and meetings shows here.",
    "Nada está com você. O trabalho de filas, playbooks e reuniões aparece aqui.",
  ],
  done: ["What you finish shows here.", "O que você concluir aparece aqui."],
  requested: [
    "Ask a team for something under Work, Queues, and follow it here.",
    "Peça algo a uma equipe em Trabalho, Filas, e acompanhe aqui.",
  ],
});

const filters = { owed, done: { mine: true, status: ["done"] }, requested: { requested: true } } satisfies Record<
  string,
  ItemFilter
>;

export function MyWork() {
  const [list, setList] = useState<keyof typeof filters>("owed");
  return (
    <Section
      title={t("My work", "Meu trabalho")}
      actions={<SegmentedControl size="xs" data={listName.options()} value={list} onChange={setList} />}
    >
      <ItemList filter={filters[list]} empty={emptyText(list)} />
    </Section>
  );
}
