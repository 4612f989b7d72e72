import { Badge, Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, everything, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { FromHub } from "./FloorFields";
import { blankRole, RoleEditor, RoleRow, type Draft } from "./RoleEditor";
import { roleTitle } from "./words";

type Editing = Draft & Partial<Pick<Schemas["EmployeeSiteRole"], "version">>;

export default function StartingRoles() {
  const roles = useQuery({
    queryKey: ["starting_role"],
    queryFn: async () => ({
      own: await everything((after) => must(api.GET("/api/starting-roles", { params: { query: { after } } }))),
      offered: (await must(api.GET("/api/hiring"))).roles,
    }),
  });
  const [editing, setEditing] = useState<Editing>();
  const close = () => setEditing(undefined);
  const remove = useChange(
    (name: string) => must(api.DELETE("/api/starting-roles/{name}", { params: { path: { name } } })),
    { done: close },
  );
  const copy = (role: Draft) => (
    <Button size="xs" variant="default" onClick={() => setEditing({ ...role, role: "" })}>
      {t("Copy", "Copiar")}
    </Button>
  );
  const { own = [], offered = [] } = roles.data ?? {};
  const fromHub = offered.filter(({ origin }) => origin === "hub").map(({ role }) => role);
  return (
    <Page
      title={t("Starting roles", "Funções iniciais")}
      about={t(
        "First drafts to hire from. Changing one does not change the employees that were hired from it.",
        "Rascunhos para contratar. Alterar um não altera os funcionários já contratados a partir dele.",
      )}
      actions={
        <Button size="xs" onClick={() => setEditing(blankRole)}>
          {t("Add a role", "Adicionar uma função")}
        </Button>
      }
    >
      <Loaded query={roles}>
        {() => (
          <Rows empty="">
            {[
              ...own.map((role) => (
                <RoleRow key={role.id} role={role}>
                  {fromHub.includes(role.role) ? (
                    <>
                      <Badge color="yellow">{t("Hidden by the hub's role", "Oculta pela função do hub")}</Badge>
                      <Delete onConfirm={() => remove.mutate(role.role)} />
                      {copy(role)}
                    </>
                  ) : (
                    <Button size="xs" variant="default" onClick={() => setEditing(role)}>
                      {t("Edit", "Editar")}
                    </Button>
                  )}
                </RoleRow>
              )),
              ...offered
                .filter(({ origin }) => origin !== "site")
                .map((role) => (
                  <RoleRow key={role.role} role={{ ...role, name: roleTitle(role) }}>
                    {role.origin === "hub" ? <FromHub /> : <Badge color="gray">{t("Built in", "Embutida")}</Badge>}
                    {copy(role)}
                  </RoleRow>
                )),
            ]}
          </Rows>
        )}
      </Loaded>
      {editing && (
        <RoleEditor
          role={editing}
          taken={[...fromHub, ...own.map(({ role }) => role)]}
          save={(body) =>
            must(
              api.PUT("/api/starting-roles/{name}", {
                params: {
                  path: { name: body.role },
                  header: editing.role ? ifMatch(editing.version) : { "If-None-Match": "*" },
                },
                body,
              }),
            )
          }
          beside={editing.role && <Delete onConfirm={() => remove.mutate(editing.role)} />}
          onClose={close}
        />
      )}
    </Page>
  );
}
