// cargo.test.ts meets only the installed Rust. These are the panics of 1.63 and of 1.95.
import { expect, test } from "vitest";
import { messageOf } from "../../src/proof/hooks/cargo/panic.ts";

test.each([
  [
    "thread 'a' panicked at 'assertion failed: `(left == right)`\n  left: `6`,\n right: `9`', p.rs:1:16",
    "assertion failed: `(left == right)`: left: 6, right: 9\nthread 'a' panicked at p.rs:1:16",
  ],
  [
    "thread 'c' panicked at 'assertion failed: `(left != right)`\n  left: `6`,\n right: `6`: it's bad', p.rs:3:16",
    "assertion failed: `(left != right)`: left: 6, right: 6: it's bad\nthread 'c' panicked at p.rs:3:16",
  ],
  [
    "printed\nthread 'd' panicked at 'one:\ntwo', p.rs:4:16",
    "one:\ntwo\nprinted\nthread 'd' panicked at p.rs:4:16",
  ],
  [
    "thread 'a' (30585) panicked at p.rs:1:16:\nassertion `left == right` failed\n  left: 6\n right: 9",
    "assertion `left == right` failed: left: 6, right: 9\nthread 'a' (30585) panicked at p.rs:1:16",
  ],
])("a Rust panic starts with what it said: %#", (output, message) => {
  expect(messageOf(output, "")).toBe(message);
});
