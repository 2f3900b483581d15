// The chair can refute a finding with a quote, but cannot approve over one that stands.
import { citation } from "../citation.mjs";
import { script } from "../files.mjs";
import { SEVERITIES } from "./severities.mjs";

const describe = ({ title, severity, confidence, problem, also, evidence, fix }) =>
  [`## ${title} (${severity}, ${confidence})`, problem, ...also, citation(evidence), `Fix: ${fix}`].join(
    "\n\n",
  );

/** Each set of ids in `same` becomes one finding. They are ranked, so it is the most severe of its set. */
function merged(ranked, same) {
  const findings = [];
  for (const finding of ranked) {
    const twin = findings.find(({ id }) => same.some((ids) => ids.includes(id) && ids.includes(finding.id)));
    if (twin) {
      twin.by = [...new Set([...twin.by, ...finding.by])];
      const problems = new Set([...twin.also, finding.problem, ...finding.also]);
      twin.also = [...problems].filter((problem) => problem !== twin.problem);
    } else findings.push({ ...finding });
  }
  return findings;
}

export default script(({ findings: all, chair, severity }) => {
  const refutation = (finding) => chair?.dismissed.find(({ id }) => id === finding.id);
  const findings = merged(
    all.filter((finding) => !refutation(finding)),
    chair?.same ?? [],
  );
  const blocking = findings.filter(
    (finding) => SEVERITIES.indexOf(finding.severity) >= SEVERITIES.indexOf(severity),
  );
  const approved = blocking.length === 0 && (findings.length === 0 || chair?.verdict !== "request-changes");

  const dismissed = all.filter(refutation).map((finding) => {
    const { reason, evidence } = refutation(finding);
    return `## Dismissed: ${finding.title}\n\n${reason}\n\n${citation(evidence)}`;
  });
  const overruled = !approved && chair?.verdict === "approve";
  const report = [
    approved ? "# Approved" : "# Changes requested",
    overruled ? "The chair approved, but did not refute every blocking finding." : chair?.summary,
    all.length === 0 && "No findings.",
    ...findings.map(describe),
    ...dismissed,
  ];
  return { output: report.filter(Boolean).join("\n\n"), data: { approved, findings } };
});
