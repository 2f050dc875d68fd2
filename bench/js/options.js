import { parseArgs } from "node:util";

const { values } = parseArgs({ options: { data: { type: "string" }, only: { type: "string", default: "" } } });

export const data = values.data;
export const only = new RegExp(values.only);
