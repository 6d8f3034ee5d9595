import { inSequence, type Upgrade, upgrade, validate, writeBranch } from "../../_kit/mod.ts";

const { ingest, match, apply } = upgrade;

export default inSequence<Upgrade>({ ingest, match, apply, validate, write_branch: writeBranch("Upgrade libraries") });
