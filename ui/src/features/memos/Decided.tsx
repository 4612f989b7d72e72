import { Anchor, Group, NumberInput, Radio, Stack, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { Link } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { plain } from "../../words";
import { useMemoOf } from "./queries";
import { resultName } from "./words";

type Memo = Schemas["MemosView"];
type Report = Schemas["MemosReport"];

const unchosen = (value: string) => (value ? null : t("Choose one.", "Escolha uma."));

/** What was decided and how it went, or the form for whichever comes next. */
export function Decided({ memo }: { memo: Memo }) {
  const name = useNames();
  const { time } = useFormats();
  const { decision, outcome } = memo;
  if (!decision)
    return memo.can_record ? <DecisionForm memo={memo} /> : <Text c="dimmed">{t("None yet.", "Ainda não há.")}</Text>;
  return (
    <Stack gap="sm">
      <Verdict memo={memo} />
      {outcome && (
        <Text className="verbatim">
          <b>{resultName(outcome.result)}</b> · {name(outcome.by)} · {time(outcome.at)}
          {outcome.note && `\n${outcome.note}`}
        </Text>
      )}
      {!outcome && decision.follow_up && (
        <Text c="dimmed">
          {t("Follow-up:", "Acompanhamento:")} {time(decision.follow_up)}
        </Text>
      )}
      {!outcome && memo.can_record && (
        <OutcomeForm
          send={(body) => must(api.POST("/api/memos/{id}/outcome", { params: { path: { id: memo.id } }, body }))}
        />
      )}
    </Stack>
  );
}

function Verdict({ memo: { decision, options } }: { memo: Memo }) {
  const name = useNames();
  const { time } = useFormats();
  if (!decision) return null;
  const listed = options.some((option) => option.name === decision.option);
  return (
    <Text className="verbatim">
      <b>{listed ? decision.option : t("Something else", "Outra coisa")}</b>
      {decision.followed && t(", as recommended", ", como recomendado")} · {name(decision.by)} · {time(decision.at)}
      {decision.note && `\n${decision.note}`}
    </Text>
  );
}

function DecisionForm({ memo }: { memo: Memo }) {
  const isOther = (option: string) => option === "other" && !memo.options.some(({ name }) => plain(name) === option);
  const form = useForm({
    initialValues: { option: "", note: "", follow_up_days: 30 as number | string },
    validate: {
      option: unchosen,
      follow_up_days: (days) => (days === "" ? t("Give the days, or 0.", "Informe os dias, ou 0.") : null),
      note: (note, { option }) =>
        isOther(option) && !note.trim() ? t("Say what was decided.", "Diga o que foi decidido.") : null,
    },
  });
  const decide = useChange(
    () =>
      must(
        api.POST("/api/memos/{id}/decide", {
          params: { path: { id: memo.id } },
          body: { ...form.values, follow_up_days: Number(form.values.follow_up_days), version: memo.version },
        }),
      ),
    { form },
  );
  return (
    <Form
      onSubmit={form.onSubmit(() => decide.mutate())}
      busy={decide.isPending}
      submit={t("Record the decision", "Registrar a decisão")}
    >
      <Radio.Group label={t("What did you decide?", "O que você decidiu?")} {...form.getInputProps("option")}>
        <Stack gap={6} my={6}>
          {memo.options.map(({ name }) => (
            <Radio
              key={name}
              value={name}
              label={name === memo.recommendation ? `${name} (${t("recommended", "recomendada")})` : name}
            />
          ))}
          {isOther("other") && <Radio value="other" label={t("Something else", "Outra coisa")} />}
        </Stack>
      </Radio.Group>
      <Textarea label={t("Note", "Observação")} autosize {...form.getInputProps("note")} />
      <NumberInput
        label={t("Ask me how it went after", "Pergunte-me como foi depois de")}
        description={t("Days. 0 means never", "Dias. 0 é nunca")}
        maw={280}
        min={0}
        max={3650}
        allowDecimal={false}
        {...form.getInputProps("follow_up_days")}
      />
    </Form>
  );
}

function OutcomeForm({ send }: { send: (report: Report) => Promise<unknown> }) {
  const form = useForm({ initialValues: { outcome: "", note: "" }, validate: { outcome: unchosen } });
  const report = useChange(() => send(form.values as Report), { form });
  return (
    <Form
      onSubmit={form.onSubmit(() => report.mutate())}
      busy={report.isPending}
      submit={t("Record the outcome", "Registrar o resultado")}
    >
      <Radio.Group label={t("How did it go?", "Como foi?")} {...form.getInputProps("outcome")}>
        <Group my={6}>
          {resultName.options().map((option) => (
            <Radio key={option.value} {...option} />
          ))}
        </Group>
      </Radio.Group>
      <Textarea label={t("Note", "Observação")} autosize maxLength={10000} {...form.getInputProps("note")} />
    </Form>
  );
}

/** The card of the question that comes some time after a decision. */
export function FollowUp({ decision: { id, digest, effect, can_decide } }: { decision: Schemas["DecisionView"] }) {
  const memo = useMemoOf(effect?.target?.replace("memo/", "") ?? "");
  const send = ({ outcome: choice, note }: Report) =>
    must(api.POST("/api/decisions/{id}", { params: { path: { id } }, body: { choice, note, digest } }));
  return (
    <Loaded query={memo}>
      {(view) => (
        <Stack gap="xs">
          <Anchor component={Link} to={`/memos/${view.id}`} underline="always" className="verbatim">
            {view.question}
          </Anchor>
          <Verdict memo={view} />
          {can_decide && <OutcomeForm send={send} />}
        </Stack>
      )}
    </Loaded>
  );
}
