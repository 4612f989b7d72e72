import { choices, useRoles, useSession } from "../../api/session";
import { roleName } from "../../words";

/** The roles that the caller can give, as the choices of pickers. */
export function useGrants() {
  const { me, can } = useSession();
  return {
    roles: roleName.options().filter(({ value }) => me.grantable_roles.includes(value)),
    customRoles: choices(useRoles().data?.filter(({ rights }) => rights.every(can))),
  };
}
