import { Autocomplete, MultiSelect, Select, SimpleGrid } from "@mantine/core";
import { useForm } from "@mantine/form";
import { randomId, useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { choices, useRoles, useTeams, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { roleName } from "../../words";
import { useLdapSettings, useScimGroups } from "./queries";

type Mapping = Schemas["RosterMapping"];

export function MappingForm({ mapping, onClose }: { mapping?: Mapping; onClose: () => void }) {
  const connected = !!useLdapSettings().data?.url;
  const scimGroups = choices(useScimGroups().data);
  const roles = choices(useRoles().data);
  const { atHub } = useSession();
  const teams = choices(useTeams().data);
  const form = useForm<Mapping>({
    initialValues: mapping ?? {
      id: "",
      version: "",
      name: randomId("group-"),
      directory: connected || scimGroups.length === 0 ? "ldap" : "scim",
      group: "",
      role: "member",
      custom_roles: [],
      teams: [],
    },
  });
  form.watch("directory", () => form.setFieldValue("group", ""));
  const ldap = form.values.directory === "ldap";
  const [q] = useDebouncedValue(form.values.group.replace(/^\w+=|,.*/g, ""), 250);
  const found = useQuery({
    queryKey: ["ldap", "groups", q],
    enabled: ldap && connected,
    placeholderData: keepPreviousData,
    queryFn: () => must(api.GET("/api/ldap/groups", { params: { query: { q } } })),
  });
  const params = { path: { name: form.values.name } };
  const save = useChange(
    () =>
      must(
        api.PUT("/api/group-mappings/{name}", {
          params: { ...params, header: ifMatch(mapping?.version) },
          body: form.values,
        }),
      ),
    { form, done: onClose },
  );
  const remove = useChange(() => must(api.DELETE("/api/group-mappings/{name}", { params })), { done: onClose });
  const group = { label: t("Group", "Grupo"), required: true, ...form.getInputProps("group") };
  return (
    <Dialog
      title={t("Map a group", "Mapear um grupo")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={
        mapping && (
          <Delete
            onConfirm={() => remove.mutate()}
            warning={t(
              "Its people lose what it gave. Through LDAP, those in no other mapped group are deactivated.",
              "As pessoas perdem o que ele dava. Pelo LDAP, quem não está em outro grupo mapeado é desativado.",
            )}
          />
        )
      }
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select
          label={t("Comes from", "Vem de")}
          data={["ldap", "scim"].map((value) => ({ value, label: value.toUpperCase() }))}
          {...form.getInputProps("directory")}
        />
        <Select
          label={t("Role", "Papel")}
          data={roleName.options().filter(({ value }) => value !== "owner")}
          {...form.getInputProps("role")}
        />
      </SimpleGrid>
      {ldap ? (
        <Autocomplete
          description={found.error?.message ?? t("Type a part of its name", "Digite parte do nome")}
          data={found.data?.items ?? []}
          {...group}
        />
      ) : (
        <Select
          searchable
          nothingFoundMessage={t("The provider has sent no such group", "O provedor não enviou esse grupo")}
          data={scimGroups}
          {...group}
        />
      )}
      {!atHub && <MultiSelect label={t("Teams", "Equipes")} searchable data={teams} {...form.getInputProps("teams")} />}
      {roles.length > 0 && (
        <MultiSelect
          label={t("Custom roles", "Papéis personalizados")}
          data={roles}
          {...form.getInputProps("custom_roles")}
        />
      )}
    </Dialog>
  );
}
