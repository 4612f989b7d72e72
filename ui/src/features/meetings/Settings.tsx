import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Page, Section } from "../../components/Page";
import { WebhookToken } from "../../components/WebhookToken";
import { t } from "../../i18n";
import { ServiceForm } from "./ServiceForm";

export default function Settings() {
  const service = useQuery({ queryKey: ["calendar_service"], queryFn: () => must(api.GET("/api/calendar/service")) });
  const hook = useQuery({ queryKey: ["meeting", "hook"], queryFn: () => must(api.GET("/api/meetings-token")) });
  return (
    <Page title={t("Meetings", "Reuniões")}>
      <Section
        title={t("The company's calendars", "As agendas da empresa")}
        about={t(
          "Employees and members find free times there, and send invitations. They see when people are busy, and never with what.",
          "Funcionários e membros acham horários livres e enviam convites. Eles veem quando as pessoas estão ocupadas, e nunca com o quê.",
        )}
      >
        <Loaded query={service}>{(saved) => <ServiceForm key={saved.version} saved={saved} />}</Loaded>
      </Section>
      <Section title={t("Transcripts", "Transcrições")}>
        <Loaded query={hook}>
          {({ made, path }) => (
            <WebhookToken
              about={t(
                "With a token, an automation of Teams, Meet or Zoom can post a transcript, and the meeting's employee writes the minutes.",
                "Com um token, uma automação do Teams, Meet ou Zoom pode enviar a transcrição, e o funcionário da reunião escreve a ata.",
              )}
              token={made}
              path={path}
              body={{ title: "…", transcript: "…" }}
              canChange
              make={async () => ({ token: (await must(api.POST("/api/meetings-token"))).token ?? "" })}
              revoke={() => must(api.DELETE("/api/meetings-token"))}
            />
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
