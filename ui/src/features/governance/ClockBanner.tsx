import { Alert, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, must, useChange } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Form } from "../../components/Page";
import { t } from "../../i18n";

/** Asks an admin, on every page, for today's date after the server's clock has leapt. */
export function ClockBanner() {
  const clock = useQuery({
    queryKey: ["clock"],
    queryFn: () => must(api.GET("/api/clock")),
    enabled: useSession().can("configure"),
    refetchInterval: 60_000,
  }).data;
  const { time } = useFormats();
  const form = useForm({ initialValues: { date: "" } });
  const confirm = useChange(() => must(api.POST("/api/clock/confirm", { body: form.values })), { form });
  if (!clock?.leapt_from) return null;
  const [from, to] = [time(clock.leapt_from), time(clock.now)];
  return (
    <Alert color="yellow" mb="md">
      <Form
        onSubmit={() => confirm.mutate()}
        busy={confirm.isPending}
        submit={t("Confirm the date", "Confirmar a data")}
      >
        {t(
          `The server's clock went from ${from} to ${to}. Nothing is erased until you confirm the date.`,
          `O relógio do servidor foi de ${from} para ${to}. Nada é apagado até você confirmar a data.`,
        )}
        <TextInput type="date" label={t("Today is", "Hoje é")} w={200} required {...form.getInputProps("date")} />
      </Form>
    </Alert>
  );
}
