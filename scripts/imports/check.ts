import { findViolations } from "./violations.ts";

const violations = findViolations(process.cwd());
console.log(violations.join("\n") || "The imports follow the rules.");
process.exitCode = violations.length > 0 ? 1 : 0;
