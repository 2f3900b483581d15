// Each locks a whole file for as long as the descriptor is open. Ranges are left out, because macOS refuses them.
declare module "fs-native-extensions" {
  /** False when another holds it. */
  export function tryLock(descriptor: number, options?: { shared: boolean }): boolean;
  export function waitForLockSync(descriptor: number, options?: { shared: boolean }): void;
}
