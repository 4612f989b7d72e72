import { api, must } from "../../api/client";
import { WebhookToken } from "../../components/WebhookToken";
import { t } from "../../i18n";
import type { Standing } from "./queries";

export function Webhook({ task }: { task: Standing }) {
  const params = { path: { id: task.id } };
  return (
    <WebhookToken
      about={t(
        "Another system can queue a run with a token. A request whose key came before adds nothing.",
        "Outro sistema pode enfileirar uma execução com um token. Um pedido cuja chave já veio antes não acrescenta nada.",
      )}
      token={task.webhook}
      path={`/api/standing-tasks/${task.id}/trigger`}
      body={Object.fromEntries(task.variables.map((each) => [each.name, "…"]))}
      canChange={task.can_change}
      make={() => must(api.POST("/api/standing-tasks/{id}/webhook", { params }))}
      revoke={() => must(api.DELETE("/api/standing-tasks/{id}/webhook", { params }))}
    />
  );
}
