import { Button, Paper } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { api, keepSession, must, useChange, type Schemas } from "../../api/client";
import { Dialog, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { CodeInput, enrolTitle, useChallenge } from "./Code";
import { Entry } from "./Entry";
import { Notice, RecoveryCodes, recoveryTitle } from "./Once";

const actName = words({
  renew: ["New recovery codes", "Novos códigos de recuperação"],
  replace: ["Change device", "Trocar de aparelho"],
  remove: ["Turn off", "Desativar"],
});
type Act = (typeof actName.codes)[number];

/** The dialog that is open. One leads to the next. */
type Step = { proving?: Act; challenge?: Schemas["SigninChallenge"]; codes?: string[] };

async function perform(act: Act, code: string): Promise<Step> {
  const body = { code };
  if (act === "replace") return { challenge: await must(api.POST("/api/me/second-factor", { body })) };
  if (act === "renew") return { codes: (await must(api.POST("/api/me/recovery-codes", { body }))).recovery_codes };
  await must(api.POST("/api/me/second-factor/remove", { body }));
  return {};
}

export function SecondFactor({ security }: { security: Schemas["SigninSecurity"] }) {
  const [step, go] = useState<Step>({});
  const start = useChange(() => perform("replace", ""), { done: go });
  const left = security.recovery_codes_left;
  return (
    <Section
      title={t("Second factor", "Segundo fator")}
      about={t(
        "A code from an authenticator app, asked for at every sign-in. It works without a network.",
        "Um código de um aplicativo autenticador, pedido a cada entrada. Funciona sem rede.",
      )}
    >
      <Paper>
        {security.second_factor ? (
          <Entry
            title={t("On", "Ativado")}
            facts={[
              t(`Recovery codes left: ${left}`, `Códigos de recuperação restantes: ${left}`),
              security.second_factor_required && t("required by this site", "exigido por esta instalação"),
            ]}
          >
            {actName.codes
              .filter((act) => act !== "remove" || !security.second_factor_required)
              .map((act) => (
                <Button key={act} size="xs" variant="default" onClick={() => go({ proving: act })}>
                  {actName(act)}
                </Button>
              ))}
          </Entry>
        ) : (
          <Entry
            title={t("Off", "Desativado")}
            facts={[t("Setting it up signs you out everywhere else", "Ativá-lo encerra suas outras sessões")]}
          >
            <Button size="xs" variant="default" loading={start.isPending} onClick={() => start.mutate()}>
              {t("Set up", "Configurar")}
            </Button>
          </Entry>
        )}
      </Paper>
      {step.proving && <Prove act={step.proving} go={go} />}
      {step.challenge && <Enrol challenge={step.challenge} go={go} />}
      {step.codes && (
        <Notice title={recoveryTitle()} onClose={() => go({})}>
          <RecoveryCodes codes={step.codes} />
        </Notice>
      )}
    </Section>
  );
}

function Prove({ act, go }: { act: Act; go: (next: Step) => void }) {
  const form = useForm({ initialValues: { code: "" } });
  const prove = useChange(() => perform(act, form.values.code), { form, done: go });
  return (
    <Dialog
      title={actName(act)}
      onClose={() => go({})}
      onSubmit={form.onSubmit(() => prove.mutate())}
      busy={prove.isPending}
      submit={t("Confirm", "Confirmar")}
    >
      <CodeInput {...form.getInputProps("code")} />
    </Dialog>
  );
}

function Enrol({ challenge, go }: { challenge: Schemas["SigninChallenge"]; go: (next: Step) => void }) {
  const form = useChallenge(challenge, (admission) => {
    keepSession(admission);
    go({ codes: admission.recovery_codes });
  });
  return <Dialog title={enrolTitle()} onClose={() => go({})} {...form} />;
}
