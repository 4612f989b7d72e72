import { Checkbox, NumberInput, SimpleGrid, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { at, type Project } from "../projects/queries";

const ranges = { extra_rounds: [0, 20], max_steps: [12, 100], auto_retry: [0, 5], report_hours: [0, 720] } as const;

type Props = { project: Project; saved: Schemas["MaximizerAutonomy"]; onClose: () => void };

export function AutonomyForm({ project, saved, onClose }: Props) {
  const form = useForm({
    initialValues: saved,
    validate: Object.fromEntries(
      Object.entries(ranges).map(([field, [least, most]]) => [
        field,
        (value: unknown) =>
          !(typeof value === "number" && value >= least && value <= most) &&
          t(`A number from ${least} to ${most}`, `Um número de ${least} a ${most}`),
      ]),
    ),
  });
  // The version that the form began from guards its save.
  const params = { ...at(project), header: ifMatch(form.values.version) };
  const save = useChange(() => must(api.PUT("/api/projects/{slug}/autonomy", { params, body: form.values })), {
    form,
    done: onClose,
  });
  const on = form.values.mode === "maximizer";
  const number = (field: keyof typeof ranges, label: string, description: string) => (
    <NumberInput
      label={label}
      description={description}
      allowDecimal={false}
      allowNegative={false}
      hideControls
      {...form.getInputProps(field)}
    />
  );
  return (
    <Dialog
      title={t("Maximizer mode", "Modo maximizador")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
    >
      <Checkbox
        label={t("Employees go further by themselves", "Os funcionários vão mais longe sozinhos")}
        checked={on}
        onChange={() => form.setFieldValue("mode", on ? "normal" : "maximizer")}
      />
      <Text c="dimmed">
        {t(
          "Whatever needs a person still waits for one, and work still stops at the budget.",
          "O que precisa de uma pessoa continua esperando por ela, e o trabalho continua parando no orçamento.",
        )}
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {number("max_steps", t("Steps in a round", "Passos por rodada"), t("12 without this mode", "12 sem este modo"))}
        {number(
          "extra_rounds",
          t("Extra rounds", "Rodadas extras"),
          t("Beyond the usual eight", "Além das oito habituais"),
        )}
        {number(
          "auto_retry",
          t("Retries", "Novas tentativas"),
          t("Only after a technical failure", "Só após uma falha técnica"),
        )}
        {number(
          "report_hours",
          t("Hours between reports", "Horas entre relatórios"),
          t("To the project's owner. 0 for none", "Para o responsável. 0 para nenhum"),
        )}
      </SimpleGrid>
      <Checkbox
        label={t("Split large work with colleagues", "Dividir trabalhos grandes com colegas")}
        description={t("Those that the org chart lists for each", "Os que o organograma lista para cada um")}
        {...form.getInputProps("delegate", { type: "checkbox" })}
      />
    </Dialog>
  );
}
