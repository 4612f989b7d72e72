import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, must } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { t } from "../../i18n";
import { Figures } from "../standing/Figures";
import { Memos } from "./Memos";
import { resultName } from "./words";

const outOf = (some: number, all: number) =>
  all === 0 ? "–" : `${some} ${t("of", "de")} ${all} (${Math.round((100 * some) / all)}%)`;

/** How often an employee's recommendations were followed, and worked. */
export function DecisionRecord({ slug }: { slug: string }) {
  const record = useQuery({
    queryKey: ["memo", "record", slug],
    queryFn: () => must(api.GET("/api/employees/{slug}/decision-record", { params: { path: { slug } } })),
  });
  return (
    <Stack>
      <Loaded query={record}>
        {({ memos, decided, followed, good, mixed, bad }) => (
          <Figures
            of={[
              [t("Memos", "Memorandos"), String(memos)],
              [t("Recommendation followed", "Recomendação seguida"), outOf(followed, decided)],
              [t("Worked, when followed", "Deu certo, quando seguida"), outOf(good, good + mixed + bad)],
              [resultName("mixed"), outOf(mixed, good + mixed + bad)],
              [resultName("bad"), outOf(bad, good + mixed + bad)],
            ]}
          />
        )}
      </Loaded>
      <Memos employee={slug} />
    </Stack>
  );
}
