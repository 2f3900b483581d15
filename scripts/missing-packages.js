// Prints the packages that the tests need from one installer and this machine lacks: apt or conda-forge.
import { missingPrograms, OPTIONAL_PROGRAMS } from "../test/support/optional-programs.js";

for (const name of missingPrograms()) {
  if (OPTIONAL_PROGRAMS[name].from === process.argv[2]) console.log(OPTIONAL_PROGRAMS[name].package);
}
