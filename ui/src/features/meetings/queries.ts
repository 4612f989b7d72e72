import { useQuery } from "@tanstack/react-query";
import { api, must, type Schemas } from "../../api/client";
import { useMembers, useSession } from "../../api/session";

export type Meeting = Schemas["MeetingsDetail"];

export const useChoices = () =>
  useQuery({ queryKey: ["calendar_service", "choices"], queryFn: () => must(api.GET("/api/meetings/choices")) });

/** Gives a member's name for their address, and any other address as it is. */
export function useAttendeeName() {
  const members = useMembers().data;
  return (address: string) => members?.find(({ email }) => email === address)?.name ?? address;
}

/** Goes between moments and what a field of type datetime-local holds, which is the site's clock and not the browser's. */
export function useSiteClock() {
  const timeZone = useSession().site.timezone;
  const local = (moment: string | number) =>
    new Date(moment).toLocaleString("sv", { timeZone }).replace(" ", "T").slice(0, 16);
  const moment = (typed: string) => {
    const asUTC = Date.parse(`${typed}Z`);
    const correct = (guess: number) => guess + asUTC - Date.parse(`${local(guess)}Z`);
    return new Date(correct(correct(asUTC))).toISOString(); // twice, for a day on which the clocks change
  };
  return { local, moment, timeZone };
}
