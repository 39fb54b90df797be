/** The portal's policy allows some users everything, and others only what their groups own. */
export const POLICIES = ['allow-all', 'conditional'] as const;

export type Policy = (typeof POLICIES)[number];

/** The ref of a user to whom a policy applies. */
export function userUnder(policy: Policy, name: string = 'reader'): string {
  return `user:${policy}/${name}`;
}

export function isUnder(policy: Policy, userRef: string): boolean {
  return userRef.startsWith(userUnder(policy, ''));
}
