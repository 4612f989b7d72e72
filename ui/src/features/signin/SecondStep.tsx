import { Button } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../../api/client";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { Door } from "../account/Door";
import { enrolTitle, useChallenge } from "./Code";
import { RecoveryCodes, recoveryTitle } from "./Once";

type Props = {
  challenge: Schemas["SigninChallenge"];
  onDone: (session: Schemas["SigninSession"]) => void;
  onCancel: () => void;
};

/** What follows the password or the company's sign-in for someone who has, or needs, a second factor. */
export function SecondStep({ challenge, onDone, onCancel }: Props) {
  const [enrolled, setEnrolled] = useState<Schemas["SigninAdmission"]>();
  const form = useChallenge(challenge, challenge.enrolment ? setEnrolled : onDone);
  if (enrolled) {
    return (
      <Door title={recoveryTitle()}>
        <Form onSubmit={() => onDone(enrolled)} busy={false} submit={t("Continue", "Continuar")}>
          <RecoveryCodes codes={enrolled.recovery_codes ?? []} />
        </Form>
      </Door>
    );
  }
  return (
    <Door
      title={challenge.enrolment ? enrolTitle() : t("Enter your code", "Digite seu código")}
      about={challenge.enrolment && t("This site requires one.", "Esta instalação exige um.")}
    >
      <Form
        {...form}
        beside={
          <Button variant="subtle" onClick={onCancel}>
            {t("Start again", "Recomeçar")}
          </Button>
        }
      />
    </Door>
  );
}
