import { Alert, Badge, Button, Group, Text } from "@mantine/core";
import { useNavigate } from "react-router";
import { api, must, useChange, type Schemas } from "../../api/client";
import { Delete } from "../../components/Buttons";
import { t, words } from "../../i18n";

type Props = { meeting: Schemas["MeetingsView"] };

const bookingName = words({
  booked: ["In the calendar", "Na agenda"],
  waiting: ["Waits for the calendar", "Espera a agenda"],
  failed: ["The calendar needs you", "A agenda precisa de você"],
  cancelling: ["Being cancelled", "Em cancelamento"],
});

const colours = { booked: "green", waiting: "yellow", failed: "red" };

export const BookingBadge = ({ meeting: { booking, cancelling } }: Props) =>
  booking && <Badge color={colours[booking.status]}>{bookingName(cancelling ? "cancelling" : booking.status)}</Badge>;

/** Says why the attendees have not been told, and what can be done about it. */
export function BookingProblem({ meeting: { id, booking, cancelling, can_change } }: Props) {
  const navigate = useNavigate();
  const path = { id };
  const retry = useChange(() => must(api.POST("/api/meetings/{id}/booking", { params: { path } })));
  const drop = useChange(() => must(api.DELETE("/api/meetings/{id}", { params: { path, query: { untold: true } } })), {
    done: () => navigate("/tasks?tab=meetings"),
  });
  if (!booking?.problem) return null;
  const title = booking.unsure
    ? t("It is not known whether the attendees were told", "Não se sabe se os participantes foram avisados")
    : booking.status === "failed"
      ? t("The attendees were not told", "Os participantes não foram avisados")
      : t("The calendar is tried again by itself", "A agenda será tentada de novo sozinha");
  return (
    <Alert color={colours[booking.status]} title={title}>
      <Text className="verbatim">
        {booking.unsure
          ? t(
              "The answer was lost. Ask one of them, and try again if they were not.",
              "A resposta se perdeu. Pergunte a um deles, e tente de novo se não foram.",
            )
          : booking.problem}
      </Text>
      {can_change && (
        <Group gap="xs" mt="xs">
          <Button size="xs" variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
            {t("Try again", "Tentar de novo")}
          </Button>
          {cancelling && (
            <Delete verb={["Delete without telling them", "Excluir sem avisar"]} onConfirm={() => drop.mutate()} />
          )}
        </Group>
      )}
    </Alert>
  );
}
