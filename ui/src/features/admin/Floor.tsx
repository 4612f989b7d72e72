import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { FloorFields } from "../policy/FloorFields";

export default function Floor() {
  const floor = useQuery({ queryKey: ["floor"], queryFn: () => must(api.GET("/api/floor")) });
  return (
    <Page
      title={t("Company floor", "Piso da empresa")}
      about={t(
        "The least that any employee needs, whatever its own rules say. Only an owner can go below the defaults.",
        "O mínimo que qualquer funcionário precisa, digam o que disserem as regras dele. Só um proprietário pode ir abaixo dos padrões.",
      )}
    >
      <Loaded query={floor}>{(loaded) => <FloorForm key={loaded.version} floor={loaded} />}</Loaded>
    </Page>
  );
}

function FloorForm({ floor }: { floor: Schemas["AuthorityFloor"] }) {
  const tools =
    useQuery({ queryKey: ["http_tool", "all"], queryFn: () => must(api.GET("/api/tools")) }).data?.items.map(
      ({ name }) => name,
    ) ?? [];
  const form = useForm({ initialValues: { rules: floor.rules, always_ask: floor.always_ask } });
  const save = useChange(
    () => must(api.PUT("/api/floor", { params: { header: ifMatch(floor.version) }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <FloorFields value={form.values} onChange={form.setValues} least={floor.hub} tools={tools} />
    </Form>
  );
}
