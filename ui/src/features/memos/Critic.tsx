import { Select, Switch } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useModels, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";

/** Who checks an employee's memos. A change is saved at once. */
export function Critic({ slug }: { slug: string }) {
  const { can } = useSession();
  const params = { path: { slug } };
  const critic = useQuery({
    queryKey: ["employee", slug, "critic"],
    queryFn: () => must(api.GET("/api/employees/{slug}/critic", { params })),
  });
  const save = useChange(
    (body: Partial<Schemas["MemosCritic"]>) => must(api.PUT("/api/employees/{slug}/critic", { params, body })),
    { saved: true },
  );
  return (
    <Section title={t("Checks before delivery", "Conferência antes da entrega")}>
      <Loaded query={critic}>
        {({ mode, model }) => (
          <>
            <Switch
              label={t("Critical reviewer", "Revisor crítico")}
              description={t(
                "Checks each memo, and sends it back once if it has a serious problem",
                "Confere cada memorando e o devolve uma vez se houver um problema grave",
              )}
              checked={mode === "auto"}
              onChange={(event) => save.mutate({ mode: event.currentTarget.checked ? "auto" : "off" })}
            />
            {mode === "auto" && can("configure") && (
              <SecondModel value={model} onChange={(next) => save.mutate({ model: next })} />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function SecondModel({ value, onChange }: { value: string; onChange: (model: string) => void }) {
  const models = (useModels().data ?? []).map(({ name, model }) => ({ value: name, label: `${name} (${model})` }));
  return (
    <Select
      label={t("Second model", "Segundo modelo")}
      data={[{ value: "", label: t("None: only the rules", "Nenhum: só as regras") }, ...models]}
      value={value}
      onChange={(next) => onChange(next ?? "")}
    />
  );
}
