import { TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, randomKey, useChange } from "../../api/client";
import { useSession } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import type { Playbook } from "./queries";

export function OpenRun({ playbook, onClose }: { playbook: Playbook; onClose: () => void }) {
  const navigate = useNavigate();
  const { site } = useSession();
  // Swedish happens to write the ISO order.
  const [initialValues] = useState(() => ({
    anchor: new Date().toLocaleDateString("sv", { timeZone: site.timezone }),
    title: "",
    dedupe_key: randomKey(),
  }));
  const form = useForm({ initialValues });
  const params = { path: { name: playbook.name } };
  const open = useChange(() => must(api.POST("/api/playbooks/{name}/runs", { params, body: form.values })), {
    form,
    done: ({ id }) => navigate(`/playbook-runs/${id}`),
  });
  return (
    <Dialog
      title={playbook.title}
      submit={t("Open the run", "Abrir a execução")}
      onClose={onClose}
      onSubmit={() => open.mutate()}
      busy={open.isPending}
    >
      <TextInput
        type="date"
        label={t("Start date", "Data de início")}
        description={t(
          "Deadlines count from it. The first steps begin at once.",
          "Os prazos contam a partir dela. As primeiras etapas começam agora.",
        )}
        required
        {...form.getInputProps("anchor")}
      />
      <TextInput
        label={t("Title", "Título")}
        placeholder={playbook.run_title || playbook.title}
        maxLength={200}
        {...form.getInputProps("title")}
      />
    </Dialog>
  );
}
