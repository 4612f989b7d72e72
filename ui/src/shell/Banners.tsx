import { Alert, Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, must } from "../api/client";
import { useSession } from "../api/session";
import { t } from "../i18n";
import { toolName } from "../words";

export const LostConnection = () => (
  <Alert color="yellow" mb="md" py="xs">
    {t(
      "The connection is lost. This page will catch up by itself.",
      "A conexão caiu. Esta página vai se atualizar sozinha.",
    )}
  </Alert>
);

/** Says, on every page, the one thing that keeps employees from working. */
export function Banners({ connected }: { connected: boolean }) {
  const { site, can } = useSession();
  const status = useQuery({
    queryKey: ["model", "status"],
    queryFn: () => must(api.GET("/api/status")),
    refetchInterval: 15_000,
  }).data;
  const model = status?.model;
  const banner = (colour: string, text: string, to?: string, step?: string) => (
    <Alert color={colour} mb="md" py="xs">
      {text}{" "}
      {to && can("configure") && (
        <Anchor component={Link} to={to} c="inherit" underline="always">
          {step}
        </Anchor>
      )}
    </Alert>
  );
  if (!connected) return <LostConnection />;
  if (site.stopped)
    return banner(
      "red",
      t("All employees are stopped.", "Todos os funcionários estão parados."),
      "/admin/site",
      t("Let them resume", "Deixar que retomem"),
    );
  if (model === "missing") {
    return banner(
      "yellow",
      t(
        "One step is missing: an admin must connect a model before employees can work.",
        "Falta um passo: um admin precisa conectar um modelo para os funcionários trabalharem.",
      ),
      "/admin/models",
      t("Connect a model", "Conectar um modelo"),
    );
  }
  if (model === "down") {
    return banner(
      "yellow",
      t(
        "The model is not answering. Work waits, and resumes by itself.",
        "O modelo não responde. O trabalho espera e retoma sozinho.",
      ),
      "/admin/models",
      t("See why", "Ver o motivo"),
    );
  }
  if (status?.tools_off.length && can("configure")) {
    return banner(
      "yellow",
      `${t("These tools are off:", "Estas ferramentas estão desligadas:")} ${status.tools_off.map((tool) => toolName(tool)).join(", ")}.`,
      "/admin/tools",
      t("See why", "Ver o motivo"),
    );
  }
  return null;
}
